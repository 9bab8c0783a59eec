apiVersion: v2
name: retrace
description: Explains why Kubernetes controllers fail to reconcile
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
