apiVersion: v1
kind: Service
metadata:
  name: {{ include "polyview.name" . }}
  labels: {{- include "polyview.labels" . | nindent 4 }}
spec:
  selector: {{- include "polyview.labels" . | nindent 4 }}
    app.kubernetes.io/component: api
  ports:
    - {name: http, port: 80, targetPort: http}
