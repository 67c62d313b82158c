# The kubelet reads seccomp profiles from the node's disk, so this copies ours to every node.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: tabyard-seccomp
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: tabyard-seccomp
  template:
    metadata:
      labels:
        app.kubernetes.io/name: tabyard-seccomp
    spec:
      automountServiceAccountToken: false
      securityContext:
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: install
          image: tabyard
          command: [tini, -g, --, sh, -c]
          args:
            - cp /profile/chromium.json /node/draft && mv /node/draft /node/chromium.json && exec sleep infinity
          securityContext:
            # The node's folder belongs to root.
            runAsUser: 0
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          resources:
            requests: { cpu: 1m, memory: 8Mi }
            limits: { memory: 32Mi }
          volumeMounts:
            - { name: profile, mountPath: /profile, readOnly: true }
            - { name: node, mountPath: /node }
      volumes:
        - name: profile
          configMap:
            name: tabyard-seccomp
        - name: node
          hostPath:
            path: /var/lib/kubelet/seccomp/tabyard
            type: DirectoryOrCreate
