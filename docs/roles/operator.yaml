# What the commands that change a cluster need in one namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: capi-version-operator
rules:
- apiGroups: [cluster.x-k8s.io]
  resources: [clusters, machinedeployments, machinepools]
  verbs: [list, watch, patch]
- apiGroups: [cluster.x-k8s.io]
  resources: [machinesets, machines]
  verbs: [list, watch]
- apiGroups: [cluster.x-k8s.io]
  resources: [clusterclasses]
  verbs: [list]
# Name the kinds of your own control planes and bootstrap templates here.
- apiGroups: [controlplane.cluster.x-k8s.io]
  resources: [kubeadmcontrolplanes]
  verbs: [list, watch, patch]
- apiGroups: [controlplane.cluster.x-k8s.io]
  resources: [kubeadmcontrolplanetemplates]
  verbs: [list]
- apiGroups: [bootstrap.cluster.x-k8s.io]
  resources: [kubeadmconfigtemplates]
  verbs: [list, watch]
- apiGroups: [bootstrap.cluster.x-k8s.io]
  resources: [kubeadmconfigs]
  verbs: [list]
# Templates are read for an image that names the old version. Narrow this to your provider's.
- apiGroups: [infrastructure.cluster.x-k8s.io]
  resources: ["*"]
  verbs: [list]
