# The defaults and checks of Cluster API Provider Azure's webhook, and the limits of the AKS API that it calls.
# docs/rules.md describes the format. Where the webhook treats an empty string as unset, these checks allow it.
version: 1
rules:
  - for: [AzureManagedControlPlane]
    versions: [v1alpha3]
    fields:
      .:
        x-kubernetes-validations:
          - rule: self.metadata.name.matches('^[a-zA-Z0-9]([-a-zA-Z0-9]{0,52}[a-zA-Z0-9])?$')
            message: >-
              an AKS cluster's name is also its dnsPrefix, which has up to 54 letters, digits or -, with a letter or digit
              at both ends
            fieldPath: .metadata

  - for: [AzureManagedControlPlane.spec]
    versions: [v1alpha3]
    fields:
      .:
        x-kubernetes-validations:
          - rule: self.networkPolicy != 'azure' || self.networkPlugin == 'azure'
            message: "Azure's network policy needs `networkPlugin: azure`; with kubenet, use `calico`"
            fieldPath: .networkPolicy
      version: &version
        x-kubernetes-validations:
          - rule: self.matches(r'^v?(0|[1-9][0-9]*)(\.(0|[1-9][0-9]*)){2}[-0-9a-zA-Z_.+]*$')
            message: must be a version such as v1.34.3
      networkPlugin: {default: azure}
      networkPolicy: {default: calico}
      loadBalancerSKU:
        default: Standard
        # Only a warning, as an existing cluster may use Basic. Rendering a request to create such a cluster fails.
        x-kubernetes-validations: &not-basic
          - {rule: self != 'Basic', message: Azure has retired the Basic load balancer; use Standard, severity: warning}
      nodeResourceGroupName: &node-resource-group
        defaultExpression: "'MC_' + self.resourceGroupName + '_' + root.metadata.name + '_' + self.location"
        x-kubernetes-validations:
          - rule: size(self) <= 80
            message: has at most 80 characters; set a shorter one than the default, MC_<resourceGroupName>_<name>_<location>
      resourceGroupName: {minLength: 1, maxLength: 90}
      location: {minLength: 1}
      dnsServiceIP:
        x-kubernetes-validations:
          - {rule: isIP(self), message: must be an IP address}
      sshPublicKey:
        default: ""
        # An invalid value may be the private key, so errors must not print it.
        secret: true
        x-kubernetes-validations: &authorized-key
          # CEL can't decode base64. Every key contains " AAAA", whose encoding contains one of these two strings.
          - rule: >-
              self == '' || self.replace('\n', '').matches('QUFB|IEFB') &&
              self.replace('\n', '').matches('^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$')
            message: must be a line of authorized_keys, encoded in base64
      virtualNetwork:
        defaultExpression: "{'name': root.metadata.name}"
        x-kubernetes-validations:
          - rule: >-
              !has(self.subnet) || !isCIDR(self.cidrBlock) || !isCIDR(self.subnet.cidrBlock) ||
              cidr(self.cidrBlock).containsCIDR(self.subnet.cidrBlock)
            message: must lie inside the virtual network's cidrBlock
            fieldPath: .subnet.cidrBlock
      virtualNetwork.name: {defaultExpression: root.metadata.name}
      virtualNetwork.cidrBlock:
        default: 10.0.0.0/8
        x-kubernetes-validations: &range
          - {rule: "self == '' || isCIDR(self)", message: must be an address range such as 10.0.0.0/8}
      virtualNetwork.subnet: {defaultExpression: "{'name': root.metadata.name}"}
      virtualNetwork.subnet.name: {defaultExpression: root.metadata.name}
      virtualNetwork.subnet.cidrBlock:
        default: 10.240.0.0/16
        x-kubernetes-validations: *range

  - for: [AzureManagedMachinePool]
    versions: [v1alpha3]
    fields:
      .:
        x-kubernetes-validations:
          - rule: self.metadata.name.matches('^[a-z][a-z0-9]{0,11}$')
            message: an AKS pool's name is a lower-case letter, and up to 11 more or digits
            fieldPath: .metadata
      spec.sku: {minLength: 1}
      spec.osDiskSizeGB: {minimum: 0}

  # v1beta1: the defaults of a control plane, and the checks for creating one.
  # CEL can't read labels or replace a value, so runtime/src/pipeline/admit/azure_defaults.rs has the other defaults.
  - for: [AzureManagedControlPlane]
    versions: [v1beta1]
    fields:
      .:
        required: [spec]
        x-kubernetes-validations:
          - rule: "!self.metadata.name.matches('(?i)microsoft|windows')"
            message: an AKS cluster's name cannot contain `microsoft` or `windows`, which Azure reserves
            fieldPath: .metadata
          - rule: self.metadata.name.matches('^[a-zA-Z0-9]([-_a-zA-Z0-9]{0,61}[a-zA-Z0-9])?$')
            message: an AKS cluster's name has up to 63 letters, digits, - or _, with a letter or digit at both ends
            fieldPath: .metadata

  - for: [AzureManagedControlPlane.spec]
    versions: [v1beta1]
    fields:
      .:
        x-kubernetes-validations:
          - rule: "!has(self.disableLocalAccounts) || has(self.aadProfile)"
            message: needs `aadProfile`, even if it is false
            fieldPath: .disableLocalAccounts
          - rule: "!has(self.networkPluginMode) || self.networkPlugin != 'kubenet'"
            message: "an overlay does not work with `networkPlugin: kubenet`"
            fieldPath: .networkPluginMode
          - rule: self.?networkDataplane.orValue('') != 'cilium' || has(self.networkPluginMode)
            message: "Cilium's data plane needs `networkPluginMode: overlay`"
            fieldPath: .networkDataplane
          - rule: self.?networkDataplane.orValue('') != 'cilium' || self.?networkPolicy.orValue('') == 'cilium'
            message: "Cilium's data plane needs `networkPolicy: cilium`"
            fieldPath: .networkDataplane
          - rule: self.?networkPolicy.orValue('') != 'cilium' || self.?networkDataplane.orValue('') != 'azure'
            message: "Cilium's network policy does not work with `networkDataplane: azure`"
            fieldPath: .networkPolicy
          - rule: self.?networkPolicy.orValue('') != 'azure' || self.networkPlugin == 'azure'
            message: "Azure's network policy needs `networkPlugin: azure`"
            fieldPath: .networkPolicy
          - rule: >-
              !self.?securityProfile.?azureKeyVaultKms.hasValue() || self.?identity.?type.orValue('') == 'UserAssigned'
            message: "needs an `identity` with `type: UserAssigned`"
            fieldPath: .securityProfile.azureKeyVaultKms
          - rule: "!self.?securityProfile.?workloadIdentity.hasValue() || self.oidcIssuerProfile.enabled"
            message: "needs `oidcIssuerProfile.enabled: true`, even if it is disabled"
            fieldPath: .securityProfile.workloadIdentity
      version: *version
      location: {minLength: 1}
      resourceGroupName: {minLength: 1, maxLength: 90}
      nodeResourceGroupName: *node-resource-group
      sku: {default: {tier: Free}}
      oidcIssuerProfile: {default: {}}
      dnsPrefix:
        defaultExpression: root.metadata.name
        x-kubernetes-validations:
          - rule: self.matches('^[a-zA-Z0-9][-a-zA-Z0-9]{0,52}[a-zA-Z0-9]$')
            message: >-
              must have 2 to 54 letters, digits or -, with a letter or digit at both ends; by default it is metadata.name
      sshPublicKey:
        secret: true
        x-kubernetes-validations: *authorized-key
      identity:
        x-kubernetes-validations:
          - rule: self.type != 'UserAssigned' || self.?userAssignedIdentityResourceID.orValue('') != ''
            message: "is required with `type: UserAssigned`"
            reason: FieldValueRequired
            fieldPath: .userAssignedIdentityResourceID
          - rule: self.type == 'UserAssigned' || self.?userAssignedIdentityResourceID.orValue('') == ''
            message: "needs `type: UserAssigned`"
            fieldPath: .userAssignedIdentityResourceID
      dnsServiceIP:
        x-kubernetes-validations:
          - {rule: isIP(self) && self.endsWith('.10'), message: must be an IP address that ends in .10}

      # An overlay's ranges apply only if the whole object is absent. Otherwise the schema's default comes first.
      virtualNetwork:
        defaultExpression: "{'cidrBlock': has(self.networkPluginMode) ? '10.224.0.0/12' : '10.0.0.0/8'}"
        x-kubernetes-validations:
          - rule: >-
              !isCIDR(self.cidrBlock) || !isCIDR(self.subnet.cidrBlock) ||
              cidr(self.cidrBlock).containsIP(cidr(self.subnet.cidrBlock).ip())
            message: must start inside the virtual network's cidrBlock
            fieldPath: .subnet.cidrBlock
      virtualNetwork.name: {defaultExpression: root.metadata.name}
      virtualNetwork.resourceGroup: {defaultExpression: root.spec.resourceGroupName}
      virtualNetwork.cidrBlock: {x-kubernetes-validations: *range}
      virtualNetwork.subnet:
        defaultExpression: "{'cidrBlock': has(root.spec.networkPluginMode) ? '10.224.0.0/16' : '10.240.0.0/16'}"
        x-kubernetes-validations:
          - rule: >-
              !isCIDR(self.cidrBlock) || !has(self.privateEndpoints) ||
              self.privateEndpoints.all(endpoint, !has(endpoint.privateIPAddresses) ||
              endpoint.privateIPAddresses.all(address, !isIP(address) || cidr(self.cidrBlock).containsIP(address)))
            message: each of the `privateIPAddresses` must lie inside the subnet's cidrBlock
            fieldPath: .privateEndpoints
      virtualNetwork.subnet.name: {defaultExpression: root.metadata.name}
      virtualNetwork.subnet.cidrBlock: {x-kubernetes-validations: *range}
      virtualNetwork.subnet.privateEndpoints[]: {required: [privateLinkServiceConnections]}
      virtualNetwork.subnet.privateEndpoints[].privateLinkServiceConnections: {minItems: 1}
      virtualNetwork.subnet.privateEndpoints[].privateLinkServiceConnections[]: {required: [privateLinkServiceID]}
      virtualNetwork.subnet.privateEndpoints[].privateLinkServiceConnections[].privateLinkServiceID: {minLength: 1}
      virtualNetwork.subnet.privateEndpoints[].privateIPAddresses[]:
        x-kubernetes-validations:
          - {rule: isIP(self), message: must be an IP address}

      loadBalancerSKU: {x-kubernetes-validations: *not-basic}
      loadBalancerProfile:
        x-kubernetes-validations:
          - rule: >-
              (has(self.managedOutboundIPs) ? 1 : 0) + (size(self.?outboundIPPrefixes.orValue([])) > 0 ? 1 : 0) +
              (size(self.?outboundIPs.orValue([])) > 0 ? 1 : 0) <= 1
            message: takes at most one of `managedOutboundIPs`, `outboundIPPrefixes` and `outboundIPs`
      loadBalancerProfile.managedOutboundIPs: {minimum: 1, maximum: 100}
      loadBalancerProfile.allocatedOutboundPorts: {minimum: 0, maximum: 64000}
      loadBalancerProfile.idleTimeoutInMinutes: {minimum: 4, maximum: 120}

      apiServerAccessProfile:
        x-kubernetes-validations:
          - rule: "!self.?privateDNSZone.orValue('').contains('/') || self.?enablePrivateCluster.orValue(false)"
            message: "a zone of your own needs `enablePrivateCluster: true`"
            fieldPath: .privateDNSZone
      apiServerAccessProfile.authorizedIPRanges[]:
        x-kubernetes-validations:
          - {rule: isCIDR(self), message: must be an address range such as 192.0.2.0/24}
      apiServerAccessProfile.privateDNSZone:
        x-kubernetes-validations:
          - rule: >-
              self.matches('(?i)^(system|none)?$') ||
              self.matches(r'(?i)/privatednszones/([-a-z0-9]{1,32}\.)?private(link)?\.[a-z0-9]+\.azmk8s\.io$')
            message: >-
              must be System, None, or the resource ID of a private DNS zone with a name such as
              privatelink.<location>.azmk8s.io
      # A proxy's URL may contain a password.
      httpProxyConfig.httpProxy: {secret: true}
      httpProxyConfig.httpsProxy: {secret: true}

      autoscalerProfile.maxEmptyBulkDelete:
        x-kubernetes-validations:
          - {rule: "self.matches('^[+]?[0-9]+$')", message: "must be a whole number, 0 or more"}
      autoscalerProfile.maxTotalUnreadyPercentage:
        x-kubernetes-validations:
          - {rule: "self.matches('^(100|0?[0-9]{1,2})$')", message: must be a whole number from 0 to 100}
      autoscalerProfile.scaleDownUtilizationThreshold:
        x-kubernetes-validations:
          - rule: >-
              self.matches(r'^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?$') &&
              double(self) >= 0.0 && double(self) <= 1.0
            message: must be a number from 0 to 1
      autoscalerProfile.newPodScaleUpDelay:
        x-kubernetes-validations:
          - rule: self.matches(r'^[-+]?(0|(([0-9]+\.?[0-9]*|\.[0-9]+)([nuµμm]?s|m|h))+)$')
            message: must be a duration such as 10s or 1m30s

      securityProfile.azureKeyVaultKms:
        x-kubernetes-validations:
          - rule: self.keyVaultNetworkAccess != 'Private' || self.?keyVaultResourceID.orValue('') != ''
            message: "is required with `keyVaultNetworkAccess: Private`"
            reason: FieldValueRequired
            fieldPath: .keyVaultResourceID
          - rule: self.keyVaultNetworkAccess != 'Public' || self.?keyVaultResourceID.orValue('') == ''
            message: "needs `keyVaultNetworkAccess: Private`"
            fieldPath: .keyVaultResourceID
      # The request has a map by name, in which a second add-on would replace the first.
      addonProfiles:
        x-kubernetes-list-type: map
        x-kubernetes-list-map-keys: [name]
      extensions[]:
        x-kubernetes-validations:
          - rule: self.?version.orValue('') == '' || !self.autoUpgradeMinorVersion
            message: "needs `autoUpgradeMinorVersion: false`"
            fieldPath: .version
      extensions[].plan.name: {defaultExpression: "root.metadata.name + '-' + self.?product.orValue('')"}
      extensions[].scope:
        x-kubernetes-validations:
          - rule: (self.scopeType == 'Cluster') == (self.?releaseNamespace.orValue('') != '')
            message: "is required with `scopeType: Cluster`, and not allowed with `Namespace`"
            fieldPath: .releaseNamespace
          - rule: (self.scopeType == 'Namespace') == (self.?targetNamespace.orValue('') != '')
            message: "is required with `scopeType: Namespace`, and not allowed with `Cluster`"
            fieldPath: .targetNamespace
      fleetsMember.name:
        x-kubernetes-validations:
          - rule: self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$')
            message: must have only lower-case letters, digits or -, with a letter or digit at both ends

  # v1beta1: the checks for updating a control plane.
  # A rule about setting or removing a field is on an ancestor that is always there, as it would not run on the field.
  - for: [AzureManagedControlPlane]
    versions: [v1beta1]
    fields:
      # An empty string stands for the field's default, so a change between those two is none.
      .:
        x-kubernetes-validations:
          - rule: >-
              self.spec.nodeResourceGroupName == oldSelf.spec.nodeResourceGroupName ||
              [self.spec.nodeResourceGroupName, oldSelf.spec.nodeResourceGroupName].all(name,
              name in ['', 'MC_' + self.spec.resourceGroupName + '_' + self.metadata.name + '_' + self.spec.location])
            message: &fixed cannot be set, changed or removed after the object is created
            fieldPath: .spec.nodeResourceGroupName
          - rule: >-
              self.spec.virtualNetwork.name == oldSelf.spec.virtualNetwork.name ||
              [self.spec.virtualNetwork.name, oldSelf.spec.virtualNetwork.name].all(name,
              name in ['', self.metadata.name])
            message: *fixed
            fieldPath: .spec.virtualNetwork.name
          - rule: >-
              self.spec.virtualNetwork.subnet.name == oldSelf.spec.virtualNetwork.subnet.name ||
              [self.spec.virtualNetwork.subnet.name, oldSelf.spec.virtualNetwork.subnet.name].all(name,
              name in ['', self.metadata.name])
            message: *fixed
            fieldPath: .spec.virtualNetwork.subnet.name
          - rule: >-
              !oldSelf.?status.?autoUpgradeVersion.hasValue() || !isSemver(oldSelf.status.autoUpgradeVersion, true) ||
              !isSemver(self.spec.version, true) || !isSemver(oldSelf.spec.version, true) ||
              semver(self.spec.version, true).compareTo(semver(oldSelf.spec.version, true)) == 0 ||
              !semver(self.spec.version, true).isLessThan(semver(oldSelf.status.autoUpgradeVersion, true))
            message: cannot change to a version below status.autoUpgradeVersion, which Azure has upgraded the cluster to
            fieldPath: .spec.version
      spec:
        x-kubernetes-validations:
          - rule: >-
              self.virtualNetwork.resourceGroup == oldSelf.virtualNetwork.resourceGroup ||
              [self.virtualNetwork.resourceGroup, oldSelf.virtualNetwork.resourceGroup].all(name,
              name in ['', self.resourceGroupName])
            message: *fixed
            fieldPath: .virtualNetwork.resourceGroup
          - rule: >-
              self.virtualNetwork.cidrBlock == oldSelf.virtualNetwork.cidrBlock ||
              [self.virtualNetwork.cidrBlock, oldSelf.virtualNetwork.cidrBlock].all(block,
              block in ['', has(self.networkPluginMode) ? '10.224.0.0/12' : '10.0.0.0/8'])
            message: *fixed
            fieldPath: .virtualNetwork.cidrBlock
          - rule: >-
              self.virtualNetwork.subnet.cidrBlock == oldSelf.virtualNetwork.subnet.cidrBlock ||
              [self.virtualNetwork.subnet.cidrBlock, oldSelf.virtualNetwork.subnet.cidrBlock].all(block,
              block in ['', has(self.networkPluginMode) ? '10.224.0.0/16' : '10.240.0.0/16'])
            message: *fixed
            fieldPath: .virtualNetwork.subnet.cidrBlock
          - rule: self.?subscriptionID.orValue('') == oldSelf.?subscriptionID.orValue('')
            message: *fixed
            fieldPath: .subscriptionID
          - rule: self.?azureEnvironment.orValue('') == oldSelf.?azureEnvironment.orValue('')
            message: *fixed
            fieldPath: .azureEnvironment
          - rule: self.?sshPublicKey.orValue('') == oldSelf.?sshPublicKey.orValue('')
            message: *fixed
            fieldPath: .sshPublicKey
          - rule: self.?dnsServiceIP == oldSelf.?dnsServiceIP
            message: *fixed
            fieldPath: .dnsServiceIP
          - rule: self.?networkPolicy == oldSelf.?networkPolicy
            message: *fixed
            fieldPath: .networkPolicy
          - rule: self.?networkDataplane == oldSelf.?networkDataplane
            message: *fixed
            fieldPath: .networkDataplane
          - rule: self.?outboundType == oldSelf.?outboundType
            message: *fixed
            fieldPath: .outboundType
          - rule: self.?httpProxyConfig == oldSelf.?httpProxyConfig
            message: *fixed
            fieldPath: .httpProxyConfig
          - rule: >-
              self.?apiServerAccessProfile.?enablePrivateCluster ==
              oldSelf.?apiServerAccessProfile.?enablePrivateCluster
            message: *fixed
            fieldPath: .apiServerAccessProfile.enablePrivateCluster
          - rule: >-
              self.?apiServerAccessProfile.?enablePrivateClusterPublicFQDN ==
              oldSelf.?apiServerAccessProfile.?enablePrivateClusterPublicFQDN
            message: *fixed
            fieldPath: .apiServerAccessProfile.enablePrivateClusterPublicFQDN
          - rule: self.?apiServerAccessProfile.?privateDNSZone == oldSelf.?apiServerAccessProfile.?privateDNSZone
            message: *fixed
            fieldPath: .apiServerAccessProfile.privateDNSZone
          - rule: "!has(oldSelf.disableLocalAccounts) || self.?disableLocalAccounts == oldSelf.?disableLocalAccounts"
            message: &fixed-once-set cannot be changed or removed once it is set
            fieldPath: .disableLocalAccounts
          - rule: has(self.aadProfile) || !has(oldSelf.aadProfile)
            message: cannot be removed once it is set
            fieldPath: .aadProfile
          - rule: >-
              self.?autoUpgradeProfile.?upgradeChannel.hasValue() || !oldSelf.?autoUpgradeProfile.?upgradeChannel.hasValue()
            message: cannot be removed once it is set; use `none` instead
            fieldPath: .autoUpgradeProfile.upgradeChannel
          - rule: >-
              self.?securityProfile.?azureKeyVaultKms.hasValue() || !oldSelf.?securityProfile.?azureKeyVaultKms.hasValue()
            message: &kept cannot be removed once it is set; disable it instead
            fieldPath: .securityProfile.azureKeyVaultKms
          - rule: self.?securityProfile.?defender.hasValue() || !oldSelf.?securityProfile.?defender.hasValue()
            message: *kept
            fieldPath: .securityProfile.defender
          - rule: self.?securityProfile.?imageCleaner.hasValue() || !oldSelf.?securityProfile.?imageCleaner.hasValue()
            message: *kept
            fieldPath: .securityProfile.imageCleaner
          - rule: >-
              self.?securityProfile.?workloadIdentity.hasValue() || !oldSelf.?securityProfile.?workloadIdentity.hasValue()
            message: *kept
            fieldPath: .securityProfile.workloadIdentity
          - rule: >-
              !has(oldSelf.addonProfiles) || oldSelf.addonProfiles.all(old,
              has(self.addonProfiles) && self.addonProfiles.exists(addon, addon.name == old.name))
            message: an add-on cannot be removed; disable it instead
            fieldPath: .addonProfiles
          - rule: "!has(self.networkPluginMode) || has(oldSelf.networkPluginMode) || !has(oldSelf.networkPolicy)"
            message: an overlay cannot be turned on in a cluster that has a `networkPolicy`
            fieldPath: .networkPluginMode
      spec.resourceGroupName: &unchanged
        x-kubernetes-validations:
          - {rule: self == oldSelf, message: cannot be changed after the object is created}
      spec.location: *unchanged
      spec.dnsPrefix: *unchanged
      spec.networkPlugin: *unchanged
      spec.loadBalancerSKU: *unchanged
      spec.version:
        x-kubernetes-validations:
          - rule: >-
              !isSemver(self, true) || !isSemver(oldSelf, true) || !semver(self, true).isLessThan(semver(oldSelf, true))
            message: cannot be lowered
      spec.aadProfile.managed: &stays-on
        x-kubernetes-validations:
          - {rule: self || !oldSelf, message: cannot be turned off once it is on}
      spec.oidcIssuerProfile.enabled: *stays-on
      spec.aadProfile.adminGroupObjectIDs:
        x-kubernetes-validations:
          - rule: size(self) > 0 || !oldSelf.hasValue()
            optionalOldSelf: true
            message: cannot be empty in an update
      spec.fleetsMember:
        x-kubernetes-validations:
          - rule: oldSelf.?name.orValue('') == '' || self.?name == oldSelf.?name
            message: *fixed-once-set
            fieldPath: .name
      spec.extensions:
        x-kubernetes-validations:
          - rule: >-
              self.all(it, oldSelf.all(old, it.name != old.name || !has(old.scope) || it.?scope == old.?scope))
            message: an extension's `scope` cannot be changed or removed once it is set
          - rule: >-
              self.all(it, oldSelf.all(old, it.name != old.name || !has(old.identity) || it.?identity == old.?identity))
            message: an extension's `identity` cannot be changed or removed once it is set
          - rule: self.all(it, oldSelf.all(old, it.name != old.name || it.extensionType == old.extensionType))
            message: an extension's `extensionType` cannot be changed
          - rule: >-
              self.all(it, oldSelf.all(old, it.name != old.name ||
              !has(it.plan) || !has(old.plan) || it.plan == old.plan))
            message: an extension's `plan` cannot be changed
          - rule: >-
              self.all(it, oldSelf.all(old, it.name != old.name ||
              !has(it.releaseTrain) || !has(old.releaseTrain) || it.releaseTrain == old.releaseTrain))
            message: an extension's `releaseTrain` cannot be changed
          - rule: >-
              self.all(it, oldSelf.all(old, it.name != old.name ||
              !has(it.version) || !has(old.version) || it.version == old.version))
            message: an extension's `version` cannot be changed

  # v1beta1: the default of a pool, and the checks for creating one.
  - for: [AzureManagedMachinePool]
    versions: [v1beta1]
    fields:
      .:
        required: [spec]
        # An empty `spec.name` also stands for `metadata.name`.
        x-kubernetes-validations:
          - rule: >-
              !has(self.spec) ||
              (self.spec.?name.orValue('') != '' ? self.spec.name : self.metadata.name).matches('^[a-z][a-z0-9]{0,11}$')
            message: >-
              must be a lower-case letter, then up to 11 lower-case letters or digits; by default it is metadata.name
            fieldPath: .spec.name
          - rule: >-
              !has(self.spec) || self.spec.osType != 'Windows' ||
              size(self.spec.?name.orValue('') != '' ? self.spec.name : self.metadata.name) <= 6
            message: has at most 6 characters in a Windows pool; by default it is metadata.name
            fieldPath: .spec.name

  - for: [AzureManagedMachinePool.spec]
    versions: [v1beta1]
    fields:
      .:
        x-kubernetes-validations:
          - rule: self.mode != 'System' || self.osType == 'Linux'
            message: "a System pool needs `osType: Linux`"
            fieldPath: .mode
          - rule: self.?nodePublicIPPrefixID.orValue('') == '' || self.?enableNodePublicIP.orValue(false)
            message: "needs `enableNodePublicIP: true`"
            fieldPath: .nodePublicIPPrefixID
          - rule: "!self.?linuxOSConfig.?swapFileSizeMB.hasValue() || !self.?kubeletConfig.?failSwapOn.orValue(true)"
            message: "needs `kubeletConfig.failSwapOn: false`"
            fieldPath: .linuxOSConfig.swapFileSizeMB
      name: {defaultExpression: root.metadata.name}
      sku: {minLength: 1}
      osDiskSizeGB: {minimum: 0}
      maxPods: {minimum: 10, maximum: 250}
      nodeLabels:
        x-kubernetes-validations:
          - rule: self.all(key, !key.startsWith('kubernetes.azure.com'))
            message: a key cannot begin with kubernetes.azure.com, which AKS reserves
      nodePublicIPPrefixID:
        x-kubernetes-validations:
          - rule: >-
              self == '' || self.matches('(?i)^/?subscriptions/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/') &&
              self.matches(r'(?i)^/?([^/]+/){2}resourceGroups/[^/]+/providers/Microsoft\.Network/publicIPPrefixes/[^/]+$')
            message: >-
              must be a resource ID such as
              /subscriptions/<UUID>/resourceGroups/<group>/providers/Microsoft.Network/publicIPPrefixes/<name>
      subnetName:
        x-kubernetes-validations:
          - rule: self.matches('^[a-zA-Z0-9][-._a-zA-Z0-9]{0,78}[a-zA-Z0-9]$')
            message: must have 2 to 80 letters, digits, -, . or _, with a letter or digit at both ends
      kubeletConfig:
        x-kubernetes-validations:
          - rule: >-
              !has(self.imageGcLowThreshold) || !has(self.imageGcHighThreshold) ||
              self.imageGcLowThreshold <= self.imageGcHighThreshold
            message: must not be more than `imageGcHighThreshold`
            fieldPath: .imageGcLowThreshold
      kubeletConfig.cpuCfsQuotaPeriod:
        x-kubernetes-validations:
          - {rule: self.endsWith('ms'), message: "must be in milliseconds, such as 100ms"}
      kubeletConfig.allowedUnsafeSysctls[]:
        x-kubernetes-validations:
          - rule: self.matches(r'^(kernel\.sem|(kernel\.shm|kernel\.msg|fs\.mqueue\.|net\.).+)$')
            message: must be kernel.sem, or match kernel.shm*, kernel.msg*, fs.mqueue.* or net.*
      linuxOSConfig.sysctls.netIpv4IPLocalPortRange:
        x-kubernetes-validations:
          - rule: >-
              self.matches('^[0-9]{1,9} [0-9]{1,9}$') &&
              int(self.split(' ')[0]) >= 1024 && int(self.split(' ')[0]) <= 60999 &&
              int(self.split(' ')[1]) >= 32768 && int(self.split(' ')[1]) <= 65000 &&
              int(self.split(' ')[0]) <= int(self.split(' ')[1])
            message: >-
              must be two ports with one space between them: the first from 1024 to 60999, and the second from 32768 to
              65000 and not below the first

  # v1beta1: the checks for updating a pool.
  - for: [AzureManagedMachinePool]
    versions: [v1beta1]
    fields:
      .:
        x-kubernetes-validations:
          - rule: >-
              self.spec.name == oldSelf.spec.name ||
              [self.spec.name, oldSelf.spec.name].all(name, name in ['', self.metadata.name])
            message: *fixed
            fieldPath: .spec.name
      spec:
        x-kubernetes-validations:
          - rule: self.?osDiskSizeGB == oldSelf.?osDiskSizeGB
            message: *fixed
            fieldPath: .osDiskSizeGB
          - rule: self.?maxPods == oldSelf.?maxPods
            message: *fixed
            fieldPath: .maxPods
          - rule: self.?scaleSetPriority == oldSelf.?scaleSetPriority
            message: *fixed
            fieldPath: .scaleSetPriority
          - rule: self.?enableUltraSSD == oldSelf.?enableUltraSSD
            message: *fixed
            fieldPath: .enableUltraSSD
          - rule: self.?enableNodePublicIP == oldSelf.?enableNodePublicIP
            message: *fixed
            fieldPath: .enableNodePublicIP
          - rule: self.?nodePublicIPPrefixID == oldSelf.?nodePublicIPPrefixID
            message: *fixed
            fieldPath: .nodePublicIPPrefixID
          - rule: self.?kubeletConfig == oldSelf.?kubeletConfig
            message: *fixed
            fieldPath: .kubeletConfig
          - rule: self.?kubeletDiskType == oldSelf.?kubeletDiskType
            message: *fixed
            fieldPath: .kubeletDiskType
          - rule: self.?linuxOSConfig == oldSelf.?linuxOSConfig
            message: *fixed
            fieldPath: .linuxOSConfig
          - rule: self.?availabilityZones.orValue([]).sort() == oldSelf.?availabilityZones.orValue([]).sort()
            message: *fixed
            fieldPath: .availabilityZones
          - rule: "!has(oldSelf.subnetName) || self.?subnetName == oldSelf.?subnetName"
            message: *fixed-once-set
            fieldPath: .subnetName
          - rule: "!has(oldSelf.enableFIPS) || self.?enableFIPS == oldSelf.?enableFIPS"
            message: *fixed-once-set
            fieldPath: .enableFIPS
          - rule: "!has(oldSelf.enableEncryptionAtHost) || self.?enableEncryptionAtHost == oldSelf.?enableEncryptionAtHost"
            message: *fixed-once-set
            fieldPath: .enableEncryptionAtHost
      spec.sku: *unchanged
      spec.osType: *unchanged
      spec.osDiskType: *unchanged
