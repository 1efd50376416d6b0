{{- with .Values.monitoring.keySecret }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ include "polyview.name" $ }}
  labels: {{- merge (include "polyview.labels" $ | fromYaml) ($.Values.monitoring.labels | default dict) | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "polyview.labels" $ | nindent 6 }}
  podMetricsEndpoints:
    - port: http
      path: /actuator/prometheus
      authorization:
        credentials: {name: {{ quote . }}, key: key}
{{- end }}
{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "polyview.name" . }}-dashboard
  labels: {{- include "polyview.labels" . | nindent 4 }}
    grafana_dashboard: "1"
data: {{- (.Files.Glob "dashboards/*").AsConfig | nindent 2 }}
{{- end }}
