# An invented fleet, cut down to the fields that the plugin reads.
---
# prod is half way through an upgrade, with its GPU workers pinned behind.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: prod
  labels: {cluster.x-k8s.io/cluster-name: prod}
spec:
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: prod-control-plane-x7k2p}
  topology:
    classRef: {name: standard}
    version: v1.31.2
    workers:
      machineDeployments:
      - class: general
        name: gpu
        replicas: 2
        metadata:
          annotations: {capi-version/pin: '{"format":1,"reason":"old driver"}'}
        version: v1.30.2
      - {class: general, name: md-0, replicas: 2}
      - {class: general, name: md-1, replicas: 2}
      machinePools:
      - {class: general, name: mp-0, replicas: 2}
status:
  conditions:
  - {type: TopologyReconciled, status: 'True', reason: ReconcileSucceeded}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  name: prod-control-plane-x7k2p
  labels: {cluster.x-k8s.io/cluster-name: prod}
spec:
  version: v1.31.2
  replicas: 3
  machineTemplate:
    spec:
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DevMachineTemplate, name: control-plane}
status:
  replicas: 3
  readyReplicas: 3
  upToDateReplicas: 3
  versions:
  - {version: v1.31.2, replicas: 3}
  version: v1.31.2
  initialization: {controlPlaneInitialized: true}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: prod-control-plane-x7k2p-0
  labels: {cluster.x-k8s.io/cluster-name: prod}
  ownerReferences:
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlane, name: prod-control-plane-x7k2p}
spec: {clusterName: prod, version: v1.31.2}
status:
  nodeInfo: {kubeletVersion: v1.31.2}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: prod-control-plane-x7k2p-1
  labels: {cluster.x-k8s.io/cluster-name: prod}
  ownerReferences:
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlane, name: prod-control-plane-x7k2p}
spec: {clusterName: prod, version: v1.31.2}
status:
  nodeInfo: {kubeletVersion: v1.31.2}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: prod-control-plane-x7k2p-2
  labels: {cluster.x-k8s.io/cluster-name: prod}
  ownerReferences:
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlane, name: prod-control-plane-x7k2p}
spec: {clusterName: prod, version: v1.31.2}
status:
  nodeInfo: {kubeletVersion: v1.31.2}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: prod-gpu-x7k2p
  labels: {cluster.x-k8s.io/cluster-name: prod, topology.cluster.x-k8s.io/deployment-name: gpu}
spec:
  clusterName: prod
  replicas: 2
  template:
    spec:
      version: v1.30.2
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: worker}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DevMachineTemplate, name: worker}
status:
  replicas: 2
  readyReplicas: 2
  upToDateReplicas: 2
  versions:
  - {version: v1.30.2, replicas: 2}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: prod-gpu-x7k2p-0
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-gpu-x7k2p}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: prod-gpu-x7k2p-s}
spec: {clusterName: prod, version: v1.30.2}
status:
  nodeInfo: {kubeletVersion: v1.30.2}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: prod-gpu-x7k2p-1
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-gpu-x7k2p}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: prod-gpu-x7k2p-s}
spec: {clusterName: prod, version: v1.30.2}
status:
  nodeInfo: {kubeletVersion: v1.30.2}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: prod-md-0-x7k2p
  labels: {cluster.x-k8s.io/cluster-name: prod, topology.cluster.x-k8s.io/deployment-name: md-0}
spec:
  clusterName: prod
  replicas: 2
  template:
    spec:
      version: v1.31.2
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: worker}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DevMachineTemplate, name: worker}
status:
  replicas: 2
  readyReplicas: 2
  upToDateReplicas: 1
  versions:
  - {version: v1.30.2, replicas: 1}
  - {version: v1.31.2, replicas: 1}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: prod-md-0-x7k2p-0
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-md-0-x7k2p}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: prod-md-0-x7k2p-s}
spec: {clusterName: prod, version: v1.30.2}
status:
  nodeInfo: {kubeletVersion: v1.30.2}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: prod-md-0-x7k2p-1
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-md-0-x7k2p}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: prod-md-0-x7k2p-s}
spec: {clusterName: prod, version: v1.31.2}
status:
  nodeInfo: {kubeletVersion: v1.31.2}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: prod-md-1-x7k2p
  labels: {cluster.x-k8s.io/cluster-name: prod, topology.cluster.x-k8s.io/deployment-name: md-1}
