# What `status`, `explain` and `wait` need in one namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: capi-version-viewer
rules:
- apiGroups: [cluster.x-k8s.io]
  resources: [clusters, machinedeployments, machinepools, machinesets, machines]
  verbs: [list, watch]
# Name the kinds of your own control planes here.
- apiGroups: [controlplane.cluster.x-k8s.io]
  resources: [kubeadmcontrolplanes]
  verbs: [list, watch]
# Read only for a group in trouble, or held back, since its template may skip a preflight check.
- apiGroups: [bootstrap.cluster.x-k8s.io]
  resources: [kubeadmconfigtemplates]
  verbs: [list, watch]
# `explain` reads the rest, and only for a cluster or a Machine that is in trouble.
- apiGroups: [cluster.x-k8s.io]
  resources: [clusterclasses]
  verbs: [list]
- apiGroups: [controlplane.cluster.x-k8s.io]
  resources: [kubeadmcontrolplanetemplates]
  verbs: [list]
# Narrow this to your provider's machines, pools and templates. `status` reads the pools too.
- apiGroups: [infrastructure.cluster.x-k8s.io]
  resources: ["*"]
  verbs: [list]
