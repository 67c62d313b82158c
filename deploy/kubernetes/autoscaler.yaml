apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: tabyard
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: tabyard }
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 70 }
    - type: Resource
      resource:
        name: memory
        target: { type: Utilization, averageUtilization: 70 }
  behavior:
    # Each pod that goes costs its sessions a restore.
    scaleDown:
      stabilizationWindowSeconds: 900
      policies:
        - { type: Pods, value: 1, periodSeconds: 300 }
