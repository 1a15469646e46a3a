# The v1beta2 CRDs of k0smotron, the Cluster API provider for k0s: control planes, controllers and workers.
# A shared part is defined once, under an anchor at its first use. A `title` is the name of a Rust type.
apiVersion: v1
kind: List
items:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: k0scontrolplanes.controlplane.cluster.x-k8s.io
    spec:
      group: controlplane.cluster.x-k8s.io
      names:
        kind: K0sControlPlane
        listKind: K0sControlPlaneList
        plural: k0scontrolplanes
        singular: k0scontrolplane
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
            - name: Cluster
              description: The cluster that the control plane belongs to.
              type: string
              jsonPath: .metadata.labels['cluster\.x-k8s\.io/cluster-name']
            - name: Desired
              description: Desired number of machines.
              type: integer
              priority: 10
              jsonPath: .spec.replicas
            - name: Replicas
              description: Machines that exist.
              type: integer
              jsonPath: .status.replicas
            - name: Ready
              description: Machines that are ready.
              type: integer
              jsonPath: .status.readyReplicas
            - name: UpToDate
              description: Machines that match the current spec.
              type: integer
              jsonPath: .status.upToDateReplicas
            - name: Available
              description: Machines that are available.
              type: integer
              jsonPath: .status.availableReplicas
            - name: Age
              description: How long the object has existed.
              type: date
              jsonPath: .metadata.creationTimestamp
            - name: Version
              description: The desired version.
              type: string
              jsonPath: .spec.version
          schema:
            openAPIV3Schema:
              description: >-
                A set of k0s controllers, each on a machine of its own. The first starts the cluster and the rest join it.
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
                spec:
                  title: K0sControlPlaneSpec
                  description: How many controllers there are, what they run and how they are replaced.
                  type: object
                  required: [k0sConfigSpec, machineTemplate]
                  properties:
                    version:
                      description: >-
                        k0s release, such as `v1.33.1+k0s.0`; `+k0s.0` is added if there is no such suffix. Unset means
                        `v1.27.9+k0s.0`. Builds of 1.31.1 are refused, as is an update that skips a minor version.
                      type: string
                    replicas:
                      description: Number of controllers. Keep it odd, for etcd's quorum. No effect on a node.
                      type: integer
                      format: int32
                      default: 1
                    k0sConfigSpec: &k0s-config-spec
                      title: K0sConfigSpec
                      description: How k0s is installed and configured on a controller.
                      type: object
                      properties:
                        args: &args
                          description: >-
                            Extra arguments for `k0s install`. They are shell text, pasted unquoted, so an entry may hold
                            several words. On a controller, `--enable-worker` or `--single` also runs a kubelet. All
                            `--kubelet-extra-args` entries are joined into one.
                          type: array
                          items:
                            type: string
                        files: &files
                          description: Files to write before any command runs. Give each its own path.
                          type: array
                          items:
                            title: File
                            description: A file to write on the node, owned by root. Give it either `content` or `contentFrom`.
                            type: object
                            properties:
                              path:
                                description: Absolute path on the node.
                                type: string
                              permissions:
                                description: Mode as quoted octal text, such as `"0600"`; `0644` if unset.
                                type: string
                              content:
                                description: >-
                                  Text of the file. In cloud-config output it passes through Jinja, which gives `{{` and
                                  `{#` a meaning.
                                type: string
                              contentFrom: &content-source
                                title: ContentSource
                                description: >-
                                  Text that is kept in a `Secret` or a `ConfigMap` in the cluster's namespace. Set one of
                                  the two; a missing object or key is an error.
                                type: object
                                properties:
                                  secretRef: &key-reference
                                    title: KeyReference
                                    description: >-
                                      One key of a named object: a `Secret` under `secretRef`, a `ConfigMap` under
                                      `configMapRef`.
                                    type: object
                                    required: [key, name]
                                    properties:
                                      name:
                                        description: Name of the object.
                                        type: string
                                      key:
                                        description: Key within the object's data.
                                        type: string
                                  configMapRef:
                                    <<: *key-reference
                                    description: >-
                                      The `ConfigMap` key that holds the text. It is read only if there is no `secretRef`.
                        preK0sCommands: &pre-k0s-commands
                          description: >-
                            Shell commands to run first, before k0s is downloaded. In v1beta1 this is `preStartCommands`.
                          type: array
                          items:
                            type: string
                        postK0sCommands: &post-k0s-commands
                          description: Shell commands to run once k0s has been started. In v1beta1 this is `postStartCommands`.
                          type: array
                          items:
                            type: string
                        preInstalledK0s: &pre-installed-k0s
                          description: >-
                            Skips the download, whatever `downloadURL` says. The image must have `k0s` in `k0sInstallDir`.
                          type: boolean
                        downloadURL: &download-url
                          description: >-
                            Where to get the k0s binary: an `http://` or `https://` URL, or an `oci://` blob by digest, for
                            which `preK0sCommands` must install `oras`. The version then does not choose the binary. Unset,
                            the script at `https://get.k0s.sh` installs it.
                          type: string
                        k0sInstallDir: &k0s-install-dir
                          description: Folder of the `k0s` binary. Where `/usr` is read-only, as on Flatcar, use `/opt/bin`.
                          type: string
                          default: /usr/local/bin
                        workingDir: &working-dir
                          description: >-
                            Folder for the generated `k0s.yaml` and `k0s.token`; `/etc` if unset. It is not k0s's data
                            directory.
                          type: string
                        useSystemHostname: &use-system-hostname
                          description: >-
                            Lets the kubelet register under the host's own name, not the machine's. No effect on a
                            controller that runs no kubelet.
                          type: boolean
                          default: false
                        provisioner: &provisioner
                          title: Provisioner
                          description: The form that the boot data takes, and the system that it is for.
                          type: object
                          properties:
                            type:
                              title: ProvisionerType
                              description: >-
                                Format of the boot data. The two PowerShell formats are for Windows workers, and keelgen
                                does not render them.
                              type: string
                              enum: [cloud-config, ignition, powershell, powershell-xml]
                              default: cloud-config
                            platform:
                              title: Platform
                              description: >-
                                Operating system of the node. `windows` is for workers from `v1.34.2+k0s.0` on, and keelgen
                                does not render it.
                              type: string
                              enum: [linux, windows]
                              default: linux
                            ignition:
                              title: Ignition
                              description: >-
                                Settings for Ignition output. They count only if the provisioner's `type` is `ignition`.
                              type: object
                              required: [variant, version]
                              properties:
                                variant:
                                  title: IgnitionVariant
                                  description: >-
                                    The Butane variant, which names the node's operating system. k0smotron accepts
                                    `openshift` but cannot render it.
                                  type: string
                                  enum: [fcos, flatcar, openshift, r4e, fiot]
                                version:
                                  description: >-
                                    Version of the variant's Butane specification, such as `1.1.0` for `flatcar`. It decides
                                    the Ignition version, but is not one itself.
                                  type: string
                                additionalConfig:
                                  description: >-
                                    Butane YAML to merge over the generated config. It states its own `variant` and
                                    `version`, which must lead to the same Ignition version.
                                  type: string
                            customUserDataRef:
                              <<: *content-source
                              description: >-
                                Extra cloud-config, which is merged into the generated one. It is refused with Ignition.
                        k0s: &k0s
                          description: >-
                            The k0s `ClusterConfig`, written to `k0s.yaml` and passed with `--config`. A control plane fills
                            in the `Cluster`'s address ranges where they are empty, and overwrites
                            `spec.api.externalAddress` with its endpoint unless node-local load balancing is on. A
                            `K0sControllerConfig` only gains the hosts of its join tokens in `spec.api.sans`.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        tunneling: &tunneling
                          title: Tunneling
                          description: >-
                            Publishes the API server through an frp server, for controllers that cannot be reached directly.
                          type: object
                          properties:
                            enabled:
                              description: >-
                                Deploys the frp client in `kube-system`. Its token comes from the `Secret` named
                                `<cluster>-frp-token`.
                              type: boolean
                              default: false
                            mode:
                              title: TunnelingMode
                              description: >-
                                How the frp server exposes the API: `tunnel` forwards a TCP port, and `proxy` acts as an
                                HTTP CONNECT proxy for the endpoint's host name.
                              type: string
                              enum: [tunnel, proxy]
                              default: tunnel
                            serverAddress:
                              description: >-
                                Host name or IP address of the frp server. Offline it cannot be detected, so a tunnel needs
                                it. A control plane adds it to the API server's certificate even when tunneling is off.
                              type: string
                            serverNodePort:
                              description: Port of the frp server that the client connects to.
                              type: integer
                              format: int32
                              default: 31700
                            tunnelingNodePort:
                              description: Port on which the frp server offers the tunnelled API. No effect on a node.
                              type: integer
                              format: int32
                              default: 31443
                        secretMetadata: &metadata
                          title: Metadata
                          description: >-
                            Labels and annotations for an object that the provider makes, such as the boot data's `Secret`.
                            No effect on a node.
                          type: object
                          properties:
                            labels: &labels
                              description: Labels to add, by key.
                              type: object
                              additionalProperties:
                                type: string
                            annotations: &annotations
                              description: Annotations to add, by key.
                              type: object
                              additionalProperties:
                                type: string
                    machineTemplate:
                      title: MachineTemplate
                      description: What the controllers' machines are made from. No effect on their boot data.
                      type: object
                      required: [infrastructureRef]
                      properties:
                        metadata: &machine-metadata
                          title: MachineMetadata
                          description: >-
                            Labels and annotations for each controller's `Machine`. Leave it out rather than empty. No
                            effect on a node.
                          type: object
                          minProperties: 1
                          properties:
                            labels: *labels
                            annotations: *annotations
                        infrastructureRef:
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
                    updateStrategy: &update-strategy
                      title: UpdateStrategy
                      description: >-
                        How controllers move to a new version: `InPlace` upgrades k0s on the same machines, `Recreate` adds
                        a new machine before it removes an old one, and `RecreateDeleteFirst` removes first. `Recreate`
                        cannot be used with `--single`. No effect on boot data.
                      type: string
                      enum: [InPlace, Recreate, RecreateDeleteFirst]
                      default: InPlace
                    kubeconfigSecretMetadata:
                      <<: *metadata
                      description: >-
                        Labels and annotations for the `Secret` that holds the cluster's kubeconfig. No effect on a node.
                status:
                  title: K0sControlPlaneStatus
                  description: What k0smotron last saw of the control plane. No effect on a node.
                  type: object
                  default:
                    initialization:
                      controlPlaneInitialized: false
                    version: ""
                  properties:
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
                    availableReplicas:
                      description: Number of machines that Cluster API counts as available.
                      type: integer
                      format: int32
                    upToDateReplicas:
                      description: Number of machines that match the current spec.
                      type: integer
                      format: int32
                    initialization:
                      title: ControlPlaneInitialization
                      description: The progress of the control plane's initialization.
                      type: object
                      minProperties: 1
                      properties:
                        controlPlaneInitialized:
                          description: True once the API server has come up for the first time.
                          type: boolean
                    externalManagedControlPlane:
                      description: True if the controllers have no `Node` objects, as when they run no kubelet.
                      type: boolean
                    conditions: &conditions
                      description: The latest observations, one for each type.
                      type: array
                      items:
                        title: Condition
                        description: One observation about an object's state.
                        type: object
                        required: [lastTransitionTime, message, reason, status, type]
                        properties:
                          type:
                            description: What is observed, such as `Ready`.
                            type: string
                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                            maxLength: 316
                          status:
                            title: ConditionStatus
                            description: Whether a condition holds.
                            type: string
                            enum: ['True', 'False', Unknown]
                          reason:
                            description: A machine-readable reason for the status, in CamelCase.
                            type: string
                            pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                            minLength: 1
                            maxLength: 1024
                          message:
                            description: A human-readable explanation of the status. It may be empty.
                            type: string
                            maxLength: 32768
                          lastTransitionTime:
                            description: When the status last changed.
                            type: string
                            format: date-time
                          observedGeneration:
                            description: >-
                              The `metadata.generation` that was observed. A lower number than the object's means the
                              condition is stale.
                            type: integer
                            format: int64
                            minimum: 0

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: k0scontrolplanetemplates.controlplane.cluster.x-k8s.io
    spec:
      group: controlplane.cluster.x-k8s.io
      names:
        kind: K0sControlPlaneTemplate
        listKind: K0sControlPlaneTemplateList
        plural: k0scontrolplanetemplates
        singular: k0scontrolplanetemplate
      scope: Namespaced
      versions:
        - name: v1beta2
          served: true
          storage: true
          subresources:
            status: {}
          schema:
            openAPIV3Schema:
              description: The template from which a `ClusterClass` makes each cluster's `K0sControlPlane`.
              type: object
              properties:
                apiVersion: *api-version
                kind: *kind
                metadata:
                  type: object
                spec:
                  title: K0sControlPlaneTemplateSpec
                  description: Holds the template of a control plane.
                  type: object
                  properties:
                    template:
                      title: K0sControlPlaneTemplateResource
                      description: What each control plane made from the template starts with.
                      type: object
                      properties:
                        metadata: &template-metadata
                          title: TemplateMetadata
                          description: Metadata for the objects made from a template. No effect on a node.
                          type: object
                          properties:
                            labels: *labels
                            annotations: *annotations
                            name:
                              description: Name in the template. Cluster API gives each object that it makes a name of its own.
                              type: string
                            namespace:
                              description: Namespace in the template. The objects are made in their cluster's namespace.
                              type: string
                            finalizers:
                              description: Finalizers, each of which holds off an object's deletion until it is removed.
                              type: array
                              items:
                                type: string
                        spec:
                          title: K0sControlPlaneTemplateResourceSpec
                          description: >-
                            The settings of a control plane, except the replicas and infrastructure that a topology
                            supplies.
                          type: object
                          required: [k0sConfigSpec]
                          properties:
                            version:
                              description: >-
                                k0s release, such as `v1.33.1+k0s.0`; `+k0s.0` is added if there is no such suffix. The
                                `Cluster`'s `spec.topology.version` overrides it.
                              type: string
                            k0sConfigSpec: *k0s-config-spec
                            machineTemplate:
                              title: MachineSettings
                              description: >-
                                Metadata and removal timeouts of the controllers' machines. No effect on their boot data.
                              type: object
                              properties:
                                nodeDrainTimeout:
                                  description: >-
                                    Longest time to spend draining a node before its machine goes, such as `10m`. Unset or
                                    `0s` means no limit.
                                  type: string
                                nodeVolumeDetachTimeout:
                                  description: >-
                                    Longest wait for a departing node's volumes to detach, such as `5m`. Unset or `0s` means
                                    no limit.
                                  type: string
                                nodeDeletionTimeout:
                                  description: >-
                                    How long to keep trying to delete a departed machine's `Node`, such as `10s`. `0s` means
                                    for ever.
                                  type: string
                                metadata: *machine-metadata
                            updateStrategy: *update-strategy

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: k0scontrollerconfigs.bootstrap.cluster.x-k8s.io
    spec:
      group: bootstrap.cluster.x-k8s.io
      names:
        kind: K0sControllerConfig
        listKind: K0sControllerConfigList
        plural: k0scontrollerconfigs
        singular: k0scontrollerconfig
      scope: Namespaced
      versions:
        - name: v1beta2
          served: true
          storage: true
          subresources:
            status: {}
          schema:
            openAPIV3Schema:
              description: The boot configuration of one k0s controller. A `K0sControlPlane` makes one for each of its machines.
              type: object
              properties:
                apiVersion: *api-version
                kind: *kind
                metadata:
                  type: object
                spec:
                  title: K0sControllerConfigSpec
                  description: Which k0s release one controller runs, and how it is installed and configured.
                  type: object
                  properties:
                    version:
                      description: >-
                        k0s release, such as `v1.33.1+k0s.0`; `+k0s.0` is added if there is no such suffix. Rendering fails
                        without it.
                      type: string
                    args: *args
                    files: *files
                    preK0sCommands: *pre-k0s-commands
                    postK0sCommands: *post-k0s-commands
                    preInstalledK0s: *pre-installed-k0s
                    downloadURL: *download-url
                    k0sInstallDir: *k0s-install-dir
                    workingDir: *working-dir
                    useSystemHostname: *use-system-hostname
                    provisioner: *provisioner
                    k0s: *k0s
                    tunneling: *tunneling
                    secretMetadata: *metadata
                status: &config-status
                  title: ConfigStatus
                  description: Whether a machine's boot data has been made, and where it is. No effect on a node.
                  type: object
                  properties:
                    initialization:
                      title: ConfigInitialization
                      description: The progress of creating the boot data.
                      type: object
                      properties:
                        dataSecretCreated:
                          description: True once the `Secret` with the boot data exists.
                          type: boolean
                    dataSecretName:
                      description: Name of the `Secret` that holds the boot data.
                      type: string
                    conditions: *conditions

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: k0sworkerconfigs.bootstrap.cluster.x-k8s.io
    spec:
      group: bootstrap.cluster.x-k8s.io
      names:
        kind: K0sWorkerConfig
        listKind: K0sWorkerConfigList
        plural: k0sworkerconfigs
        singular: k0sworkerconfig
      scope: Namespaced
      versions:
        - name: v1beta2
          served: true
          storage: true
          subresources:
            status: {}
          schema:
            openAPIV3Schema:
              description: The boot configuration of one k0s worker, which joins its cluster with a token.
              type: object
              properties:
                apiVersion: *api-version
                kind: *kind
                metadata:
                  type: object
                spec: &k0s-worker-config-spec
                  title: K0sWorkerConfigSpec
                  description: Which k0s release a worker runs, and how it is installed.
                  type: object
                  properties:
                    version:
                      description: >-
                        k0s release, such as `v1.33.1+k0s.0`, with `+k0s.` and not `-k0s.`; `+k0s.0` is added if there is no
                        such suffix. Unset means the machine's version or, failing that, the latest release.
                      type: string
                    args: *args
                    files: *files
                    preK0sCommands: *pre-k0s-commands
                    postK0sCommands: *post-k0s-commands
                    preInstalledK0s: *pre-installed-k0s
                    downloadURL: *download-url
                    k0sInstallDir: *k0s-install-dir
                    workingDir: *working-dir
                    useSystemHostname: *use-system-hostname
                    provisioner: *provisioner
                    secretMetadata:
                      <<: *metadata
                      description: Labels and annotations for the `Secret` that holds the boot data. No effect on a node.
                status: *config-status

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: k0sworkerconfigtemplates.bootstrap.cluster.x-k8s.io
    spec:
      group: bootstrap.cluster.x-k8s.io
      names:
        kind: K0sWorkerConfigTemplate
        listKind: K0sWorkerConfigTemplateList
        plural: k0sworkerconfigtemplates
        singular: k0sworkerconfigtemplate
      scope: Namespaced
      versions:
        - name: v1beta2
          served: true
          storage: true
          subresources:
            status: {}
          schema:
            openAPIV3Schema:
              description: The template from which each machine of a `MachineDeployment` gets its `K0sWorkerConfig`.
              type: object
              properties:
                apiVersion: *api-version
                kind: *kind
                metadata:
                  type: object
                spec:
                  title: K0sWorkerConfigTemplateSpec
                  description: Holds the template of a worker's config.
                  type: object
                  properties:
                    template:
                      title: K0sWorkerConfigTemplateResource
                      description: What each worker config made from the template starts with.
                      type: object
                      properties:
                        metadata: *template-metadata
                        spec: *k0s-worker-config-spec
