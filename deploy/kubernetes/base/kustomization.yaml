apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: dowser
resources:
  - namespace.yaml
  - coordinator.yaml
  - workers.yaml
labels:
  - pairs:
      app.kubernetes.io/name: dowser
    includeSelectors: true
# Name the image that you built from deploy/docker/Dockerfile and pushed.
images:
  - name: dowser
    newName: registry.example.org/dowser
    newTag: latest
