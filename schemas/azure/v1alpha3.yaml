# The v1alpha3 CRDs of a managed AKS cluster: its control plane and its node pools.
# They match Cluster API Provider Azure v0.4.10, whose defaults come from a webhook and so are not in the schema.
apiVersion: v1
kind: List
items:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: azuremanagedcontrolplanes.exp.infrastructure.cluster.x-k8s.io
    spec:
      group: exp.infrastructure.cluster.x-k8s.io
      names:
        kind: AzureManagedControlPlane
        listKind: AzureManagedControlPlaneList
        plural: azuremanagedcontrolplanes
        singular: azuremanagedcontrolplane
        shortNames: [amcp]
        categories: [cluster-api]
      scope: Namespaced
      versions:
        - name: v1alpha3
          served: true
          storage: true
          subresources:
            status: {}
          schema:
            openAPIV3Schema:
              description: >-
                An AKS cluster, whose control plane Azure runs. `metadata.name` is the cluster's name in Azure and its DNS
                prefix.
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
                  title: AzureManagedControlPlaneSpec
                  description: Where an AKS cluster lives, which version it runs and how it is networked.
                  type: object
                  required: [defaultPoolRef, location, nodeResourceGroupName, resourceGroupName, sshPublicKey, version]
                  properties:
                    version:
                      description: Kubernetes version with all three numbers, such as `v1.31.4`. A missing `v` is added.
                      type: string
                      minLength: 2
                    location:
                      description: Azure region, such as `westeurope`.
                      type: string
                    subscriptionID:
                      description: UUID of the Azure subscription that owns the cluster.
                      type: string
                    resourceGroupName:
                      description: Resource group that holds the cluster resource and its virtual network, but not the VMs.
                      type: string
                    nodeResourceGroupName:
                      description: >-
                        Resource group that holds the VMs. Though required, it may be left out wherever defaults are applied
                        first: it becomes `MC_<resourceGroupName>_<metadata.name>_<location>`.
                      type: string
                    defaultPoolRef:
                      title: PoolReference
                      description: >-
                        Names the `AzureManagedMachinePool` that the cluster is created with, as AKS has no cluster without
                        a pool.
                      type: object
                      properties:
                        name:
                          description: Name of the pool, in the control plane's namespace.
                          type: string
                    sshPublicKey:
                      description: >-
                        One `authorized_keys` line, in standard base64, that lets `azureuser` log in to the nodes. If it is
                        empty, the provider's webhook makes a key and discards the private half; keelgen never makes one.
                      type: string
                    controlPlaneEndpoint:
                      title: Endpoint
                      description: >-
                        Where nodes and clients reach the API server. The controller fills it in once Azure has made the
                        cluster.
                      type: object
                      required: [host, port]
                      properties:
                        host:
                          description: DNS name of the API server. Empty means not known yet.
                          type: string
                        port:
                          description: >-
                            TCP port: 443, the only one that AKS nodes use, or 0 while not known.
                          type: integer
                          format: int32
                    virtualNetwork:
                      title: VirtualNetwork
                      description: >-
                        The Azure network that the nodes attach to. It lives in `resourceGroupName`, and is made if it is
                        missing.
                      type: object
                      required: [cidrBlock, name]
                      properties:
                        name:
                          description: Name of the network; by default the control plane's own name.
                          type: string
                        cidrBlock:
                          description: Address range of the network; by default `10.0.0.0/8`.
                          type: string
                        subnet:
                          title: Subnet
                          description: The part of the virtual network that nodes take their addresses from.
                          type: object
                          required: [cidrBlock, name]
                          properties:
                            name:
                              description: Name of the subnet; by default the control plane's own name.
                              type: string
                            cidrBlock:
                              description: >-
                                Address range of the subnet; by default `10.240.0.0/16`. Keep it inside the network's range
                                and clear of the service range.
                              type: string
                    networkPlugin:
                      title: NetworkPlugin
                      description: >-
                        How pods get addresses: from the subnet with `azure` (the default), or from a routed range of their
                        own with `kubenet`.
                      type: string
                      enum: [azure, kubenet]
                    networkPolicy:
                      title: NetworkPolicy
                      description: Which engine enforces `NetworkPolicy` objects on the nodes; by default `calico`.
                      type: string
                      enum: [azure, calico]
                    dnsServiceIP:
                      description: >-
                        IP address of the cluster's DNS Service, which must lie in the `Cluster`'s service range. By default
                        it is that range's address with 10 as its last byte.
                      type: string
                    loadBalancerSKU:
                      title: LoadBalancerSku
                      description: Tier of the cluster's Azure load balancer; by default `Standard`.
                      type: string
                      enum: [Basic, Standard]
                    additionalTags:
                      description: Azure tags for the cluster resource, by name. No effect on a node.
                      type: object
                      additionalProperties:
                        type: string
                status:
                  title: AzureManagedControlPlaneStatus
                  description: What the controller last saw of the cluster. No effect on a node.
                  type: object
                  properties:
                    ready:
                      description: True once Azure has provisioned the cluster.
                      type: boolean
                    initialized:
                      description: True once the API server can be reached. For AKS it changes together with `ready`.
                      type: boolean

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: azuremanagedmachinepools.exp.infrastructure.cluster.x-k8s.io
    spec:
      group: exp.infrastructure.cluster.x-k8s.io
      names:
        kind: AzureManagedMachinePool
        listKind: AzureManagedMachinePoolList
        plural: azuremanagedmachinepools
        singular: azuremanagedmachinepool
        shortNames: [ammp]
        categories: [cluster-api]
      scope: Namespaced
      versions:
        - name: v1alpha3
          served: true
          storage: true
          subresources:
            status: {}
          schema:
            openAPIV3Schema:
              description: >-
                An AKS node pool, backed by a scale set. A `MachinePool` points to it and gives its size and version. Azure
                takes `metadata.name` as the pool's name: a lower-case letter, then up to 11 lower-case letters or digits.
              type: object
              properties:
                apiVersion: *api-version
                kind: *kind
                metadata:
                  type: object
                spec:
                  title: AzureManagedMachinePoolSpec
                  description: The hardware of a pool's nodes.
                  type: object
                  required: [sku]
                  properties:
                    sku:
                      description: Azure VM size of each node, such as `Standard_D4s_v5`.
                      type: string
                    osDiskSizeGB:
                      description: Size of each node's OS disk in GB. Unset or 0 lets Azure choose by VM size.
                      type: integer
                      format: int32
                    providerIDList:
                      description: Provider IDs of the pool's VMs, which the controller keeps current. No effect on a node.
                      type: array
                      items:
                        type: string
                status:
                  title: AzureManagedMachinePoolStatus
                  description: What the controller last saw of the pool. No effect on a node.
                  type: object
                  properties:
                    ready:
                      description: True once Azure has provisioned the pool.
                      type: boolean
                    replicas:
                      description: Number of VMs in the pool.
                      type: integer
                      format: int32
                    errorReason:
                      description: A machine-readable code for a failure to reconcile the pool.
                      type: string
                    errorMessage:
                      description: A human-readable description of the failure.
                      type: string
