apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: tabyard
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: tabyard
