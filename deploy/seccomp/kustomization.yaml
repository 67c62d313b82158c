apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - installer.yaml
configMapGenerator:
  - name: tabyard-seccomp
    files:
      - chromium.json
