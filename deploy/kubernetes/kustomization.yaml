# Needs the Secret `tabyard` and your own image; see docs/deploy.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: tabyard
resources:
  - ../seccomp
  - deployment.yaml
  - service.yaml
  - autoscaler.yaml
  - disruption-budget.yaml
  - network-policy.yaml
images:
  - name: tabyard
    newName: tabyard
    newTag: 0.2.0
configMapGenerator:
  - name: tabyard
    literals:
      - TABYARD_DRAIN_TIMEOUT=20s
      # More than fit, so that a pod is full only when its memory is, which the autoscaler watches.
      - TABYARD_MAX_SESSIONS=250
      - TABYARD_METRICS_LISTEN=0.0.0.0:9090
