apiVersion: apps/v1
kind: Deployment
metadata:
  name: tabyard
spec:
  # The autoscaler sets the number of replicas.
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels:
      app.kubernetes.io/name: tabyard
  template:
    metadata:
      labels:
        app.kubernetes.io/name: tabyard
    spec:
      automountServiceAccountToken: false
      # Service links would add TABYARD_* variables of their own.
      enableServiceLinks: false
      # The preStop pause, then TABYARD_DRAIN_TIMEOUT, then time to checkpoint sessions.
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        # RuntimeDefault refuses the namespaces that Chromium's sandbox is made of.
        seccompProfile:
          type: Localhost
          localhostProfile: tabyard/chromium.json
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: tabyard
      containers:
        - name: tabyard
          image: tabyard
          ports:
            - { name: http, containerPort: 8080 }
            - { name: metrics, containerPort: 9090 }
          envFrom:
            - configMapRef: { name: tabyard }
          env:
            - name: POD_IP
              valueFrom:
                fieldRef: { fieldPath: status.podIP }
            - { name: TABYARD_ADVERTISE_URL, value: "http://$(POD_IP):8080" }
            # Without a limit on the processor, the service would count on all of the machine's cores.
            - name: TABYARD_CORES
              valueFrom:
                resourceFieldRef: { resource: requests.cpu }
            - { name: DATABASE_URL_FILE, value: /etc/tabyard/database-url }
            - { name: TABYARD_ENCRYPTION_KEY_FILE, value: /etc/tabyard/encryption-key }
            # Not needed with TABYARD_JWKS_URL.
            - name: TABYARD_JWT_SECRET
              valueFrom:
                secretKeyRef: { name: tabyard, key: jwt-secret, optional: true }
            - name: TABYARD_INTERNAL_TOKEN
              valueFrom:
                secretKeyRef: { name: tabyard, key: internal-token, optional: true }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 4
            failureThreshold: 2
          lifecycle:
            # Balancers learn that a pod is leaving a little after it does.
            preStop:
              exec:
                command: [sleep, "5"]
          resources:
            requests: { cpu: "1", memory: 4Gi, ephemeral-storage: 5Gi }
            limits: { memory: 4Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - { name: secrets, mountPath: /etc/tabyard, readOnly: true }
            - { name: tmp, mountPath: /tmp }
            - { name: shared-memory, mountPath: /dev/shm }
      volumes:
        - name: secrets
          secret:
            secretName: tabyard
            defaultMode: 0440
        # The service cannot see this limit, and keeps under it: 2 GiB each of downloads and uploads, and browser profiles.
        - name: tmp
          emptyDir: { sizeLimit: 5Gi }
        # Chromium's. It counts as the pod's memory, which the service watches.
        - name: shared-memory
          emptyDir: { medium: Memory }
