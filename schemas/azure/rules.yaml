# The defaults and checks of Cluster API Provider Azure's webhook, and the limits of the AKS API that it calls.
# docs/rules.md describes the format. The webhook treats an empty string as unset, so these checks allow it.
version: 1
rules:
  - for: [AzureManagedControlPlane]
    fields:
      .:
        x-kubernetes-validations:
          - rule: self.metadata.name.matches('^[a-zA-Z0-9]([-a-zA-Z0-9]{0,52}[a-zA-Z0-9])?$')
            message: >-
              an AKS cluster's name is also its dnsPrefix, which has up to 54 letters, digits or -, with a letter or digit
              at both ends
            fieldPath: .metadata

  - for: [AzureManagedControlPlane.spec]
    fields:
      .:
        x-kubernetes-validations:
          - rule: self.networkPolicy != 'azure' || self.networkPlugin == 'azure'
            message: "Azure's network policy needs `networkPlugin: azure`; with kubenet, use `calico`"
            fieldPath: .networkPolicy
      version:
        x-kubernetes-validations:
          - rule: self.matches(r'^v?(0|[1-9][0-9]*)(\.(0|[1-9][0-9]*)){2}[-0-9a-zA-Z_.+]*$')
            message: must be a version such as v1.34.3
      networkPlugin: {default: azure}
      networkPolicy: {default: calico}
      loadBalancerSKU:
        default: Standard
        # Only a warning, as an existing cluster may use Basic. Rendering a request to create such a cluster fails.
        x-kubernetes-validations:
          - {rule: self != 'Basic', message: Azure has retired the Basic load balancer; use Standard, severity: warning}
      nodeResourceGroupName:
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
        x-kubernetes-validations:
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
    fields:
      .:
        x-kubernetes-validations:
          - rule: self.metadata.name.matches('^[a-z][a-z0-9]{0,11}$')
            message: an AKS pool's name is a lower-case letter, and up to 11 more or digits
            fieldPath: .metadata
      spec.sku: {minLength: 1}
      spec.osDiskSizeGB: {minimum: 0}
