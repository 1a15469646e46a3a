# The Cluster API and core objects that surround a bootstrap config. Only the fields that rendering reads have a type.
# The others are listed so that rendering can tell a real field from a misspelt one.
# One definition covers v1alpha3, v1beta1 and v1beta2, so few fields are required and unknown fields are kept.
$schema: https://json-schema.org/draft/2020-12/schema
description: Cluster API and core Kubernetes objects, as far as rendering boot data reads them.
$defs:
  Cluster:
    description: A workload cluster. It gives its nodes their cluster name, API endpoint and address ranges.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      apiVersion:
        description: API group and version, such as `cluster.x-k8s.io/v1beta2`.
        type: string
      kind:
        description: Always `Cluster`.
        type: string
      metadata:
        description: Name, namespace, labels and annotations.
        $ref: '#/$defs/Metadata'
      spec:
        description: Endpoint, networks and the objects that make up the cluster.
        $ref: '#/$defs/ClusterSpec'
      status: &unread {description: Rendering does not read this field.}

  ClusterSpec:
    description: The endpoint and networks of a cluster, and the objects that make it up.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      controlPlaneEndpoint:
        description: >-
          Where nodes reach the API server. Often absent from manifests, as the infrastructure provider fills it in later.
        $ref: '#/$defs/Endpoint'
      clusterNetwork:
        description: Address ranges and DNS domain inside the cluster.
        $ref: '#/$defs/ClusterNetwork'
      controlPlaneRef:
        description: The control plane object, such as a `KubeadmControlPlane`.
        $ref: '#/$defs/Reference'
      infrastructureRef:
        description: The infrastructure provider's object for this cluster.
        $ref: '#/$defs/Reference'
      topology:
        description: Builds the cluster from a `ClusterClass`, in place of the two references.
        $ref: '#/$defs/Topology'
      availabilityGates: *unread
      paused: *unread

  Endpoint:
    description: The address of a cluster's API server.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      host:
        description: DNS name or IP address, with no scheme, port or brackets. Empty means not known yet.
        type: string
      port:
        description: TCP port. 0 means not known yet.
        type: integer
        format: int32

  ClusterNetwork:
    description: Address ranges and DNS domain inside a cluster.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      apiServerPort:
        description: Port that the API server binds on each node. Only Canonical Kubernetes uses it; kubeadm and k0s do not.
        type: integer
        format: int32
      pods:
        description: Ranges that pod addresses come from.
        $ref: '#/$defs/NetworkRanges'
      services:
        description: Ranges that Service addresses come from.
        $ref: '#/$defs/NetworkRanges'
      serviceDomain:
        description: DNS suffix of Services, such as `cluster.local`.
        type: string

  NetworkRanges:
    description: The address ranges of one network.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      cidrBlocks:
        description: >-
          Ranges in CIDR notation: one, or one for each IP family in a dual-stack cluster.
        type: array
        items:
          type: string

  Topology:
    description: The class that a cluster is built from, with its version and machine counts.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      class:
        description: Name of the `ClusterClass` (v1beta1).
        type: string
      classNamespace:
        description: Namespace of the `ClusterClass`, if not the cluster's own (v1beta1).
        type: string
      classRef:
        description: Name and namespace of the `ClusterClass` (v1beta2).
        $ref: '#/$defs/Reference'
      version:
        description: Kubernetes version of every machine. It overrides a version in the class's templates.
        type: string
      controlPlane:
        description: Size and metadata of the control plane.
        $ref: '#/$defs/ControlPlaneTopology'
      workers:
        description: The groups of workers.
        $ref: '#/$defs/WorkersTopology'
      variables:
        description: The values of the class's variables.
        type: array
        items:
          $ref: '#/$defs/Variable'
      rolloutAfter: *unread

  Variable:
    description: The value that a cluster gives to a variable of its class.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    required: [name]
    properties:
      name:
        description: Name of the variable.
        type: string
      value:
        description: The value, which must fit the variable's schema.
      definitionFrom: *unread

  Overrides:
    description: The variables that have another value for some machines.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      overrides:
        description: Each replaces the whole value of a variable.
        type: array
        items:
          $ref: '#/$defs/Variable'

  ControlPlaneTopology:
    description: The control plane of a cluster that is built from a class.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      metadata:
        description: Labels and annotations for the control plane and its machines.
        $ref: '#/$defs/Metadata'
      replicas:
        description: Number of control plane machines.
        type: integer
        format: int32
      taints:
        description: Taints of the control plane's Nodes, in place of those of the class.
        type: array
        items:
          $ref: '#/$defs/Taint'
      deletion: *unread
      healthCheck: *unread
      machineHealthCheck: *unread
      nodeDeletionTimeout: *unread
      nodeDrainTimeout: *unread
      nodeVolumeDetachTimeout: *unread
      readinessGates: *unread
      rollout: *unread
      variables:
        description: Values that replace the cluster's for these machines.
        $ref: '#/$defs/Overrides'

  WorkersTopology:
    description: The workers of a cluster that is built from a class.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      machineDeployments:
        description: Groups that each become a `MachineDeployment`.
        type: array
        items:
          $ref: '#/$defs/WorkerTopology'
      machinePools:
        description: Groups that each become a `MachinePool`.
        type: array
        items:
          $ref: '#/$defs/WorkerTopology'

  WorkerTopology:
    description: One group of identical workers in a topology.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      metadata:
        description: Labels and annotations for the group and its machines.
        $ref: '#/$defs/Metadata'
      class:
        description: The worker class, in the `ClusterClass`, whose templates the group uses.
        type: string
      name:
        description: Name of the group, unique within the topology.
        type: string
      replicas:
        description: Number of machines in the group.
        type: integer
        format: int32
      taints:
        description: Taints of the group's Nodes, in place of those of its class.
        type: array
        items:
          $ref: '#/$defs/Taint'
      deletion: *unread
      failureDomain: *unread
      failureDomains: *unread
      healthCheck: *unread
      machineHealthCheck: *unread
      minReadySeconds: *unread
      nodeDeletionTimeout: *unread
      nodeDrainTimeout: *unread
      nodeVolumeDetachTimeout: *unread
      readinessGates: *unread
      rollout: *unread
      strategy: *unread
      variables:
        description: Values that replace the cluster's for these machines.
        $ref: '#/$defs/Overrides'

  ClusterClass:
    description: A set of templates that clusters are built from.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      apiVersion:
        description: API group and version, such as `cluster.x-k8s.io/v1beta2`.
        type: string
      kind:
        description: Always `ClusterClass`.
        type: string
      metadata:
        description: Name, namespace, labels and annotations.
        $ref: '#/$defs/Metadata'
      spec:
        description: The templates, and the patches to them.
        $ref: '#/$defs/ClusterClassSpec'
      status: *unread

  ClusterClassSpec:
    description: The templates of a class, and the patches to them.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      infrastructure:
        description: Template of the infrastructure provider's cluster object.
        $ref: '#/$defs/ClassTemplate'
      controlPlane:
        description: Templates of the control plane and its machines.
        $ref: '#/$defs/ControlPlaneClass'
      workers:
        description: The types of worker that a topology may ask for.
        $ref: '#/$defs/WorkersClass'
      patches:
        description: Edits that a management cluster makes to the templates, in order. They can change what a node boots with.
        type: array
        items:
          $ref: '#/$defs/Patch'
      variables:
        description: The variables that a cluster may set, and that the patches read.
        type: array
        items:
          $ref: '#/$defs/VariableDefinition'
      availabilityGates: *unread
      infrastructureNamingStrategy: *unread
      kubernetesVersions: *unread
      upgrade: *unread

  VariableDefinition:
    description: A variable of a class.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    required: [name, schema]
    properties:
      name:
        description: Name of the variable, unique within the class.
        type: string
        minLength: 1
        x-kubernetes-validations:
          - {rule: "self != 'builtin'", message: is reserved for the values that Cluster API provides}
          - {rule: "!self.contains('.')", message: must not contain a dot}
      required:
        description: Whether a cluster must have a value for it, once its default has been applied.
        type: boolean
      schema:
        title: VariableSchema
        description: What the value must be like.
        type: object
        x-kubernetes-preserve-unknown-fields: true
        required: [openAPIV3Schema]
        properties:
          openAPIV3Schema:
            description: A schema as in a CRD.
      deprecatedV1Beta1Metadata: *unread
      metadata: *unread

  Naming:
    description: How the object that is made from a template is named.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      template:
        description: A Go template over `.cluster.name`, `.random` and the name of the group in the topology.
        type: string

  ClassTemplate:
    description: Points from a class to one template, in the layout of either API version.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      ref:
        description: The template (v1beta1).
        $ref: '#/$defs/Reference'
      templateRef:
        description: The template (v1beta2).
        $ref: '#/$defs/Reference'
      naming: *unread

  ControlPlaneClass:
    description: The templates of a class's control plane.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      metadata:
        description: Labels and annotations for the control plane and its machines.
        $ref: '#/$defs/Metadata'
      ref:
        description: The control plane template, such as a `KubeadmControlPlaneTemplate` (v1beta1).
        $ref: '#/$defs/Reference'
      templateRef:
        description: The control plane template, such as a `KubeadmControlPlaneTemplate` (v1beta2).
        $ref: '#/$defs/Reference'
      machineInfrastructure:
        description: Infrastructure template of the control plane's machines.
        $ref: '#/$defs/ClassTemplate'
      taints:
        description: Taints of the control plane's Nodes.
        type: array
        items:
          $ref: '#/$defs/Taint'
      deletion: *unread
      healthCheck: *unread
      machineHealthCheck: *unread
      naming:
        description: How the object is named (v1beta2).
        $ref: '#/$defs/Naming'
      namingStrategy:
        description: How the object is named (v1beta1).
        $ref: '#/$defs/Naming'
      nodeDeletionTimeout: *unread
      nodeDrainTimeout: *unread
      nodeVolumeDetachTimeout: *unread
      readinessGates: *unread

  WorkersClass:
    description: The types of worker that a class offers.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      machineDeployments:
        description: Classes for groups that become a `MachineDeployment`.
        type: array
        items:
          $ref: '#/$defs/WorkerClass'
      machinePools:
        description: Classes for groups that become a `MachinePool`.
        type: array
        items:
          $ref: '#/$defs/WorkerClass'

  WorkerClass:
    description: One type of worker. v1beta1 keeps its templates under `template`; v1beta2 has them beside `class`.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      class:
        description: The name by which a topology asks for this type of worker.
        type: string
      template:
        description: Metadata and templates (v1beta1).
        $ref: '#/$defs/WorkerClassTemplate'
      metadata:
        description: Labels and annotations for the machines (v1beta2).
        $ref: '#/$defs/Metadata'
      bootstrap:
        description: The bootstrap config template (v1beta2).
        $ref: '#/$defs/ClassTemplate'
      infrastructure:
        description: The infrastructure template (v1beta2).
        $ref: '#/$defs/ClassTemplate'
      taints:
        description: Taints of the workers' Nodes.
        type: array
        items:
          $ref: '#/$defs/Taint'
      deletion: *unread
      failureDomain: *unread
      failureDomains: *unread
      healthCheck: *unread
      machineHealthCheck: *unread
      minReadySeconds: *unread
      naming:
        description: How the object is named (v1beta2).
        $ref: '#/$defs/Naming'
      namingStrategy:
        description: How the object is named (v1beta1).
        $ref: '#/$defs/Naming'
      nodeDeletionTimeout: *unread
      nodeDrainTimeout: *unread
      nodeVolumeDetachTimeout: *unread
      readinessGates: *unread
      rollout: *unread
      strategy: *unread

  WorkerClassTemplate:
    description: The metadata and templates of a worker class in v1beta1.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      metadata:
        description: Labels and annotations for the machines.
        $ref: '#/$defs/Metadata'
      bootstrap:
        description: The bootstrap config template.
        $ref: '#/$defs/ClassTemplate'
      infrastructure:
        description: The infrastructure template.
        $ref: '#/$defs/ClassTemplate'

  Patch:
    description: A named edit to a class's templates, written inline or left to a runtime extension.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      name:
        description: Name of the patch, unique within the class.
        type: string
      definitions:
        description: The inline edits, each with the templates it applies to.
        type: array
        items:
          $ref: '#/$defs/PatchDefinition'
      external:
        description: The runtime extension that computes the edits. It may change any template.
        $ref: '#/$defs/ExternalPatch'
      enabledIf:
        description: A Go template. The patch applies only if it gives `true`.
        type: string
      description: *unread
    x-kubernetes-validations:
      - {rule: has(self.definitions) != has(self.external), message: must have either definitions or external}

  PatchDefinition:
    description: One inline edit of a patch.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      selector:
        description: The templates that the edit applies to.
        $ref: '#/$defs/PatchSelector'
      jsonPatches:
        description: The operations, in order.
        type: array
        items:
          $ref: '#/$defs/JsonPatch'
    required: [selector, jsonPatches]

  JsonPatch:
    description: One operation of JSON Patch, whose value may come from a variable or a template.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    required: [op, path]
    properties:
      op:
        title: Operation
        description: What to do at the path.
        type: string
        enum: [add, replace, remove]
      path:
        description: A JSON Pointer into the template.
        type: string
        x-kubernetes-validations:
          - {rule: "self.startsWith('/spec')", message: must start with /spec}
          - rule: "!self.matches('/0*[1-9][0-9]*(/|$)')"
            message: must have no index but 0, which prepends to a list; - appends
      value:
        description: The value, which is used as it is written.
      valueFrom:
        title: ValueSource
        description: Where the value comes from.
        type: object
        x-kubernetes-preserve-unknown-fields: true
        properties:
          variable:
            description: A variable, or a path into one such as `a.b[0].c`.
            type: string
          template:
            description: A Go template whose output is read as YAML.
            type: string
        x-kubernetes-validations:
          - {rule: has(self.variable) != has(self.template), message: must have either variable or template}
    x-kubernetes-validations:
      - rule: self.op == 'add' || !self.path.matches('/0+(/|$)')
        message: only `add` may have an index in its path

  PatchSelector:
    description: Picks templates by their type and by their place in the class. Both must match.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      apiVersion:
        description: API group and version of the templates.
        type: string
      kind:
        description: Kind of the templates, such as `KubeadmConfigTemplate`.
        type: string
      matchResources:
        description: The places in the class where a template must be used.
        $ref: '#/$defs/PatchTargets'

  PatchTargets:
    description: Places in a class. A template matches if it is used in any of them.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      controlPlane:
        description: Matches the templates of the control plane and its machines.
        type: boolean
      infrastructureCluster:
        description: Matches the template of the infrastructure provider's cluster object.
        type: boolean
      machineDeploymentClass:
        description: Matches the templates of these `machineDeployments` classes.
        $ref: '#/$defs/WorkerClassNames'
      machinePoolClass:
        description: Matches the templates of these `machinePools` classes.
        $ref: '#/$defs/WorkerClassNames'

  WorkerClassNames:
    description: A choice of worker classes.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      names:
        description: Class names. A `*`, alone or at either end of a name, stands for any text.
        type: array
        items:
          type: string

  ExternalPatch:
    description: The runtime extension behind a patch. Only a management cluster can call it.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      generateExtension:
        description: Name of the handler that computes the edits (v1beta1).
        type: string
      generatePatchesExtension:
        description: Name of the handler that computes the edits (v1beta2).
        type: string
      discoverVariablesExtension: *unread
      settings: *unread
      validateExtension: *unread
      validateTopologyExtension: *unread

  Machine:
    description: One node. The label `cluster.x-k8s.io/control-plane`, with any value, makes it part of the control plane.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      apiVersion:
        description: API group and version, such as `cluster.x-k8s.io/v1beta2`.
        type: string
      kind:
        description: Always `Machine`.
        type: string
      metadata:
        description: Name, namespace, labels and annotations.
        $ref: '#/$defs/Metadata'
      spec:
        description: Cluster, Kubernetes version and source of boot data.
        $ref: '#/$defs/MachineSpec'
      status: *unread

  MachineSpec:
    description: A machine's cluster, Kubernetes version and source of boot data.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      clusterName:
        description: Name of the `Cluster`, in the same namespace.
        type: string
      version:
        description: Kubernetes version that the node runs, such as `v1.31.2`.
        type: string
      bootstrap:
        description: Where the boot data comes from.
        $ref: '#/$defs/Bootstrap'
      infrastructureRef:
        description: The infrastructure provider's object or template for the machine.
        $ref: '#/$defs/Reference'
      taints:
        description: Taints of the machine's Node.
        type: array
        items:
          $ref: '#/$defs/Taint'
      deletion: *unread
      failureDomain: *unread
      minReadySeconds: *unread
      nodeDeletionTimeout: *unread
      nodeDrainTimeout: *unread
      nodeVolumeDetachTimeout: *unread
      providerID: *unread
      readinessGates: *unread

  Taint:
    description: A taint that a machine's Node is registered with.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    required: [key, effect]
    properties:
      key:
        description: The name that tolerations match, optionally after a domain and a slash.
        type: string
        pattern: '^([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?/)?([A-Za-z0-9][-A-Za-z0-9_.]{0,61})?[A-Za-z0-9]$'
      value:
        description: Text that a toleration can match along with the key.
        type: string
        pattern: '^(([A-Za-z0-9][-A-Za-z0-9_.]{0,61})?[A-Za-z0-9])?$'
      effect:
        title: TaintEffect
        description: What the taint does to Pods that do not tolerate it.
        type: string
        enum: [NoSchedule, PreferNoSchedule, NoExecute]
      propagation: *unread

  Bootstrap:
    description: Where a machine's boot data comes from.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      configRef:
        description: The bootstrap config to render, or in a `MachineDeployment` its template.
        $ref: '#/$defs/Reference'
      dataSecretName:
        description: A `Secret` that already holds the boot data. Managed pools, which need none, set it to the empty string.
        type: string
      data: *unread

  MachineDeployment:
    description: A group of identical workers, each a `Machine` of its own. A `MachineSet` is read as this type too.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      apiVersion:
        description: API group and version, such as `cluster.x-k8s.io/v1beta2`.
        type: string
      kind:
        description: >-
          `MachineDeployment` or `MachineSet`.
        type: string
      metadata:
        description: Name, namespace, labels and annotations.
        $ref: '#/$defs/Metadata'
      spec:
        description: How many machines there are, and what each is like.
        $ref: '#/$defs/MachineGroupSpec'
      status: *unread

  MachinePool:
    description: A group of identical workers that the cloud scales as one. All of them boot from the same data.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      apiVersion:
        description: API group and version, such as `exp.cluster.x-k8s.io/v1alpha3` or `cluster.x-k8s.io/v1beta2`.
        type: string
      kind:
        description: Always `MachinePool`.
        type: string
      metadata:
        description: Name, namespace, labels and annotations.
        $ref: '#/$defs/Metadata'
      spec:
        description: How many machines there are, and what each is like.
        $ref: '#/$defs/MachineGroupSpec'
      status: *unread

  MachineGroupSpec:
    description: The size of a deployment, set or pool, and what each of its machines is like.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      clusterName:
        description: Name of the `Cluster`, in the same namespace.
        type: string
      replicas:
        description: Number of machines. Cluster API usually takes an absent value as 1.
        type: integer
        format: int32
      template:
        description: What each machine is like.
        $ref: '#/$defs/MachineTemplate'
      deletePolicy: *unread
      deletion: *unread
      failureDomains: *unread
      machineNaming: *unread
      machineNamingStrategy: *unread
      minReadySeconds: *unread
      paused: *unread
      progressDeadlineSeconds: *unread
      providerIDList: *unread
      remediation: *unread
      revisionHistoryLimit: *unread
      rollout: *unread
      rolloutAfter: *unread
      selector: *unread
      strategy: *unread

  MachineTemplate:
    description: What each machine of a group is like.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      metadata:
        description: Labels and annotations for each machine.
        $ref: '#/$defs/Metadata'
      spec:
        description: Cluster, Kubernetes version and source of boot data.
        $ref: '#/$defs/MachineSpec'

  ControlPlaneSpec:
    description: The fields that the spec of a control plane has with any provider.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      version:
        description: The Kubernetes version of the control plane.
        type: string
      replicas:
        description: How many machines the control plane has.
        type: integer
        format: int32
      machineTemplate:
        description: The labels and taints of each machine.
        $ref: '#/$defs/MachineTemplate'
      ingress:
        description: Set if a control plane that is hosted in a management cluster is reached through an ingress.

  Secret:
    description: >-
      Private data by key: certificates, tokens, or the content of a file.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      apiVersion:
        description: Always `v1`.
        type: string
      kind:
        description: Always `Secret`.
        type: string
      metadata:
        description: Name, namespace, labels and annotations.
        $ref: '#/$defs/Metadata'
      type:
        description: What the data is for. Cluster API gives its own secrets the type `cluster.x-k8s.io/secret`.
        type: string
      data:
        description: Values by key, each in standard base64.
        type: object
        additionalProperties:
          type: string
      stringData:
        description: Values by key, as plain text. A key here wins over the same key in `data`.
        type: object
        additionalProperties:
          type: string

  ConfigMap:
    description: Public text by key, such as the content of a file.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      apiVersion:
        description: Always `v1`.
        type: string
      kind:
        description: Always `ConfigMap`.
        type: string
      metadata:
        description: Name, namespace, labels and annotations.
        $ref: '#/$defs/Metadata'
      data:
        description: Values by key, as plain text.
        type: object
        additionalProperties:
          type: string

  Metadata:
    description: The name, namespace, labels and annotations of an object or template.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      name:
        description: Name, unique among objects of one kind in a namespace.
        type: string
      namespace:
        description: Namespace. A cluster and all that belongs to it share one.
        type: string
      labels:
        description: Labels. `cluster.x-k8s.io/cluster-name` ties an object to its `Cluster`.
        type: object
        additionalProperties:
          type: string
      annotations:
        description: Free-form notes for tools, by key.
        type: object
        additionalProperties:
          type: string
      uid:
        description: The ID that an API server gave the object.
        type: string
      clusterName: *unread
      creationTimestamp: *unread
      deletionGracePeriodSeconds: *unread
      deletionTimestamp: *unread
      finalizers: *unread
      generateName: *unread
      generation: *unread
      managedFields: *unread
      ownerReferences: *unread
      resourceVersion: *unread
      selfLink: *unread

  Reference:
    description: >-
      Points to another object. It carries `apiVersion` up to v1beta1; most references in v1beta2 carry `apiGroup` instead.
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties:
      apiVersion:
        description: API group and version of the target, such as `bootstrap.cluster.x-k8s.io/v1beta1`.
        type: string
      apiGroup:
        description: API group of the target, with no version.
        type: string
      kind:
        description: Kind of the target.
        type: string
      name:
        description: Name of the target.
        type: string
      namespace:
        description: Namespace of the target, if not that of the object that points to it.
        type: string
      fieldPath: *unread
      resourceVersion: *unread
      uid: *unread
