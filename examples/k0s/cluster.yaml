# Three k0s controllers that boot with cloud-init, and two Flatcar workers that boot with Ignition.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: quay
spec:
  controlPlaneEndpoint:
    host: api.quay.example
    port: 6443
  clusterNetwork:
    pods:
      cidrBlocks: [10.244.0.0/16]
    services:
      cidrBlocks: [10.96.0.0/12]
  controlPlaneRef:
    apiGroup: controlplane.cluster.x-k8s.io
    kind: K0sControlPlane
    name: quay-controller
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: K0sControlPlane
metadata:
  name: quay-controller
spec:
  replicas: 3
  version: v1.34.3+k0s.0
  # keelgen does not create machines, so this template does not have to exist.
  machineTemplate:
    infrastructureRef:
      apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
      kind: RemoteMachineTemplate
      name: quay-controller
  k0sConfigSpec:
    k0s:
      apiVersion: k0s.k0sproject.io/v1beta1
      kind: ClusterConfig
      spec:
        telemetry:
          enabled: false
    provisioner:
      customUserDataRef:
        configMapRef:
          name: quay-user-data
          key: value
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: quay-user-data
data:
  value: |
    timezone: Etc/UTC
    runcmd:
      - echo "k0s controller on {{ v1.local_hostname }}" >/etc/motd
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: quay-worker
spec:
  clusterName: quay
  replicas: 2
  template:
    spec:
      clusterName: quay
      version: v1.34.3
      bootstrap:
        configRef:
          apiGroup: bootstrap.cluster.x-k8s.io
          kind: K0sWorkerConfigTemplate
          name: quay-worker
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: K0sWorkerConfigTemplate
metadata:
  name: quay-worker
spec:
  template:
    spec:
      k0sInstallDir: /opt/bin
      args:
        - --kubelet-extra-args="--max-pods=200"
      files:
        - path: /etc/sysctl.d/90-inotify.conf
          content: |
            fs.inotify.max_user_instances = 1024
      provisioner:
        type: ignition
        ignition:
          variant: flatcar
          version: 1.1.0
          additionalConfig: |
            variant: flatcar
            version: 1.1.0
            systemd:
              units:
                - name: locksmithd.service
                  mask: true