spec:
  clusterName: prod
  replicas: 2
  template:
    spec:
      version: v1.30.2
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: worker}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DevMachineTemplate, name: worker}
status:
  replicas: 2
  readyReplicas: 2
  upToDateReplicas: 2
  versions:
  - {version: v1.30.2, replicas: 2}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: prod-md-1-x7k2p-0
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-md-1-x7k2p}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: prod-md-1-x7k2p-s}
spec: {clusterName: prod, version: v1.30.2}
status:
  nodeInfo: {kubeletVersion: v1.30.2}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: prod-md-1-x7k2p-1
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-md-1-x7k2p}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: prod-md-1-x7k2p-s}
spec: {clusterName: prod, version: v1.30.2}
status:
  nodeInfo: {kubeletVersion: v1.30.2}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachinePool
metadata:
  name: prod-mp-0-x7k2p
  labels: {cluster.x-k8s.io/cluster-name: prod, topology.cluster.x-k8s.io/pool-name: mp-0}
spec:
  clusterName: prod
  replicas: 2
  template:
    spec:
      version: v1.31.2
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfig, name: worker}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DevMachineTemplate, name: worker}
status:
  replicas: 2
  readyReplicas: 2
  upToDateReplicas: 2
  versions:
  - {version: v1.31.2, replicas: 2}
  nodeRefs:
  - {name: node-0}
  - {name: node-1}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata: {name: standard}
spec:
  infrastructure:
    templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: DevClusterTemplate, name: infra}
  controlPlane:
    templateRef: {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlaneTemplate, name: control-plane}
    machineInfrastructure:
      templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: DevMachineTemplate, name: control-plane}
  workers:
    machineDeployments:
    - class: general
      bootstrap:
        templateRef: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate, name: worker}
      infrastructure:
        templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: DevMachineTemplate, name: worker}
    machinePools:
    - class: general
      bootstrap:
        templateRef: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate, name: worker}
      infrastructure:
        templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: DevMachinePoolTemplate, name: worker}
---
# staging asks for a new version and has taken none of it: reconciling fails.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: staging
  labels: {cluster.x-k8s.io/cluster-name: staging}
spec:
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: staging-control-plane-x7k2p}
  topology:
    classRef: {name: standard}
    version: v1.31.2
    workers:
      machineDeployments:
      - {class: general, name: md-0, replicas: 1}
status:
  conditions:
  - {type: TopologyReconciled, status: 'False', reason: ReconcileFailed, message: patch "image" has no image for
      v1.31.2}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  name: staging-control-plane-x7k2p
  labels: {cluster.x-k8s.io/cluster-name: staging}
spec:
  version: v1.30.2
  replicas: 1
  machineTemplate:
    spec:
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DevMachineTemplate, name: control-plane}
status:
  replicas: 1
  readyReplicas: 1
  upToDateReplicas: 1
  versions:
  - {version: v1.30.2, replicas: 1}
  version: v1.30.2
  initialization: {controlPlaneInitialized: true}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: staging-control-plane-x7k2p-0
  labels: {cluster.x-k8s.io/cluster-name: staging}
  ownerReferences:
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlane, name: staging-control-plane-x7k2p}
spec: {clusterName: staging, version: v1.30.2}
status:
  nodeInfo: {kubeletVersion: v1.30.2}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: staging-md-0-x7k2p
  labels: {cluster.x-k8s.io/cluster-name: staging, topology.cluster.x-k8s.io/deployment-name: md-0}
spec:
  clusterName: staging
  replicas: 1
  template:
    spec:
      version: v1.30.2
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: worker}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DevMachineTemplate, name: worker}
status:
  replicas: 1
  readyReplicas: 1
  upToDateReplicas: 1
  versions:
  - {version: v1.30.2, replicas: 1}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: staging-md-0-x7k2p-0
  labels: {cluster.x-k8s.io/cluster-name: staging, cluster.x-k8s.io/deployment-name: staging-md-0-x7k2p}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: staging-md-0-x7k2p-s}
