apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: capi-version
spec:
  version: "v0.1.0"
  homepage: https://placeholder.invalid/kubectl-capi-version
  shortDescription: Show and safely change Cluster API versions
  description: |
    Shows running against desired Kubernetes versions for each control plane,
    MachineDeployment and MachinePool of a Cluster API management cluster,
    and changes them under rules that catch what admission lets through.
  caveats: |
    This plugin needs python3, version 3.10 or later, on PATH.
    For tab completion, run: kubectl capi-version completion
  platforms:
  - selector:
      matchExpressions:
      - {key: os, operator: In, values: [darwin, linux]}
    uri: "https://placeholder.invalid/kubectl-capi-version.tar.gz"
    sha256: "73c865453ec047dc42598a815a468dc9d989e208293dcdf055a3b7dc141cafac"
    bin: kubectl-capi_version
