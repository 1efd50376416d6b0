{{- range $name, $source := dict "POLYVIEW_ROLE" "each deployment's role" "POLYVIEW_API_KEY" "apiKey or existingSecret"
      "SPRING_DATASOURCE_PASSWORD" "database.password or existingSecret" }}
{{- if hasKey ($.Values.env | default dict) $name }}
{{- fail (printf "env.%s cannot be set, because it comes from %s" $name $source) }}
{{- end }}
{{- end }}
{{- range $role, $own := pick .Values "api" "worker" }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "polyview.name" $ }}-{{ $role }}
  labels: {{- include "polyview.labels" $ | nindent 4 }}
spec:
  {{- if not $own.autoscaling.enabled }}
  replicas: {{ $own.replicas }}
  {{- end }}
  selector:
    matchLabels: {{- include "polyview.labels" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $role }}
  template:
    metadata:
      labels: {{- include "polyview.labels" $ | nindent 8 }}
        app.kubernetes.io/component: {{ $role }}
      annotations:
        checksum/secret: {{ include (print $.Template.BasePath "/secret.yaml") $ | sha256sum }}
    spec:
      automountServiceAccountToken: false
      # Service links would be injected as POLYVIEW_* variables, which Polyview reads as settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 45
      nodeSelector: {{ toJson $own.nodeSelector }}
      {{- with $.Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: polyview
          image: {{ printf "%s:%s" $.Values.image.repository ($.Values.image.tag | default $.Chart.AppVersion) | quote }}
          ports:
            - {name: http, containerPort: 8080}
          env:
            {{- $defaults := dict "POLYVIEW_ROLE" $role
                  "SPRING_DATASOURCE_URL" $.Values.database.url "SPRING_DATASOURCE_USERNAME" $.Values.database.username
                  "POLYVIEW_OIDC_ISSUER" $.Values.oidc.issuer "POLYVIEW_OIDC_AUDIENCE" $.Values.oidc.audience
                  "POLYVIEW_ALLOWED_ORIGINS" (join "," $.Values.allowedOrigins) }}
            {{- /* The last occurrence of a JVM option applies. */}}
            {{- $javaOptions := list (include "polyview.processorOption" ($own.resources | default dict))
                  $.Values.javaOptions ($.Values.env).JAVA_OPTS | compact | join " " }}
            {{- range $name, $value := mergeOverwrite $defaults ($.Values.env | default dict) (dict "JAVA_OPTS" $javaOptions) }}
            - name: {{ $name }}
              value: {{ quote $value }}
            {{- end }}
            - name: SPRING_DATASOURCE_PASSWORD
              valueFrom:
                secretKeyRef: {name: {{ include "polyview.secret" $ }}, key: database-password}
            {{- if eq $role "api" }}
            - name: POLYVIEW_API_KEY
              valueFrom:
                secretKeyRef: {name: {{ include "polyview.secret" $ }}, key: api-key}
            {{- end }}
          startupProbe:
            httpGet: {path: /actuator/health/liveness, port: http}
            periodSeconds: 2
            timeoutSeconds: 10
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /actuator/health/liveness, port: http}
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /actuator/health/readiness, port: http}
            periodSeconds: 5
            timeoutSeconds: 10
          lifecycle:
            # Gives the Service time to stop routing requests to this pod.
            preStop:
              sleep: {seconds: 5}
          resources: {{ toJson $own.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: data, mountPath: /data}
      volumes:
        - {name: tmp, emptyDir: {}}
        - {name: data, emptyDir: {}}
{{- end }}
