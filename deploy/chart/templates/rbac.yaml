{{- define "retrace.binding" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ if .namespace }}RoleBinding{{ else }}ClusterRoleBinding{{ end }}
metadata:
  name: {{ .name }}
  {{- with .namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "retrace.labels" .root | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ .role | default .name | quote }} }
subjects:
  - { kind: ServiceAccount, name: {{ include "retrace.account" .root }}, namespace: {{ quote .root.Release.Namespace }} }
{{- end }}

{{- if .Values.rbac.create }}
{{- $name := include "retrace.clusterScopedName" . }}
# kube-system's UID tells clusters apart. From inside, they all have much the same address.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}-identify
  labels: {{- include "retrace.labels" . | nindent 4 }}
rules:
  - { apiGroups: [""], resources: [namespaces], resourceNames: [kube-system], verbs: [get] }
{{- include "retrace.binding" (dict "root" . "name" (print $name "-identify")) }}
{{- include "retrace.binding" (dict "root" . "name" (print $name "-review") "role" "system:auth-delegator") }}

{{- if .Values.collect }}
---
# Roles, bindings and Leases tell which controller is in charge of an object, and why it is idle. EndpointSlices and
# webhook configurations tell which Services are used and have nothing behind them.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}-read
  labels: {{- include "retrace.labels" . | nindent 4 }}
rules:
  - { apiGroups: [""], resources: [pods/log], verbs: [get] }
  {{- $core := list "endpoints" "events" "limitranges" "namespaces" "nodes" "persistentvolumeclaims" "persistentvolumes"
    "pods" "replicationcontrollers" "resourcequotas" "serviceaccounts" "services" }}
  {{- $read := dict
    "" (ternary (append $core "configmaps") $core .Values.rbac.configMaps)
    "admissionregistration.k8s.io" (list "mutatingwebhookconfigurations" "validatingadmissionpolicies"
      "validatingadmissionpolicybindings" "validatingwebhookconfigurations")
    "apiextensions.k8s.io" (list "customresourcedefinitions")
    "apiregistration.k8s.io" (list "apiservices")
    "apps" (list "daemonsets" "deployments" "replicasets" "statefulsets")
    "autoscaling" (list "horizontalpodautoscalers")
    "batch" (list "cronjobs" "jobs")
    "coordination.k8s.io" (list "leases")
    "discovery.k8s.io" (list "endpointslices")
    "networking.k8s.io" (list "ingresses")
    "policy" (list "poddisruptionbudgets")
    "rbac.authorization.k8s.io" (list "clusterrolebindings" "clusterroles" "rolebindings" "roles")
    "storage.k8s.io" (list "storageclasses") }}
  {{- range .Values.rbac.apiGroups }}{{ $_ := set $read . (list "*") }}{{ end }}
  {{- range $group, $resources := $read }}
  - { apiGroups: [{{ quote $group }}], resources: {{ toJson $resources }}, verbs: [get, list, watch] }
  {{- end }}
{{- range .Values.namespaces | default (list "") }}
{{- include "retrace.binding" (dict "root" $ "name" (print $name "-read") "namespace" .) }}
{{- end }}
{{- end }}
{{- end }}
