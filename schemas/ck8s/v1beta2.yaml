# The v1beta2 CRDs of the Cluster API providers for Canonical Kubernetes: node configs, control planes and their templates.
# A shared part is defined once, under an anchor at its first use. A `title` is the name of a Rust type.
apiVersion: v1
kind: List
items:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: ck8sconfigs.bootstrap.cluster.x-k8s.io
    spec:
      group: bootstrap.cluster.x-k8s.io
      names:
        kind: CK8sConfig
        listKind: CK8sConfigList
        plural: ck8sconfigs
        singular: ck8sconfig
      scope: Namespaced
      versions:
        - name: v1beta2
          served: true
          storage: true
          subresources:
            status: {}
          schema:
            openAPIV3Schema:
              description: The boot configuration of one Canonical Kubernetes node. Its `Machine` decides the node's role.
              type: object
              properties:
                apiVersion: &api-version
                  description: API group and version of this object.
                  type: string
                kind: &kind
                  description: Kind of this object.
                  type: string
                metadata:
                  type: object
                spec: &ck8s-config-spec
                  title: Ck8sConfigSpec
                  description: How a node installs the `k8s` snap, and then starts or joins a cluster.
                  type: object
                  properties:
                    version:
                      description: >-
                        Kubernetes version with all three numbers, such as `v1.32.1`. It picks the default snap channel.
                        Unset means the version of the machine or control plane.
                      type: string
                    nodeName:
                      description: >-
                        Name that the node registers under; its host name if unset, not its machine's name. It may be a
                        Jinja expression such as `{{ ds.meta_data.local_hostname }}`.
                      type: string
                    channel:
                      description: >-
                        Snap channel to install from; by default `MAJOR.MINOR-classic/stable`. Set at most one of `channel`,
                        `revision` and `localPath`.
                      type: string
                    revision:
                      description: Snap revision to install, as quoted text. It excludes `channel` and `localPath`.
                      type: string
                    localPath:
                      description: >-
                        Path on the node of a snap file, or of a folder of them with the base snap, to install along with
                        their `*.assert` files. It excludes `channel` and `revision`.
                      type: string
                    airGapped:
                      description: >-
                        Leaves out the install step, so the image or `preRunCommands` must supply the snap. Even `localPath`
                        is then unused.
                      type: boolean
                    snapstoreProxyScheme:
                      title: ProxyScheme
                      description: URL scheme of the snap store proxy.
                      type: string
                      enum: [http, https]
                      default: http
                    snapstoreProxyDomain:
                      description: Host of a snap store proxy to install through. It needs `snapstoreProxyId` as well.
                      type: string
                    snapstoreProxyId:
                      description: Store ID of the snap store proxy. It needs `snapstoreProxyDomain` as well.
                      type: string
                    httpProxy:
                      description: Proxy URL for HTTP, added to `/etc/environment` as `http_proxy` and `HTTP_PROXY`.
                      type: string
                    httpsProxy:
                      description: Proxy URL for HTTPS, added to `/etc/environment` as `https_proxy` and `HTTPS_PROXY`.
                      type: string
                    noProxy:
                      description: >-
                        Comma-separated hosts and ranges to reach directly, added to `/etc/environment` as `no_proxy` and
                        `NO_PROXY`.
                      type: string
                    files:
                      description: >-
                        Files to write before the install. One at the path of a step's script, such as
                        `/capi/scripts/install.sh`, replaces that step. The first node applies each `*.yaml` in
                        `/capi/manifests`.
                      type: array
                      items:
                        title: File
                        description: A file to write on the node. Its text is in `content`, or comes from `contentFrom`.
                        type: object
                        required: [path]
                        properties:
                          path:
                            description: Absolute path on the node.
                            type: string
                          owner:
                            description: Owner as `user:group`; cloud-init takes `root:root` if unset.
                            type: string
                          permissions:
                            description: Mode as quoted octal text, such as `"0600"`; cloud-init takes `0644` if unset.
                            type: string
                          encoding:
                            title: Encoding
                            description: How a file's content is already encoded. The node decodes it; unset means plain text.
                            type: string
                            enum: [base64, gzip, gzip+base64]
                          content:
                            description: >-
                              Text of the file, already encoded if `encoding` is set. It passes through Jinja, which gives
                              `{{` and `{#` a meaning.
                            type: string
                          contentFrom: &content-source
                            title: ContentSource
                            description: Text that is kept in a `Secret`, in place of inline `content`.
                            type: object
                            required: [secret]
                            properties:
                              secret:
                                title: KeyReference
                                description: >-
                                  One key of a `Secret` in the config's namespace. A missing `Secret` or key is an error.
                                type: object
                                required: [key, name]
                                properties:
                                  name:
                                    description: Name of the `Secret`.
                                    type: string
                                  key:
                                    description: Key within its data.
                                    type: string
                    bootCommands:
                      description: >-
                        Shell commands to run early in every boot, before any of the files exist (cloud-init's `bootcmd`).
                      type: array
                      items:
                        type: string
                    preRunCommands:
                      description: Shell commands to run once, after the proxies are set up and before the snap is installed.
                      type: array
                      items:
                        type: string
                    postRunCommands:
                      description: Shell commands to run last, when the node has already been marked as bootstrapped.
                      type: array
                      items:
                        type: string
                    additionalUserData:
                      description: >-
                        More top-level cloud-config keys. Each value is read as YAML, or kept as text if it is not YAML.
                        `bootcmd`, `runcmd` and `write_files` cannot be set here.
                      type: object
                      additionalProperties:
                        type: string
                    bootstrapConfig:
                      title: BootstrapConfig
                      description: >-
                        A complete configuration for `k8s bootstrap`, used only by the first node. It replaces the generated
                        one, and with it the generated CAs, certificate names and address ranges.
                      type: object
                      properties:
                        content:
                          description: The configuration as YAML text, written unchanged to `/capi/etc/config.yaml`.
                          type: string
                        contentFrom:
                          <<: *content-source
                          description: A `Secret` that holds the configuration. It is read only if `content` is empty.
                    initConfig:
                      title: InitConfig
                      description: The built-in features that a cluster starts with. Only the first node reads it.
                      type: object
                      properties:
                        enableDefaultNetwork:
                          description: Deploys the built-in pod network; true if unset. Turn it off to bring your own CNI.
                          type: boolean
                        enableDefaultDNS:
                          description: Deploys the built-in cluster DNS; true if unset.
                          type: boolean
                        enableDefaultLocalStorage:
                          description: Deploys the built-in storage class for node-local volumes; true if unset.
                          type: boolean
                        enableDefaultMetricsServer:
                          description: Deploys the built-in metrics server; true if unset.
                          type: boolean
                        enableDefaultLoadBalancer:
                          description: >-
                            Deploys the built-in provider of `LoadBalancer` Services. Unset, it follows
                            `enableDefaultNetwork`.
                          type: boolean
                        enableDefaultGateway:
                          description: Deploys the built-in Gateway API support. Unset, it follows `enableDefaultNetwork`.
                          type: boolean
                        enableDefaultIngress:
                          description: Deploys the built-in ingress controller. Unset, it follows `enableDefaultNetwork`.
                          type: boolean
                        annotations:
                          description: >-
                            Settings for k8sd, the snap's cluster daemon, passed on as `cluster-config.annotations`. They
                            are not Kubernetes annotations.
                          type: object
                          additionalProperties:
                            type: string
                    controlPlane:
                      title: ControlPlaneConfig
                      description: Settings of control plane nodes. Workers read only the two `microcluster` fields.
                      type: object
                      properties:
                        microclusterAddress:
                          description: >-
                            Where k8sd, the snap's cluster daemon, listens: an IP address, or a CIDR that contains one of
                            the node's. Unset means the default interface's address.
                          type: string
                        microclusterPort:
                          description: Port on which k8sd listens; 2380 if unset.
                          type: integer
                        cloudProvider:
                          description: >-
                            Cloud provider of the cluster, normally `external` or unset. Only the first node reads it.
                          type: string
                        nodeTaints:
                          description: >-
                            Taints for control plane nodes, each as `key=value:Effect` or `key:Effect`. Those of the first
                            node apply to all of them.
                          type: array
                          items:
                            type: string
                        extraSANs:
                          description: >-
                            More DNS names and IP addresses for the API server's certificate. The host of the cluster's
                            endpoint is always added.
                          type: array
                          items:
                            type: string
                        datastoreType:
                          description: >-
                            Where the cluster's state is kept. Unset or `etcd` runs etcd on the control plane. Any other
                            value, even `k8s-dqlite`, means an external datastore, which needs `datastoreServersSecretRef`
                            and the `Secret`s `<cluster>-etcd` and `<cluster>-apiserver-etcd-client`.
                          type: string
                        datastoreServersSecretRef:
                          title: SecretReference
                          description: >-
                            The `Secret` that lists the servers of an external datastore. The built-in etcd does not use it.
                          type: object
                          required: [name]
                          properties:
                            name:
                              description: Name of the `Secret`, in the config's namespace.
                              type: string
                            key:
                              description: Key whose value is the servers' URLs, separated by commas.
                              type: string
                        etcdPort:
                          description: Client port of the built-in etcd; 2379 if unset.
                          type: integer
                        etcdPeerPort:
                          description: Peer port of the built-in etcd; 2381 if unset, because k8sd has the usual 2380.
                          type: integer
                        extraKubeAPIServerArgs:
                          description: Flags for `kube-apiserver`, by name with its dashes, such as `--audit-log-path`.
                          type: object
                          additionalProperties:
                            type: string
                        extraKubeControllerManagerArgs:
                          description: Flags for `kube-controller-manager`, by name with its dashes, such as `--bind-address`.
                          type: object
                          additionalProperties:
                            type: string
                        extraKubeSchedulerArgs:
                          description: Flags for `kube-scheduler`, by name with its dashes, such as `--bind-address`.
                          type: object
                          additionalProperties:
                            type: string
                    extraKubeletArgs:
                      description: >-
                        Flags for the kubelet, by name with its dashes, such as `--node-ip`. To the snap, a null in any of
                        the flag maps removes its own flag; the values are not nullable, so an API server drops such an
                        entry, but rendering keeps it.
                      type: object
                      additionalProperties:
                        type: string
                    extraKubeProxyArgs:
                      description: Flags for `kube-proxy`, by name with its dashes, such as `--proxy-mode`.
                      type: object
                      additionalProperties:
                        type: string
                    extraContainerdArgs:
                      description: Flags for containerd, by name with its dashes, such as `--log-level`.
                      type: object
                      additionalProperties:
                        type: string
                    ExtraK8sAPIServerProxyArgs:
                      description: >-
                        Flags for the proxy through which a worker reaches the API servers. Only workers use it. The field's
                        name does begin with a capital.
                      type: object
                      additionalProperties:
                        type: string
                status:
                  title: Ck8sConfigStatus
                  description: Whether a machine's boot data has been made, and where it is. No effect on a node.
                  type: object
                  properties:
                    ready:
                      description: True once the boot data can be used.
                      type: boolean
                    dataSecretName:
                      description: Name of the `Secret` that holds the boot data.
                      type: string
                    bootstrapData:
                      description: Boot data held inline, in base64. Machines read theirs from `dataSecretName` instead.
                      type: string
                      format: byte
                    observedGeneration: &observed-generation
                      description: The `metadata.generation` that this status describes.
                      type: integer
                      format: int64
                    failureReason: &failure-reason
                      description: A machine-readable code for a failure that retrying will not fix.
                      type: string
                    failureMessage: &failure-message
                      description: A human-readable description of the failure.
                      type: string
                    conditions: &conditions
                      description: The latest observations, one for each type.
                      type: array
                      items:
                        title: Condition
                        description: One observation about an object's state.
                        type: object
                        required: [lastTransitionTime, status, type]
                        properties:
                          type:
                            description: What is observed, such as `Ready`.
                            type: string
                          status:
                            description: >-
                              Whether the condition holds: `True`, `False` or `Unknown`.
                            type: string
                          severity:
                            description: >-
                              How much a `False` status matters: `Error`, `Warning` or `Info`.
                            type: string
                          reason:
                            description: A machine-readable reason for the status, in CamelCase.
                            type: string
                          message:
                            description: A human-readable explanation of the status.
                            type: string
                          lastTransitionTime:
                            description: When the status last changed.
                            type: string
                            format: date-time

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: ck8sconfigtemplates.bootstrap.cluster.x-k8s.io
    spec:
      group: bootstrap.cluster.x-k8s.io
      names:
        kind: CK8sConfigTemplate
        listKind: CK8sConfigTemplateList
        plural: ck8sconfigtemplates
        singular: ck8sconfigtemplate
      scope: Namespaced
      versions:
        - name: v1beta2
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              description: The template from which each machine of a `MachineDeployment` gets its `CK8sConfig`.
              type: object
              properties:
                apiVersion: *api-version
                kind: *kind
                metadata:
                  type: object
                spec:
                  title: Ck8sConfigTemplateSpec
                  description: Holds the template of a node's config.
                  type: object
                  required: [template]
                  properties:
                    template:
                      title: Ck8sConfigTemplateResource
                      description: What each config made from the template starts with.
                      type: object
                      properties:
                        spec: *ck8s-config-spec

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: ck8scontrolplanes.controlplane.cluster.x-k8s.io
    spec:
      group: controlplane.cluster.x-k8s.io
      names:
        kind: CK8sControlPlane
        listKind: CK8sControlPlaneList
        plural: ck8scontrolplanes
        singular: ck8scontrolplane
      scope: Namespaced
      versions:
        - name: v1beta2
          served: true
          storage: true
          subresources:
            scale:
              labelSelectorPath: .status.selector
              specReplicasPath: .spec.replicas
              statusReplicasPath: .status.replicas
            status: {}
          additionalPrinterColumns:
            - name: Initialized
              description: Whether the first node has come up.
              type: boolean
              jsonPath: .status.initialized
            - name: API Server Available
              description: Whether the API server answers.
              type: boolean
              jsonPath: .status.ready
            - name: Version
              description: The desired version.
              type: string
              jsonPath: .spec.version
            - name: Replicas
              description: Machines that exist.
              type: integer
              jsonPath: .status.replicas
            - name: Ready
              description: Machines that are ready.
              type: integer
              jsonPath: .status.readyReplicas
            - name: Updated
              description: Machines that match the current spec.
              type: integer
              jsonPath: .status.updatedReplicas
            - name: Unavailable
              description: Machines that are missing or not ready.
              type: integer
              jsonPath: .status.unavailableReplicas
          schema:
            openAPIV3Schema:
              description: >-
                The control plane machines of a Canonical Kubernetes cluster. The first starts the cluster and the rest join
                it.
              type: object
              properties:
                apiVersion: *api-version
                kind: *kind
                metadata:
                  type: object
                spec:
                  title: Ck8sControlPlaneSpec
                  description: How many control plane machines there are, what they run and how they are replaced.
                  type: object
                  required: [version]
                  properties:
                    version:
                      description: >-
                        Kubernetes version with all three numbers, such as `v1.32.1`. It applies unless the config in `spec`
                        has its own.
                      type: string
                    replicas:
                      description: Number of machines; 1 if unset. Keep it odd, for etcd's quorum. No effect on a node.
                      type: integer
                      format: int32
                    spec:
                      <<: *ck8s-config-spec
                      description: The config that every control plane machine boots from.
                    machineTemplate: &machine-template
                      title: MachineTemplate
                      description: >-
                        What the control plane's machines are made from, and how long their removal may take. No effect on
                        boot data.
                      type: object
                      required: [infrastructureTemplate]
                      properties:
                        metadata:
                          title: Metadata
                          description: Labels and annotations for each control plane `Machine`.
                          type: object
                          properties:
                            labels:
                              description: Labels to add, by key.
                              type: object
                              additionalProperties:
                                type: string
                            annotations:
                              description: Annotations to add, by key.
                              type: object
                              additionalProperties:
                                type: string
                        infrastructureTemplate:
                          title: ObjectReference
                          description: >-
                            Points to the infrastructure provider's machine template, from which each machine's server is
                            made.
                          type: object
                          x-kubernetes-map-type: atomic
                          properties:
                            apiVersion:
                              description: API group and version of the template.
                              type: string
                            kind:
                              description: Kind of the template, such as `DockerMachineTemplate`.
                              type: string
                            name:
                              description: Name of the template.
                              type: string
                            namespace:
                              description: Namespace of the template; normally that of the control plane.
                              type: string
                            uid:
                              description: UID of the template. Rarely set.
                              type: string
                            resourceVersion:
                              description: One revision of the template. Rarely set.
                              type: string
                            fieldPath:
                              description: Path to a part of the template. Rarely set.
                              type: string
                        nodeDrainTimeout:
                          description: >-
                            Longest time to spend draining a node before its machine goes, such as `10m`. Unset or `0s`
                            means no limit.
                          type: string
                        nodeVolumeDetachTimeout:
                          description: >-
                            Longest wait for a departing node's volumes to detach, such as `5m`. Unset or `0s` means no
                            limit.
                          type: string
                        nodeDeletionTimeout:
                          description: >-
                            How long to keep trying to delete a departed machine's `Node`, such as `10s`. `0s` means for
                            ever.
                          type: string
                    rolloutAfter: &rollout-after
                      description: >-
                        Once this time has passed, machines made before it are replaced even if nothing changed. No effect
                        on boot data.
                      type: string
                      format: date-time
                    rolloutStrategy: &rollout-strategy
                      title: RolloutStrategy
                      description: How outdated machines are replaced. No effect on boot data.
                      type: object
                      default:
                        rollingUpdate:
                          maxSurge: 1
                      properties:
                        rollingUpdate:
                          title: RollingUpdate
                          description: Replaces machines one at a time.
                          type: object
                          properties:
                            maxSurge:
                              description: >-
                                Machines allowed beyond `replicas` during a rollout: 1 (the default) adds a new machine
                                first, and 0 removes an old one first.
                              anyOf:
                                - type: integer
                                - type: string
                              x-kubernetes-int-or-string: true
                    remediationStrategy: &remediation-strategy
                      title: RemediationStrategy
                      description: Limits on replacing unhealthy machines whose replacements fail too. No effect on boot data.
                      type: object
                      properties:
                        maxRetry:
                          description: How many times a failed replacement is retried. Unset means no limit.
                          type: integer
                          format: int32
                        retryPeriod:
                          description: Wait before a failed replacement is replaced, such as `5m`. Unset means none.
                          type: string
                        minHealthyPeriod:
                          description: >-
                            Time after which a replacement's failure counts as a new problem and the retry count starts
                            again; `1h` if unset.
                          type: string
                status:
                  title: Ck8sControlPlaneStatus
                  description: What the controller last saw of the control plane. No effect on a node.
                  type: object
                  properties:
                    ready:
                      description: True while the API server answers requests.
                      type: boolean
                    initialized:
                      description: True once the first node has started the cluster.
                      type: boolean
                    version:
                      description: Lowest version that any of the machines runs.
                      type: string
                    selector:
                      description: Label selector, as text, that finds the machines. The `scale` subresource reports it.
                      type: string
                    replicas:
                      description: Number of machines that exist and have not been terminated.
                      type: integer
                      format: int32
                    readyReplicas:
                      description: Number of machines that are ready.
                      type: integer
                      format: int32
                    unavailableReplicas:
                      description: Number of machines that are missing or not ready yet.
                      type: integer
                      format: int32
                    updatedReplicas:
                      description: Number of machines that match the current spec.
                      type: integer
                      format: int32
                    observedGeneration: *observed-generation
                    failureReason: *failure-reason
                    failureMessage: *failure-message
                    conditions: *conditions
                    lastRemediation:
                      title: LastRemediation
                      description: The latest replacement of an unhealthy machine.
                      type: object
                      required: [machine, retryCount, timestamp]
                      properties:
                        machine:
                          description: Name of the unhealthy `Machine`.
                          type: string
                        timestamp:
                          description: When the replacement happened.
                          type: string
                          format: date-time
                        retryCount:
                          description: How many replacements in a row had failed before it.
                          type: integer
                          format: int32

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: ck8scontrolplanetemplates.controlplane.cluster.x-k8s.io
    spec:
      group: controlplane.cluster.x-k8s.io
      names:
        kind: CK8sControlPlaneTemplate
        listKind: CK8sControlPlaneTemplateList
        plural: ck8scontrolplanetemplates
        singular: ck8scontrolplanetemplate
      scope: Namespaced
      versions:
        - name: v1beta2
          served: true
          storage: true
          subresources:
            status: {}
          schema:
            openAPIV3Schema:
              description: The template from which a `ClusterClass` makes each cluster's `CK8sControlPlane`.
              type: object
              properties:
                apiVersion: *api-version
                kind: *kind
                metadata:
                  type: object
                spec:
                  title: Ck8sControlPlaneTemplateSpec
                  description: Holds the template of a control plane.
                  type: object
                  required: [template]
                  properties:
                    template:
                      title: Ck8sControlPlaneTemplateResource
                      description: What each control plane made from the template starts with.
                      type: object
                      required: [spec]
                      properties:
                        metadata:
                          description: >-
                            Metadata for the control plane. The schema declares no fields here, so not even labels are kept.
                            No effect on a node.
                          type: object
                        spec:
                          title: Ck8sControlPlaneTemplateResourceSpec
                          description: >-
                            The settings of a control plane, except the version and replicas, which a topology sets.
                          type: object
                          properties:
                            spec:
                              <<: *ck8s-config-spec
                              description: The config that every control plane machine boots from.
                            machineTemplate: *machine-template
                            rolloutAfter: *rollout-after
                            rolloutStrategy: *rollout-strategy
                            remediationStrategy: *remediation-strategy
