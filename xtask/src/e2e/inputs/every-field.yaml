# Every field that is passed on to kubeadm.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: every-field
spec:
  controlPlaneEndpoint: { host: api.example.com, port: 443 }
  clusterNetwork:
    serviceDomain: example.internal
    pods: { cidrBlocks: [10.244.0.0/16] }
    services: { cidrBlocks: [10.96.0.0/16] }
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  name: every-field
spec:
  version: v1.34.3
  machineTemplate:
    spec:
      infrastructureRef: { apiGroup: infrastructure.cluster.x-k8s.io, kind: MachineTemplate, name: any }
  kubeadmConfigSpec:
    clusterConfiguration:
      apiServer:
        certSANs: ["*.example.com", 192.0.2.7]
        extraArgs: &arguments [{ name: v, value: "2" }, { name: profiling, value: "false" }]
        extraEnvs: &environment [{ name: GOMAXPROCS, value: "2" }]
        extraVolumes: &volumes [{ name: a, hostPath: /a, mountPath: /b, pathType: Directory, readOnly: true }]
      controllerManager: &component { extraArgs: *arguments, extraEnvs: *environment, extraVolumes: *volumes }
      scheduler: *component
      etcd:
        local:
          dataDir: /var/lib/etcd-data
          extraArgs: *arguments
          extraEnvs: *environment
          imageRepository: images.example.com
          imageTag: 3.5.21-0
          serverCertSANs: [etcd.example.com]
          peerCertSANs: [peer.example.com]
      dns: { imageRepository: images.example.com, imageTag: v1.12.0 }
      certificatesDir: /etc/pki/kubernetes
      certificateValidityPeriodDays: 30
      caCertificateValidityPeriodDays: 365
      encryptionAlgorithm: ECDSA-P256
      imageRepository: images.example.com
      featureGates: { PublicKeysECDSA: false }
    initConfiguration:
      bootstrapTokens:
        - { token: abcdef.0123456789abcdef, description: a, ttlSeconds: 90, usages: [authentication] }
        - { token: ghijkl.0123456789abcdef, groups: ["system:bootstrappers:a"] }
      localAPIEndpoint: &endpoint { advertiseAddress: 192.0.2.20, bindPort: 8443 }
      nodeRegistration: &registration
        name: node-1
        criSocket: unix:///run/containerd/containerd.sock
        kubeletExtraArgs: *arguments
        taints: [{ key: a, value: b, effect: NoExecute }]
        ignorePreflightErrors: [Swap]
        imagePullPolicy: Never
        imagePullSerial: false
      patches: &patches { directory: /etc/kubeadm/patches }
      skipPhases: [preflight]
      timeouts: &timeouts
        controlPlaneComponentHealthCheckSeconds: 300
        kubeletHealthCheckSeconds: 1
        kubernetesAPICallSeconds: 2
        etcdAPICallSeconds: 3
        discoverySeconds: 4
        tlsBootstrapSeconds: 5
    joinConfiguration:
      caCertPath: /etc/pki/kubernetes/ca.crt
      controlPlane: { localAPIEndpoint: *endpoint }
      nodeRegistration: *registration
      patches: *patches
      skipPhases: [preflight]
      timeouts: *timeouts
