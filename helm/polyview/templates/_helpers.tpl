{{- define "polyview.name" -}}
{{ (contains .Chart.Name .Release.Name) | ternary .Release.Name (printf "%s-%s" .Release.Name .Chart.Name) | trunc 50 | trimSuffix "-" }}
{{- end }}

{{- define "polyview.labels" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end }}

{{- define "polyview.secret" -}}
{{ .Values.existingSecret | default (include "polyview.name" .) }}
{{- end }}

{{- /*
Takes a container's resources. Without a CPU limit, the JVM would size its thread pools and their memory for all of the
node's cores. With one processor it would select the serial garbage collector.
*/}}
{{- define "polyview.processorOption" -}}
{{- if not (.limits).cpu }}
{{- $request := (.requests).cpu | default 0 | toString }}
{{- $cores := divf (trimSuffix "m" $request) (hasSuffix "m" $request | ternary 1000 1) }}
{{- printf "-XX:ActiveProcessorCount=%d" (max 2 (ceil $cores)) }}
{{- end }}
{{- end }}
