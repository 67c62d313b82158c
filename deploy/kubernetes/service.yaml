apiVersion: v1
kind: Service
metadata:
  name: tabyard
spec:
  selector:
    app.kubernetes.io/name: tabyard
  ports:
    - { name: http, port: 8080, targetPort: http }
