# A Canonical Kubernetes cluster with three control plane nodes and two workers, for an Ubuntu cloud image.
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  name: demo
spec:
  controlPlaneEndpoint:
    host: api.demo.example.com
    port: 6443
  clusterNetwork:
    pods:
      cidrBlocks: [10.1.0.0/16]
    services:
      cidrBlocks: [10.152.0.0/16]
  controlPlaneRef:
    apiVersion: controlplane.cluster.x-k8s.io/v1beta2
    kind: CK8sControlPlane
    name: demo
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: CK8sControlPlane
metadata:
  name: demo
spec:
  version: v1.34.3
  replicas: 3
  spec:
    nodeName: "{{ v1.local_hostname }}"
    initConfig:
      enableDefaultGateway: false
    controlPlane:
      nodeTaints: [node-role.kubernetes.io/control-plane:NoSchedule]
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata:
  name: demo-general
spec:
  clusterName: demo
  replicas: 2
  template:
    spec:
      clusterName: demo
      version: v1.34.3
      bootstrap:
        configRef:
          apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
          kind: CK8sConfigTemplate
          name: demo-general
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: CK8sConfigTemplate
metadata:
  name: demo-general
spec:
  template:
    spec:
      nodeName: "{{ v1.local_hostname }}"
      extraKubeletArgs:
        --max-pods: "200"
