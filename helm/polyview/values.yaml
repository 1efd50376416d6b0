image:
  # Build the Dockerfile, and push it where the cluster can pull it.
  repository: polyview
  # Defaults to the chart's appVersion.
  tag: ""
  pullSecrets: []

database:
  url: jdbc:postgresql://postgresql/polyview
  username: polyview
  password: ""

# The initial admin key.
apiKey: ""
# A secret with the keys api-key and database-password, used instead of database.password and apiKey.
existingSecret: ""

oidc:
  issuer: ""
  audience: polyview
allowedOrigins: []
# The rest of the memory limit is for the JVM itself and for video decoders, which allocate outside the heap.
javaOptions: -XX:MaxRAMPercentage=45
# Environment variables, by name. They override the values above, and JAVA_OPTS is appended to javaOptions.
env: {}

# The JVM's processor count is the role's CPU limit or, without one, its CPU request rounded up and at least 2.
api:
  replicas: 2
  resources:
    requests: {cpu: "1", memory: 3Gi}
    limits: {memory: 3Gi}
  autoscaling: {enabled: false, maxReplicas: 6, cpuPercent: 70}
  nodeSelector: {}

worker:
  # Idle workers claim folds of running evaluations, so CPU use is a suitable autoscaling metric.
  replicas: 1
  resources:
    requests: {cpu: "2", memory: 6Gi}
    limits: {memory: 6Gi}
  autoscaling: {enabled: true, maxReplicas: 6, cpuPercent: 70}
  # Results are bit-identical only if all workers have the same processor type.
  nodeSelector: {}

monitoring:
  # A secret whose key "key" holds an API key with the scope read. Setting it adds a PodMonitor.
  keySecret: ""
  # Labels of the PodMonitor. kube-prometheus-stack selects those with {release: ITS_RELEASE_NAME}.
  labels: {}
  # Adds a dashboard ConfigMap for Grafana's sidecar.
  dashboard: false
