# The CRDs of Cluster API's kubeadm provider at v1beta1: KubeadmConfig, KubeadmControlPlane and their templates.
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
        - name: v1beta1
          served: true
          storage: true
          deprecated: true
          subresources:
            status: {}
          additionalPrinterColumns:
            - name: Cluster
              description: The cluster that the object belongs to
              type: string
              jsonPath: .metadata.labels['cluster\.x-k8s\.io/cluster-name']
            - name: Age
              description: How long ago the object was created
              type: date
              jsonPath: .metadata.creationTimestamp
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
                          minLength: 1
                          maxLength: 63
                        kubernetesVersion:
                          description: >-
                            The release that the control plane runs; normally left out and taken from the Machine. Cluster API
                            ignores it from v1.11.
                          type: string
                          minLength: 1
                          maxLength: 256
                        controlPlaneEndpoint:
                          description: >-
                            The stable `host` or `host:port`, usually a load balancer's, in front of all API servers. Defaults
                            to the Cluster's endpoint.
                          type: string
                          minLength: 1
                          maxLength: 512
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
                              minLength: 1
                              maxLength: 253
                            podSubnet:
                              description: The CIDR range for Pod addresses, or two joined by a comma for dual stack.
                              type: string
                              minLength: 1
                              maxLength: 1024
                            serviceSubnet:
                              description: >-
                                The CIDR range for Service addresses, or two joined by a comma; `10.96.0.0/12` if the Cluster
                                names none either.
                              type: string
                              minLength: 1
                              maxLength: 1024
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
                              maxItems: 100
                              items:
                                type: string
                                minLength: 1
                                maxLength: 253
                            extraArgs:
                              description: >-
                                Flags for `kube-apiserver` that add to or replace kubeadm's, by name without the leading `--`.
                                Quote numbers and booleans.
                              type: object
                              additionalProperties:
                                type: string
                            extraEnvs: &extra-envs
                              description: >-
                                Environment variables for the component's container, which win over the proxy variables kubeadm
                                sets. Needs Kubernetes 1.31 or later.
                              type: array
                              maxItems: 100
                              items:
                                title: EnvVar
                                description: An environment variable of a container, with a literal value or a source for one.
                                type: object
                                required: [name]
                                properties:
                                  name:
                                    description: The name under which the process sees the variable.
                                    type: string
                                  value:
                                    description: >-
                                      The literal value, in which `$(OTHER)` expands to an earlier variable and `$$` gives `$`.
                                      Not together with `valueFrom`.
                                    type: string
                                  valueFrom:
                                    title: EnvVarSource
                                    description: >-
                                      Where the kubelet finds a variable's value; set one field. Static Pods, which kubeadm's
                                      are, cannot read ConfigMaps or Secrets.
                                    type: object
                                    properties:
                                      configMapKeyRef: &key-selector
                                        title: KeySelector
                                        description: One entry of a ConfigMap or Secret, which has to share the Pod's namespace.
                                        type: object
                                        x-kubernetes-map-type: atomic
                                        required: [key]
                                        properties:
                                          name:
                                            description: >-
                                              The ConfigMap or Secret to read. The schema lets it be empty, but an empty name
                                              finds nothing.
                                            type: string
                                            default: ""
                                          key:
                                            description: The entry of its data that holds the value.
                                            type: string
                                          optional:
                                            description: >-
                                              Lets the container start without the variable when the object or the entry is
                                              missing.
                                            type: boolean
                                      secretKeyRef:
                                        <<: *key-selector
                                        description: Takes the value from a Secret, which has to share the Pod's namespace.
                                      fieldRef:
                                        title: FieldSelector
                                        description: A field of the Pod itself, such as its name or address.
                                        type: object
                                        x-kubernetes-map-type: atomic
                                        required: [fieldPath]
                                        properties:
                                          apiVersion:
                                            description: The Pod API version that `fieldPath` is written for; `v1` when unset.
                                            type: string
                                          fieldPath:
                                            description: The field to read, such as `metadata.name` or `status.podIP`.
                                            type: string
                                      fileKeyRef:
                                        title: FileKeySelector
                                        description: >-
                                          One entry of a `KEY=value` file in a volume of the Pod. Needs the `EnvFiles` feature
                                          gate.
                                        type: object
                                        x-kubernetes-map-type: atomic
                                        required: [volumeName, path, key]
                                        properties:
                                          volumeName:
                                            description: The Pod volume in which the file lies.
                                            type: string
                                          path:
                                            description: The file, relative to the root of the volume and without `..`.
                                            type: string
                                          key:
                                            description: The entry of the file that holds the value.
                                            type: string
                                          optional:
                                            description: >-
                                              Lets the container start without the variable when the file or the entry is
                                              missing.
                                            type: boolean
                                            default: false
                                      resourceFieldRef:
                                        title: ResourceFieldSelector
                                        description: A resource request or limit of a container, as a number.
                                        type: object
                                        x-kubernetes-map-type: atomic
                                        required: [resource]
                                        properties:
                                          containerName:
                                            description: The container to look at; by default the one that gets the variable.
                                            type: string
                                          resource:
                                            description: The amount to read, such as `limits.memory` or `requests.cpu`.
                                            type: string
                                          divisor:
                                            description: >-
                                              The unit in which to count, as a quantity such as `1Mi` or `1m`; 1 by default.
                                            pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|\
                                              ([eE](\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
                                            anyOf:
                                              - type: integer
                                              - type: string
                                            x-kubernetes-int-or-string: true
                            extraVolumes: &extra-volumes
                              description: >-
                                Paths on the node to make visible in the component's container, such as a file that one of its
                                flags names.
                              type: array
                              maxItems: 100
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
                                    minLength: 1
                                    maxLength: 512
                                  hostPath:
                                    description: Where the file or directory is on the node.
                                    type: string
                                    minLength: 1
                                    maxLength: 512
                                  mountPath:
                                    description: Where it appears in the container.
                                    type: string
                                    minLength: 1
                                    maxLength: 512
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
                            extraEnvs: *extra-envs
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
                                  minLength: 1
                                  maxLength: 512
                                extraArgs:
                                  description: >-
                                    Flags for `etcd` that add to or replace kubeadm's, by name without the leading `--`. Quote
                                    numbers and booleans.
                                  type: object
                                  additionalProperties:
                                    type: string
                                extraEnvs: *extra-envs
                                imageRepository:
                                  description: >-
                                    The registry and path for the etcd image alone; by default the cluster's `imageRepository`.
                                  type: string
                                  minLength: 1
                                  maxLength: 512
                                imageTag:
                                  description: >-
                                    Pins the etcd image to this tag, so that it no longer follows Kubernetes upgrades.
                                  type: string
                                  minLength: 1
                                  maxLength: 256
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
                                  maxItems: 50
                                  items:
                                    type: string
                                    minLength: 1
                                    maxLength: 512
                                caFile:
                                  description: The path on the node for the CA certificate by which etcd is verified.
                                  type: string
                                  minLength: 1
                                  maxLength: 512
                                certFile:
                                  description: >-
                                    The path on the node for the client certificate that the API server shows to etcd.
                                  type: string
                                  minLength: 1
                                  maxLength: 512
                                keyFile:
                                  description: The path on the node for the private key of `certFile`.
                                  type: string
                                  minLength: 1
                                  maxLength: 512
                        dns:
                          title: Dns
                          description: Which image the cluster's DNS add-on runs.
                          type: object
                          properties:
                            imageRepository:
                              description: >-
                                The registry and path for the DNS image alone; by default the cluster's `imageRepository`.
                              type: string
                              minLength: 1
                              maxLength: 512
                            imageTag:
                              description: >-
                                Pins the DNS image to this tag, so that it no longer follows Kubernetes upgrades. A control
                                plane needs it to read as a version.
                              type: string
                              minLength: 1
                              maxLength: 256
                        certificatesDir:
                          description: >-
                            The directory on the node that holds the cluster's certificates and keys; `/etc/kubernetes/pki` by
                            default.
                          type: string
                          minLength: 1
                          maxLength: 512
                        certificateValidityPeriodDays:
                          description: >-
                            How many days the leaf certificates last; 365 by default, and no longer than the CAs. Needs
                            Kubernetes 1.31 or later.
                          type: integer
                          format: int32
                          minimum: 1
                          maximum: 1095
                        caCertificateValidityPeriodDays:
                          description: >-
                            How many days newly generated CA certificates last; 3650 by default. CAs that already exist are not
                            changed.
                          type: integer
                          format: int32
                          minimum: 1
                          maximum: 36500
                        encryptionAlgorithm:
                          title: EncryptionAlgorithm
                          description: >-
                            The type and size of generated keys; `RSA-2048` by default. kubeadm is told of it only from
                            Kubernetes 1.31.
                          type: string
                          enum: [ECDSA-P256, ECDSA-P384, RSA-2048, RSA-3072, RSA-4096]
                        imageRepository:
                          description: >-
                            The registry and path from which control-plane images are pulled, for mirrors and air-gapped sites.
                            Unset, kubeadm uses its own default.
                          type: string
                          minLength: 1
                          maxLength: 512
                        featureGates:
                          description: >-
                            Switches for kubeadm's own feature gates, by name. The gates of Kubernetes components go in their
                            `extraArgs`.
                          type: object
                          additionalProperties:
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
                          maxItems: 100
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
                                minLength: 1
                                maxLength: 512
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
                                maxItems: 100
                                items:
                                  type: string
                                  minLength: 1
                                  maxLength: 256
                              groups:
                                description: >-
                                  The groups that its bearer is put in, each starting with `system:bootstrappers:`; by default
                                  kubeadm's group for joining nodes.
                                type: array
                                maxItems: 100
                                items:
                                  type: string
                                  minLength: 1
                                  maxLength: 256
                        localAPIEndpoint: &api-endpoint
                          title: ApiEndpoint
                          description: >-
                            Where this node's own API server is reached, as opposed to the endpoint that the whole control plane
                            shares.
                          type: object
                          properties:
                            advertiseAddress:
                              description: >-
                                The IP address that the API server announces. Left empty, it is that of the interface with the
                                default route.
                              type: string
                              minLength: 1
                              maxLength: 39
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
                              minLength: 1
                              maxLength: 253
                            criSocket:
                              description: >-
                                The container runtime's socket, such as `unix:///run/containerd/containerd.sock`. Unset, kubeadm
                                looks for one.
                              type: string
                              minLength: 1
                              maxLength: 512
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
                              maxItems: 100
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
                            ignorePreflightErrors:
                              description: >-
                                Preflight checks whose failure is only a warning, such as `NumCPU` or `Swap`; `all` covers every
                                check.
                              type: array
                              maxItems: 50
                              items:
                                type: string
                                minLength: 1
                                maxLength: 512
                            imagePullPolicy:
                              title: ImagePullPolicy
                              description: >-
                                When kubeadm pulls the images it needs; `IfNotPresent` by default. Needs Kubernetes 1.22 or
                                later.
                              type: string
                              enum: [Always, IfNotPresent, Never]
                            imagePullSerial:
                              description: >-
                                Set to false to have kubeadm pull its images all at once rather than one by one. Needs
                                Kubernetes 1.31 or later.
                              type: boolean
                        patches: &patches
                          title: Patches
                          description: >-
                            Patches that kubeadm applies to the static Pods and kubelet settings that it writes. Needs
                            Kubernetes 1.22 or later.
                          type: object
                          properties:
                            directory:
                              description: >-
                                A directory on the node with files named `target[suffix][+patchtype].extension`, such as
                                `etcd0+merge.yaml`. Put them there with `files`.
                              type: string
                              minLength: 1
                              maxLength: 512
                        skipPhases: &skip-phases
                          description: >-
                            Phases of `kubeadm init` to leave out, such as `addon/kube-proxy`. Needs Kubernetes 1.22 or later.
                          type: array
                          maxItems: 50
                          items:
                            type: string
                            minLength: 1
                            maxLength: 256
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
                              properties:
                                apiServerEndpoint:
                                  description: >-
                                    The `host:port` to ask, with no scheme. Defaults to the Cluster's endpoint, not to
                                    `clusterConfiguration.controlPlaneEndpoint`.
                                  type: string
                                  minLength: 1
                                  maxLength: 512
                                token:
                                  description: >-
                                    A bootstrap token that the cluster knows, in the form `id.secret`. Left empty, one is
                                    supplied.
                                  type: string
                                  minLength: 1
                                  maxLength: 512
                                caCertHashes:
                                  description: >-
                                    The CAs to trust, each as `sha256:` and the hex digest of its DER public key info. Computed
                                    from the cluster's CA when left out.
                                  type: array
                                  maxItems: 100
                                  items:
                                    type: string
                                    minLength: 1
                                    maxLength: 512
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
                                    The path on the node, or the HTTPS URL, of the kubeconfig. With `kubeConfig`, the path that
                                    it is written to.
                                  type: string
                                  minLength: 1
                                  maxLength: 512
                                kubeConfig:
                                  title: Kubeconfig
                                  description: >-
                                    A kubeconfig to write to `kubeConfigPath` before the join. Its one cluster, user and context
                                    are all named `default`.
                                  type: object
                                  required: [user]
                                  properties:
                                    cluster:
                                      title: KubeconfigCluster
                                      description: >-
                                        How to reach and verify the API server. The address and the CA default to the cluster's
                                        own.
                                      type: object
                                      properties:
                                        server:
                                          description: The API server's URL; by default `https://` and the Cluster's endpoint.
                                          type: string
                                          minLength: 1
                                          maxLength: 512
                                        certificateAuthorityData:
                                          description: >-
                                            The CA certificates to trust, as base64 of their PEM; by default the cluster's CA.
                                          type: string
                                          format: byte
                                          minLength: 1
                                          maxLength: 51200
                                        tlsServerName:
                                          description: >-
                                            The name expected in the server's certificate, when that is not the host in
                                            `server`.
                                          type: string
                                          minLength: 1
                                          maxLength: 512
                                        insecureSkipTLSVerify:
                                          description: >-
                                            Accepts any server certificate, which leaves the connection open to interception.
                                          type: boolean
                                        proxyURL:
                                          description: >-
                                            An `http`, `https` or `socks5` proxy to connect through. Unset, the usual proxy
                                            environment variables apply.
                                          type: string
                                          minLength: 1
                                          maxLength: 512
                                    user:
                                      title: KubeconfigUser
                                      description: >-
                                        How the joining node gets its credentials: exactly one of `authProvider` and `exec`.
                                      type: object
                                      properties:
                                        authProvider:
                                          title: AuthProvider
                                          description: >-
                                            Credentials from an authentication plugin built into the Kubernetes client.
                                          type: object
                                          required: [name]
                                          properties:
                                            name:
                                              description: Which plugin to use, such as `oidc`.
                                              type: string
                                              minLength: 1
                                              maxLength: 256
                                            config:
                                              description: Settings handed to the plugin as they are.
                                              type: object
                                              additionalProperties:
                                                type: string
                                        exec:
                                          title: ExecPlugin
                                          description: >-
                                            Credentials printed by a program on the node, which runs with no terminal to prompt
                                            on.
                                          type: object
                                          required: [command]
                                          properties:
                                            command:
                                              description: The program to run. It must be on the node before kubeadm starts.
                                              type: string
                                              minLength: 1
                                              maxLength: 1024
                                            args:
                                              description: The program's arguments, one per item; no shell reads them.
                                              type: array
                                              maxItems: 100
                                              items:
                                                type: string
                                                minLength: 1
                                                maxLength: 512
                                            env:
                                              description: Variables set for the program on top of those it inherits.
                                              type: array
                                              maxItems: 100
                                              items:
                                                title: ExecEnvVar
                                                description: An environment variable of a credential program.
                                                type: object
                                                required: [name, value]
                                                properties:
                                                  name:
                                                    description: The name under which the program sees the variable.
                                                    type: string
                                                    minLength: 1
                                                    maxLength: 512
                                                  value:
                                                    description: Its literal text.
                                                    type: string
                                                    minLength: 1
                                                    maxLength: 512
                                            apiVersion:
                                              description: >-
                                                The version of `ExecCredential` that the program speaks;
                                                `client.authentication.k8s.io/v1` by default.
                                              type: string
                                              minLength: 1
                                              maxLength: 512
                                            provideClusterInfo:
                                              description: >-
                                                Tells the program the cluster's address and CA through `KUBERNETES_EXEC_INFO`;
                                                false by default.
                                              type: boolean
                            tlsBootstrapToken:
                              description: >-
                                The token with which the kubelet asks for its certificate; by default the discovery token.
                                Needed with a `file` that holds no credentials.
                              type: string
                              minLength: 1
                              maxLength: 512
                            timeout:
                              description: >-
                                How long a joining node waits to be let in, as a duration such as `10m`; `5m` by default. From
                                Kubernetes 1.31 it bounds the TLS bootstrap.
                              type: string
                        caCertPath:
                          description: >-
                            Where the node keeps the cluster's CA certificate; `/etc/kubernetes/pki/ca.crt` by default.
                          type: string
                          minLength: 1
                          maxLength: 512
                        controlPlane:
                          title: JoinControlPlane
                          description: >-
                            Makes the node join the control plane. It is added for control-plane machines when absent, and is an
                            error on a worker.
                          type: object
                          properties:
                            localAPIEndpoint: *api-endpoint
                        nodeRegistration: *node-registration
                        patches: *patches
                        skipPhases:
                          <<: *skip-phases
                          description: >-
                            Phases of `kubeadm join` to leave out, such as `preflight`. Needs Kubernetes 1.22 or later.
                    files:
                      description: Files to write before kubeadm runs, in this order. No path may appear twice.
                      type: array
                      maxItems: 200
                      items:
                        title: File
                        description: A file to write on the node, with its content given in place or taken from a Secret.
                        type: object
                        required: [path]
                        properties:
                          path:
                            description: The absolute path to write to. Missing directories are created.
                            type: string
                            minLength: 1
                            maxLength: 512
                          owner:
                            description: >-
                              Who owns the file, as `user:group`; root by default. cloud-init writes files before it creates
                              `users`, so name an account that the image has.
                            type: string
                            minLength: 1
                            maxLength: 256
                          permissions:
                            description: >-
                              The file's mode as a quoted octal string with its leading zero, such as `"0600"`; `0644` on the
                              node by default.
                            type: string
                            minLength: 1
                            maxLength: 16
                          encoding:
                            title: Encoding
                            description: >-
                              How the content is already encoded; it is decoded before it is written. Unset means plain text.
                              The gzip forms are refused with Ignition.
                            type: string
                            enum: [base64, gzip, gzip+base64]
                          append:
                            description: >-
                              Adds the content to the end of an existing file rather than replacing it. Cluster API honours it
                              only with cloud-config.
                            type: boolean
                          content:
                            description: >-
                              What the file holds; not together with `contentFrom`. With cloud-config, jinja in it is expanded
                              and plain text ends in exactly one newline.
                            type: string
                            minLength: 1
                            maxLength: 10240
                          contentFrom: &secret-source
                            title: SecretSource
                            description: >-
                              A value, such as a file's content, that is kept in a Secret rather than in the manifest, and read
                              when the boot data is rendered.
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
                                    minLength: 1
                                    maxLength: 253
                                  key:
                                    description: The entry of its data that holds the value.
                                    type: string
                                    minLength: 1
                                    maxLength: 256
                          contentFormat:
                            title: ContentFormat
                            description: >-
                              Whether the content is taken as it is (`Raw`, the default) or first run as a Go `Template`, whose
                              one variable is `.controlPlane.version`.
                            type: string
                            enum: [Raw, Template]
                    diskSetup:
                      title: DiskSetup
                      description: >-
                        Disks to partition and filesystems to create before kubeadm runs. Use `mounts` to attach them.
                      type: object
                      properties:
                        partitions:
                          description: The disks to partition, one entry for each device.
                          type: array
                          maxItems: 100
                          items:
                            title: Partition
                            description: The partition table of one disk.
                            type: object
                            required: [device, layout]
                            properties:
                              device:
                                description: The disk, such as `/dev/sdb`.
                                type: string
                                minLength: 1
                                maxLength: 256
                              tableType:
                                title: TableType
                                description: >-
                                  The kind of partition table. cloud-init's default is `mbr`; with Ignition only `gpt` is
                                  allowed.
                                type: string
                                enum: [mbr, gpt]
                              layout:
                                description: >-
                                  True makes one partition that fills the disk; false makes none. To make several, see
                                  `diskLayout`.
                                type: boolean
                              diskLayout:
                                description: >-
                                  Splits the disk into these partitions, in order, in place of `layout`. The shares may total at
                                  most 100. Cluster API honours it only with cloud-config.
                                type: array
                                minItems: 1
                                maxItems: 100
                                items:
                                  title: PartitionShare
                                  description: One partition, sized as a share of its disk.
                                  type: object
                                  required: [percentage]
                                  properties:
                                    percentage:
                                      description: How much of the disk the partition takes, in percent.
                                      type: integer
                                      format: int32
                                      minimum: 1
                                      maximum: 100
                                    partitionType:
                                      description: >-
                                        What the partition is marked as holding: `Linux`, `LinuxSwap`, `LinuxRAID`, `LVM`,
                                        `Fat32`, `NTFS`, `LinuxExtended` or a GPT type GUID.
                                      type: string
                                      minLength: 1
                                      maxLength: 36
                                      x-kubernetes-validations:
                                        - rule: "self.matches('^(Linux|LinuxSwap|LinuxRAID|LVM|Fat32|NTFS|LinuxExtended|\
                                            [0-9A-Fa-f]{8}(-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12})$')"
                                          message: >-
                                            expected a GPT type GUID or a known type name (Linux, LinuxSwap, LinuxRAID,
                                            LinuxExtended, LVM, Fat32, NTFS)
                              overwrite:
                                description: >-
                                  Partitions the disk even if it already has a table or a filesystem, destroying its data; false
                                  by default.
                                type: boolean
                        filesystems:
                          description: The filesystems to create, once the disks are partitioned.
                          type: array
                          maxItems: 100
                          items:
                            title: Filesystem
                            description: A filesystem to create on a disk or partition.
                            type: object
                            required: [device, filesystem]
                            properties:
                              device:
                                description: The disk or partition to format, such as `/dev/sdb1`.
                                type: string
                                minLength: 1
                                maxLength: 256
                              filesystem:
                                description: The type to create, such as `ext4` or `xfs`. The image needs the matching `mkfs`.
                                type: string
                                minLength: 1
                                maxLength: 128
                              label:
                                description: The label to give the filesystem, by which `mounts` can find it.
                                type: string
                                minLength: 1
                                maxLength: 512
                              partition:
                                description: >-
                                  Which partition of `device` to format: its number as a string, `auto` or `any` to let
                                  cloud-init pick, or `none` for the whole device. Refused with Ignition.
                                type: string
                                minLength: 1
                                maxLength: 128
                              overwrite:
                                description: >-
                                  Formats even where a filesystem already exists, destroying its data; false by default.
                                type: boolean
                              replaceFS:
                                description: >-
                                  A filesystem type that cloud-init may format over, such as the `ntfs` on Azure's temporary
                                  disk. Refused with Ignition.
                                type: string
                                minLength: 1
                                maxLength: 128
                              extraOpts:
                                description: Further arguments for `mkfs`, one per item.
                                type: array
                                maxItems: 100
                                items:
                                  type: string
                                  minLength: 1
                                  maxLength: 256
                    mounts:
                      description: >-
                        Filesystems to mount, each as the columns of an `/etc/fstab` line, such as
                        `[LABEL=etcd_disk, /var/lib/etcd]`. With Ignition, start an entry with the label of one of
                        `diskSetup.filesystems`.
                      type: array
                      maxItems: 100
                      items:
                        type: array
                        items:
                          type: string
                          minLength: 1
                          maxLength: 512
                    preKubeadmCommands: &commands
                      description: >-
                        Shell commands run as root, in order, before kubeadm. Under Cluster API, one that fails stops kubeadm
                        with Ignition but not with cloud-config.
                      type: array
                      maxItems: 1000
                      items:
                        type: string
                        minLength: 1
                        maxLength: 10240
                    postKubeadmCommands:
                      <<: *commands
                      description: >-
                        Shell commands run as root, in order, after kubeadm. Under Cluster API, cloud-config runs them even if
                        kubeadm failed; Ignition does not.
                    bootCommands:
                      <<: *commands
                      description: >-
                        Shell commands for cloud-init's `bootcmd`, which runs early in every boot, not only the first. Refused
                        with Ignition.
                    users:
                      description: Login accounts to create. The image's default user is not added to them.
                      type: array
                      maxItems: 100
                      items:
                        title: User
                        description: A login account on the node.
                        type: object
                        required: [name]
                        properties:
                          name:
                            description: The login name.
                            type: string
                            minLength: 1
                            maxLength: 256
                          gecos:
                            description: The comment in the account's `/etc/passwd` entry, usually a full name.
                            type: string
                            minLength: 1
                            maxLength: 256
                          homeDir:
                            description: The home directory; normally `/home/<name>` when unset.
                            type: string
                            minLength: 1
                            maxLength: 256
                          shell:
                            description: The login shell, such as `/bin/bash`; unset, the image decides.
                            type: string
                            minLength: 1
                            maxLength: 256
                          primaryGroup:
                            description: The account's main group; by default a new one named after it.
                            type: string
                            minLength: 1
                            maxLength: 256
                          groups:
                            description: Further groups to join, as one comma-separated string such as `docker, wheel`.
                            type: string
                            minLength: 1
                            maxLength: 256
                          passwd:
                            description: >-
                              The password as a `crypt` hash, never as plain text. Logging in with it needs
                              `lockPassword: false`. Not together with `passwdFrom`.
                            type: string
                            minLength: 1
                            maxLength: 256
                          passwdFrom:
                            <<: *secret-source
                            description: Takes the password hash from a Secret, in place of `passwd`.
                          lockPassword:
                            description: >-
                              Bars logging in with a password, as is the default. With Ignition, false also replaces
                              `/etc/ssh/sshd_config` to let this user's password in.
                            type: boolean
                          inactive:
                            description: Asks cloud-init to create the account as inactive. True is refused with Ignition.
                            type: boolean
                          sudo:
                            description: >-
                              The account's sudoers rule without the user name, such as `ALL=(ALL) NOPASSWD:ALL`. Unset, it gets
                              no rule.
                            type: string
                            minLength: 1
                            maxLength: 256
                          sshAuthorizedKeys:
                            description: Public keys that may log in as this user, each a line of `authorized_keys`.
                            type: array
                            maxItems: 100
                            items:
                              type: string
                              minLength: 1
                              maxLength: 2048
                    ntp:
                      title: Ntp
                      description: How the node keeps its clock in step over NTP.
                      type: object
                      properties:
                        enabled:
                          description: >-
                            Whether to set up and start an NTP client. Say so explicitly: when it is unset the boot formats
                            differ.
                          type: boolean
                        servers:
                          description: The host names or addresses of the time servers. With none, the system's defaults apply.
                          type: array
                          maxItems: 100
                          items:
                            type: string
                            minLength: 1
                            maxLength: 512
                    format:
                      title: Format
                      description: >-
                        The language of the boot data: `cloud-config` (the default) for images with cloud-init, `ignition` for
                        those like Flatcar.
                      type: string
                      enum: [cloud-config, ignition]
                    ignition:
                      title: Ignition
                      description: >-
                        Settings for Ignition output. Allowed only with `format: ignition`.
                      type: object
                      properties:
                        containerLinuxConfig:
                          title: ContainerLinuxConfig
                          description: Extra units, files and disks for the node, written as a Container Linux Config.
                          type: object
                          properties:
                            additionalConfig:
                              description: >-
                                Container Linux Config YAML (not Butane) that is merged into the generated config, for instance
                                to add a drop-in to `kubeadm.service`.
                              type: string
                              minLength: 1
                              maxLength: 32768
                            strict:
                              description: >-
                                Has Cluster API treat warnings about `additionalConfig` as errors. keelgen always does.
                              type: boolean
                    verbosity:
                      description: The log level given to kubeadm as `--v`; higher says more. Unset, the flag is left out.
                      type: integer
                      format: int32
                    useExperimentalRetryJoin:
                      description: >-
                        Joins through a script that tries kubeadm's phases up to five times each. Refused with Ignition, and
                        ignored by Cluster API from v1.11.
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
                      minLength: 1
                      maxLength: 253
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
                        required: [type, status, lastTransitionTime]
                        properties:
                          type:
                            description: The type of the condition, such as `Ready`.
                            type: string
                            minLength: 1
                            maxLength: 256
                          status:
                            description: >-
                              Whether it holds: `True`, `False` or `Unknown`.
                            type: string
                          severity:
                            description: >-
                              How much a `False` status matters: `Error`, `Warning` or `Info`.
                            type: string
                            maxLength: 32
                          reason:
                            description: A machine-readable reason for the status, in CamelCase.
                            type: string
                            minLength: 1
                            maxLength: 256
                          message:
                            description: A human-readable explanation of the status.
                            type: string
                            minLength: 1
                            maxLength: 10240
                          lastTransitionTime:
                            description: When `status` last changed.
                            type: string
                            format: date-time
                    failureReason:
                      description: A short code for a failure that retrying will not fix.
                      type: string
                      minLength: 1
                      maxLength: 256
                    failureMessage:
                      description: A human-readable description of the failure.
                      type: string
                      minLength: 1
                      maxLength: 10240
                    v1beta2:
                      title: KubeadmConfigV1Beta2Status
                      description: The config's status as the `v1beta2` API reports it.
                      type: object
                      properties:
                        conditions: &conditions
                          description: >-
                            The latest observations of the object, one for each type, in the standard Kubernetes
                            format.
                          type: array
                          maxItems: 32
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys: [type]
                          items:
                            title: Condition
                            description: One observation, in the standard Kubernetes format.
                            type: object
                            required: [type, status, reason, message, lastTransitionTime]
                            properties:
                              type:
                                description: The type of the condition, such as `Ready`, with an optional domain prefix.
                                type: string
                                maxLength: 316
                                pattern: "^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?\
                                  (([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$"
                              status:
                                title: ConditionStatus
                                description: >-
                                  Whether a condition holds. Quote `"True"` and `"False"`, or YAML reads them as booleans.
                                type: string
                                enum: ["True", "False", Unknown]
                              reason:
                                description: A machine-readable reason for the status, in CamelCase.
                                type: string
                                minLength: 1
                                maxLength: 1024
                                pattern: '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$'
                              message:
                                description: A human-readable explanation of the status; may be empty.
                                type: string
                                maxLength: 32768
                              lastTransitionTime:
                                description: When `status` last changed.
                                type: string
                                format: date-time
                              observedGeneration:
                                description: The `metadata.generation` that the object had when the condition was set.
                                type: integer
                                format: int64
                                minimum: 0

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
        - name: v1beta1
          served: true
          storage: true
          deprecated: true
          subresources: {}
          additionalPrinterColumns:
            - name: Age
              description: How long ago the object was created
              type: date
              jsonPath: .metadata.creationTimestamp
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
                        metadata: &metadata
                          title: Metadata
                          description: Labels and annotations to put on the objects made from a template.
                          type: object
                          properties:
                            labels:
                              description: >-
                                Pairs by which selectors can find the objects. Kubernetes' usual rules for label keys and values
                                apply.
                              type: object
                              additionalProperties:
                                type: string
                            annotations:
                              description: Free-form notes for tools, which selectors do not see.
                              type: object
                              additionalProperties:
                                type: string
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
        - name: v1beta1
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
            - name: Cluster
              description: The cluster that the object belongs to
              type: string
              jsonPath: .metadata.labels['cluster\.x-k8s\.io/cluster-name']
            - name: Initialized
              description: Whether kubeadm init has finished
              type: boolean
              jsonPath: .status.initialized
            - name: API Server Available
              description: Whether the control plane serves requests
              type: boolean
              jsonPath: .status.ready
            - name: Desired
              description: Desired number of machines
              type: integer
              jsonPath: .spec.replicas
              priority: 10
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
            - name: Age
              description: How long ago the object was created
              type: date
              jsonPath: .metadata.creationTimestamp
            - name: Version
              description: The desired Kubernetes version
              type: string
              jsonPath: .spec.version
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
                  required: [version, machineTemplate, kubeadmConfigSpec]
                  properties:
                    version:
                      description: >-
                        The Kubernetes release to run, as a full version such as `v1.31.2`; a missing `v` is added. Changing it
                        replaces the machines.
                      type: string
                      minLength: 1
                      maxLength: 256
                    replicas:
                      description: How many machines to run; 1 by default. It must be positive, and odd unless etcd is external.
                      type: integer
                      format: int32
                    machineTemplate:
                      title: MachineTemplate
                      description: What each Machine of the control plane is made from, and how it is taken down.
                      type: object
                      required: [infrastructureRef]
                      properties:
                        metadata:
                          <<: *metadata
                          description: >-
                            Labels and annotations for the Machines. Changes reach existing ones without replacing them.
                        infrastructureRef:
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
                              description: >-
                                The template's namespace, which must be the control plane's own and is that by default.
                              type: string
                            uid:
                              description: Distinguishes objects that have had the same name; normally left out.
                              type: string
                            resourceVersion:
                              description: The revision of the template that was meant; normally left out.
                              type: string
                            fieldPath:
                              description: >-
                                Points at a part of the object. It comes with every Kubernetes object reference and has no use
                                here.
                              type: string
                        readinessGates:
                          description: >-
                            Further conditions that a Machine must meet to count as ready, beyond the health of its
                            control-plane Pods.
                          type: array
                          maxItems: 32
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys: [conditionType]
                          items:
                            title: ReadinessGate
                            description: A condition of a Machine that counts towards its readiness.
                            type: object
                            required: [conditionType]
                            properties:
                              conditionType:
                                description: The `type` of the condition to watch, which some other controller has to set.
                                type: string
                                minLength: 1
                                maxLength: 316
                                pattern: "^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?\
                                  (([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$"
                              polarity:
                                title: Polarity
                                description: >-
                                  Which status of a condition is the healthy one: `True` for `Positive` (the default), `False`
                                  for `Negative`.
                                type: string
                                enum: [Positive, Negative]
                        taints: &machine-taints
                          description: >-
                            Taints that Cluster API puts on each machine's Node. Taints from other sources are left alone.
                          type: array
                          minItems: 1
                          maxItems: 64
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys: [key, effect]
                          items:
                            title: MachineTaint
                            description: A Node taint that Cluster API looks after.
                            type: object
                            required: [key, effect, propagation]
                            properties:
                              key:
                                description: >-
                                  The name that tolerations match: up to 63 characters, optionally after a domain and a slash.
                                type: string
                                minLength: 1
                                maxLength: 317
                                pattern: "^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*\\/)?\
                                  ([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]$"
                              value:
                                description: Optional text that a toleration can match along with the key.
                                type: string
                                minLength: 1
                                maxLength: 63
                                pattern: '^(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?$'
                              effect:
                                title: TaintEffect
                                description: >-
                                  What a taint does to Pods that do not tolerate it: `NoSchedule` bars new ones,
                                  `PreferNoSchedule` discourages them, and `NoExecute` also evicts running ones.
                                type: string
                                enum: [NoSchedule, PreferNoSchedule, NoExecute]
                              propagation:
                                title: TaintPropagation
                                description: >-
                                  Whether a taint is put back whenever it is removed (`Always`) or set just once, on the new
                                  Node (`OnInitialization`).
                                type: string
                                enum: [Always, OnInitialization]
                        nodeDrainTimeout:
                          description: >-
                            How long to spend evicting Pods from a machine that is being removed, as a duration such as `10m`.
                            Unset or `0s` is no limit.
                          type: string
                        nodeVolumeDetachTimeout:
                          description: >-
                            How long to wait for a departing machine's volumes to detach, as a duration such as `5m`. Unset or
                            `0s` is no limit.
                          type: string
                        nodeDeletionTimeout:
                          description: >-
                            How long to keep trying to delete a departing machine's Node, as a duration; `10s` by default, and
                            `0s` is no limit.
                          type: string
                    kubeadmConfigSpec:
                      <<: *kubeadm-config-spec
                      description: >-
                        How each control-plane machine boots. The first uses `clusterConfiguration` and `initConfiguration`, the
                        others `joinConfiguration`.
                    rolloutAfter:
                      description: >-
                        Once this moment has passed, machines created before it are replaced even though nothing has changed.
                      type: string
                      format: date-time
                    rolloutBefore: &rollout-before
                      title: RolloutBefore
                      description: Replaces machines ahead of a deadline, so that their certificates never run out.
                      type: object
                      properties:
                        certificatesExpiryDays:
                          description: >-
                            Replaces a machine when its certificates have this many days left. At least 7, and less than their
                            whole lifetime.
                          type: integer
                          format: int32
                    rolloutStrategy: &rollout-strategy
                      title: RolloutStrategy
                      description: How outdated machines are replaced. By default one is added before one is removed.
                      type: object
                      default:
                        rollingUpdate:
                          maxSurge: 1
                        type: RollingUpdate
                      properties:
                        type:
                          title: RolloutStrategyType
                          description: >-
                            The way machines are replaced. There is only `RollingUpdate`: one at a time.
                          type: string
                          enum: [RollingUpdate]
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
                    remediationStrategy: &remediation
                      title: Remediation
                      description: Limits on replacing unhealthy machines whose replacements fail in turn.
                      type: object
                      properties:
                        maxRetry:
                          description: >-
                            How many times a failed replacement is itself replaced before giving up. Unset is no limit.
                          type: integer
                          format: int32
                        retryPeriod:
                          description: >-
                            How long to pause before replacing a failed replacement, as a duration such as `5m`. Unset is no
                            pause.
                          type: string
                        minHealthyPeriod:
                          description: >-
                            How long a replacement must last for its failure to count as a new problem rather than a retry; `1h`
                            by default.
                          type: string
                    machineNamingStrategy: &machine-naming
                      title: MachineNaming
                      description: How new Machines, and the objects made for them, get their names.
                      type: object
                      properties:
                        template:
                          description: >-
                            A Go template that must use `{{ .random }}` and may use `.cluster.name` and
                            `.kubeadmControlPlane.name`. By default a name is the control plane's, a dash and the random part.
                            Names are cut to fit 63 characters.
                          type: string
                          minLength: 1
                          maxLength: 256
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
                      minLength: 1
                      maxLength: 4096
                    version:
                      description: The oldest Kubernetes release that any of the machines runs.
                      type: string
                      minLength: 1
                      maxLength: 256
                    versions:
                      description: >-
                        How the machines are spread over Kubernetes releases; more than one entry means an upgrade is under way.
                      type: array
                      minItems: 1
                      maxItems: 100
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [version]
                      items:
                        title: VersionCount
                        description: A Kubernetes release and the number of machines on it.
                        type: object
                        required: [version]
                        properties:
                          version:
                            description: The release, such as `v1.31.2`.
                            type: string
                            minLength: 1
                            maxLength: 256
                          replicas:
                            description: How many machines run it.
                            type: integer
                            format: int32
                            minimum: 1
                    lastRemediation:
                      title: LastRemediation
                      description: The latest replacement of an unhealthy machine, from which retries are counted.
                      type: object
                      required: [machine, timestamp, retryCount]
                      properties:
                        machine:
                          description: The name of the Machine that was found unhealthy.
                          type: string
                          minLength: 1
                          maxLength: 253
                        timestamp:
                          description: When its replacement began.
                          type: string
                          format: date-time
                        retryCount:
                          description: How many replacements in a row had already failed; 0 for a first attempt.
                          type: integer
                          format: int32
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
                      minLength: 1
                      maxLength: 10240
                    v1beta2:
                      title: KubeadmControlPlaneV1Beta2Status
                      description: The control plane's status as the `v1beta2` API reports it.
                      type: object
                      properties:
                        readyReplicas:
                          description: How many machines have a true `Ready` condition.
                          type: integer
                          format: int32
                        availableReplicas:
                          description: How many machines have a true `Available` condition.
                          type: integer
                          format: int32
                        upToDateReplicas:
                          description: How many machines have a true `UpToDate` condition, and so need no rollout.
                          type: integer
                          format: int32
                        conditions: *conditions

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: kubeadmcontrolplanetemplates.controlplane.cluster.x-k8s.io
    spec:
      group: controlplane.cluster.x-k8s.io
      names:
        kind: KubeadmControlPlaneTemplate
        listKind: KubeadmControlPlaneTemplateList
        plural: kubeadmcontrolplanetemplates
        singular: kubeadmcontrolplanetemplate
        categories: [cluster-api]
      scope: Namespaced
      versions:
        - name: v1beta1
          served: true
          storage: true
          deprecated: true
          subresources: {}
          additionalPrinterColumns:
            - name: Age
              description: How long ago the object was created
              type: date
              jsonPath: .metadata.creationTimestamp
          schema:
            openAPIV3Schema:
              description: A template from which a ClusterClass makes the KubeadmControlPlane of each of its clusters.
              type: object
              properties:
                apiVersion: *api-version
                kind: *kind
                metadata:
                  type: object
                spec:
                  title: KubeadmControlPlaneTemplateSpec
                  description: The content of a KubeadmControlPlaneTemplate.
                  type: object
                  required: [template]
                  properties:
                    template:
                      title: KubeadmControlPlaneTemplateResource
                      description: The KubeadmControlPlane that each cluster of the class starts from.
                      type: object
                      required: [spec]
                      properties:
                        metadata: *metadata
                        spec:
                          title: PartialControlPlaneSpec
                          description: >-
                            A control plane's spec without the version, replica count and infrastructure, which the Cluster's
                            topology and its class supply.
                          type: object
                          required: [kubeadmConfigSpec]
                          properties:
                            machineTemplate:
                              title: PartialMachineTemplate
                              description: >-
                                Settings for the control plane's Machines, without the infrastructure reference, which the
                                ClusterClass supplies.
                              type: object
                              properties:
                                metadata:
                                  <<: *metadata
                                  description: >-
                                    Labels and annotations for the Machines. Changes reach existing ones without replacing them.
                                taints: *machine-taints
                                nodeDrainTimeout:
                                  description: >-
                                    How long to spend evicting Pods from a machine that is being removed, as a duration such as
                                    `10m`. Unset or `0s` is no limit.
                                  type: string
                                nodeVolumeDetachTimeout:
                                  description: >-
                                    How long to wait for a departing machine's volumes to detach, as a duration such as `5m`.
                                    Unset or `0s` is no limit.
                                  type: string
                                nodeDeletionTimeout:
                                  description: >-
                                    How long to keep trying to delete a departing machine's Node, as a duration; `10s` by
                                    default, and `0s` is no limit.
                                  type: string
                            kubeadmConfigSpec:
                              <<: *kubeadm-config-spec
                              description: >-
                                How each control-plane machine boots. The first uses `clusterConfiguration` and
                                `initConfiguration`, the others `joinConfiguration`.
                            rolloutAfter:
                              description: >-
                                Once this moment has passed, machines created before it are replaced even though nothing has
                                changed.
                              type: string
                              format: date-time
                            rolloutBefore: *rollout-before
                            rolloutStrategy: *rollout-strategy
                            remediationStrategy: *remediation
                            machineNamingStrategy: *machine-naming
