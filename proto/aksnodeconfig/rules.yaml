# Checks on an AKS node's configuration that the .proto files can't express. docs/rules.md describes the format.
# A Configuration's `version` selects the era (the generation of node image): v0 for 2025-01, and v1 for 2026-08.
version: 1
rules:
  - for: [aksnodeconfig.v1.Configuration]
    fields:
      .:
        required: [version]
        x-kubernetes-validations:
          # If a message is missing, the errors name its required fields.
          - rule: has(self.api_server_config)
            fieldPath: .api_server_config.api_server_name
            <<: &required {message: is required, reason: FieldValueRequired}
          - {<<: *required, rule: has(self.auth_config), fieldPath: .auth_config.subscription_id}
          - {<<: *required, rule: has(self.cluster_config), fieldPath: .cluster_config.location}
          - {<<: *required, rule: has(self.cluster_config), fieldPath: .cluster_config.resource_group}
          - rule: self.?cluster_config.cluster_network_config.hasValue()
            fieldPath: .cluster_config.cluster_network_config.route_table
            <<: *required
          - rule: self.?cluster_config.cluster_network_config.hasValue()
            fieldPath: .cluster_config.cluster_network_config.vnet_name
            <<: *required
          - rule: "!(self.is_kata && self.enable_artifact_streaming)"
            message: can't be set with is_kata, as the node would write an invalid containerd configuration
            fieldPath: .enable_artifact_streaming
          # Rendering can fill in these two fields and the bootstrap token, and fails if one is still missing.
          - rule: has(self.kubernetes_version)
            message: is not set; set it, or render the node with its control plane or --kubernetes-version
            fieldPath: .kubernetes_version
            severity: warning
          - rule: has(self.kubernetes_ca_cert)
            message: is not set; set it, or render the node with its cluster's Secret CLUSTER-ca
            fieldPath: .kubernetes_ca_cert
            severity: warning
          - rule: >-
              self.?bootstrapping_config.bootstrapping_auth_method.orValue('BOOTSTRAPPING_AUTH_METHOD_UNSPECIFIED') !=
              'BOOTSTRAPPING_AUTH_METHOD_UNSPECIFIED' || self.?bootstrapping_config.tls_bootstrapping_token.orValue('') != '' ||
              self.?kubelet_config.kubelet_client_cert_content.hasValue()
            message: has no token or method, so the node joins only if its image holds credentials; give --join-token-file
            fieldPath: .bootstrapping_config
            severity: warning
          - rule: >-
              !self.?custom_linux_os_config.enable_swap_config.orValue(false) ||
              !self.?kubelet_config.kubelet_config_file_config.fail_swap_on.orValue(true) ||
              self.?kubelet_config.kubelet_flags[?'--fail-swap-on'].orValue('').matches('^.?(0|f|F|false|False|FALSE).?$') ||
              self.?kubelet_config.kubelet_config_file_content.hasValue()
            message: the kubelet does not start with swap, unless fail_swap_on or --fail-swap-on is false
            fieldPath: .custom_linux_os_config.enable_swap_config
          - rule: >-
              self.version != 'v1' || self.?auth_config.service_principal_secret.orValue('')
              .matches('^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$')
            message: must be in base64 for a 2026-08 node
            fieldPath: .auth_config.service_principal_secret
      version: {enum: [v0, v1]}
      linux_admin_username: {default: azureuser, pattern: '^[A-Za-z0-9_][A-Za-z0-9_.-]*$'}
      enabled_features:
        x-kubernetes-validations:
          - rule: self.all(name, name.matches('^[A-Za-z_][A-Za-z0-9_]*$'))
            message: each key must be the name of a shell variable
      enabled_features[]:
        x-kubernetes-validations:
          - rule: self.matches('^[A-Za-z0-9_./:=,+@%-]*$')
            message: can hold only letters, digits and _./:=,+@%-, as it is written unquoted to a shell file
      kubernetes_version:
        x-kubernetes-validations:
          - rule: isSemver(self)
            message: must be major.minor.patch, with no v
      kubernetes_ca_cert: &pem
        x-kubernetes-validations:
          - rule: >-
              self.replace('\n', '').matches('^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$')
            message: must be PEM that is encoded in base64 once more
          # The base64 encoding of PEM's five dashes contains `LS0t` at any alignment.
          - rule: self.contains('-----') || self.replace('\n', '').contains('LS0t')
            message: does not decode to PEM
      custom_ca_certs[]: *pem
      message_of_the_day: &base64
        x-kubernetes-validations:
          - rule: >-
              self.replace('\n', '').matches('^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$')
            message: must be in base64, which the node decodes
      kube_proxy_url: &pasted
        x-kubernetes-validations:
          - rule: >-
              !self.matches(r'[\x22\x27\\$`[:cntrl:]]')
            message: can't hold quotes, backslashes, $, backticks or control characters, as the node pastes it unescaped
      azure_private_registry_server: *pasted
      bootstrap_profile_container_registry_server: *pasted
      # A proxy's URL may hold a password.
      private_egress_proxy_address: &proxy {<<: *pasted, secret: true}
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
          - rule: "!isIP(self) || ip(self).family() == 4"
            message: the node puts no brackets round an IPv6 address, so its URL is invalid; use a host name
      api_server_public_key: *pem

  - for: [aksnodeconfig.v1.AuthConfig]
    fields:
      .: {required: [subscription_id]}
      subscription_id: {format: uuid}
      tenant_id: {format: uuid}
      service_principal_secret: {secret: true}
      service_principal_id: *pasted
      assigned_identity_id: *pasted

  - for: [aksnodeconfig.v1.BootstrappingConfig]
    fields:
      .:
        x-kubernetes-validations:
          - rule: >-
              self.bootstrapping_auth_method != 'BOOTSTRAPPING_AUTH_METHOD_BOOTSTRAP_TOKEN' ||
              self.?tls_bootstrapping_token.orValue('') != ''
            message: is not set, though the node is to join with one; set it, or render the node with --join-token-file
            fieldPath: .tls_bootstrapping_token
            severity: warning
      tls_bootstrapping_token: {secret: true, pattern: '^([a-z0-9]{6}\.[a-z0-9]{16})?$'}
      cluster_join_method: *ignored

  - for: [aksnodeconfig.v1.ClusterConfig]
    fields:
      .: {required: [location, resource_group]}
      location: *pasted
      resource_group: *pasted
      primary_availability_set: *pasted
      primary_scale_set: *pasted
      cloud_provider_config.backoff_mode: *pasted
      load_balancer_config.load_balancer_sku:
        x-kubernetes-validations:
          - rule: self != 'LOAD_BALANCER_SKU_BASIC'
            message: Azure has retired the Basic load balancer, so this is right only for an old cluster that still has one
            severity: warning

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
      ulimit_config.no_file: &limit
        x-kubernetes-validations:
          - rule: self.matches('^[0-9A-Za-z.:]*$')
            message: must be a limit as systemd spells it, such as 65536, 64M, 1024:4096 or infinity
      ulimit_config.max_locked_memory: *limit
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
      domain_name: *pasted
      realm_password: {secret: true}

  - for: [aksnodeconfig.v1.GpuConfig]
    fields:
      mig_strategy: {enum: [None, Single, Mixed]}

  - for: [aksnodeconfig.v1.HttpProxyConfig]
    fields:
      http_proxy: *proxy
      https_proxy: *proxy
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
          - rule: >-
              !self.enable_kubelet_config_file || has(self.kubelet_config_file_config) ||
              has(self.kubelet_config_file_content)
            message: gives the kubelet an empty file, as kubelet_config_file_config (v1) or _content (v0) is not set
            fieldPath: .enable_kubelet_config_file
          - rule: "!has(self.kubelet_config_file_content) || self.enable_kubelet_config_file"
            message: must be true, or the node ignores kubelet_config_file_content
            fieldPath: .enable_kubelet_config_file
          # A flag overrides the config file. If neither is set, rendering sets the flag to the safe value.
          - rule: >-
              !self.kubelet_flags[?'--anonymous-auth'].optMap(value, value.matches('^.?(1|t|T|true|True|TRUE).?$'))
              .orValue(self.?kubelet_config_file_config.authentication.anonymous.enabled.orValue(false)) ||
              !self.kubelet_flags[?'--authorization-mode']
              .orValue(self.?kubelet_config_file_config.authorization.mode.orValue('')).contains('AlwaysAllow')
            message: >-
              anonymous authentication with the authorization mode AlwaysAllow lets anyone run commands in the node's
              pods; turn the first off, or use the mode Webhook
          # These settings have no effect on a node, so rendering also passes each as a kubelet flag.
          - rule: >-
              (self.taints.map(it, it.key + ':' + it.effect) + self.startup_taints.map(it, it.key + ':' + it.effect))
              .all(taint, taint in self.kubelet_flags[?'--register-with-taints'].orValue('').split(','))
            message: nodes ignore taints and startup_taints, which rendering adds to the flag --register-with-taints
            severity: warning
          - rule: >-
              self.?kubelet_config_file_config.authentication.webhook.enabled.orValue(true) ||
              '--authentication-token-webhook' in self.kubelet_flags
            message: the node leaves false out of the kubelet's file, so only --authentication-token-webhook turns this off
            fieldPath: .kubelet_config_file_config.authentication.webhook.enabled
            severity: warning
          - rule: >-
              !self.?kubelet_config_file_config.authentication.webhook.cache_ttl.hasValue() ||
              '--authentication-token-webhook-cache-ttl' in self.kubelet_flags
            fieldPath: .kubelet_config_file_config.authentication.webhook.cache_ttl
            <<: &misspelled
              message: the node misspells this key in the kubelet's file, so rendering also gives it as a flag
              severity: warning
          - rule: >-
              !self.?kubelet_config_file_config.authorization.webhook.cache_authorized_ttl.hasValue() ||
              '--authorization-webhook-cache-authorized-ttl' in self.kubelet_flags
            fieldPath: .kubelet_config_file_config.authorization.webhook.cache_authorized_ttl
            <<: *misspelled
          - rule: >-
              !self.?kubelet_config_file_config.authorization.webhook.cache_unauthorized_ttl.hasValue() ||
              '--authorization-webhook-cache-unauthorized-ttl' in self.kubelet_flags
            fieldPath: .kubelet_config_file_config.authorization.webhook.cache_unauthorized_ttl
            <<: *misspelled
      kubelet_flags:
        x-kubernetes-validations:
          - rule: self.all(flag, flag.matches(r'^--[^ \x22\x27\\[:cntrl:]]+$'))
            message: each flag must start with --, and hold no white space, quote, backslash or control character
          - rule: >-
              self[?'--register-with-taints'].orValue('').replace('"', '').replace("'", '').split(',').all(taint,
              taint.matches('^([A-Za-z0-9_./-]+(=[A-Za-z0-9_.-]*)?:(NoSchedule|PreferNoSchedule|NoExecute))?$'))
            message: >-
              each taint of --register-with-taints must be key=value:Effect or key:Effect, with the effect NoSchedule,
              PreferNoSchedule or NoExecute
      kubelet_flags[]:
        x-kubernetes-validations:
          - rule: >-
              !self.matches(r'[ \\[:cntrl:]]')
            message: can't hold white space, a backslash or a control character, as the node joins the flags unquoted
          - rule: self.matches(r'^([^\x22\x27]|\x22[^\x22]*\x22|\x27[^\x27]*\x27)*$')
            message: has a quote that is not closed, which would take in the flags that follow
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

  - for: [aksnodeconfig.v1.KubeletConfigFileConfig]
    fields:
      .:
        required: [api_version, kind]
        x-kubernetes-validations:
          # 85 and 80 are the kubelet's defaults.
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

  - for: [aksnodeconfig.v1.LocalDnsProfile]
    fields:
      vnet_dns_overrides: &zones
        x-kubernetes-validations:
          - rule: self.all(zone, zone.matches('^[A-Za-z0-9_./:-]+$'))
            message: each key must be a DNS zone, or . for the root, as the node pastes it into a Corefile
      kube_dns_overrides: *zones
      critical_fqdns[]: *pasted

  - for: [aksnodeconfig.v1.LocalDnsHealthCheck]
    fields:
      duration: &word
        x-kubernetes-validations:
          - rule: self.matches('^[A-Za-z0-9µ_.-]*$')
            message: must be one word, as the node pastes it into a Corefile
      domain: *word

  - for: [aksnodeconfig.v1.NetworkConfig]
    fields:
      cni_plugins_url: *ignored

  # The fields that only one era reads.
  - for: [aksnodeconfig.v1.Configuration]
    fields:
      .:
        x-kubernetes-validations:
          - rule: self.version != 'v1' || !has(self.workload_runtime)
            fieldPath: .workload_runtime
            <<: &older {message: a 2026-08 node ignores this field, severity: warning}
          - rule: self.version != 'v1' || !has(self.disable_custom_data)
            fieldPath: .disable_custom_data
            <<: *older
          - rule: self.version != 'v1' || !self.?teleport_config.status.orValue(false)
            fieldPath: .teleport_config
            <<: &removed {message: "a 2026-08 node no longer has this setting; remove it, or use version v0"}
          - rule: self.version != 'v1' || self.workload_runtime != 'WORKLOAD_RUNTIME_WASM_WASI'
            fieldPath: .workload_runtime
            <<: *removed
          - rule: self.version != 'v1' || !has(self.teleport_config) || self.teleport_config.status
            fieldPath: .teleport_config
            <<: *older
          - rule: self.version != 'v1' || !self.?bootstrapping_config.custom_aad_resource.hasValue()
            fieldPath: .bootstrapping_config.custom_aad_resource
            <<: *removed
          - rule: self.version != 'v1' || !self.?bootstrapping_config.custom_aad_client_id.hasValue()
            fieldPath: .bootstrapping_config.custom_aad_client_id
            <<: *removed
          - rule: self.version != 'v1' || !self.?gpu_config.enable_amd_gpu.hasValue()
            fieldPath: .gpu_config.enable_amd_gpu
            <<: *older
          - rule: self.version != 'v1' || !self.?kubelet_config.kubelet_config_file_content.hasValue()
            fieldPath: .kubelet_config.kubelet_config_file_content
            <<: *removed

          - rule: self.version != 'v0' || !self.?custom_linux_os_config.ulimit_config.hasValue()
            fieldPath: .custom_linux_os_config.ulimit_config
            message: a 2025-01 node writes these limits still in base64, so they never apply; remove them, or use version v1
          - rule: self.version != 'v0' || !has(self.pre_provision_only)
            fieldPath: .pre_provision_only
            <<: &newer {message: "a 2025-01 node refuses a document with this field, which needs version v1"}
          - rule: self.version != 'v0' || !has(self.local_dns_profile)
            fieldPath: .local_dns_profile
            <<: *newer
          - rule: self.version != 'v0' || !has(self.disable_pubkey_auth)
            fieldPath: .disable_pubkey_auth
            <<: *newer
          - rule: self.version != 'v0' || !has(self.service_account_image_pull_profile)
            fieldPath: .service_account_image_pull_profile
            <<: *newer
          - rule: self.version != 'v0' || !has(self.cse_timeout)
            fieldPath: .cse_timeout
            <<: *newer
          - rule: self.version != 'v0' || !has(self.enabled_features)
            fieldPath: .enabled_features
            <<: *newer
          - rule: self.version != 'v0' || !self.?bootstrapping_config.secure_tls_bootstrapping_aad_resource.hasValue()
            fieldPath: .bootstrapping_config.secure_tls_bootstrapping_aad_resource
            <<: *newer
          - rule: >-
              self.version != 'v0' ||
              !self.?bootstrapping_config.secure_tls_bootstrapping_user_assigned_identity_id.hasValue()
            fieldPath: .bootstrapping_config.secure_tls_bootstrapping_user_assigned_identity_id
            <<: *newer
          - rule: >-
              self.version != 'v0' ||
              !self.?bootstrapping_config.secure_tls_bootstrapping_custom_client_download_url.hasValue()
            fieldPath: .bootstrapping_config.secure_tls_bootstrapping_custom_client_download_url
            <<: *newer
          - rule: >-
              self.version != 'v0' ||
              !self.?bootstrapping_config.secure_tls_bootstrapping_validate_kubeconfig_timeout.hasValue()
            fieldPath: .bootstrapping_config.secure_tls_bootstrapping_validate_kubeconfig_timeout
            <<: *newer
          - rule: >-
              self.version != 'v0' ||
              !self.?bootstrapping_config.secure_tls_bootstrapping_get_access_token_timeout.hasValue()
            fieldPath: .bootstrapping_config.secure_tls_bootstrapping_get_access_token_timeout
            <<: *newer
          - rule: >-
              self.version != 'v0' ||
              !self.?bootstrapping_config.secure_tls_bootstrapping_get_instance_data_timeout.hasValue()
            fieldPath: .bootstrapping_config.secure_tls_bootstrapping_get_instance_data_timeout
            <<: *newer
          - rule: >-
              self.version != 'v0' ||
              !self.?bootstrapping_config.secure_tls_bootstrapping_get_nonce_timeout.hasValue()
            fieldPath: .bootstrapping_config.secure_tls_bootstrapping_get_nonce_timeout
            <<: *newer
          - rule: >-
              self.version != 'v0' ||
              !self.?bootstrapping_config.secure_tls_bootstrapping_get_attested_data_timeout.hasValue()
            fieldPath: .bootstrapping_config.secure_tls_bootstrapping_get_attested_data_timeout
            <<: *newer
          - rule: >-
              self.version != 'v0' ||
              !self.?bootstrapping_config.secure_tls_bootstrapping_get_credential_timeout.hasValue()
            fieldPath: .bootstrapping_config.secure_tls_bootstrapping_get_credential_timeout
            <<: *newer
          - rule: self.version != 'v0' || !self.?cluster_config.cloud_provider_config.hasValue()
            fieldPath: .cluster_config.cloud_provider_config
            <<: *newer
          - rule: self.version != 'v0' || !self.?cluster_config.cluster_network_config.core_dns_service_ip.hasValue()
            fieldPath: .cluster_config.cluster_network_config.core_dns_service_ip
            <<: *newer
          - rule: self.version != 'v0' || !self.?gpu_config.enable_amd_gpu.hasValue()
            fieldPath: .gpu_config.enable_amd_gpu
            <<: *newer
          - rule: self.version != 'v0' || !self.?gpu_config.managed_gpu_experience_afec_enabled.hasValue()
            fieldPath: .gpu_config.managed_gpu_experience_afec_enabled
            <<: *newer
          - rule: self.version != 'v0' || !self.?gpu_config.enable_managed_gpu.hasValue()
            fieldPath: .gpu_config.enable_managed_gpu
            <<: *newer
          - rule: self.version != 'v0' || !self.?gpu_config.mig_strategy.hasValue()
            fieldPath: .gpu_config.mig_strategy
            <<: *newer
          - rule: self.version != 'v0' || !self.?gpu_config.mig_profile_layout.hasValue()
            fieldPath: .gpu_config.mig_profile_layout
            <<: *newer
          - rule: self.version != 'v0' || !self.?gpu_config.enable_managed_gpu_dra.hasValue()
            fieldPath: .gpu_config.enable_managed_gpu_dra
            <<: *newer
          - rule: self.version != 'v0' || !self.?kubelet_config.kubelet_config_file_config.hasValue()
            fieldPath: .kubelet_config.kubelet_config_file_config
            <<: *newer
          - rule: self.version != 'v0' || !self.?network_config.standard_secondary_nic_count.hasValue()
            fieldPath: .network_config.standard_secondary_nic_count
            <<: *newer
