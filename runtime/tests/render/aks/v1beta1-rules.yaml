# Cases for the v1beta1 entries of schemas/azure/rules.yaml. Each rule refuses one input, and lets its neighbour pass.
#
# Each item has a valid `object`, and `cases` for it. A case is [PATCH, GOOD, BAD, EXPECTED], all four taken as text.
# In PATCH, `@` is replaced by GOOD or by BAD. The result is YAML, which is merged into the object; a null removes a field.
#
# - `create`: with GOOD the object has no problem. With BAD, one error's "FIELD: MESSAGE" contains EXPECTED.
#   MESSAGE is as the text format prints it, without a prefix such as `Invalid value: "string": `.
# - `warn`: the same, but with BAD the object is valid and the problem is a warning.
# - `update`: the stored object has GOOD. An update to GOOD has no error, and one to BAD has the error EXPECTED.
# - `allow`: [PATCH, OLD, NEW]. The stored object has OLD, and an update to NEW has no error.
# - `defaults`: [PATCH, PART]. The object is valid, and merging the YAML PART into the admitted object changes nothing.

- object:
    apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    kind: AzureManagedControlPlane
    metadata: {name: quay}
    spec: {version: v1.34.3, location: westeurope, resourceGroupName: dock, identityRef: {name: a}}
  defaults:
    - ["spec: {}", "spec: {dnsPrefix: quay, nodeResourceGroupName: MC_dock_quay_westeurope, sku: {tier: Free}}"]
    - ["spec: {}", "spec: {oidcIssuerProfile: {enabled: false}, networkPolicy: null, sshPublicKey: null}"]
    - ["spec: {}", "spec: {virtualNetwork: {name: quay, resourceGroup: dock, subnet: {name: quay}}}"]
    - ["spec: {}", "spec: {virtualNetwork: {cidrBlock: 10.0.0.0/8, subnet: {cidrBlock: 10.240.0.0/16}}}"]
    - ["spec: {networkPluginMode: overlay}",
       "spec: {virtualNetwork: {cidrBlock: 10.224.0.0/12, subnet: {cidrBlock: 10.224.0.0/16}}}"]
    - ["spec: {networkPluginMode: overlay, virtualNetwork: {}}",
       "spec: {virtualNetwork: {cidrBlock: 10.0.0.0/8, subnet: {cidrBlock: 10.224.0.0/16}}}"]
    - ["spec: {networkPluginMode: overlay, virtualNetwork: {subnet: {}}}",
       "spec: {virtualNetwork: {cidrBlock: 10.0.0.0/8, subnet: {cidrBlock: 10.240.0.0/16}}}"]
    - ["spec: {extensions: [{name: a, extensionType: b, plan: {product: c}}]}",
       "spec: {extensions: [{name: a, extensionType: b, autoUpgradeMinorVersion: true, plan: {product: c, name: quay-c}}]}"]
  warn:
    - ["spec: {loadBalancerSKU: @}", "Standard", "Basic", "loadBalancerSKU: Azure has retired"]
  create:
    - ["spec: @", "{}", "null", "spec: is required"]
    - ["metadata: {name: @}", "micro-soft", "a-microsoft", "which Azure reserves"]
    - ["metadata: {name: @}", "window", "windows1", "which Azure reserves"]
    - ["{metadata: {name: @}, spec: {dnsPrefix: quay}}", "a-b", "a.b", "name has up to 63"]
    - ["metadata: {name: @}", "ab", "a", "dnsPrefix: must have 2 to 54"]
    - ["spec: {dnsPrefix: @}", "A-b", "a-", "dnsPrefix: must have 2 to 54"]
    - ["spec: {dnsPrefix: @}",
       "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
       "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
       "dnsPrefix: must have"]
    - ["spec: {version: @}", "1.34.3", "v1.34", "version: must be a version"]
    - ["spec: {location: @}", "a", "''", "location:"]
    - ["spec: {resourceGroupName: @}", "a", "''", "resourceGroupName:"]
    - ["spec: {nodeResourceGroupName: a, resourceGroupName: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa@}",
       "a",
       "aa",
       "resourceGroupName:"]
    - ["spec: {resourceGroupName: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa@}",
       "a", "aa", "nodeResourceGroupName: has at most 80"]
    - ["spec: {sshPublicKey: @}", "c3NoLWVkMjU1MTkgQUFBQQ==", "aGVsbG8=", "sshPublicKey: must be a line"]
    - ["spec: {sshPublicKey: @}", "''", "ssh-rsa AAAA", "sshPublicKey: must be a line"]
    - ["spec: {identity: {type: UserAssigned, userAssignedIdentityResourceID: @}}",
       "a", "''", "is required with `type: UserAssigned`"]
    - ["spec: {identity: {type: @, userAssignedIdentityResourceID: a}}",
       "UserAssigned", "null", "needs `type: UserAssigned`"]
    - ["spec: {disableLocalAccounts: false, aadProfile: @}",
       "{managed: true, adminGroupObjectIDs: [a]}", "null", "needs `aadProfile`"]
    - ["spec: {networkPluginMode: overlay, networkPlugin: @}", "none", "kubenet", "an overlay does not work"]
    - ["spec: {networkDataplane: cilium, networkPolicy: cilium, networkPluginMode: @}",
       "overlay", "null", "needs `networkPluginMode"]
    - ["spec: {networkDataplane: cilium, networkPluginMode: overlay, networkPolicy: @}",
       "cilium", "null", "needs `networkPolicy"]
    - ["spec: {networkPolicy: cilium, networkDataplane: @}", "null", "azure", "Cilium's network policy"]
    - ["spec: {networkPolicy: azure, networkPlugin: @}", "azure", "kubenet", "Azure's network policy"]
    - ["spec: {dnsServiceIP: @}", "10.0.0.10", "10.0.0.110", "dnsServiceIP: must be an IP address that ends"]
    - ["spec: {dnsServiceIP: @}", "10.0.0.10", "dns.10", "dnsServiceIP: must be an IP address"]
    - ["spec: {virtualNetwork: {cidrBlock: @}}", "''", "10.0.0.0", "cidrBlock: must be an address range"]
    - ["spec: {virtualNetwork: {subnet: {cidrBlock: @}}}",
       "10.1.0.0/16", "10.1.0.0/33", "cidrBlock: must be an address range"]
    - ["spec: {virtualNetwork: {cidrBlock: @}}", "10.240.0.0/24", "10.0.0.0/16", "cidrBlock: must start inside"]
    - ["spec: {virtualNetwork: {subnet: {privateEndpoints: [{name: a@}]}}}",
       ", privateLinkServiceConnections: [{privateLinkServiceID: a}]", "", "privateLinkServiceConnections: is required"]
    - ["spec: {virtualNetwork: {subnet: {privateEndpoints: [{name: a, privateLinkServiceConnections: @}]}}}",
       "[{privateLinkServiceID: a}]", "[]", "privateLinkServiceConnections:"]
    - ["spec: {virtualNetwork: {subnet: {privateEndpoints: [{name: a, privateLinkServiceConnections: @}]}}}",
       "[{privateLinkServiceID: a}]", "[{}]", "privateLinkServiceID: is required"]
    - ["spec: {virtualNetwork: {subnet: {privateEndpoints: [{name: a, privateLinkServiceConnections: [{privateLinkServiceID: @}]}]}}}",
       "a",
       "''",
       "privateLinkServiceID:"]
    - ["spec: {virtualNetwork: {subnet: {privateEndpoints: [{name: a, privateLinkServiceConnections: [{privateLinkServiceID: a}], privateIPAddresses: [@]}]}}}",
       "10.240.0.4",
       "10.241.0.4",
       "must lie inside the subnet's"]
    - ["spec: {virtualNetwork: {subnet: {privateEndpoints: [{name: a, privateLinkServiceConnections: [{privateLinkServiceID: a}], privateIPAddresses: [@]}]}}}",
       "10.240.0.4",
       "a",
       "privateIPAddresses[0]: must be an IP address"]
    - ["spec: {loadBalancerProfile: {managedOutboundIPs: @}}", "1", "0", "managedOutboundIPs:"]
    - ["spec: {loadBalancerProfile: {managedOutboundIPs: @}}", "100", "101", "managedOutboundIPs:"]
    - ["spec: {loadBalancerProfile: {allocatedOutboundPorts: @}}", "0", "-1", "allocatedOutboundPorts:"]
    - ["spec: {loadBalancerProfile: {allocatedOutboundPorts: @}}", "64000", "64001", "allocatedOutboundPorts:"]
    - ["spec: {loadBalancerProfile: {idleTimeoutInMinutes: @}}", "4", "3", "idleTimeoutInMinutes:"]
    - ["spec: {loadBalancerProfile: {idleTimeoutInMinutes: @}}", "120", "121", "idleTimeoutInMinutes:"]
    - ["spec: {loadBalancerProfile: {managedOutboundIPs: 1, outboundIPs: @}}", "[]", "[a]", "takes at most one"]
    - ["spec: {loadBalancerProfile: {outboundIPs: [a], outboundIPPrefixes: @}}", "[]", "[a]", "takes at most one"]
    - ["spec: {apiServerAccessProfile: {authorizedIPRanges: [@]}}",
       "192.0.2.1/24", "192.0.2.1", "authorizedIPRanges[0]: must be an address range"]
    - ["spec: {apiServerAccessProfile: {privateDNSZone: @}}", "SYSTEM", "Custom", "privateDNSZone: must be System"]
    - ["spec: {apiServerAccessProfile: {enablePrivateCluster: true, privateDNSZone: /a/privateDnsZones/@.westus2.azmk8s.io}}",
       "privatelink",
       "public",
       "must be System"]
    - ["spec: {apiServerAccessProfile: {enablePrivateCluster: true, privateDNSZone: /a/privateDnsZones/@.westus2.azmk8s.io}}",
       "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.private",
       "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.private",
       "must be System"]
    - ["spec: {apiServerAccessProfile: {enablePrivateCluster: @, privateDNSZone: /a/privateDnsZones/private.b.azmk8s.io}}",
       "true", "null", "a zone of your own"]
    - ["spec: {autoscalerProfile: {maxEmptyBulkDelete: '@'}}", "0", "-1", "maxEmptyBulkDelete: must be a whole"]
    - ["spec: {autoscalerProfile: {maxTotalUnreadyPercentage: '@'}}",
       "100", "101", "maxTotalUnreadyPercentage: must be a whole"]
    - ["spec: {autoscalerProfile: {scaleDownUtilizationThreshold: '@'}}",
       "1", "1.01", "scaleDownUtilizationThreshold: must be a number"]
    - ["spec: {autoscalerProfile: {scaleDownUtilizationThreshold: '@'}}",
       "0", "-0.1", "scaleDownUtilizationThreshold: must be a number"]
    - ["spec: {autoscalerProfile: {scaleDownUtilizationThreshold: '@'}}",
       ".5", "half", "scaleDownUtilizationThreshold: must be a number"]
    - ["spec: {autoscalerProfile: {newPodScaleUpDelay: '@'}}", "1h1.5m", "1d", "newPodScaleUpDelay: must be a duration"]
    - ["spec: {autoscalerProfile: {newPodScaleUpDelay: '@'}}", "0", "10", "newPodScaleUpDelay: must be a duration"]
    - ["spec: {securityProfile: {azureKeyVaultKms: {enabled: true, keyID: a}}, @}",
       "identity: {type: UserAssigned, userAssignedIdentityResourceID: a}", "identity: null", "needs an `identity`"]
    - ["spec: {identity: {type: UserAssigned, userAssignedIdentityResourceID: a}, securityProfile: {azureKeyVaultKms: {enabled: true, keyID: a, @}}}",
       "keyVaultNetworkAccess: Private, keyVaultResourceID: a",
       "keyVaultNetworkAccess: Private",
       "is required with `keyVault"]
    - ["spec: {identity: {type: UserAssigned, userAssignedIdentityResourceID: a}, securityProfile: {azureKeyVaultKms: {enabled: true, keyID: a, keyVaultResourceID: @}}}",
       "null",
       "a",
       "keyVaultResourceID: needs"]
    - ["spec: {securityProfile: {workloadIdentity: {enabled: false}}, oidcIssuerProfile: @}",
       "{enabled: true}", "null", "needs `oidcIssuerProfile"]
    - ["spec: {addonProfiles: [{name: a, enabled: true}, {name: @, enabled: true}]}", "b", "a", "addonProfiles[1]"]
    - ["spec: {extensions: [{name: a, extensionType: b, version: v1, autoUpgradeMinorVersion: @}]}",
       "false", "true", "version: needs"]
    - ["spec: {extensions: [{name: a, extensionType: b, scope: {scopeType: Cluster, releaseNamespace: @}}]}",
       "a", "''", "releaseNamespace: is required with"]
    - ["spec: {extensions: [{name: a, extensionType: b, scope: {scopeType: Cluster, releaseNamespace: a, targetNamespace: @}}]}",
       "''",
       "a",
       "targetNamespace: is required with"]
    - ["spec: {extensions: [{name: a, extensionType: b, scope: {scopeType: Namespace, targetNamespace: @}}]}",
       "a", "''", "targetNamespace: is required with"]
    - ["spec: {extensions: [{name: a, extensionType: b, scope: {scopeType: Namespace, targetNamespace: a, releaseNamespace: @}}]}",
       "''",
       "a",
       "releaseNamespace: is required with"]
    - ["spec: {fleetsMember: {managerName: a, managerResourceGroup: b, name: @}}", "a-1", "A-1", "name: must have only"]
    - ["spec: {fleetsMember: {managerName: a, managerResourceGroup: b, name: @}}", "a", "a-", "name: must have only"]
  update:
    - ["spec: {resourceGroupName: @}", "a", "b", "resourceGroupName: cannot be changed after"]
    - ["spec: {location: @}", "a", "b", "location: cannot be changed after"]
    - ["spec: {dnsPrefix: @}", "null", "ab", "dnsPrefix: cannot be changed after"]
    - ["spec: {networkPlugin: @}", "null", "none", "networkPlugin: cannot be changed after"]
    - ["spec: {loadBalancerSKU: @}", "Basic", "null", "loadBalancerSKU: cannot be changed after"]
    - ["spec: {subscriptionID: @}", "null", "a", "subscriptionID: cannot be set, changed or removed"]
    - ["spec: {nodeResourceGroupName: @}", "a", "''", "nodeResourceGroupName: cannot be set, changed or removed"]
    - ["spec: {azureEnvironment: @}", "a", "null", "azureEnvironment: cannot be set, changed or removed"]
    - ["spec: {sshPublicKey: @}", "''", "c3NoLWVkMjU1MTkgQUFBQQ==", "sshPublicKey: cannot be set, changed or removed"]
    - ["spec: {dnsServiceIP: @}", "10.0.0.10", "10.1.0.10", "dnsServiceIP: cannot be set, changed or removed"]
    - ["spec: {networkPolicy: @}", "null", "calico", "networkPolicy: cannot be set, changed or removed"]
    - ["spec: {networkDataplane: @}", "azure", "null", "networkDataplane: cannot be set, changed or removed"]
    - ["spec: {outboundType: @}", "null", "loadBalancer", "outboundType: cannot be set, changed or removed"]
    - ["spec: {httpProxyConfig: @}",
       "{noProxy: [a]}", "{noProxy: [b]}", "httpProxyConfig: cannot be set, changed or removed"]
    - ["spec: {httpProxyConfig: @}", "null", "{httpProxy: a}", "httpProxyConfig: cannot be set, changed or removed"]
    - ["spec: {virtualNetwork: {name: @}}", "a", "null", "name: cannot be set, changed or removed"]
    - ["spec: {virtualNetwork: {resourceGroup: @}}", "null", "a", "resourceGroup: cannot be set, changed or removed"]
    - ["spec: {virtualNetwork: {cidrBlock: @}}", "null", "10.128.0.0/9", "cidrBlock: cannot be set, changed or removed"]
    - ["spec: {virtualNetwork: {subnet: {name: @}}}", "a", "b", "name: cannot be set, changed or removed"]
    - ["spec: {virtualNetwork: {subnet: {cidrBlock: @}}}",
       "10.1.0.0/16", "''", "cidrBlock: cannot be set, changed or removed"]
    - ["spec: {apiServerAccessProfile: {enablePrivateCluster: @}}",
       "true", "false", "enablePrivateCluster: cannot be set, changed or removed"]
    - ["spec: {apiServerAccessProfile: {enablePrivateClusterPublicFQDN: @}}",
       "null", "true", "enablePrivateClusterPublicFQDN: cannot be set, changed or removed"]
    - ["spec: {apiServerAccessProfile: @}",
       "{privateDNSZone: None}", "null", "privateDNSZone: cannot be set, changed or removed"]
    - ["spec: {aadProfile: {managed: true, adminGroupObjectIDs: [a]}, disableLocalAccounts: @}",
       "false", "null", "cannot be changed or removed once"]
    - ["spec: {fleetsMember: {managerName: a, managerResourceGroup: b, name: @}}",
       "a", "b", "name: cannot be changed or removed once"]
    - ["spec: {extensions: [{name: a, extensionType: b, @}]}",
       "scope: {scopeType: Cluster, releaseNamespace: a}", "", "`scope` cannot"]
    - ["spec: {extensions: [{name: a, extensionType: b, @}]}", "identity: SystemAssigned", "", "`identity` cannot"]
    - ["spec: {extensions: [{name: a, extensionType: @}]}", "a", "b", "`extensionType` cannot"]
    - ["spec: {extensions: [{name: a, extensionType: b, plan: {product: @}}]}", "a", "b", "`plan` cannot"]
    - ["spec: {extensions: [{name: a, extensionType: b, releaseTrain: @}]}", "a", "b", "`releaseTrain` cannot"]
    - ["spec: {extensions: [{name: a, extensionType: b, autoUpgradeMinorVersion: false, version: @}]}",
       "a", "b", "`version` cannot"]
    - ["spec: {aadProfile: @}", "{managed: true, adminGroupObjectIDs: [a]}", "null", "aadProfile: cannot be removed"]
    - ["spec: {autoUpgradeProfile: @}", "{upgradeChannel: patch}", "null", "upgradeChannel: cannot be removed"]
    - ["spec: {addonProfiles: [{name: @, enabled: true}]}", "a", "b", "an add-on cannot be removed"]
    - ["spec: {addonProfiles: @}", "[{name: a, enabled: true}]", "null", "an add-on cannot be removed"]
    - ["spec: {identity: {type: UserAssigned, userAssignedIdentityResourceID: a}, securityProfile: @}",
       "{azureKeyVaultKms: {enabled: false, keyID: a}}", "null", "azureKeyVaultKms: cannot be removed"]
    - ["spec: {securityProfile: {defender: @}}",
       "{logAnalyticsWorkspaceResourceID: a, securityMonitoring: {enabled: true}}", "null", "defender: cannot be removed"]
    - ["spec: {securityProfile: {imageCleaner: @}}", "{enabled: true}", "null", "imageCleaner: cannot be removed"]
    - ["spec: {oidcIssuerProfile: {enabled: true}, securityProfile: {workloadIdentity: @}}",
       "{enabled: true}", "null", "workloadIdentity: cannot be removed"]
    - ["spec: {version: @}", "v1.34.10", "1.34.9", "version: cannot be lowered"]
    - ["{spec: {version: @}, status: {autoUpgradeVersion: v1.34.5}}",
       "v1.34.3", "v1.34.4", "below status.autoUpgradeVersion"]
    - ["spec: {aadProfile: {managed: @, adminGroupObjectIDs: [a]}}", "true", "false", "managed: cannot be turned off"]
    - ["spec: {oidcIssuerProfile: @}", "{enabled: true}", "null", "enabled: cannot be turned off"]
    - ["spec: {aadProfile: {managed: true, adminGroupObjectIDs: @}}", "[a]", "[]", "cannot be empty"]
    - ["spec: {networkPolicy: calico, virtualNetwork: {subnet: {}}, networkPluginMode: @}",
       "null", "overlay", "an overlay cannot be turned on"]
  allow:
    - ["spec: {version: @}", "v1.34.9", "1.34.10"]
    - ["spec: {dnsPrefix: @}", "null", "quay"]
    - ["spec: {sshPublicKey: @}", "null", "''"]
    - ["spec: {nodeResourceGroupName: @}", "null", "''"]
    - ["spec: {apiServerAccessProfile: @}", "null", "{authorizedIPRanges: [192.0.2.0/24]}"]
    - ["spec: {oidcIssuerProfile: @}", "null", "{enabled: true}"]
    - ["spec: {aadProfile: @}", "null", "{managed: true, adminGroupObjectIDs: []}"]
    - ["spec: {securityProfile: {imageCleaner: @}}", "{enabled: true}", "{enabled: false}"]
    - ["spec: {autoUpgradeProfile: {upgradeChannel: @}}", "patch", "none"]
    - ["spec: {fleetsMember: @}", "{managerName: a, managerResourceGroup: b, name: c}", "null"]
    - ["spec: {extensions: @}", "[{name: a, extensionType: a}]", "[{name: b, extensionType: b}]"]
    - ["spec: {virtualNetwork: @}",
       "null", "{name: '', resourceGroup: '', cidrBlock: '', subnet: {name: '', cidrBlock: ''}}"]
    - ["{spec: {version: @}, status: {autoUpgradeVersion: v1.34.5}}", "v1.34.3", "v1.34.5"]
    - ["{spec: {version: @}, status: {autoUpgradeVersion: v1.34.5}}", "v1.34.3", "1.34.3"]
    - ["spec: {aadProfile: {managed: true, adminGroupObjectIDs: [a]}, disableLocalAccounts: @}", "null", "true"]
    - ["spec: {fleetsMember: {managerName: a, managerResourceGroup: b, name: @}}", "null", "a"]
    - ["spec: {extensions: [{name: a, extensionType: b, @}]}", "releaseTrain: a", "identity: SystemAssigned"]
    - ["spec: {addonProfiles: [{name: a, enabled: @}]}", "true", "false"]
    - ["spec: {virtualNetwork: {subnet: {}}, networkPluginMode: @}", "null", "overlay"]

