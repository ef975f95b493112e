# A worker keeps nothing, so it needs no volume and no disruption budget. When it is evicted it
# hands its lease back, and when its node dies the lease expires.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  replicas: 2
  strategy:
    # A new pod could wait for ever for the GPU that an old one holds.
    rollingUpdate: {maxSurge: 0, maxUnavailable: 25%}
  selector:
    matchLabels:
      app.kubernetes.io/component: worker
  template:
    metadata:
      labels:
        app.kubernetes.io/component: worker
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict: "true"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 10
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: dowser
          args: [work, --backend, cuda, --log-format, json]
          env:
            # Pods wait until this Secret exists. docs/fleet.md shows how to make it.
            - name: DOWSER_ACCESS
              valueFrom:
                secretKeyRef: {name: worker-access, key: access}
            - {name: DOWSER_SERVER, value: "coordinator:7419"}
            # Trust and quarantine then stay with the hardware when a pod is replaced.
            - name: DOWSER_NAME
              valueFrom:
                fieldRef: {fieldPath: spec.nodeName}
            - {name: CUDA_CACHE_PATH, value: /tmp}
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {nvidia.com/gpu: 1, memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
