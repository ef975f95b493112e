apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
  namespace: dowser
spec:
  template:
    spec:
      tolerations: null
      containers:
        - name: worker
          args: [work, --backend, cpu, --log-format, json]
          env:
            - name: DOWSER_THREADS
              valueFrom:
                resourceFieldRef: {resource: requests.cpu}
          resources:
            requests: {cpu: "4"}
            limits: {nvidia.com/gpu: null}
