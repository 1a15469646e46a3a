# A cluster whose API server really runs, on the sandbox's loopback.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: live
spec:
  controlPlaneEndpoint: { host: 192.0.2.10, port: 6443 }
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  name: first
spec:
  version: v1.34.3
  machineTemplate:
    spec:
      infrastructureRef: { apiGroup: infrastructure.cluster.x-k8s.io, kind: MachineTemplate, name: any }
  kubeadmConfigSpec:
    clusterConfiguration:
      encryptionAlgorithm: ${ALGORITHM:=RSA-2048}
    initConfiguration:
      localAPIEndpoint: { advertiseAddress: 192.0.2.10 }
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata:
  name: others
spec:
  template:
    spec:
      joinConfiguration:
        nodeRegistration: { name: node-2, criSocket: unix:///run/containerd/containerd.sock }
