# What `status` and `wait` need in one namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: capi-version-viewer
rules:
- apiGroups: [cluster.x-k8s.io]
  resources: [clusters, machinedeployments, machinepools, machinesets, machines]
  verbs: [list]
# Name the kinds of your own control planes here.
- apiGroups: [controlplane.cluster.x-k8s.io]
  resources: [kubeadmcontrolplanes]
  verbs: [list]
# Read only for a group that is held back, since its template may skip a preflight check.
- apiGroups: [bootstrap.cluster.x-k8s.io]
  resources: [kubeadmconfigtemplates]
  verbs: [list]
