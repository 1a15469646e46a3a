# The file that `k8s bootstrap` and `k8s join-cluster` read. Each role has its own keys, and `k8s` refuses all others.
$schema: https://json-schema.org/draft/2020-12/schema
title: Configurations
description: The configuration of a node, under the name of its role.
type: object
properties:
  worker:
    title: WorkerJoinConfig
    description: What `k8s join-cluster` takes on a worker.
    type: object
    additionalProperties: false
    properties:
      <<: &every-node
        containerd-base-dir:
          description: The folder below which containerd keeps its files, in place of the root.
          type: string
        disable-system-tuning:
          description: Leaves the kernel's settings as they are.
          type: boolean
        extra-node-config-files:
          description: Files for the snap's `conf.d` folder, by name.
          type: object
        extra-node-containerd-config:
          description: Further settings for containerd's config.toml.
          type: object
        extra-node-containerd-args: &arguments
          description: Flags of one service, with their dashes. A null removes the snap's own flag.
          type: object
          additionalProperties:
            type: string
        extra-node-kube-proxy-args: *arguments
        extra-node-kubelet-args: *arguments
        kubelet-crt: &certificate
          description: A certificate in PEM, in place of a generated one.
          type: string
        kubelet-key: &key
          description: A private key in PEM, in place of a generated one.
          type: string
        kubelet-client-crt: *certificate
        kubelet-client-key: *key
        kube-proxy-client-crt: *certificate
        kube-proxy-client-key: *key
      extra-node-k8s-apiserver-proxy-args: *arguments

  control-plane:
    title: ControlPlaneJoinConfig
    description: What `k8s join-cluster` takes on a control plane node.
    type: object
    additionalProperties: false
    properties: &control-plane
      <<: *every-node
      extra-sans:
        description: Further names in the API server's certificate.
        type: array
        items:
          type: string
      extra-node-etcd-args: *arguments
      extra-node-k8s-dqlite-args: *arguments
      extra-node-kube-apiserver-args: *arguments
      extra-node-kube-controller-manager-args: *arguments
      extra-node-kube-scheduler-args: *arguments
      admin-client-crt: *certificate
      admin-client-key: *key
      apiserver-crt: *certificate
      apiserver-key: *key
      etcd-peer-crt: *certificate
      etcd-peer-key: *key
      etcd-server-crt: *certificate
      etcd-server-key: *key
      front-proxy-client-crt: *certificate
      front-proxy-client-key: *key
      kube-controller-manager-client-crt: *certificate
      kube-controller-manager-client-key: *key
      kube-scheduler-client-crt: *certificate
      kube-scheduler-client-key: *key

  init:
    title: BootstrapConfig
    description: What `k8s bootstrap` takes.
    type: object
    additionalProperties: false
    properties:
      <<: *control-plane
      cluster-config:
        title: ClusterConfig
        description: The built-in features. One that is not listed is off, except for the metrics server.
        type: object
        additionalProperties: false
        properties:
          network: &feature
            title: Feature
            description: One built-in feature. Its other keys are passed on unchecked.
            type: object
            properties:
              enabled:
                description: Turns the feature on.
                type: boolean
          dns: *feature
          gateway: *feature
          ingress: *feature
          load-balancer: *feature
          local-storage: *feature
          metrics-server: *feature
          cloud-provider:
            description: "`external` makes nodes wait for a cloud controller manager."
            type: string
          annotations:
            description: Settings that have no key of their own.
            type: object
      control-plane-taints:
        description: Taints of every control plane node, each as `key=value:Effect` or `key:Effect`.
        type: array
        items:
          type: string
      pod-cidr: &ranges
        description: One address range, or one each of IPv4 and IPv6 with a comma between them.
        type: string
      service-cidr: *ranges
      disable-rbac:
        description: Turns authorization off in the API server.
        type: boolean
      secure-port: &port
        description: A TCP port. 0 selects the default.
        type: integer
        minimum: 0
        maximum: 65535
      etcd-port: *port
      etcd-peer-port: *port
      k8s-dqlite-port: *port
      datastore-type:
        description: "`etcd`, `external`, or on older snaps `k8s-dqlite`."
        type: string
      datastore-servers:
        description: The URLs of an external datastore.
        type: array
        items:
          type: string
      datastore-ca-crt: *certificate
      service-account-key: *key
      apiserver-kubelet-client-crt: *certificate
      apiserver-kubelet-client-key: *key
      ca-crt: *certificate
      ca-key: *key
      client-ca-crt: *certificate
      client-ca-key: *key
      datastore-client-crt: *certificate
      datastore-client-key: *key
      etcd-apiserver-client-crt: *certificate
      etcd-apiserver-client-key: *key
      etcd-ca-crt: *certificate
      etcd-ca-key: *key
      front-proxy-ca-crt: *certificate
      front-proxy-ca-key: *key
