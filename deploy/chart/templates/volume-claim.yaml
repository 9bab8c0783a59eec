{{- with .Values.persistence }}
{{- if and .enabled (not .existingClaim) (not $.Values.database.secret.name) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ include "retrace.name" $ }}
  namespace: {{ $.Release.Namespace }}
  labels: {{- include "retrace.labels" $ | nindent 4 }}
  annotations:
    # Notes and snapshots outlive an uninstall, or a move to PostgreSQL.
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with .storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: { storage: {{ .size }} }
{{- end }}
{{- end }}
