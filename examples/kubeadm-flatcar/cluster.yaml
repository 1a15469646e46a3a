# A single-node cluster on Flatcar, with etcd on a separate disk. The output is Ignition.
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  name: edge
spec:
  controlPlaneEndpoint:
    host: 2001:db8::10
    port: 6443
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: Machine
metadata:
  name: edge
  labels:
    cluster.x-k8s.io/control-plane: ""
spec:
  clusterName: edge
  version: v1.30.3
  bootstrap:
    configRef:
      apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
      kind: KubeadmConfig
      name: edge
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: KubeadmConfig
metadata:
  name: edge
spec:
  format: ignition
  clusterConfiguration:
    etcd:
      local:
        dataDir: /var/lib/etcd-disk/etcd
  initConfiguration:
    nodeRegistration:
      # An empty list lets the control plane node run ordinary pods.
      taints: []
  diskSetup:
    filesystems:
      - device: /dev/vdb
        filesystem: ext4
        label: etcd
  mounts:
    - [LABEL=etcd, /var/lib/etcd-disk]
  ignition:
    containerLinuxConfig:
      additionalConfig: |
        systemd:
          units:
            - name: locksmithd.service
              mask: true
            - name: kubeadm.service
              dropins:
                - name: 10-containerd.conf
                  contents: |
                    [Unit]
                    Requires=containerd.service
