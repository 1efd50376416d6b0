server:
  address: 127.0.0.1
  port: 8080
  tomcat:
    # Browsers do not percent-encode the braces of an import pattern.
    relaxed-query-chars: ["{", "}"]
    max-part-count: 256
    max-part-header-size: 4KB
    # The body of a rejected upload is drained, or the client would see a connection reset instead of the response.
    max-swallow-size: 256MB

spring:
  main.banner-mode: "off"
  lifecycle.timeout-per-shutdown-phase: 20s
  datasource.hikari:
    maximum-pool-size: 16
    minimum-idle: 4
    connection-timeout: 10000
    # Releases the locks of a worker that crashes without closing its connection.
    connection-init-sql: set idle_in_transaction_session_timeout = '2min'
    data-source-properties:
      tcpKeepAlive: true
      socketTimeout: 300
      # Details of a failed statement would put users' data into the log.
      logServerErrorDetail: false
      # Uses binary transfer from the first execution, which halves the size of a blob chunk on the wire.
      prepareThreshold: -1
  # Instances that start together wait for the migration lock.
  flyway.lock-retry-count: -1
  # One thread for each scheduled task, because cleanup and folds can run for minutes.
  task.scheduling.pool.size: 3
  # Hibernate starts in parallel with the web server, and a repository's queries are parsed on first use.
  data.jpa.repositories.bootstrap-mode: lazy
  jpa:
    open-in-view: false
    hibernate.ddl-auto: none
  servlet.multipart:
    max-file-size: 4GB
    max-request-size: 4GB
    file-size-threshold: 256KB
    resolve-lazily: true
  mvc:
    servlet.load-on-startup: 1
    # Long polls apply their own timeout.
    async.request-timeout: -1
  jackson:
    deserialization:
      fail-on-unknown-properties: true
      accept-float-as-int: false
    read.strict-duplicate-detection: true
    # Python's json module writes a missing value as NaN.
    json.read.allow-non-numeric-numbers: true

db-scheduler:
  threads: 2
  polling-interval: 250ms
  heartbeat-interval: 1s
  missed-heartbeats-limit: 6
  shutdown-max-wait: 15s

management:
  endpoints.web.exposure.include: health,prometheus
  health.db-scheduler.enabled: false
  metrics.tags.application: polyview
  metrics.distribution.slo:
    http.server.requests: 5ms,10ms,25ms,50ms,100ms,250ms,500ms,1s,2500ms,10s
    polyview.job.duration: 1s,3s,10s,30s,100s,300s,1000s
  endpoint.health:
    probes.enabled: true
    group.readiness.include: readinessState,db

springdoc:
  api-docs.version: openapi_3_0
  writer-with-order-by-keys: true
  default-produces-media-type: application/json
  override-with-generic-response: false
  swagger-ui:
    path: /docs
    disable-swagger-default-url: true

logging.level:
  root: warn
  dev.polyview.service.jobs: info
  org.springdoc: error

---
spring.config.activate.on-profile: json-logs
logging:
  structured.format.console: ecs
  level.dev.polyview: info
