apiVersion: v1
kind: Service
metadata:
  name: coordinator
  labels:
    app.kubernetes.io/component: coordinator
spec:
  selector:
    app.kubernetes.io/component: coordinator
  ports:
    - {name: grpc, port: 7419, targetPort: grpc}
    - {name: https, port: 7420, targetPort: https}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: coordinator
spec:
  # A database has one coordinator. Workers wait for it while it restarts.
  replicas: 1
  serviceName: coordinator
  selector:
    matchLabels:
      app.kubernetes.io/component: coordinator
  template:
    metadata:
      labels:
        app.kubernetes.io/component: coordinator
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 7419
        # Otherwise each mount would open the key and admin.access to the group.
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: coordinator
          image: dowser
          args: [serve, --listen, "0.0.0.0:7419", --http, "0.0.0.0:7420", --log-format, json]
          env:
            - {name: DOWSER_ADVERTISE, value: "coordinator.dowser.svc:7419"}
            # For client commands under `kubectl exec`.
            - {name: DOWSER_ACCESS, value: /var/lib/dowser/admin.access}
            - {name: DOWSER_SERVER, value: "127.0.0.1:7419"}
          ports:
            - {name: grpc, containerPort: 7419}
            - {name: https, containerPort: 7420}
          # The kubelet's own gRPC probe cannot speak TLS.
          startupProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            periodSeconds: 2
            failureThreshold: 300  # An upgrade may have a large database to migrate.
          readinessProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            timeoutSeconds: 5
            failureThreshold: 12
          resources:
            requests: {cpu: 500m, memory: 256Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: state, mountPath: /var/lib/dowser}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    # It must be block storage: the coordinator refuses a network file system.
    - metadata:
        name: state
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
