{{- range $role, $own := pick .Values "api" "worker" }}
{{- $name := printf "%s-%s" (include "polyview.name" $) $role }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $name }}
  labels: {{- include "polyview.labels" $ | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "polyview.labels" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $role }}
{{- if $own.autoscaling.enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: {{ $name }}
  labels: {{- include "polyview.labels" $ | nindent 4 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ $name }}}
  minReplicas: {{ $own.replicas }}
  maxReplicas: {{ max $own.replicas $own.autoscaling.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: {{ $own.autoscaling.cpuPercent }}}
{{- end }}
{{- end }}
