# What an AKS node needs of its configuration, beyond what the .proto files can say. docs/rules.md has the format.
# What depends on the era of the node that is to get it is left to rendering.
version: 1
rules:
  - for: [aksnodeconfig.v1.Configuration]
    fields:
      .:
        required: [api_server_config, auth_config, cluster_config, version]
        x-kubernetes-validations:
          - rule: "!(self.is_kata && self.enable_artifact_streaming)"
            message: can't be set with is_kata, as the node would write an invalid containerd configuration
            fieldPath: .enable_artifact_streaming
          - rule: has(self.kubernetes_version)
            message: is not set, so every test of the version on the node fails
            fieldPath: .kubernetes_version
            severity: warning
          - rule: has(self.kubernetes_ca_cert)
            message: is not set, so the kubelet can't verify the API server
            fieldPath: .kubernetes_ca_cert
            severity: warning
          - rule: >-
              !self.?custom_linux_os_config.enable_swap_config.orValue(false) ||
              !self.?kubelet_config.kubelet_config_file_config.fail_swap_on.orValue(true) ||
              self.?kubelet_config.kubelet_flags[?'--fail-swap-on'].orValue('') == 'false'
            message: the kubelet does not start with swap, unless fail_swap_on or --fail-swap-on is false
            fieldPath: .custom_linux_os_config.enable_swap_config
            severity: warning
          - rule: self.version != 'v1' || !has(self.workload_runtime)
            message: a 2026-08 node ignores this field
            fieldPath: .workload_runtime
            severity: warning
          - rule: self.version != 'v1' || !has(self.disable_custom_data)
            message: a 2026-08 node ignores this field
            fieldPath: .disable_custom_data
            severity: warning
          - rule: self.version != 'v1' || !self.?gpu_config.enable_amd_gpu.hasValue()
            message: a 2026-08 node ignores this field
            fieldPath: .gpu_config.enable_amd_gpu
            severity: warning
          # Only a 2026-08 node takes v1.
          - rule: >-
              self.version != 'v1' || self.?auth_config.service_principal_secret.orValue('')
              .matches('^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$')
            message: must be in base64 for a 2026-08 node
            fieldPath: .auth_config.service_principal_secret
      version: {enum: [v0, v1]}
      linux_admin_username: {default: azureuser}
      kubernetes_version:
        x-kubernetes-validations:
          - rule: isSemver(self)
            message: must be major.minor.patch, with no v
      kubernetes_ca_cert: &pem
        x-kubernetes-validations:
          - rule: >-
              self.replace('\n', '').matches('^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$')
            message: must be PEM that is encoded in base64 once more
      custom_ca_certs[]: *pem
      message_of_the_day: &base64
        x-kubernetes-validations:
          - rule: >-
              self.replace('\n', '').matches('^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$')
            message: must be in base64, which the node decodes
      cse_timeout: {minimum: 1, maximum: 21600}
      provision_output: &ignored
        x-kubernetes-validations:
          - {rule: "false", message: nodes ignore this field, severity: warning}

  - for: [aksnodeconfig.v1.ApiServerConfig]
    fields:
      .: {required: [api_server_name]}
      api_server_name:
        x-kubernetes-validations:
          - rule: isIP(self) || !format.dns1123Subdomain().validate(self.lowerAscii()).hasValue()
            message: must be a host name or an IP address, as the node adds the scheme and the port
      api_server_public_key: *pem

  - for: [aksnodeconfig.v1.AuthConfig]
    fields:
      .: {required: [subscription_id]}
      subscription_id: {format: uuid}
      tenant_id: {format: uuid}
      service_principal_secret: {secret: true}
      service_principal_id: &pasted
        x-kubernetes-validations:
          - rule: >-
              !self.matches(r'[\x22\x27\\$`\r\n]')
            message: can't hold a quote, a backslash, $, a backtick or a line break, as the node pastes it unescaped
      assigned_identity_id: *pasted

  - for: [aksnodeconfig.v1.BootstrappingConfig]
    fields:
      .:
        x-kubernetes-validations:
          - rule: >-
              self.bootstrapping_auth_method != 'BOOTSTRAPPING_AUTH_METHOD_BOOTSTRAP_TOKEN' ||
              has(self.tls_bootstrapping_token)
            message: is not set, though the node is to join with a bootstrap token
            fieldPath: .tls_bootstrapping_token
            severity: warning
      tls_bootstrapping_token: {secret: true, pattern: '^[a-z0-9]{6}\.[a-z0-9]{16}$'}
      cluster_join_method: *ignored

  - for: [aksnodeconfig.v1.ClusterConfig]
    fields:
      .: {required: [cluster_network_config, location, resource_group]}
      location: *pasted
      resource_group: *pasted
      primary_availability_set: *pasted
      primary_scale_set: *pasted
      cloud_provider_config.backoff_mode: *pasted

  - for: [aksnodeconfig.v1.ClusterNetworkConfig]
    fields:
      .: {required: [route_table, vnet_name]}
      core_dns_service_ip: &address
        x-kubernetes-validations:
          - {rule: isIP(self), message: must be an IP address}
      route_table: *pasted
      security_group_name: *pasted
      subnet: *pasted
      vnet_name: *pasted
      vnet_resource_group: *pasted

  - for: [aksnodeconfig.v1.CustomCloudConfig]
    fields:
      custom_env_json_content: *base64

  - for: [aksnodeconfig.v1.CustomLinuxOsConfig]
    fields:
      .:
        x-kubernetes-validations:
          - rule: "!self.enable_swap_config || self.swap_file_size > 0"
            message: must be more than 0 with enable_swap_config, or the node gets no swap
            fieldPath: .swap_file_size
      transparent_hugepage_support: {enum: [always, madvise, never]}
      transparent_defrag: {enum: [always, defer, defer+madvise, madvise, never]}
      sysctl_config.net_ipv4_ip_local_port_range:
        x-kubernetes-validations:
          - rule: >-
              self.matches('^[1-9][0-9]{0,4} [1-9][0-9]{0,4}$') &&
              int(self.split(' ')[0]) < int(self.split(' ')[1]) && int(self.split(' ')[1]) <= 65535
            message: must be two ports from 1 to 65535, the lower first, with one space between them

  - for: [aksnodeconfig.v1.CustomSearchDomainConfig]
    fields:
      .:
        x-kubernetes-validations:
          - rule: has(self.domain_name) == has(self.realm_user) && has(self.domain_name) == has(self.realm_password)
            message: needs all of domain_name, realm_user and realm_password, or the node ignores it
      realm_password: {secret: true}

  - for: [aksnodeconfig.v1.GpuConfig]
    fields:
      mig_strategy: {enum: [None, Single, Mixed]}

  - for: [aksnodeconfig.v1.HttpProxyConfig]
    fields:
      http_proxy: *pasted
      https_proxy: *pasted
      no_proxy_entries[]: *pasted
      proxy_trusted_ca: *pem

  - for: [aksnodeconfig.v1.KubeBinaryConfig]
    fields:
      pod_infra_container_image_url: *pasted

  - for: [aksnodeconfig.v1.KubeletConfig]
    fields:
      .:
        x-kubernetes-validations:
          - rule: "!has(self.kubelet_config_file_config) || self.enable_kubelet_config_file"
            message: must be true, or the node ignores kubelet_config_file_config
            fieldPath: .enable_kubelet_config_file
      kubelet_flags:
        x-kubernetes-validations:
          - rule: self.all(flag, flag.matches('^--\\S+$'))
            message: each flag must start with --, and hold no white space
      kubelet_flags[]:
        x-kubernetes-validations:
          - rule: "!self.matches('[[:space:]]')"
            message: can't hold white space, as the node joins the flags unquoted
      kubelet_node_labels:
        x-kubernetes-validations:
          - rule: self.all(key, !format.qualifiedName().validate(key).hasValue())
            message: each key must be the name of a Kubernetes label
      kubelet_node_labels[]:
        x-kubernetes-validations:
          - rule: "!format.labelValue().validate(self).hasValue()"
            message: must be the value of a Kubernetes label
      kubelet_client_key: {<<: *pem, secret: true}
      kubelet_client_cert_content: *pem
      kubelet_config_file_content: *base64
      container_data_dir: *pasted
      taints: &taints
        x-kubernetes-validations:
          - rule: "false"
            message: nodes ignore this field; set the kubelet flag --register-with-taints
            severity: warning
      startup_taints: *taints

  - for: [aksnodeconfig.v1.KubeletConfigFileConfig]
    fields:
      .:
        required: [api_version, kind]
        x-kubernetes-validations:
          # 85 and 80 are the kubelet's own.
          - rule: self.?image_gc_low_threshold_percent.orValue(80) < self.?image_gc_high_threshold_percent.orValue(85)
            message: image_gc_low_threshold_percent must be less than image_gc_high_threshold_percent
          - rule: self.eviction_soft.all(signal, signal in self.eviction_soft_grace_period)
            message: each signal needs an entry in eviction_soft_grace_period
            fieldPath: .eviction_soft
      image_gc_high_threshold_percent: {minimum: 0, maximum: 100}
      image_gc_low_threshold_percent: {minimum: 0, maximum: 100}
      cluster_dns[]: *address
      enforce_node_allocatable:
        x-kubernetes-validations:
          - rule: size(self) == 1 || !('none' in self)
            message: none must stand alone
      authorization.mode: {enum: [AlwaysAllow, Webhook]}

  - for: [aksnodeconfig.v1.NetworkConfig]
    fields:
      cni_plugins_url: *ignored
