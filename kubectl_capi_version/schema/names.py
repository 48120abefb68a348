"""The kinds, labels and annotations of Cluster API."""

from kubectl_capi_version.model.objects import Kind

API_VERSIONS = ("v1beta2", "v1beta1")

CORE = "cluster.x-k8s.io"
CLUSTER = Kind(CORE, "Cluster")
CLUSTER_CLASS = Kind(CORE, "ClusterClass")
DEPLOYMENT = Kind(CORE, "MachineDeployment")
POOL = Kind(CORE, "MachinePool")
MACHINE_SET = Kind(CORE, "MachineSet")
MACHINE = Kind(CORE, "Machine")
KUBEADM_CONTROL_PLANE = Kind(f"controlplane.{CORE}", "KubeadmControlPlane")
KUBEADM_TEMPLATE = Kind(f"bootstrap.{CORE}", "KubeadmConfigTemplate")
JUDGED_KINDS = (CLUSTER, CLUSTER_CLASS, DEPLOYMENT, POOL)

MACHINE_SPEC = ("template", "spec")  # under a template's spec

CLUSTER_LABEL = f"{CORE}/cluster-name"
DEPLOYMENT_LABEL = f"{CORE}/deployment-name"

PAUSED = f"{CORE}/paused"
DEFER = f"topology.{CORE}/defer-upgrade"
HOLD = f"topology.{CORE}/hold-upgrade-sequence"
UPGRADE_CONCURRENCY = f"topology.{CORE}/upgrade-concurrency"
SKIP = f"machineset.{CORE}/skip-preflight-checks"
UNSAFE = f"unsafe.topology.{CORE}/disable-update-version-check"
UNSAFE_CLASS = f"unsafe.topology.{CORE}/disable-update-class-name-check"
PENDING_HOOKS = f"runtime.{CORE}/pending-hooks"
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"

PIN_GATE = "ClusterTopologyWorkerVersionPinning"
