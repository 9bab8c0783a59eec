{{- include "retrace.validate" . -}}
{{- $values := .Values -}}
{{- $postgres := $values.database.secret.name -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "retrace.name" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "retrace.labels" . | nindent 4 }}
spec:
  replicas: {{ $values.replicas }}
  strategy:
    # A SQLite store is open in one process at a time.
    type: {{ if $postgres }}RollingUpdate{{ else }}Recreate{{ end }}
  selector:
    matchLabels: {{- include "retrace.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "retrace.labels" . | nindent 8 }}
        {{- with $values.podLabels }}{{ toYaml . | nindent 8 }}{{ end }}
      annotations: {{ toJson $values.podAnnotations }}
    spec:
      serviceAccountName: {{ include "retrace.account" . }}
      securityContext: {{ toJson $values.podSecurityContext }}
      imagePullSecrets: {{ toJson $values.image.pullSecrets }}
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      {{- if $values.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      nodeSelector: {{ toJson $values.nodeSelector }}
      tolerations: {{ toJson $values.tolerations }}
      affinity: {{ toJson $values.affinity }}
      containers:
        - name: retrace
          image: "{{ required "Set image.repository to where you pushed deploy/Dockerfile's image." $values.image.repository }}:{{ $values.image.tag | default .Chart.AppVersion }}"
          imagePullPolicy: {{ $values.image.pullPolicy }}
          command: {{ toJson $values.command }}
          args: {{- include "retrace.args" . | nindent 12 }}
          env:
            - { name: HOME, value: /tmp }
            {{- if $postgres }}
            - name: RETRACE_DATABASE_URL
              valueFrom: { secretKeyRef: {{ toJson $values.database.secret }} }
            {{- end }}
            {{- if $values.oidc.clientSecret.name }}
            - name: RETRACE_OIDC_CLIENT_SECRET
              valueFrom: { secretKeyRef: {{ toJson $values.oidc.clientSecret }} }
            {{- end }}
            {{- with $values.extraEnv }}{{ toYaml . | nindent 12 }}{{ end }}
          ports:
            - { name: http, containerPort: {{ $values.port }} }
          startupProbe:
            {{- include "retrace.probe" . | nindent 12 }}
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe: {{- include "retrace.probe" . | nindent 12 }}
          livenessProbe:
            {{- include "retrace.probe" . | nindent 12 }}
            periodSeconds: 20
          lifecycle:
            # The Service stops sending requests first. Then SIGTERM makes a last commit and frees the cluster's lock.
            preStop: { sleep: { seconds: 3 } }
          securityContext: {{ toJson $values.securityContext }}
          resources: {{ toJson $values.resources }}
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: tmp, mountPath: /tmp }
            {{- if $values.kubeconfig.secret.name }}
            - { name: kubeconfig, mountPath: /etc/retrace, readOnly: true }
            {{- end }}
            {{- with $values.extraVolumeMounts }}{{ toYaml . | nindent 12 }}{{ end }}
        {{- with $values.extraContainers }}{{ toYaml . | nindent 8 }}{{ end }}
      volumes:
        - name: data
          {{- if and $values.persistence.enabled (not $postgres) }}
          persistentVolumeClaim:
            claimName: {{ $values.persistence.existingClaim | default (include "retrace.name" .) }}
          {{- else }}
          emptyDir: {}
          {{- end }}
        - { name: tmp, emptyDir: {} }
        {{- with $values.kubeconfig.secret.name }}
        - { name: kubeconfig, secret: { secretName: {{ quote . }} } }
        {{- end }}
        {{- with $values.extraVolumes }}{{ toYaml . | nindent 8 }}{{ end }}
