{{- if include "retrace.signIn" . }}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "retrace.name" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "retrace.labels" . | nindent 4 }}
  annotations: {{ toJson .Values.service.annotations }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "retrace.selector" . | nindent 4 }}
  ports:
    - { name: http, port: {{ .Values.service.port }}, targetPort: {{ .Values.service.targetPort }} }
{{- end }}
