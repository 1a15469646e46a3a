# The v1beta1 CRDs of a managed AKS cluster: its control plane, its node pools and its infrastructure object.
# They match Cluster API Provider Azure v1.26.0. The defaults that come from its webhooks are in rules.yaml.
# A shared part is defined once, under an anchor at its first use. A `title` is the name of a Rust type.
apiVersion: v1
kind: List
items:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: azuremanagedcontrolplanes.infrastructure.cluster.x-k8s.io
    spec:
      group: infrastructure.cluster.x-k8s.io
      names:
        kind: AzureManagedControlPlane
        listKind: AzureManagedControlPlaneList
        plural: azuremanagedcontrolplanes
        singular: azuremanagedcontrolplane
        shortNames: [amcp]
        categories: [cluster-api]
      scope: Namespaced
      versions:
        - name: v1beta1
          served: true
          storage: true
          deprecated: true
          deprecationWarning: >-
            Cluster API Provider Azure has deprecated AzureManagedControlPlane in favour of AzureASOManagedControlPlane
          subresources:
            status: {}
          additionalPrinterColumns:
            - &cluster-column
              name: Cluster
              description: The cluster that the object belongs to.
              type: string
              jsonPath: .metadata.labels.cluster\.x-k8s\.io/cluster-name
            - &ready-column
              name: Ready
              type: string
              jsonPath: .status.conditions[?(@.type=='Ready')].status
            - &severity-column
              name: Severity
              type: string
              jsonPath: .status.conditions[?(@.type=='Ready')].severity
            - &reason-column
              name: Reason
              type: string
              jsonPath: .status.conditions[?(@.type=='Ready')].reason
            - &message-column
              name: Message
              type: string
              priority: 1
              jsonPath: .status.conditions[?(@.type=='Ready')].message
            - &age-column
              name: Age
              description: How long the object has existed.
              type: date
              jsonPath: .metadata.creationTimestamp
          schema:
            openAPIV3Schema:
              description: An AKS cluster, whose control plane Azure runs. `metadata.name` is the cluster's name in Azure.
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
                  description: Where an AKS cluster lives, which version it runs, and how it is networked and secured.
                  type: object
                  required: [identityRef, location, resourceGroupName, version]
                  properties:
                    version:
                      description: Kubernetes version with all three numbers, such as `v1.34.3`. A missing `v` is added.
                      type: string
                      minLength: 2
                    location:
                      description: Azure region, such as `westeurope`.
                      type: string
                    subscriptionID:
                      description: UUID of the subscription that pays for the cluster.
                      type: string
                    resourceGroupName:
                      description: >-
                        Resource group that holds the cluster resource, but not the VMs. Though required, it may be left out
                        wherever defaults are applied first: it becomes the value of the label
                        `cluster.x-k8s.io/cluster-name`.
                      type: string
                    nodeResourceGroupName:
                      description: >-
                        Resource group that holds the VMs; by default `MC_<resourceGroupName>_<metadata.name>_<location>`.
                      type: string
                    azureEnvironment:
                      description: Which of Azure's clouds to call, such as `AzureChinaCloud`; by default the public one.
                      type: string
                    identityRef:
                      title: IdentityReference
                      description: Names the `AzureClusterIdentity` whose credentials the controller calls Azure with.
                      type: object
                      x-kubernetes-map-type: atomic
                      properties:
                        apiVersion:
                          description: API group and version of the target.
                          type: string
                        kind:
                          description: Kind of the target.
                          type: string
                        name:
                          description: Name of the target.
                          type: string
                        namespace:
                          description: Namespace of the target, if not that of the control plane.
                          type: string
                        uid:
                          description: Pins the reference to one object of that name.
                          type: string
                        resourceVersion:
                          description: Pins the reference to one revision of the target.
                          type: string
                        fieldPath:
                          description: Narrows the reference to one field of the target.
                          type: string
                    sku:
                      title: Sku
                      description: What the control plane costs and promises; by default the `Free` tier.
                      type: object
                      required: [tier]
                      properties:
                        tier:
                          title: SkuTier
                          description: Pricing tier. `Paid` is the former name of `Standard`.
                          type: string
                          enum: [Free, Paid, Standard]
                          default: Free
                    dnsPrefix:
                      description: Start of the API server's DNS name; by default the control plane's own name.
                      type: string
                    sshPublicKey:
                      description: >-
                        One `authorized_keys` line, in standard base64, that lets `azureuser` log in to the nodes. If it is
                        empty, the provider's webhook makes a key and discards the private half; keelgen takes it as absent.
                      type: string
                    controlPlaneEndpoint: &endpoint
                      title: Endpoint
                      description: >-
                        Where nodes and clients reach the API server. The controller fills it in once Azure has made the
                        cluster.
                      type: object
                      properties:
                        host:
                          description: DNS name of the API server. Empty means not known yet.
                          type: string
                          maxLength: 512
                        port:
                          description: TCP port, or 0 while not known.
                          type: integer
                          format: int32
                    additionalTags:
                      description: Azure tags for the cluster resource, by name.
                      type: object
                      additionalProperties:
                        type: string
                    enablePreviewFeatures:
                      description: Sends requests to a preview version of the AKS API.
                      type: boolean
                      default: false
                    identity:
                      title: Identity
                      description: The managed identity that the control plane acts as in Azure.
                      type: object
                      properties:
                        type:
                          title: IdentityType
                          description: Whether Azure makes the identity, or you supply one.
                          type: string
                          enum: [SystemAssigned, UserAssigned]
                          default: SystemAssigned
                        userAssignedIdentityResourceID:
                          description: Resource ID of the identity that you supply. Only for `UserAssigned`.
                          type: string
                    kubeletUserAssignedIdentity:
                      description: Resource ID of the managed identity that kubelets pull images with.
                      type: string
                    aadProfile:
                      title: AadProfile
                      description: >-
                        Lets users sign in to the cluster through Microsoft Entra ID, formerly Azure Active Directory.
                      type: object
                      required: [adminGroupObjectIDs, managed]
                      properties:
                        managed:
                          description: Has AKS run the integration, and turns on Azure RBAC for Kubernetes.
                          type: boolean
                        adminGroupObjectIDs:
                          description: Object IDs of the groups whose members administer the cluster.
                          type: array
                          items:
                            type: string
                    disableLocalAccounts:
                      description: Leaves Entra ID as the only way to sign in. Needs `aadProfile`.
                      type: boolean
                    oidcIssuerProfile:
                      title: OidcIssuerProfile
                      description: >-
                        Publishes the keys that sign service account tokens, so that other services can trust them.
                      type: object
                      properties:
                        enabled:
                          description: Turns the issuer on. It can't be turned off again.
                          type: boolean
                          default: false
                    virtualNetwork:
                      title: VirtualNetwork
                      description: The Azure network that the nodes attach to. The controller makes it if it is missing.
                      type: object
                      required: [cidrBlock, name]
                      properties:
                        name:
                          description: Name of the network; by default the control plane's own name.
                          type: string
                        resourceGroup:
                          description: Resource group that holds the network; by default `resourceGroupName`.
                          type: string
                        cidrBlock:
                          description: >-
                            Address range of the network. An overlay cluster with no `virtualNetwork` gets `10.224.0.0/12`.
                          type: string
                          default: 10.0.0.0/8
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
                                Address range of the subnet. An overlay cluster with no `subnet` gets `10.224.0.0/16`.
                              type: string
                              default: 10.240.0.0/16
                            serviceEndpoints:
                              description: Azure services that the subnet reaches over Azure's own backbone.
                              type: array
                              x-kubernetes-list-type: map
                              x-kubernetes-list-map-keys: [service]
                              items:
                                title: ServiceEndpoint
                                description: A direct route from the subnet to one Azure service.
                                type: object
                                required: [locations, service]
                                properties:
                                  service:
                                    description: The service, such as `Microsoft.Storage`.
                                    type: string
                                  locations:
                                    description: Regions of the service that the route covers.
                                    type: array
                                    items:
                                      type: string
                            privateEndpoints:
                              description: Azure services that get an address inside the subnet.
                              type: array
                              x-kubernetes-list-type: map
                              x-kubernetes-list-map-keys: [name]
                              items:
                                title: PrivateEndpoint
                                description: A network interface in the subnet that leads to a Private Link service.
                                type: object
                                required: [name]
                                properties:
                                  name:
                                    description: Name of the endpoint's resource in Azure.
                                    type: string
                                  location:
                                    description: Azure region of the endpoint.
                                    type: string
                                  customNetworkInterfaceName:
                                    description: Name for the interface, in place of one that Azure picks.
                                    type: string
                                  privateIPAddresses:
                                    description: Fixed addresses for the interface, all inside the subnet.
                                    type: array
                                    items:
                                      type: string
                                  applicationSecurityGroups:
                                    description: Resource IDs of the application security groups that the interface joins.
                                    type: array
                                    items:
                                      type: string
                                  manualApproval:
                                    description: Waits for the service's owner to accept each connection.
                                    type: boolean
                                  privateLinkServiceConnections:
                                    description: What the endpoint leads to. At least one is needed.
                                    type: array
                                    items:
                                      title: PrivateLinkServiceConnection
                                      description: A link from a private endpoint to one service.
                                      type: object
                                      properties:
                                        name:
                                          description: Name of the connection.
                                          type: string
                                        privateLinkServiceID:
                                          description: Resource ID of the service.
                                          type: string
                                        groupIDs:
                                          description: Parts of the service to reach, such as `blob`.
                                          type: array
                                          items:
                                            type: string
                                        requestMessage:
                                          description: A note for whoever approves the connection.
                                          type: string
                                          maxLength: 140
                    networkPlugin:
                      title: NetworkPlugin
                      description: What gives pods their addresses. With `none` you install a CNI plugin yourself.
                      type: string
                      enum: [azure, kubenet, none]
                      default: azure
                    networkPluginMode:
                      title: NetworkPluginMode
                      description: With `overlay`, pods take addresses from a range of their own instead of the subnet.
                      type: string
                      enum: [overlay]
                    networkPolicy:
                      title: NetworkPolicy
                      description: Which engine enforces `NetworkPolicy` objects on the nodes; by default none does.
                      type: string
                      enum: [azure, calico, cilium]
                    networkDataplane:
                      title: NetworkDataplane
                      description: >-
                        What forwards the packets of pods. `cilium` needs an overlay and `networkPolicy: cilium`.
                      type: string
                      enum: [azure, cilium]
                    dnsServiceIP:
                      description: >-
                        IP address of the cluster's DNS Service, which must lie in the `Cluster`'s service range and end in
                        `.10`.
                      type: string
                    outboundType:
                      title: OutboundType
                      description: How traffic from the nodes reaches the internet.
                      type: string
                      enum: [loadBalancer, managedNATGateway, userAssignedNATGateway, userDefinedRouting]
                    loadBalancerSKU:
                      title: LoadBalancerSku
                      description: Tier of the cluster's Azure load balancer.
                      type: string
                      enum: [Basic, Standard]
                      default: Standard
                    loadBalancerProfile:
                      title: LoadBalancerProfile
                      description: >-
                        How the load balancer handles outgoing traffic. It takes its addresses from at most one source.
                      type: object
                      properties:
                        managedOutboundIPs:
                          description: How many public addresses Azure makes for it, from 1 to 100.
                          type: integer
                        outboundIPPrefixes:
                          description: Resource IDs of your own public IP prefixes.
                          type: array
                          items:
                            type: string
                        outboundIPs:
                          description: Resource IDs of your own public addresses.
                          type: array
                          items:
                            type: string
                        allocatedOutboundPorts:
                          description: SNAT ports for each node, up to 64000. Unset or 0 lets Azure choose.
                          type: integer
                        idleTimeoutInMinutes:
                          description: Minutes until a silent connection is dropped, from 4 to 120.
                          type: integer
                    apiServerAccessProfile:
                      title: ApiServerAccessProfile
                      description: Who can reach the API server.
                      type: object
                      properties:
                        authorizedIPRanges:
                          description: Ranges, in CIDR notation, that clients must connect from.
                          type: array
                          items:
                            type: string
                        enablePrivateCluster:
                          description: Gives the API server a private address only.
                          type: boolean
                        enablePrivateClusterPublicFQDN:
                          description: Also publishes that private address under a public DNS name.
                          type: boolean
                        privateDNSZone:
                          description: >-
                            Zone for a private cluster's name: `System`, `None`, or the resource ID of your own.
                          type: string
                    httpProxyConfig:
                      title: HttpProxyConfig
                      description: The proxy that nodes and pods send outgoing requests through.
                      type: object
                      properties:
                        httpProxy:
                          description: URL of the proxy for plain HTTP.
                          type: string
                        httpsProxy:
                          description: URL of the proxy for HTTPS.
                          type: string
                        noProxy:
                          description: Hosts and ranges that are reached directly.
                          type: array
                          items:
                            type: string
                        trustedCa:
                          description: PEM certificate, in base64, of an authority that signs the proxy's certificates.
                          type: string
                    securityProfile:
                      title: SecurityProfile
                      description: Optional security features. Once set, each can be disabled but not removed.
                      type: object
                      properties:
                        azureKeyVaultKms:
                          title: KeyVaultKms
                          description: >-
                            Encrypts Secrets in etcd with a key from Azure Key Vault. Needs a `UserAssigned` identity.
                          type: object
                          required: [enabled, keyID]
                          properties:
                            enabled:
                              description: Turns the encryption on.
                              type: boolean
                            keyID:
                              description: URL of the key, with its version.
                              type: string
                            keyVaultNetworkAccess:
                              description: >-
                                How the vault is reached: `Public`, or `Private` for a private link.
                              type: string
                              default: Public
                            keyVaultResourceID:
                              description: Resource ID of the vault. Only for `Private` access, which needs it.
                              type: string
                        defender:
                          title: Defender
                          description: Connects the cluster to Microsoft Defender for Cloud.
                          type: object
                          required: [logAnalyticsWorkspaceResourceID, securityMonitoring]
                          properties:
                            logAnalyticsWorkspaceResourceID:
                              description: Resource ID of the workspace that receives Defender's data.
                              type: string
                            securityMonitoring:
                              title: Toggle
                              description: Defender's watch for threats.
                              type: object
                              required: [enabled]
                              properties:
                                enabled:
                                  description: Turns the feature on.
                                  type: boolean
                        imageCleaner:
                          title: ImageCleaner
                          description: Removes unused, vulnerable images from the nodes.
                          type: object
                          required: [enabled]
                          properties:
                            enabled:
                              description: Turns the cleaner on.
                              type: boolean
                            intervalHours:
                              description: Hours between two runs.
                              type: integer
                              minimum: 24
                              maximum: 2160
                        workloadIdentity:
                          title: Toggle
                          description: Lets pods trade service account tokens for Entra ID tokens. Needs the OIDC issuer.
                          type: object
                          required: [enabled]
                          properties:
                            enabled:
                              description: Turns the feature on.
                              type: boolean
                    autoUpgradeProfile:
                      title: AutoUpgradeProfile
                      description: Lets Azure upgrade the cluster by itself.
                      type: object
                      properties:
                        upgradeChannel:
                          title: UpgradeChannel
                          description: Which releases Azure moves the cluster to.
                          type: string
                          enum: [node-image, none, patch, rapid, stable]
                    autoscalerProfile:
                      title: AutoscalerProfile
                      description: Tunes the cluster autoscaler for every pool that has `scaling`. All values are strings.
                      type: object
                      properties:
                        scanInterval:
                          description: Seconds between two looks at the cluster.
                          type: string
                          pattern: ^(\d+)s$
                          default: 10s
                        expander:
                          title: Expander
                          description: How to pick among the pools that could grow.
                          type: string
                          enum: [least-waste, most-pods, priority, random]
                          default: random
                        balanceSimilarNodeGroups:
                          title: TrueOrFalse
                          description: Keeps pools of like nodes at like sizes.
                          type: string
                          enum: ["true", "false"]
                          default: "false"
                        newPodScaleUpDelay:
                          description: How old a pending pod must be to cause a scale-up, as a Go duration.
                          type: string
                          default: 0s
                        maxNodeProvisionTime:
                          description: Minutes to wait for a new node.
                          type: string
                          pattern: ^(\d+)m$
                          default: 15m
                        maxTotalUnreadyPercentage:
                          description: Share of unready nodes, from 0 to 100, above which scaling pauses.
                          type: string
                          pattern: ^(\d+)$
                          minLength: 1
                          maxLength: 3
                          default: "45"
                        okTotalUnreadyCount:
                          description: Number of unready nodes that never pauses scaling, whatever their share.
                          type: string
                          pattern: ^(\d+)$
                          default: "3"
                        scaleDownUtilizationThreshold:
                          description: Requested share of a node's capacity, from 0 to 1, below which it may be removed.
                          type: string
                          default: "0.5"
                        scaleDownUnneededTime:
                          description: Minutes that a ready node must be spare before it is removed.
                          type: string
                          pattern: ^(\d+)m$
                          default: 10m
                        scaleDownUnreadyTime:
                          description: Minutes that an unready node must be spare before it is removed.
                          type: string
                          pattern: ^(\d+)m$
                          default: 20m
                        scaleDownDelayAfterAdd:
                          description: Minutes without a scale-down after a node was added.
                          type: string
                          pattern: ^(\d+)m$
                          default: 10m
                        scaleDownDelayAfterDelete:
                          description: Seconds without a scale-down after a node was removed.
                          type: string
                          pattern: ^(\d+)s$
                          default: 10s
                        scaleDownDelayAfterFailure:
                          description: Minutes without a scale-down after one failed.
                          type: string
                          pattern: ^(\d+)m$
                          default: 3m
                        maxEmptyBulkDelete:
                          description: How many empty nodes may be removed at once.
                          type: string
                          default: "10"
                        maxGracefulTerminationSec:
                          description: Seconds that pods get to stop when their node is removed.
                          type: string
                          pattern: ^(\d+)$
                          default: "600"
                        skipNodesWithLocalStorage:
                          title: TrueOrFalse
                          description: Keeps nodes whose pods have `emptyDir` or `hostPath` volumes.
                          type: string
                          enum: ["true", "false"]
                          default: "false"
                        skipNodesWithSystemPods:
                          title: TrueOrFalse
                          description: Keeps nodes that run `kube-system` pods other than those of DaemonSets.
                          type: string
                          enum: ["true", "false"]
                          default: "true"
                    addonProfiles:
                      description: Add-ons that are built into AKS. Once listed, one can be disabled but not removed.
                      type: array
                      items:
                        title: AddonProfile
                        description: One built-in add-on and its settings.
                        type: object
                        required: [enabled, name]
                        properties:
                          name:
                            description: What AKS calls the add-on, such as `azurepolicy`.
                            type: string
                          enabled:
                            description: Turns the add-on on.
                            type: boolean
                          config:
                            description: Settings of the add-on, by name.
                            type: object
                            additionalProperties:
                              type: string
                    extensions:
                      description: Software that Azure installs in the cluster and keeps current.
                      type: array
                      items:
                        title: Extension
                        description: One cluster extension, which is an Azure resource of its own.
                        type: object
                        required: [extensionType, name]
                        properties:
                          name:
                            description: Name of that resource.
                            type: string
                          extensionType:
                            description: What to install, such as `microsoft.flux`.
                            type: string
                          version:
                            description: >-
                              A version to stay on. Needs `autoUpgradeMinorVersion: false`.
                            type: string
                          autoUpgradeMinorVersion:
                            description: Lets Azure move to new minor versions.
                            type: boolean
                            default: true
                          releaseTrain:
                            description: Which stream of releases those upgrades follow, such as `Stable`.
                            type: string
                          configurationSettings:
                            description: Settings of the extension, by name.
                            type: object
                            additionalProperties:
                              type: string
                          identity:
                            title: ExtensionIdentity
                            description: Gives the extension's resource a managed identity.
                            type: string
                            enum: [SystemAssigned]
                          aksAssignedIdentityType:
                            title: IdentityType
                            description: Kind of the identity that AKS gives the extension.
                            type: string
                            enum: [SystemAssigned, UserAssigned]
                          scope:
                            title: ExtensionScope
                            description: Whether the extension serves the whole cluster or one namespace.
                            type: object
                            required: [scopeType]
                            properties:
                              scopeType:
                                title: ExtensionScopeType
                                description: Which of the two it is.
                                type: string
                                enum: [Cluster, Namespace]
                              releaseNamespace:
                                description: Namespace to install into. Only for `Cluster`, which needs it.
                                type: string
                              targetNamespace:
                                description: Namespace to serve. Only for `Namespace`, which needs it.
                                type: string
                          plan:
                            title: ExtensionPlan
                            description: The Azure Marketplace offer that the extension is bought under.
                            type: object
                            properties:
                              name:
                                description: Name of the plan; by default `<metadata.name>-<product>`.
                                type: string
                              publisher:
                                description: Who sells the offer.
                                type: string
                              product:
                                description: ID of the offer.
                                type: string
                              version:
                                description: Which release of the offer to buy.
                                type: string
                              promotionCode:
                                description: A discount code from the seller.
                                type: string
                    fleetsMember:
                      title: FleetsMember
                      description: Joins the cluster to an Azure Kubernetes Fleet Manager.
                      type: object
                      required: [managerName, managerResourceGroup]
                      properties:
                        name:
                          description: >-
                            What the fleet calls this cluster; by default the value of the label
                            `cluster.x-k8s.io/cluster-name`.
                          type: string
                        group:
                          description: Update group, whose clusters the fleet upgrades together.
                          type: string
                          default: default
                        managerName:
                          description: Which fleet to join.
                          type: string
                        managerResourceGroup:
                          description: Resource group that holds the fleet.
                          type: string
                    machineTemplate:
                      description: Holds nothing. Cluster API expects a control plane to have this field.
                      type: object
                    asoManagedClusterPatches:
                      description: >-
                        JSON merge patches for the cluster's object in Azure Service Operator. keelgen can't render them.
                      type: array
                      items:
                        type: string
                status:
                  title: AzureManagedControlPlaneStatus
                  description: What the controller last saw of the cluster.
                  type: object
                  properties:
                    ready:
                      description: True once Azure has provisioned the cluster.
                      type: boolean
                    initialized:
                      description: True once the API server can be reached. For AKS it changes together with `ready`.
                      type: boolean
                    version:
                      description: Kubernetes version that the control plane runs.
                      type: string
                    autoUpgradeVersion:
                      description: Version that Azure has upgraded the cluster to by itself.
                      type: string
                      minLength: 2
                    oidcIssuerProfile:
                      title: OidcIssuerStatus
                      description: The cluster's OIDC issuer, if it has one.
                      type: object
                      properties:
                        issuerURL:
                          description: Where the issuer publishes its discovery document.
                          type: string
                    conditions: &conditions
                      description: The controller's latest findings, one for each aspect.
                      type: array
                      items:
                        title: Condition
                        description: One aspect of an object's health.
                        type: object
                        required: [lastTransitionTime, status, type]
                        properties:
                          type:
                            description: The aspect, such as `Ready`.
                            type: string
                            minLength: 1
                            maxLength: 256
                          status:
                            description: >-
                              Whether it holds: `True`, `False` or `Unknown`.
                            type: string
                          severity:
                            description: >-
                              How bad a `False` is: `Error`, `Warning` or `Info`.
                            type: string
                            maxLength: 32
                          reason:
                            description: The cause, as one word for programs.
                            type: string
                            minLength: 1
                            maxLength: 256
                          message:
                            description: The cause, as text for people.
                            type: string
                            minLength: 1
                            maxLength: 10240
                          lastTransitionTime:
                            description: When `status` last changed.
                            type: string
                            format: date-time
                    longRunningOperationStates: &operations
                      description: Calls to Azure that have not finished, which the controller keeps polling.
                      type: array
                      items:
                        title: LongRunningOperation
                        description: One unfinished call to Azure.
                        type: object
                        required: [data, name, serviceName, type]
                        properties:
                          type:
                            description: What the call does, such as `PUT` or `DELETE`.
                            type: string
                          serviceName:
                            description: Which part of the controller made the call.
                            type: string
                          resourceGroup:
                            description: Resource group of the call's target.
                            type: string
                          name:
                            description: Name of the call's target.
                            type: string
                          data:
                            description: Encoded state from which polling resumes.
                            type: string

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: azuremanagedmachinepools.infrastructure.cluster.x-k8s.io
    spec:
      group: infrastructure.cluster.x-k8s.io
      names:
        kind: AzureManagedMachinePool
        listKind: AzureManagedMachinePoolList
        plural: azuremanagedmachinepools
        singular: azuremanagedmachinepool
        shortNames: [ammp]
        categories: [cluster-api]
      scope: Namespaced
      versions:
        - name: v1beta1
          served: true
          storage: true
          deprecated: true
          deprecationWarning: >-
            Cluster API Provider Azure has deprecated AzureManagedMachinePool in favour of AzureASOManagedMachinePool
          subresources:
            status: {}
          additionalPrinterColumns:
            - *cluster-column
            - *ready-column
            - *severity-column
            - *reason-column
            - *message-column
            - *age-column
            - name: Mode
              type: string
              jsonPath: .spec.mode
          schema:
            openAPIV3Schema:
              description: >-
                An AKS node pool, backed by a scale set. A `MachinePool` points to it and gives its size and version.
              type: object
              properties:
                apiVersion: *api-version
                kind: *kind
                metadata:
                  type: object
                spec:
                  title: AzureManagedMachinePoolSpec
                  description: The hardware, operating system and kubelet settings of a pool's nodes.
                  type: object
                  required: [mode, sku]
                  properties:
                    name:
                      description: >-
                        The pool's name in Azure, by default `metadata.name`: a lower-case letter, then up to 11 lower-case
                        letters or digits, or up to 5 for Windows.
                      type: string
                    mode:
                      title: PoolMode
                      description: A `System` pool hosts the cluster's own pods, and every cluster needs one.
                      type: string
                      enum: [System, User]
                    sku:
                      description: Azure VM size of each node, such as `Standard_D4s_v5`.
                      type: string
                    osType:
                      title: OsType
                      description: Operating system of the nodes. A `System` pool runs Linux.
                      type: string
                      enum: [Linux, Windows]
                      default: Linux
                    osDiskSizeGB:
                      description: Size of each node's OS disk in GB. Unset or 0 lets Azure choose by VM size.
                      type: integer
                    osDiskType:
                      title: OsDiskType
                      description: Whether the OS disk is on the VM's host (`Ephemeral`) or in Azure Storage (`Managed`).
                      type: string
                      enum: [Ephemeral, Managed]
                      default: Managed
                    kubeletDiskType:
                      title: KubeletDiskType
                      description: Which disk holds images and `emptyDir` volumes.
                      type: string
                      enum: [OS, Temporary]
                    enableUltraSSD:
                      description: Lets the nodes attach Ultra Disks.
                      type: boolean
                    enableEncryptionAtHost:
                      description: Encrypts temporary disks and disk caches on the VM's host.
                      type: boolean
                    enableFIPS:
                      description: Boots the nodes from an image with FIPS-validated cryptography.
                      type: boolean
                    availabilityZones:
                      description: Zones to spread the nodes over, such as `"1"`.
                      type: array
                      items:
                        type: string
                    scaling:
                      title: Scaling
                      description: Hands the pool's size to the cluster autoscaler.
                      type: object
                      properties:
                        minSize:
                          description: Fewest nodes that it leaves.
                          type: integer
                        maxSize:
                          description: Most nodes that it runs.
                          type: integer
                    scaleDownMode:
                      title: ScaleDownMode
                      description: Whether spare VMs are deleted, or stopped and kept for later.
                      type: string
                      enum: [Deallocate, Delete]
                      default: Delete
                    scaleSetPriority:
                      title: ScaleSetPriority
                      description: With `Spot`, the VMs cost less but Azure may evict them.
                      type: string
                      enum: [Regular, Spot]
                    spotMaxPrice:
                      description: >-
                        Highest hourly price of a Spot VM in US dollars, as a quantity. -1 accepts up to the regular price.
                      x-kubernetes-int-or-string: true
                      anyOf: [{type: integer}, {type: string}]
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                    subnetName:
                      description: >-
                        Subnet of the control plane's virtual network that the nodes attach to; by default the control
                        plane's.
                      type: string
                    enableNodePublicIP:
                      description: Gives each node a public address.
                      type: boolean
                    nodePublicIPPrefixID:
                      description: Resource ID of the prefix that those addresses come from.
                      type: string
                    maxPods:
                      description: Most pods on one node, from 10 to 250.
                      type: integer
                    nodeLabels:
                      description: Labels of each Node. No key may begin with `kubernetes.azure.com`.
                      type: object
                      additionalProperties:
                        type: string
                    taints:
                      description: Taints of each Node.
                      type: array
                      items:
                        title: Taint
                        description: Keeps pods that do not tolerate it off a node.
                        type: object
                        required: [effect, key, value]
                        properties:
                          key:
                            description: The name that tolerations match.
                            type: string
                          value:
                            description: Text that a toleration can match along with the key.
                            type: string
                          effect:
                            title: TaintEffect
                            description: What happens to pods that do not tolerate it.
                            type: string
                            enum: [NoSchedule, NoExecute, PreferNoSchedule]
                    additionalTags:
                      description: Azure tags for the pool's scale set, by name.
                      type: object
                      additionalProperties:
                        type: string
                    kubeletConfig:
                      title: KubeletConfig
                      description: The kubelet settings that AKS lets you change.
                      type: object
                      properties:
                        cpuManagerPolicy:
                          title: CpuManagerPolicy
                          description: With `static`, Guaranteed pods can have cores to themselves.
                          type: string
                          enum: [none, static]
                        cpuCfsQuota:
                          description: Throttles containers at their CPU limit.
                          type: boolean
                        cpuCfsQuotaPeriod:
                          description: Period of that throttling in milliseconds, such as `100ms`.
                          type: string
                        topologyManagerPolicy:
                          title: TopologyManagerPolicy
                          description: How strictly a pod's resources are kept on one NUMA node.
                          type: string
                          enum: [none, best-effort, restricted, single-numa-node]
                        imageGcHighThreshold:
                          description: How full the disk is, in percent, when the kubelet starts to delete unused images.
                          type: integer
                          minimum: 0
                          maximum: 100
                        imageGcLowThreshold:
                          description: How full the disk is, in percent, when it stops.
                          type: integer
                          minimum: 0
                          maximum: 100
                        containerLogMaxSizeMB:
                          description: Size in MB at which a container starts a new log file.
                          type: integer
                        containerLogMaxFiles:
                          description: How many log files a container keeps.
                          type: integer
                          minimum: 2
                        podMaxPids:
                          description: Most processes in one pod, or -1 for any number.
                          type: integer
                          minimum: -1
                        failSwapOn:
                          description: Must be false for a node that has swap.
                          type: boolean
                        allowedUnsafeSysctls:
                          description: Further sysctls that pods may set, by name or with a final `*`.
                          type: array
                          items:
                            type: string
                    linuxOSConfig:
                      title: LinuxOsConfig
                      description: Kernel and swap settings of Linux nodes.
                      type: object
                      properties:
                        swapFileSizeMB:
                          description: >-
                            Adds a swap file of this many MB. Needs `kubeletConfig.failSwapOn: false`.
                          type: integer
                          minimum: 1
                        transparentHugePageEnabled:
                          title: TransparentHugePageEnabled
                          description: Which memory the kernel backs with huge pages.
                          type: string
                          enum: [always, madvise, never]
                        transparentHugePageDefrag:
                          title: TransparentHugePageDefrag
                          description: When the kernel compacts memory to get a huge page.
                          type: string
                          enum: [always, defer, defer+madvise, madvise, never]
                        sysctls:
                          title: Sysctls
                          description: Kernel parameters of each node.
                          type: object
                          properties:
                            fsAioMaxNr:
                              description: >-
                                `fs.aio-max-nr`: most asynchronous I/O requests at once.
                              type: integer
                              minimum: 65536
                              maximum: 6553500
                            fsFileMax:
                              description: >-
                                `fs.file-max`: most open files on the node.
                              type: integer
                              minimum: 8192
                              maximum: 12000500
                            fsInotifyMaxUserWatches:
                              description: >-
                                `fs.inotify.max_user_watches`: most inotify watches of one user.
                              type: integer
                              minimum: 781250
                              maximum: 2097152
                            fsNrOpen:
                              description: >-
                                `fs.nr_open`: most open files of one process.
                              type: integer
                              minimum: 8192
                              maximum: 20000500
                            kernelThreadsMax:
                              description: >-
                                `kernel.threads-max`: most threads on the node.
                              type: integer
                              minimum: 20
                              maximum: 513785
                            netCoreNetdevMaxBacklog:
                              description: >-
                                `net.core.netdev_max_backlog`: most received packets that wait for the kernel.
                              type: integer
                              minimum: 1000
                              maximum: 3240000
                            netCoreOptmemMax:
                              description: >-
                                `net.core.optmem_max`: most bytes of control data for one socket.
                              type: integer
                              minimum: 20480
                              maximum: 4194304
                            netCoreRmemDefault:
                              description: >-
                                `net.core.rmem_default`: bytes in a new socket's receive buffer.
                              type: integer
                              minimum: 212992
                              maximum: 134217728
                            netCoreRmemMax:
                              description: >-
                                `net.core.rmem_max`: most bytes in a receive buffer.
                              type: integer
                              minimum: 212992
                              maximum: 134217728
                            netCoreSomaxconn:
                              description: >-
                                `net.core.somaxconn`: most connections that wait to be accepted on one socket.
                              type: integer
                              minimum: 4096
                              maximum: 3240000
                            netCoreWmemDefault:
                              description: >-
                                `net.core.wmem_default`: bytes in a new socket's send buffer.
                              type: integer
                              minimum: 212992
                              maximum: 134217728
                            netCoreWmemMax:
                              description: >-
                                `net.core.wmem_max`: most bytes in a send buffer.
                              type: integer
                              minimum: 212992
                              maximum: 134217728
                            netIpv4IPLocalPortRange:
                              description: >-
                                `net.ipv4.ip_local_port_range`: first and last ephemeral port, such as `32768 60999`.
                              type: string
                            netIpv4NeighDefaultGcThresh1:
                              description: >-
                                `net.ipv4.neigh.default.gc_thresh1`: ARP entries below which none is collected.
                              type: integer
                              minimum: 128
                              maximum: 80000
                            netIpv4NeighDefaultGcThresh2:
                              description: >-
                                `net.ipv4.neigh.default.gc_thresh2`: soft limit on ARP entries.
                              type: integer
                              minimum: 512
                              maximum: 90000
                            netIpv4NeighDefaultGcThresh3:
                              description: >-
                                `net.ipv4.neigh.default.gc_thresh3`: hard limit on ARP entries.
                              type: integer
                              minimum: 1024
                              maximum: 100000
                            netIpv4TCPFinTimeout:
                              description: >-
                                `net.ipv4.tcp_fin_timeout`: seconds that a closed socket waits for its peer's FIN.
                              type: integer
                              minimum: 5
                              maximum: 120
                            netIpv4TCPKeepaliveProbes:
                              description: >-
                                `net.ipv4.tcp_keepalive_probes`: unanswered probes that end a connection.
                              type: integer
                              minimum: 1
                              maximum: 15
                            netIpv4TCPKeepaliveTime:
                              description: >-
                                `net.ipv4.tcp_keepalive_time`: idle seconds before the first probe.
                              type: integer
                              minimum: 30
                              maximum: 432000
                            netIpv4TCPkeepaliveIntvl:
                              description: >-
                                `net.ipv4.tcp_keepalive_intvl`: seconds between two probes.
                              type: integer
                              minimum: 1
                              maximum: 75
                            netIpv4TCPMaxSynBacklog:
                              description: >-
                                `net.ipv4.tcp_max_syn_backlog`: most half-open connections.
                              type: integer
                              minimum: 128
                              maximum: 3240000
                            netIpv4TCPMaxTwBuckets:
                              description: >-
                                `net.ipv4.tcp_max_tw_buckets`: most sockets in TIME-WAIT.
                              type: integer
                              minimum: 8000
                              maximum: 1440000
                            netIpv4TCPTwReuse:
                              description: >-
                                `net.ipv4.tcp_tw_reuse`: lets a new connection take over a socket in TIME-WAIT.
                              type: boolean
                            netNetfilterNfConntrackBuckets:
                              description: >-
                                `net.netfilter.nf_conntrack_buckets`: hash buckets for tracked connections.
                              type: integer
                              minimum: 65536
                              maximum: 147456
                            netNetfilterNfConntrackMax:
                              description: >-
                                `net.netfilter.nf_conntrack_max`: most tracked connections.
                              type: integer
                              minimum: 131072
                              maximum: 1048576
                            vmMaxMapCount:
                              description: >-
                                `vm.max_map_count`: most memory mappings of one process.
                              type: integer
                              minimum: 65530
                              maximum: 262144
                            vmSwappiness:
                              description: >-
                                `vm.swappiness`: how readily the kernel swaps.
                              type: integer
                              minimum: 0
                              maximum: 100
                            vmVfsCachePressure:
                              description: >-
                                `vm.vfs_cache_pressure`: how readily the kernel drops cached inodes and directory entries.
                              type: integer
                              minimum: 1
                              maximum: 500
                    providerIDList:
                      description: Provider IDs of the pool's VMs, which the controller keeps current.
                      type: array
                      items:
                        type: string
                    asoManagedClustersAgentPoolPatches:
                      description: >-
                        JSON merge patches for the pool's object in Azure Service Operator. keelgen can't render them.
                      type: array
                      items:
                        type: string
                status:
                  title: AzureManagedMachinePoolStatus
                  description: What the controller last saw of the pool.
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
                    conditions: *conditions
                    longRunningOperationStates: *operations

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: azuremanagedclusters.infrastructure.cluster.x-k8s.io
    spec:
      group: infrastructure.cluster.x-k8s.io
      names:
        kind: AzureManagedCluster
        listKind: AzureManagedClusterList
        plural: azuremanagedclusters
        singular: azuremanagedcluster
        shortNames: [amc]
        categories: [cluster-api]
      scope: Namespaced
      versions:
        - name: v1beta1
          served: true
          storage: true
          deprecated: true
          deprecationWarning: >-
            Cluster API Provider Azure has deprecated AzureManagedCluster in favour of AzureASOManagedCluster
          subresources:
            status: {}
          additionalPrinterColumns:
            - *cluster-column
            - name: Ready
              type: string
              jsonPath: .status.ready
            - *age-column
          schema:
            openAPIV3Schema:
              description: >-
                Stands for an AKS cluster's infrastructure, which every `Cluster` must name. It adds nothing to a request to
                Azure.
              type: object
              properties:
                apiVersion: *api-version
                kind: *kind
                metadata:
                  type: object
                spec:
                  title: AzureManagedClusterSpec
                  description: A copy of the control plane's endpoint, where Cluster API looks for it.
                  type: object
                  properties:
                    controlPlaneEndpoint: *endpoint
                status:
                  title: AzureManagedClusterStatus
                  description: What the controller last saw of the infrastructure.
                  type: object
                  properties:
                    ready:
                      description: True once Cluster API may go on to the control plane.
                      type: boolean
