# A cluster and two pools that together set every field that reaches a request. v1beta1-every-field.json has the bodies.
# A load balancer takes one source of addresses, so `managedOutboundIPs` and `outboundIPs` are not set.
# The objects pass the webhooks, but Azure itself would not take every combination here.
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata: {name: quay}
spec:
  clusterNetwork:
    pods: {cidrBlocks: [172.16.0.0/16]}
    services: {cidrBlocks: [192.168.0.0/16]}
  controlPlaneRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureManagedControlPlane, name: quay}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureManagedControlPlane
metadata: {name: quay}
spec:
  version: v1.34.3
  location: westeurope
  subscriptionID: 00000000-0000-4000-8000-000000000001
  resourceGroupName: dock
  nodeResourceGroupName: dock-nodes
  identityRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureClusterIdentity, name: deployer}
  sku: {tier: Standard}
  dnsPrefix: quay-api
  sshPublicKey: |
    c3NoLXJzYSBBQUFBQjNOemFDMXljMkVBQUFBREFRQUJBQUFCQVFEblZSQnFHSDZGZ2JYQnBzNVpSZmNUc0o3eklVTzFWMTFxSnBreVN1M0V5eTRZ
    QjRLbDdBeXJrMHJ4dXYxNjV0WEFrU2QzZ1B0bGNqWHpNYjJaMWgrVUpLRXdLUWhITEJLRkJXS2FWOFhxV1F5RkRYOTVvWVRQb00wb2hjZWtNQm5n
    Y1JaQ3NIUmFtVVlaWFRRcVc4N01Ba0o0cmdtdFBhejRZaTZ4ZDVybFNMdVdIYURWUHlvdkg5UEd4Y01VQUJvcmdrY09LQVFZSnA5NllPZVlrRURC
    Lzlid1JDSENXOTYvOW1nZDNqWmkwVFlZdVZrQ216OWZnWUpwblpreGNYSmlwbzBMaEltS0tOL2IrcVdiWkNhTkpqOE1uZFVpbVdJUldCbHJPd3FT
    ZjZHb1VkWVFKVFVHejNqTC9uenJ1TTRxOC9reVhkSEk5Vit5OTlud3hUbWogZXhhbXBsZQ==
  additionalTags: {team: platform}
  identity:
    type: UserAssigned
    userAssignedIdentityResourceID: >-
      /subscriptions/00000000-0000-4000-8000-000000000001/resourceGroups/shared/providers/Microsoft.ManagedIdentity/userAssignedIdentities/plane
  kubeletUserAssignedIdentity: >-
    /subscriptions/00000000-0000-4000-8000-000000000001/resourceGroups/shared/providers/Microsoft.ManagedIdentity/userAssignedIdentities/kubelet
  aadProfile: {managed: true, adminGroupObjectIDs: [00000000-0000-4000-8000-000000000002]}
  disableLocalAccounts: true
  oidcIssuerProfile: {enabled: true}
  virtualNetwork:
    name: net
    resourceGroup: network
    cidrBlock: 10.8.0.0/13
    subnet: {name: nodes, cidrBlock: 10.9.0.0/16}
  networkPlugin: azure
  networkPluginMode: overlay
  networkPolicy: cilium
  networkDataplane: cilium
  dnsServiceIP: 192.168.7.10
  outboundType: loadBalancer
  loadBalancerSKU: Standard
  loadBalancerProfile:
    outboundIPPrefixes:
      - /subscriptions/00000000-0000-4000-8000-000000000001/resourceGroups/shared/providers/Microsoft.Network/publicIPPrefixes/egress
    allocatedOutboundPorts: 4000
    idleTimeoutInMinutes: 15
  apiServerAccessProfile:
    authorizedIPRanges: [192.0.2.0/24]
    enablePrivateCluster: true
    enablePrivateClusterPublicFQDN: false
    privateDNSZone: System
  httpProxyConfig:
    httpProxy: http://proxy.example.com:3128
    httpsProxy: https://proxy.example.com:3129
    noProxy: [localhost, .example.com]
    trustedCa: Y2VydGlmaWNhdGU=
  securityProfile:
    azureKeyVaultKms:
      enabled: true
      keyID: https://vault.example.com/keys/etcd/1
      keyVaultNetworkAccess: Private
      keyVaultResourceID: >-
        /subscriptions/00000000-0000-4000-8000-000000000001/resourceGroups/shared/providers/Microsoft.KeyVault/vaults/vault
    defender:
      logAnalyticsWorkspaceResourceID: >-
        /subscriptions/00000000-0000-4000-8000-000000000001/resourceGroups/shared/providers/Microsoft.OperationalInsights/workspaces/logs
      securityMonitoring: {enabled: true}
    imageCleaner: {enabled: true, intervalHours: 48}
    workloadIdentity: {enabled: true}
  autoUpgradeProfile: {upgradeChannel: node-image}
  autoscalerProfile:
    scanInterval: 20s
    expander: least-waste
    balanceSimilarNodeGroups: "true"
    newPodScaleUpDelay: 30s
    maxNodeProvisionTime: 16m
    maxTotalUnreadyPercentage: "40"
    okTotalUnreadyCount: "4"
    scaleDownUtilizationThreshold: "0.6"
    scaleDownUnneededTime: 11m
    scaleDownUnreadyTime: 21m
    scaleDownDelayAfterAdd: 12m
    scaleDownDelayAfterDelete: 25s
    scaleDownDelayAfterFailure: 5m
    maxEmptyBulkDelete: "8"
    maxGracefulTerminationSec: "300"
    skipNodesWithLocalStorage: "true"
    skipNodesWithSystemPods: "false"
  addonProfiles:
    - {name: azureKeyvaultSecretsProvider, enabled: true, config: {enableSecretRotation: "true"}}
    - {name: azurepolicy, enabled: false}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachinePool
metadata: {name: system}
spec:
  clusterName: quay
  replicas: 3
  template:
    spec:
      clusterName: quay
      version: v1.34.3
      bootstrap: {dataSecretName: ""}
      infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureManagedMachinePool, name: system}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureManagedMachinePool
metadata: {name: system}
spec:
  mode: System
  sku: Standard_D4ds_v5
  osType: Linux
  osDiskSizeGB: 128
  osDiskType: Ephemeral
  kubeletDiskType: Temporary
  enableUltraSSD: true
  enableEncryptionAtHost: false
  enableFIPS: true
  availabilityZones: ["2", "1"]
  maxPods: 60
  kubeletConfig:
    cpuManagerPolicy: static
    cpuCfsQuota: true
    cpuCfsQuotaPeriod: 200ms
    topologyManagerPolicy: best-effort
    imageGcHighThreshold: 90
    imageGcLowThreshold: 70
    containerLogMaxSizeMB: 20
    containerLogMaxFiles: 6
    podMaxPids: 4096
    failSwapOn: false
    allowedUnsafeSysctls: [kernel.msg*, net.*]
  linuxOSConfig:
    swapFileSizeMB: 1500
    transparentHugePageEnabled: madvise
    transparentHugePageDefrag: defer+madvise
    sysctls:
      fsAioMaxNr: 65537
      fsFileMax: 8194
      fsInotifyMaxUserWatches: 781253
      fsNrOpen: 8196
      kernelThreadsMax: 25
      netCoreNetdevMaxBacklog: 1006
      netCoreOptmemMax: 20487
      netCoreRmemDefault: 213000
      netCoreRmemMax: 213001
      netCoreSomaxconn: 4106
      netCoreWmemDefault: 213003
      netCoreWmemMax: 213004
      netIpv4IPLocalPortRange: 32000 60000
      netIpv4NeighDefaultGcThresh1: 142
      netIpv4NeighDefaultGcThresh2: 527
      netIpv4NeighDefaultGcThresh3: 1040
      netIpv4TCPFinTimeout: 22
      netIpv4TCPKeepaliveProbes: 14
      netIpv4TCPKeepaliveTime: 49
      netIpv4TCPMaxSynBacklog: 148
      netIpv4TCPMaxTwBuckets: 8021
      netIpv4TCPTwReuse: true
      netIpv4TCPkeepaliveIntvl: 24
      netNetfilterNfConntrackBuckets: 65560
      netNetfilterNfConntrackMax: 131097
      vmMaxMapCount: 65556
      vmSwappiness: 27
      vmVfsCachePressure: 29
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachinePool
metadata: {name: spot}
spec:
  clusterName: quay
  template:
    spec:
      clusterName: quay
      version: v1.33.5
      bootstrap: {dataSecretName: ""}
      infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureManagedMachinePool, name: spot}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureManagedMachinePool
metadata: {name: spot}
spec:
  name: batch
  mode: User
  sku: Standard_D8s_v5
  scaling: {minSize: 0, maxSize: 9}
  scaleDownMode: Deallocate
  scaleSetPriority: Spot
  spotMaxPrice: 250m
  subnetName: batch-nodes
  enableNodePublicIP: true
  nodePublicIPPrefixID: >-
    /subscriptions/00000000-0000-4000-8000-000000000001/resourceGroups/shared/providers/Microsoft.Network/publicIPPrefixes/nodes
  nodeLabels: {example.com/work: batch}
  taints:
    - {key: example.com/work, value: batch, effect: NoSchedule}
    - {key: example.com/spot, value: "true", effect: PreferNoSchedule}
  additionalTags: {cost: batch}