spec: {clusterName: staging, version: v1.30.2}
status:
  nodeInfo: {kubeletVersion: v1.30.2}
---
# edge has no ClusterClass, and was saved from Cluster API v1.10. One group was left behind, one boots
# the wrong image, and nothing shows what the pool runs.
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  name: edge
  labels: {cluster.x-k8s.io/cluster-name: edge}
spec:
  controlPlaneRef: {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: KubeadmControlPlane, name: edge-control-plane}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlane
metadata:
  name: edge-control-plane
  labels: {cluster.x-k8s.io/cluster-name: edge}
spec:
  version: v1.30.9
  replicas: 1
  machineTemplate:
    infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: DevMachineTemplate, name: control-plane}
status:
  replicas: 1
  v1beta2: {readyReplicas: 1, upToDateReplicas: 1}
  version: v1.30.9
  initialized: true
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: Machine
metadata:
  name: edge-control-plane-0
  labels: {cluster.x-k8s.io/cluster-name: edge}
  ownerReferences:
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: KubeadmControlPlane, name: edge-control-plane}
spec: {clusterName: edge, version: v1.30.9}
status:
  nodeInfo: {kubeletVersion: v1.30.9}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata:
  name: edge-md-0
  labels: {cluster.x-k8s.io/cluster-name: edge}
spec:
  clusterName: edge
  replicas: 1
  template:
    spec:
      version: v1.30.2
      bootstrap:
        configRef: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: KubeadmConfigTemplate, name: worker}
      infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: DevMachineTemplate, name: worker}
status:
  replicas: 1
  v1beta2: {readyReplicas: 1, upToDateReplicas: 1}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: Machine
metadata:
  name: edge-md-0-0
  labels: {cluster.x-k8s.io/cluster-name: edge, cluster.x-k8s.io/deployment-name: edge-md-0}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineSet, name: edge-md-0-s}
spec: {clusterName: edge, version: v1.30.2}
status:
  nodeInfo: {kubeletVersion: v1.30.2}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata:
  name: edge-md-1
  labels: {cluster.x-k8s.io/cluster-name: edge}
spec:
  clusterName: edge
  replicas: 1
  template:
    spec:
      version: v1.30.9
      bootstrap:
        configRef: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: KubeadmConfigTemplate, name: worker}
      infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: DevMachineTemplate, name: worker}
status:
  replicas: 1
  v1beta2: {readyReplicas: 1, upToDateReplicas: 1}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: Machine
metadata:
  name: edge-md-1-0
  labels: {cluster.x-k8s.io/cluster-name: edge, cluster.x-k8s.io/deployment-name: edge-md-1}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineSet, name: edge-md-1-s}
spec: {clusterName: edge, version: v1.30.9}
status:
  nodeInfo: {kubeletVersion: v1.29.5}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachinePool
metadata:
  name: edge-mp-0
  labels: {cluster.x-k8s.io/cluster-name: edge}
spec:
  clusterName: edge
  replicas: 2
  template:
    spec:
      version: v1.30.9
      bootstrap:
        configRef: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: KubeadmConfig, name: worker}
      infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: DevMachineTemplate, name: worker}
status:
  replicas: 2
  v1beta2: {readyReplicas: 2, upToDateReplicas: 2}
  nodeRefs:
  - {name: node-0}
  - {name: node-1}
---
# The templates that they share.
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: DevClusterTemplate
metadata: {name: infra}
spec: {template: {spec: {}}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: DevMachineTemplate
metadata: {name: control-plane}
spec: {template: {spec: {backend: {docker: {}}}}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: DevMachineTemplate
metadata: {name: worker}
spec: {template: {spec: {backend: {docker: {}}}}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: DevMachinePoolTemplate
metadata: {name: worker}
spec: {template: {spec: {}}}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlaneTemplate
metadata: {name: control-plane}
spec: {template: {spec: {}}}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata: {name: worker}
spec: {template: {spec: {}}}
