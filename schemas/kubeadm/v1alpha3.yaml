# The CRDs of Cluster API's kubeadm provider at v1alpha3: KubeadmConfig, its template and KubeadmControlPlane.
# A shared shape is defined once, under an anchor. A `title` names a Rust type, and a `description` becomes its rustdoc.
apiVersion: v1
kind: List
items:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: kubeadmconfigs.bootstrap.cluster.x-k8s.io
    spec:
      group: bootstrap.cluster.x-k8s.io
      names:
        kind: KubeadmConfig
        listKind: KubeadmConfigList
        plural: kubeadmconfigs
        singular: kubeadmconfig
        categories: [cluster-api]
      scope: Namespaced
      versions:
        - name: v1alpha3
          served: true
          storage: true
          deprecated: true
          subresources:
            status: {}
          schema:
            openAPIV3Schema:
              description: >-
                Says how one machine becomes a Kubernetes node with kubeadm. It is rendered into the data that the machine boots
                from.
              type: object
              properties:
                apiVersion: &api-version
                  description: The API group and version that the document is written for, as `group/version`.
                  type: string
                kind: &kind
                  description: Which of the group's kinds the document is.
                  type: string
                metadata:
                  type: object
                spec: &kubeadm-config-spec
                  title: KubeadmConfigSpec
                  description: >-
                    Everything a node does on its first boot: the files, users and disks to set up, and how to run kubeadm.
                  type: object
                  properties:
                    clusterConfiguration:
                      title: ClusterConfiguration
                      description: >-
                        Cluster-wide settings given to `kubeadm init`. A joining control-plane node takes only the certificate
                        paths from here.
                      type: object
                      properties:
                        apiVersion:
                          description: >-
                            Ignored: the kubeadm API version is chosen to suit the node's Kubernetes version.
                          type: string
                        kind:
                          description: >-
                            Ignored: the rendered document is always a `ClusterConfiguration`.
                          type: string
                        clusterName:
                          description: >-
                            The name by which kubeadm knows the cluster; normally left out and taken from the Cluster. Cluster
                            API ignores it from v1.11.
                          type: string
                        kubernetesVersion:
                          description: >-
                            The release that the control plane runs; normally left out and taken from the Machine. Cluster API
                            ignores it from v1.11.
                          type: string
                        controlPlaneEndpoint:
                          description: >-
                            The stable `host` or `host:port`, usually a load balancer's, in front of all API servers. Defaults
                            to the Cluster's endpoint.
                          type: string
                        networking:
                          title: Networking
                          description: >-
                            The cluster's address ranges and DNS domain; normally left out and taken from the Cluster's
                            `clusterNetwork`. Cluster API ignores them from v1.11.
                          type: object
                          properties:
                            dnsDomain:
                              description: The suffix of Services' DNS names; `cluster.local` if the Cluster names none either.
                              type: string
                            podSubnet:
                              description: The CIDR range for Pod addresses, or two joined by a comma for dual stack.
                              type: string
                            serviceSubnet:
                              description: >-
                                The CIDR range for Service addresses, or two joined by a comma; `10.96.0.0/12` if the Cluster
                                names none either.
                              type: string
                        apiServer:
                          title: ApiServer
                          description: Additions to the static Pod and the serving certificate of `kube-apiserver`.
                          type: object
                          properties:
                            certSANs: &subject-alt-names
                              description: >-
                                Further DNS names and IP addresses by which clients may reach the API server, added to its
                                certificate.
                              type: array
                              items:
                                type: string
                            extraArgs:
                              description: >-
                                Flags for `kube-apiserver` that add to or replace kubeadm's, by name without the leading `--`.
                                Quote numbers and booleans.
                              type: object
                              additionalProperties:
                                type: string
                            extraVolumes: &extra-volumes
                              description: >-
                                Paths on the node to make visible in the component's container, such as a file that one of its
                                flags names.
                              type: array
                              items:
                                title: HostPathMount
                                description: A file or directory of the node, mounted into a control-plane Pod.
                                type: object
                                required: [name, hostPath, mountPath]
                                properties:
                                  name:
                                    description: >-
                                      Names the volume in the Pod. Reusing the name of one of kubeadm's own volumes replaces it.
                                    type: string
                                  hostPath:
                                    description: Where the file or directory is on the node.
                                    type: string
                                  mountPath:
                                    description: Where it appears in the container.
                                    type: string
                                  pathType:
                                    description: >-
                                      What must be at `hostPath`, as a Kubernetes host path type such as `File` or
                                      `DirectoryOrCreate`. Unset, nothing is checked.
                                    type: string
                                  readOnly:
                                    description: Keeps the container from writing to the mount; false by default.
                                    type: boolean
                            timeoutForControlPlane:
                              description: >-
                                How long kubeadm waits for the control plane to become healthy, as a duration such as `10m`;
                                `4m` by default.
                              type: string
                        controllerManager: &control-plane-component
                          title: ControlPlaneComponent
                          description: >-
                            Additions to the static Pod of a control-plane component: the controller manager or the scheduler.
                          type: object
                          properties:
                            extraArgs:
                              description: >-
                                Flags for the component that add to or replace kubeadm's, by name without the leading `--`.
                                Quote numbers and booleans.
                              type: object
                              additionalProperties:
                                type: string
                            extraVolumes: *extra-volumes
                        scheduler:
                          <<: *control-plane-component
                          description: Additions to the static Pod of `kube-scheduler`.
                        etcd:
                          title: Etcd
                          description: >-
                            Where the cluster keeps its state: `local` (the default) or `external`, never both.
                          type: object
                          properties:
                            local:
                              title: LocalEtcd
                              description: An etcd member that kubeadm runs as a static Pod on every control-plane node.
                              type: object
                              properties:
                                dataDir:
                                  description: >-
                                    The directory on the node for etcd's data; `/var/lib/etcd` by default. It must start empty,
                                    so on a disk of its own use a subdirectory.
                                  type: string
                                extraArgs:
                                  description: >-
                                    Flags for `etcd` that add to or replace kubeadm's, by name without the leading `--`. Quote
                                    numbers and booleans.
                                  type: object
                                  additionalProperties:
                                    type: string
                                imageRepository:
                                  description: >-
                                    The registry and path for the etcd image alone; by default the cluster's `imageRepository`.
                                  type: string
                                imageTag:
                                  description: >-
                                    Pins the etcd image to this tag, so that it no longer follows Kubernetes upgrades.
                                  type: string
                                serverCertSANs:
                                  <<: *subject-alt-names
                                  description: >-
                                    Further DNS names and IP addresses for the certificate that etcd shows its clients.
                                peerCertSANs:
                                  <<: *subject-alt-names
                                  description: >-
                                    Further DNS names and IP addresses for the certificate that etcd members show each other.
                            external:
                              title: ExternalEtcd
                              description: >-
                                An etcd cluster run by someone else. You supply its credentials, in the Secrets `<cluster>-etcd`
                                and `<cluster>-apiserver-etcd-client`.
                              type: object
                              required: [endpoints, caFile, certFile, keyFile]
                              properties:
                                endpoints:
                                  description: The client URLs of the members, such as `https://10.0.0.5:2379`.
                                  type: array
                                  items:
                                    type: string
                                caFile:
                                  description: The path on the node for the CA certificate by which etcd is verified.
                                  type: string
                                certFile:
                                  description: >-
                                    The path on the node for the client certificate that the API server shows to etcd.
                                  type: string
                                keyFile:
                                  description: The path on the node for the private key of `certFile`.
                                  type: string
                        dns:
                          title: Dns
                          description: Which image the cluster's DNS add-on runs.
                          type: object
                          properties:
                            type:
                              description: >-
                                The add-on to install: `CoreDNS` (the default) or, on old releases, `kube-dns`. Has no effect
                                from Kubernetes 1.22.
                              type: string
                            imageRepository:
                              description: >-
                                The registry and path for the DNS image alone; by default the cluster's `imageRepository`.
                              type: string
                            imageTag:
                              description: >-
                                Pins the DNS image to this tag, so that it no longer follows Kubernetes upgrades. A control
                                plane needs it to read as a version.
                              type: string
                        certificatesDir:
                          description: >-
                            The directory on the node that holds the cluster's certificates and keys; `/etc/kubernetes/pki` by
                            default.
                          type: string
                        imageRepository:
                          description: >-
                            The registry and path from which control-plane images are pulled, for mirrors and air-gapped sites.
                            Unset, kubeadm uses its own default.
                          type: string
                        featureGates:
                          description: >-
                            Switches for kubeadm's own feature gates, by name. The gates of Kubernetes components go in their
                            `extraArgs`.
                          type: object
                          additionalProperties:
                            type: boolean
                        useHyperKubeImage:
                          description: >-
                            Runs all control-plane components from the single `hyperkube` image. Has no effect from Kubernetes
                            1.22.
                          type: boolean
                    initConfiguration:
                      title: InitConfiguration
                      description: Settings for the one node that runs `kubeadm init`. Joining nodes ignore them.
                      type: object
                      properties:
                        apiVersion:
                          description: >-
                            Ignored: the kubeadm API version is chosen to suit the node's Kubernetes version.
                          type: string
                        kind:
                          description: >-
                            Ignored: the rendered document is always an `InitConfiguration`.
                          type: string
                        bootstrapTokens:
                          description: >-
                            Tokens to create with the cluster. Without a management cluster, the token that other nodes join
                            with belongs here.
                          type: array
                          items:
                            title: BootstrapToken
                            description: A shared secret with which a new node proves that it may join.
                            type: object
                            required: [token]
                            properties:
                              token:
                                description: >-
                                  The token itself: six characters, a dot and sixteen more, all from `a-z0-9`. The part after
                                  the dot is secret.
                                type: string
                              description:
                                description: A human-readable note on what the token is for.
                                type: string
                              ttl:
                                description: >-
                                  How long the token lasts, as a duration such as `2h`; `24h` by default, and `0s` is forever.
                                  Not together with `expires`.
                                type: string
                              expires:
                                description: >-
                                  The moment, in RFC 3339 form, at which the token stops working; an alternative to giving it a
                                  lifetime.
                                type: string
                                format: date-time
                              usages:
                                description: >-
                                  What the token is good for: `signing` the cluster's discovery data, `authentication`, or by
                                  default both.
                                type: array
                                items:
                                  type: string
                              groups:
                                description: >-
                                  The groups that its bearer is put in, each starting with `system:bootstrappers:`; by default
                                  kubeadm's group for joining nodes.
                                type: array
                                items:
                                  type: string
                        localAPIEndpoint: &api-endpoint
                          title: ApiEndpoint
                          description: >-
                            Where this node's own API server is reached, as opposed to the endpoint that the whole control plane
                            shares.
                          type: object
                          required: [advertiseAddress, bindPort]
                          properties:
                            advertiseAddress:
                              description: >-
                                The IP address that the API server announces. Left empty, it is that of the interface with the
                                default route.
                              type: string
                            bindPort:
                              description: The TCP port that the API server listens on; kubeadm's default is 6443.
                              type: integer
                              format: int32
                        nodeRegistration: &node-registration
                          title: NodeRegistration
                          description: How the kubelet is started and how its Node first appears in the cluster.
                          type: object
                          properties:
                            name:
                              description: >-
                                The name of the Node; the host name by default. With cloud-config it may be a jinja expression
                                such as `{{ ds.meta_data.local_hostname }}`.
                              type: string
                            criSocket:
                              description: >-
                                The container runtime's socket, such as `unix:///run/containerd/containerd.sock`. Unset, kubeadm
                                looks for one.
                              type: string
                            kubeletExtraArgs:
                              description: >-
                                Flags for this node's kubelet, such as `node-labels`, by name without the leading `--`. Quote
                                numbers and booleans.
                              type: object
                              additionalProperties:
                                type: string
                            taints:
                              description: >-
                                Taints that the Node starts with. Absent and empty differ: absent lets kubeadm taint a
                                control-plane node, while `[]` keeps it open to ordinary Pods.
                              type: array
                              items:
                                title: Taint
                                description: A mark on a Node that keeps away Pods that do not tolerate it.
                                type: object
                                required: [key, effect]
                                properties:
                                  key:
                                    description: The name that tolerations match, such as `example.com/gpu`.
                                    type: string
                                  value:
                                    description: Optional text that a toleration can match along with the key.
                                    type: string
                                  effect:
                                    description: >-
                                      What happens to other Pods: `NoSchedule` bars new ones, `PreferNoSchedule` discourages
                                      them, and `NoExecute` also evicts running ones.
                                    type: string
                                  timeAdded:
                                    description: When the taint was put on the Node; normally left out.
                                    type: string
                                    format: date-time
                    joinConfiguration:
                      title: JoinConfiguration
                      description: >-
                        Settings for nodes that run `kubeadm join`, whether as workers or into the control plane. The init node
                        ignores them.
                      type: object
                      properties:
                        apiVersion:
                          description: >-
                            Ignored: the kubeadm API version is chosen to suit the node's Kubernetes version.
                          type: string
                        kind:
                          description: >-
                            Ignored: the rendered document is always a `JoinConfiguration`.
                          type: string
                        discovery:
                          title: Discovery
                          description: >-
                            How a joining node finds the cluster and comes to trust it. Without `file` a bootstrap token is
                            used, and whatever it lacks is filled in.
                          type: object
                          properties:
                            bootstrapToken:
                              title: BootstrapTokenDiscovery
                              description: >-
                                Discovery by asking the API server, with a shared token and a pinned CA to check its answer. Not
                                together with `file`.
                              type: object
                              required: [token, unsafeSkipCAVerification]
                              properties:
                                apiServerEndpoint:
                                  description: >-
                                    The `host:port` to ask, with no scheme. Defaults to the Cluster's endpoint, not to
                                    `clusterConfiguration.controlPlaneEndpoint`.
                                  type: string
                                token:
                                  description: >-
                                    A bootstrap token that the cluster knows, in the form `id.secret`. Left empty, one is
                                    supplied.
                                  type: string
                                caCertHashes:
                                  description: >-
                                    The CAs to trust, each as `sha256:` and the hex digest of its DER public key info. Computed
                                    from the cluster's CA when left out.
                                  type: array
                                  items:
                                    type: string
                                unsafeSkipCAVerification:
                                  description: >-
                                    Allows a join with no `caCertHashes`, so that anyone who holds the token can pose as the
                                    cluster.
                                  type: boolean
                            file:
                              title: FileDiscovery
                              description: >-
                                Discovery from a kubeconfig that names the cluster and its CA. No bootstrap token is made for
                                it.
                              type: object
                              required: [kubeConfigPath]
                              properties:
                                kubeConfigPath:
                                  description: >-
                                    The path on the node, or the HTTPS URL, of the kubeconfig. Put a local one there with
                                    `files`.
                                  type: string
                            tlsBootstrapToken:
                              description: >-
                                The token with which the kubelet asks for its certificate; by default the discovery token.
                                Needed with a `file` that holds no credentials.
                              type: string
                            timeout:
                              description: >-
                                How long a joining node waits to be let in, as a duration such as `10m`; `5m` by default. From
                                Kubernetes 1.31 it bounds the TLS bootstrap.
                              type: string
                        caCertPath:
                          description: >-
                            Where the node keeps the cluster's CA certificate; `/etc/kubernetes/pki/ca.crt` by default.
                          type: string
                        controlPlane:
                          title: JoinControlPlane
                          description: >-
                            Makes the node join the control plane. It is added for control-plane machines when absent, and is an
                            error on a worker.
                          type: object
                          properties:
                            localAPIEndpoint: *api-endpoint
                        nodeRegistration: *node-registration
                    files:
                      description: Files to write before kubeadm runs, in this order. No path may appear twice.
                      type: array
                      items:
                        title: File
                        description: A file to write on the node, with its content given in place or taken from a Secret.
                        type: object
                        required: [path]
                        properties:
                          path:
                            description: The absolute path to write to. Missing directories are created.
                            type: string
                          owner:
                            description: >-
                              Who owns the file, as `user:group`; root by default. cloud-init writes files before it creates
                              `users`, so name an account that the image has.
                            type: string
                          permissions:
                            description: >-
                              The file's mode as a quoted octal string with its leading zero, such as `"0600"`; `0644` on the
                              node by default.
                            type: string
                          encoding:
                            title: Encoding
                            description: >-
                              How the content is already encoded; the node decodes it before writing. Unset means plain text.
                            type: string
                            enum: [base64, gzip, gzip+base64]
                          content:
                            description: >-
                              What the file holds; not together with `contentFrom`. With cloud-config, jinja in it is expanded
                              and plain text ends in exactly one newline.
                            type: string
                          contentFrom:
                            title: SecretSource
                            description: >-
                              Content that is kept in a Secret rather than in the manifest, and read when the boot data is
                              rendered.
                            type: object
                            required: [secret]
                            properties:
                              secret:
                                title: SecretKeyRef
                                description: >-
                                  One entry of a Secret in the config's namespace. Rendering fails if the Secret or the entry is
                                  missing.
                                type: object
                                required: [name, key]
                                properties:
                                  name:
                                    description: The Secret to read.
                                    type: string
                                  key:
                                    description: The entry of its data that holds the value.
                                    type: string
                    diskSetup:
                      title: DiskSetup
                      description: >-
                        Disks to partition and filesystems to create before kubeadm runs. Use `mounts` to attach them.
                      type: object
                      properties:
                        partitions:
                          description: The disks to partition, one entry for each device.
                          type: array
                          items:
                            title: Partition
                            description: The partition table of one disk.
                            type: object
                            required: [device, layout]
                            properties:
                              device:
                                description: The disk, such as `/dev/sdb`.
                                type: string
                              tableType:
                                description: >-
                                  The kind of partition table: `mbr` (cloud-init's default) or `gpt`.
                                type: string
                              layout:
                                description: True makes one partition that fills the disk; false makes none.
                                type: boolean
                              overwrite:
                                description: >-
                                  Partitions the disk even if it already has a table or a filesystem, destroying its data; false
                                  by default.
                                type: boolean
                        filesystems:
                          description: The filesystems to create, once the disks are partitioned.
                          type: array
                          items:
                            title: Filesystem
                            description: A filesystem to create on a disk or partition.
                            type: object
                            required: [device, filesystem, label]
                            properties:
                              device:
                                description: The disk or partition to format, such as `/dev/sdb1`.
                                type: string
                              filesystem:
                                description: The type to create, such as `ext4` or `xfs`. The image needs the matching `mkfs`.
                                type: string
                              label:
                                description: The label to give the filesystem, by which `mounts` can find it.
                                type: string
                              partition:
                                description: >-
                                  Which partition of `device` to format: its number as a string, `auto` or `any` to let
                                  cloud-init pick, or `none` for the whole device.
                                type: string
                              overwrite:
                                description: >-
                                  Formats even where a filesystem already exists, destroying its data; false by default.
                                type: boolean
                              replaceFS:
                                description: >-
                                  A filesystem type that cloud-init may format over, such as the `ntfs` on Azure's temporary
                                  disk.
                                type: string
                              extraOpts:
                                description: Further arguments for `mkfs`, one per item.
                                type: array
                                items:
                                  type: string
                    mounts:
                      description: >-
                        Filesystems to mount, each as the columns of an `/etc/fstab` line, such as
                        `[LABEL=etcd_disk, /var/lib/etcd]`.
                      type: array
                      items:
                        type: array
                        items:
                          type: string
                    preKubeadmCommands:
                      description: >-
                        Shell commands run as root, in order, before kubeadm. Under Cluster API, one that fails does not stop
                        kubeadm.
                      type: array
                      items:
                        type: string
                    postKubeadmCommands:
                      description: >-
                        Shell commands run as root, in order, after kubeadm. Under Cluster API they run even if kubeadm failed.
                      type: array
                      items:
                        type: string
                    users:
                      description: Login accounts to create. The image's default user is not added to them.
                      type: array
                      items:
                        title: User
                        description: A login account on the node.
                        type: object
                        required: [name]
                        properties:
                          name:
                            description: The login name.
                            type: string
                          gecos:
                            description: The comment in the account's `/etc/passwd` entry, usually a full name.
                            type: string
                          homeDir:
                            description: The home directory; normally `/home/<name>` when unset.
                            type: string
                          shell:
                            description: The login shell, such as `/bin/bash`; unset, the image decides.
                            type: string
                          primaryGroup:
                            description: The account's main group; by default a new one named after it.
                            type: string
                          groups:
                            description: Further groups to join, as one comma-separated string such as `docker, wheel`.
                            type: string
                          passwd:
                            description: >-
                              The password as a `crypt` hash, never as plain text. It works only with `lockPassword: false`.
                            type: string
                          lockPassword:
                            description: Bars logging in with a password, which is cloud-init's default. SSH keys still work.
                            type: boolean
                          inactive:
                            description: Asks cloud-init to create the account as inactive.
                            type: boolean
                          sudo:
                            description: >-
                              The account's sudoers rule without the user name, such as `ALL=(ALL) NOPASSWD:ALL`. Unset, it gets
                              no rule.
                            type: string
                          sshAuthorizedKeys:
                            description: Public keys that may log in as this user, each a line of `authorized_keys`.
                            type: array
                            items:
                              type: string
                    ntp:
                      title: Ntp
                      description: How the node keeps its clock in step over NTP.
                      type: object
                      properties:
                        enabled:
                          description: Whether to set up and start an NTP client. When it is unset, cloud-init does so.
                          type: boolean
                        servers:
                          description: The host names or addresses of the time servers. With none, the system's defaults apply.
                          type: array
                          items:
                            type: string
                    format:
                      title: Format
                      description: >-
                        The language of the boot data. This version knows only `cloud-config`, which is also the default.
                      type: string
                      enum: [cloud-config]
                    verbosity:
                      description: The log level given to kubeadm as `--v`; higher says more. Unset, the flag is left out.
                      type: integer
                      format: int32
                    useExperimentalRetryJoin:
                      description: >-
                        Joins through a script that tries kubeadm's phases up to five times each. Cluster API ignores it from
                        v1.11.
                      type: boolean
                status:
                  title: KubeadmConfigStatus
                  description: What the bootstrap controller has done with the config. Written by the controller, not by users.
                  type: object
                  properties:
                    ready:
                      description: True once the boot data exists and a machine can be started from it.
                      type: boolean
                    dataSecretName:
                      description: The Secret, in the same namespace, that holds the boot data under the key `value`.
                      type: string
                    bootstrapData:
                      description: >-
                        The boot data itself, in base64. Deprecated, as it shows secrets to anyone who can read the config: use
                        `dataSecretName`.
                      type: string
                      format: byte
                    observedGeneration:
                      description: >-
                        The `metadata.generation` that this status describes. If it is behind, the latest change has not been
                        handled yet.
                      type: integer
                      format: int64
                    conditions: &legacy-conditions
                      description: >-
                        The controller's current observations of the object, in Cluster API's original condition format.
                      type: array
                      items:
                        title: LegacyCondition
                        description: One observation, in Cluster API's original format, which has a severity.
                        type: object
                        required: [type, status]
                        properties:
                          type:
                            description: The type of the condition, such as `Ready`.
                            type: string
                          status:
                            description: >-
                              Whether it holds: `True`, `False` or `Unknown`.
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
                            description: When `status` last changed.
                            type: string
                            format: date-time
                    failureReason:
                      description: A short code for a failure that retrying will not fix.
                      type: string
                    failureMessage:
                      description: A human-readable description of the failure.
                      type: string

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: kubeadmconfigtemplates.bootstrap.cluster.x-k8s.io
    spec:
      group: bootstrap.cluster.x-k8s.io
      names:
        kind: KubeadmConfigTemplate
        listKind: KubeadmConfigTemplateList
        plural: kubeadmconfigtemplates
        singular: kubeadmconfigtemplate
        categories: [cluster-api]
      scope: Namespaced
      versions:
        - name: v1alpha3
          served: true
          storage: true
          deprecated: true
          schema:
            openAPIV3Schema:
              description: A template from which each machine of a group, normally workers, gets its own KubeadmConfig.
              type: object
              properties:
                apiVersion: *api-version
                kind: *kind
                metadata:
                  type: object
                spec:
                  title: KubeadmConfigTemplateSpec
                  description: The content of a KubeadmConfigTemplate. Changing it does not touch machines that already exist.
                  type: object
                  required: [template]
                  properties:
                    template:
                      title: KubeadmConfigTemplateResource
                      description: The KubeadmConfig that each new machine gets a copy of.
                      type: object
                      properties:
                        spec: *kubeadm-config-spec

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: kubeadmcontrolplanes.controlplane.cluster.x-k8s.io
    spec:
      group: controlplane.cluster.x-k8s.io
      names:
        kind: KubeadmControlPlane
        listKind: KubeadmControlPlaneList
        plural: kubeadmcontrolplanes
        singular: kubeadmcontrolplane
        shortNames: [kcp]
        categories: [cluster-api]
      scope: Namespaced
      versions:
        - name: v1alpha3
          served: true
          storage: true
          deprecated: true
          subresources:
            scale:
              labelSelectorPath: .status.selector
              specReplicasPath: .spec.replicas
              statusReplicasPath: .status.replicas
            status: {}
          additionalPrinterColumns:
            - name: Initialized
              description: Whether kubeadm init has finished
              type: boolean
              jsonPath: .status.initialized
            - name: API Server Available
              description: Whether the control plane serves requests
              type: boolean
              jsonPath: .status.ready
            - name: Version
              description: The desired Kubernetes version
              type: string
              jsonPath: .spec.version
            - name: Replicas
              description: Machines that exist
              type: integer
              jsonPath: .status.replicas
            - name: Ready
              description: Machines that are ready
              type: integer
              jsonPath: .status.readyReplicas
            - name: Updated
              description: Machines that match the spec
              type: integer
              jsonPath: .status.updatedReplicas
            - name: Unavailable
              description: Machines that are not ready
              type: integer
              jsonPath: .status.unavailableReplicas
          schema:
            openAPIV3Schema:
              description: >-
                A set of control-plane machines set up by kubeadm. The first one runs `kubeadm init` and the others join it.
              type: object
              properties:
                apiVersion: *api-version
                kind: *kind
                metadata:
                  type: object
                spec:
                  title: KubeadmControlPlaneSpec
                  description: >-
                    The desired control plane: how many machines, on what infrastructure, and running which release.
                  type: object
                  required: [version, infrastructureTemplate, kubeadmConfigSpec]
                  properties:
                    version:
                      description: >-
                        The Kubernetes release to run, as a full version such as `v1.31.2`; a missing `v` is added. Changing it
                        replaces the machines.
                      type: string
                    replicas:
                      description: How many machines to run; 1 by default. It must be positive, and odd unless etcd is external.
                      type: integer
                      format: int32
                    infrastructureTemplate:
                      title: InfrastructureRef
                      description: >-
                        The infrastructure provider's machine template, such as an `AWSMachineTemplate`, from which each
                        machine's host is made.
                      type: object
                      x-kubernetes-map-type: atomic
                      properties:
                        apiVersion:
                          description: The template's API group and version, as `group/version`.
                          type: string
                        kind:
                          description: The template's kind, which depends on the provider.
                          type: string
                        name:
                          description: The template's name. Pointing at another template replaces the machines.
                          type: string
                        namespace:
                          description: The template's namespace, which must be the control plane's own and is that by default.
                          type: string
                        uid:
                          description: Distinguishes objects that have had the same name; normally left out.
                          type: string
                        resourceVersion:
                          description: The revision of the template that was meant; normally left out.
                          type: string
                        fieldPath:
                          description: >-
                            Points at a part of the object. It comes with every Kubernetes object reference and has no use here.
                          type: string
                    kubeadmConfigSpec:
                      <<: *kubeadm-config-spec
                      description: >-
                        How each control-plane machine boots. The first uses `clusterConfiguration` and `initConfiguration`, the
                        others `joinConfiguration`.
                    nodeDrainTimeout:
                      description: >-
                        How long to spend evicting Pods from a machine that is being removed, as a duration such as `10m`. Unset
                        or `0s` is no limit.
                      type: string
                    upgradeAfter:
                      description: >-
                        Once this moment has passed, machines created before it are replaced even though nothing has changed.
                      type: string
                      format: date-time
                    rolloutStrategy:
                      title: RolloutStrategy
                      description: How outdated machines are replaced. By default one is added before one is removed.
                      type: object
                      properties:
                        type:
                          description: >-
                            The way machines are replaced. Only `RollingUpdate`, one at a time, is supported, and it is the
                            default.
                          type: string
                        rollingUpdate:
                          title: RollingUpdate
                          description: The order of steps when machines are replaced one at a time.
                          type: object
                          properties:
                            maxSurge:
                              description: >-
                                1 (the default) adds the new machine first. 0 removes the old one first, which needs no spare
                                host but at least 3 replicas.
                              anyOf:
                                - type: integer
                                - type: string
                              x-kubernetes-int-or-string: true
                status:
                  title: KubeadmControlPlaneStatus
                  description: The control plane as its controller last saw it. Written by the controller, not by users.
                  type: object
                  properties:
                    initialized:
                      description: True once `kubeadm init` has finished and other nodes can join. It stays true afterwards.
                      type: boolean
                    ready:
                      description: True when the control plane has come up far enough to serve API requests.
                      type: boolean
                    replicas:
                      description: How many machines the control plane has, in whatever state.
                      type: integer
                      format: int32
                    readyReplicas:
                      description: How many machines have a Node that is ready.
                      type: integer
                      format: int32
                    updatedReplicas:
                      description: How many machines match the current spec, and so need no rollout.
                      type: integer
                      format: int32
                    unavailableReplicas:
                      description: How many machines are not ready, whether still starting or broken.
                      type: integer
                      format: int32
                    selector:
                      description: The label selector, as text, that finds the machines. The `scale` subresource reports it.
                      type: string
                    observedGeneration:
                      description: >-
                        The `metadata.generation` that this status describes. If it is behind, the latest change has not been
                        handled yet.
                      type: integer
                      format: int64
                    conditions: *legacy-conditions
                    failureReason:
                      description: A short code for a failure that retrying will not fix.
                      type: string
                    failureMessage:
                      description: A human-readable description of the failure.
                      type: string