- object:
    apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    kind: AzureManagedMachinePool
    metadata: {name: batch}
    spec: {mode: User, sku: Standard_D4s_v5}
  defaults:
    - ["spec: {}", "spec: {name: batch}"]
  create:
    - ["spec: @", "{}", "null", "spec: is required"]
    - ["spec: {name: @}", "a23456789012", "a234567890123", "name: must be a lower-case letter"]
    - ["spec: {name: @}", "a1", "1a", "name: must be a lower-case letter"]
    - ["{metadata: {name: quay-batch}, spec: {name: @}}", "batch", "null", "name: must be a lower-case letter"]
    - ["{metadata: {name: @}, spec: {name: ''}}", "ab", "a-b", "name: must be a lower-case letter"]
    - ["spec: {osType: Windows, name: @}", "a23456", "a234567", "name: has at most 6"]
    - ["spec: {osType: Windows, mode: @}", "User", "System", "a System pool needs"]
    - ["spec: {sku: @}", "a", "''", "sku:"]
    - ["spec: {osDiskSizeGB: @}", "0", "-1", "osDiskSizeGB:"]
    - ["spec: {maxPods: @}", "10", "9", "maxPods:"]
    - ["spec: {maxPods: @}", "250", "251", "maxPods:"]
    - ["spec: {nodeLabels: {@/a: b}}", "azure.com", "kubernetes.azure.com", "which AKS reserves"]
    - ["spec: {enableNodePublicIP: true, nodePublicIPPrefixID: @}",
       "subscriptions/00000000-0000-4000-8000-000000000001/resourcegroups/a/providers/microsoft.network/publicipprefixes/b",
       "/subscriptions/a",
       "must be a resource ID"]
    - ["spec: {enableNodePublicIP: @, nodePublicIPPrefixID: /subscriptions/00000000-0000-4000-8000-000000000001/resourcegroups/a/providers/microsoft.network/publicipprefixes/b}",
       "true",
       "false",
       "needs `enableNodePublicIP"]
    - ["spec: {subnetName: @}", "a._-b", "a.", "subnetName: must have 2 to 80"]
    - ["spec: {subnetName: @}", "ab", "a", "subnetName: must have 2 to 80"]
    - ["spec: {kubeletConfig: {cpuCfsQuotaPeriod: @}}", "100ms", "1s", "cpuCfsQuotaPeriod: must be in milli"]
    - ["spec: {kubeletConfig: {imageGcHighThreshold: 80, imageGcLowThreshold: @}}", "80", "81", "must not be more than"]
    - ["spec: {kubeletConfig: {allowedUnsafeSysctls: [@]}}", "kernel.sem", "kernel.sem*", "must be kernel.sem"]
    - ["spec: {kubeletConfig: {allowedUnsafeSysctls: [@]}}", "net.*", "net.", "must be kernel.sem"]
    - ["spec: {kubeletConfig: {allowedUnsafeSysctls: [@]}}", "kernel.shmmax", "vm.swappiness", "must be kernel.sem"]
    - ["spec: {linuxOSConfig: {swapFileSizeMB: 1}, kubeletConfig: {failSwapOn: @}}",
       "false", "true", "swapFileSizeMB: needs"]
    - ["spec: {linuxOSConfig: {swapFileSizeMB: 1}, kubeletConfig: {failSwapOn: @}}",
       "false", "null", "swapFileSizeMB: needs"]
    - ["spec: {linuxOSConfig: {sysctls: {netIpv4IPLocalPortRange: @}}}", "1024 32768", "1023 32768", "must be two ports"]
    - ["spec: {linuxOSConfig: {sysctls: {netIpv4IPLocalPortRange: @}}}", "1024 32768", "1024 32767", "must be two ports"]
    - ["spec: {linuxOSConfig: {sysctls: {netIpv4IPLocalPortRange: @}}}", "60999 65000", "61000 65000", "must be two ports"]
    - ["spec: {linuxOSConfig: {sysctls: {netIpv4IPLocalPortRange: @}}}", "60999 65000", "60999 65001", "must be two ports"]
    - ["spec: {linuxOSConfig: {sysctls: {netIpv4IPLocalPortRange: @}}}", "40000 40000", "40001 40000", "must be two ports"]
    - ["spec: {linuxOSConfig: {sysctls: {netIpv4IPLocalPortRange: @}}}", "1024 40000", "1024  40000", "must be two ports"]
  update:
    - ["spec: {sku: @}", "a", "b", "sku: cannot be changed after"]
    - ["spec: {osType: @}", "null", "Windows", "osType: cannot be changed after"]
    - ["spec: {osDiskType: @}", "Ephemeral", "null", "osDiskType: cannot be changed after"]
    - ["spec: {name: @}", "a", "''", "name: cannot be set, changed or removed"]
    - ["spec: {osDiskSizeGB: @}", "30", "40", "osDiskSizeGB: cannot be set, changed or removed"]
    - ["spec: {maxPods: @}", "null", "30", "maxPods: cannot be set, changed or removed"]
    - ["spec: {scaleSetPriority: @}", "Spot", "null", "scaleSetPriority: cannot be set, changed or removed"]
    - ["spec: {enableUltraSSD: @}", "null", "true", "enableUltraSSD: cannot be set, changed or removed"]
    - ["spec: {enableNodePublicIP: @}", "true", "false", "enableNodePublicIP: cannot be set, changed or removed"]
    - ["spec: {kubeletConfig: @}", "{podMaxPids: 1}", "{podMaxPids: 2}", "kubeletConfig: cannot be set, changed or removed"]
    - ["spec: {kubeletDiskType: @}", "OS", "Temporary", "kubeletDiskType: cannot be set, changed or removed"]
    - ["spec: {linuxOSConfig: @}",
       "{sysctls: {vmSwappiness: 1}}", "{sysctls: {vmSwappiness: 2}}", "linuxOSConfig: cannot be set, changed or removed"]
    - ["spec: {availabilityZones: @}", "['1']", "['1', '2']", "availabilityZones: cannot be set, changed or removed"]
    - ["spec: {availabilityZones: @}", "['1']", "null", "availabilityZones: cannot be set, changed or removed"]
    - ["spec: {enableNodePublicIP: true, nodePublicIPPrefixID: @}",
       "subscriptions/00000000-0000-4000-8000-000000000001/resourcegroups/a/providers/microsoft.network/publicipprefixes/b",
       "null",
       "nodePublicIPPrefixID: cannot be set, changed or removed"]
    - ["spec: {subnetName: @}", "ab", "cd", "subnetName: cannot be changed or removed once"]
    - ["spec: {enableFIPS: @}", "true", "null", "enableFIPS: cannot be changed or removed once"]
    - ["spec: {enableEncryptionAtHost: @}", "false", "true", "enableEncryptionAtHost: cannot be changed or removed once"]
    - ["spec: {nodeLabels: {@/a: b}}", "azure.com", "kubernetes.azure.com", "which AKS reserves"]
  allow:
    - ["spec: {name: @}", "null", "''"]
    - ["spec: {mode: @}", "User", "System"]
    - ["spec: {availabilityZones: @}", "['1', '2']", "['2', '1']"]
    - ["spec: {subnetName: @}", "null", "ab"]
    - ["spec: {enableFIPS: @}", "null", "true"]
    - ["spec: {enableEncryptionAtHost: @}", "null", "true"]
