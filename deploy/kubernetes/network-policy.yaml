# A second wall behind tabyard's own egress rules. Add a rule for the local service, and for any
# identity provider or TABYARD_EGRESS_ALLOW entry on a private address.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tabyard
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: tabyard
  policyTypes: [Ingress, Egress]
  ingress:
    # Callers, and nodes forwarding a call to a session's owner.
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels: { tabyard/client: "true" }
      ports:
        - port: 8080
    - from:
        - namespaceSelector:
            matchLabels: { tabyard/metrics: "true" }
      ports:
        - port: 9090
  egress:
    - to:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: tabyard
      ports:
        - port: 8080
    # DNS and Postgres, wherever they are. Narrow these to your own addresses.
    - ports:
        - { port: 53, protocol: UDP }
        - { port: 53, protocol: TCP }
        - { port: 5432, protocol: TCP }
    # Pages: public addresses, over TCP.
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
        - ipBlock:
            cidr: 2000::/3
      ports:
        - protocol: TCP
