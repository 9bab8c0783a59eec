image:
  # Required: build deploy/Dockerfile and push it to your registry.
  repository: ""
  # The chart's appVersion, when empty.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# What pages call this cluster. Give each its own where several share a database.
clusterName: in-cluster
# Serves no pages and no API. By default, so does a named cluster's collector with a database and no sign-in.
collectOnly: null
# Where people reach Retrace: used in links, and by OIDC.
publicUrl: ""
# More than one needs PostgreSQL. All serve pages, one collects, and the rest stand by.
replicas: 1
# False makes web replicas, which use their credentials for access reviews alone.
collect: true
# Only these namespaces are read, through a RoleBinding in each. Empty is the whole cluster.
namespaces: []

# With neither of these, Retrace listens on the pod's loopback only: it collects, and `kubectl port-forward` shows it.
oidc:
  issuerUrl: ""
  clientId: ""
  # An existing Secret. Leave the name empty for a public client.
  clientSecret: { name: "", key: client-secret }
  # Give these four the values that the API server has.
  usernameClaim: sub
  usernamePrefix: ""
  groupsClaim: ""
  groupsPrefix: ""
proxy:
  # The proxy's addresses: 127.0.0.1 for a sidecar in extraContainers. Never the whole pod network.
  trusted: []
  # oauth2-proxy puts the token's sub in this one, and the email in X-Forwarded-Email.
  usernameHeader: X-Forwarded-User
  groupsHeader: ""
  usernamePrefix: ""
  groupsPrefix: ""
  signOutUrl: ""
# They may import and see files, and read Retrace's own problems.
admins:
  users: []
  groups: []

# An existing Secret with a postgres:// URL. With none, the store is SQLite on the volume below.
database:
  secret: { name: "", key: url }
persistence:
  # False is an emptyDir, which is lost with the pod.
  enabled: true
  existingClaim: ""
  storageClass: ""
  size: 2Gi
retention: 14d
maxSize: 1GiB

# An existing Secret with a kubeconfig, whose contexts take the place of the pod's ServiceAccount.
# A credential plugin that it runs must be added to the image: see docs/team.md.
kubeconfig:
  secret: { name: "", key: kubeconfig }
  contexts: []

serviceAccount:
  create: true
  name: ""
  annotations: {}
rbac:
  create: true
  # The groups of your custom resources, whose conditions are then read: cert-manager.io, and so on.
  apiGroups: []
  # Lets the checks see whether a ConfigMap and its key exist, and timelines show which keys were edited.
  # Values are never stored. Off, because teams keep all sorts in them.
  configMaps: false

port: 7420
service:
  type: ClusterIP
  port: 80
  # A sidecar proxy's port, in place of Retrace's.
  targetPort: http
  annotations: {}
ingress:
  # Its host is that of publicUrl.
  enabled: false
  className: ""
  tlsSecret: ""
  annotations: {}

resources:
  requests: { cpu: 100m, memory: 384Mi }
  limits: { memory: 1536Mi }
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  seccompProfile: { type: RuntimeDefault }
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }

command: [node, /app/dist/retrace.js]
# The address to listen on when there is sign-in.
host: 0.0.0.0
hostNetwork: false
extraArgs: []
extraEnv: []
extraVolumes: []
extraVolumeMounts: []
extraContainers: []
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
