{{- if not .Values.existingSecret }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "polyview.name" . }}
  labels: {{- include "polyview.labels" . | nindent 4 }}
stringData:
  api-key: {{ required "set apiKey, or existingSecret" .Values.apiKey | quote }}
  database-password: {{ required "set database.password, or existingSecret" .Values.database.password | quote }}
{{- end }}
