# What the controllers and webhooks of Canonical Kubernetes add to its schemas, and faults that would show only at boot.
version: 1
rules:
  # A config may be left out, and then has every default.
  - for: [CK8sConfigTemplate]
    fields:
      spec: { default: { template: {} } }
  - for: [CK8sControlPlane, CK8sControlPlaneTemplate]
    fields:
      .: { required: [spec] }
  - for:
      - CK8sConfig
      - CK8sConfigTemplate.spec.template
      - CK8sControlPlane.spec
      - CK8sControlPlaneTemplate.spec.template.spec
    fields:
      spec: { default: {} }

  # What configs and plain inputs spell alike.
  - for:
      - CK8sConfig.spec
      - CK8sConfigTemplate.spec.template.spec
      - CK8sControlPlane.spec.spec
      - CK8sControlPlaneTemplate.spec.template.spec.spec
      - inputs.InitControlPlaneInput
      - inputs.JoinControlPlaneInput
      - inputs.JoinWorkerInput
    fields:
      .:
        x-kubernetes-validations:
          - rule: (self.?snapstoreProxyDomain.orValue('') == '') == (self.?snapstoreProxyId.orValue('') == '')
            message: a store proxy needs both `snapstoreProxyDomain` and `snapstoreProxyId`, so none is used
            severity: warning
      snapstoreProxyScheme: { default: http }
      snapstoreProxyDomain:
        x-kubernetes-validations:
          - rule: "!self.contains('://')"
            message: must be a host; the scheme goes in `snapstoreProxyScheme`
      httpProxy: &proxy
        secret: true
        # The scripts drop a final line break, such as a YAML block has.
        x-kubernetes-validations: &environment
          - rule: self.matches(r"^([^'#\p{Cc}]|\{\{[^}\p{Cc}]*\}\})*\n*$")
            message: /etc/environment cannot hold `'`, `#` or a line break; in a URL, write `%27` and `%23`
      httpsProxy: *proxy
      noProxy: { x-kubernetes-validations: *environment }
      additionalUserData[]: { secret: true }
      additionalUserData:
        x-kubernetes-validations:
          - { rule: "!('bootcmd' in self)", message: "`bootcmd` is left out; use `bootCommands`", severity: warning }
          - rule: "!('runcmd' in self)"
            message: "`runcmd` is left out; use `preRunCommands` or `postRunCommands`"
            severity: warning
          - rule: "!('write_files' in self)"
            message: "`write_files` is left out; use the list of files"
            severity: warning

  # Every config, wherever its kind keeps it.
  - for:
      - CK8sConfig.spec
      - CK8sConfigTemplate.spec.template.spec
      - CK8sControlPlane.spec.spec
      - CK8sControlPlaneTemplate.spec.template.spec.spec
    fields:
      .:
        x-kubernetes-validations:
          - rule: >-
              [self.?channel.orValue(''), self.?revision.orValue(''), self.?localPath.orValue('')]
              .filter(source, source != '').size() <= 1
            message: the snap has one source, so set only one of `channel`, `revision` and `localPath`
          - rule: >-
              !self.?airGapped.orValue(false) ||
              self.?channel.orValue('') + self.?revision.orValue('') + self.?localPath.orValue('') == ''
            message: leaves out the install step, so `channel`, `revision` and `localPath` are not used
            fieldPath: .airGapped
            severity: warning
      version:
        x-kubernetes-validations:
          - rule: self.matches(r'^(v?(0|[1-9][0-9]*)(\.(0|[1-9][0-9]*)){2}(-[0-9A-Za-z.-]+)?(\+[0-9A-Za-z.-]+)?)?$')
            message: must be a full version such as v1.34.3
      localPath:
        x-kubernetes-validations:
          - { rule: "self == '' || self.startsWith('/') || self.startsWith('{{')", message: must be an absolute path }
      files[]:
        x-kubernetes-validations:
          - rule: "!has(self.contentFrom) || self.?content.orValue('') == ''"
            message: replaces this file's `content`
            fieldPath: .contentFrom
            severity: warning
          - { rule: self.path.startsWith('/'), message: must be an absolute path, fieldPath: .path }
          - rule: self.?permissions.orValue('').matches('^((0o)?0*[0-7]{1,4})?$')
            message: must be an octal mode such as "0644"
            fieldPath: .permissions
      files[].content: { secret: true }
      bootstrapConfig:
        x-kubernetes-validations:
          - rule: "!has(self.contentFrom) || self.?content.orValue('') == ''"
            message: is not read, as `content` is set
            fieldPath: .contentFrom
            severity: warning
      bootstrapConfig.content: { secret: true }
      initConfig: { default: {} }
      initConfig.enableDefaultNetwork: { default: true }
      initConfig.enableDefaultDNS: { default: true }
      initConfig.enableDefaultLocalStorage: { default: true }
      initConfig.enableDefaultMetricsServer: { default: true }
      initConfig.enableDefaultLoadBalancer: &as-network { defaultExpression: self.?enableDefaultNetwork.orValue(true) }
      initConfig.enableDefaultGateway: *as-network
      initConfig.enableDefaultIngress: *as-network
      controlPlane:
        default: {}
        x-kubernetes-validations:
          - rule: self.?datastoreType.orValue('') != 'k8s-dqlite'
            message: "`k8s-dqlite` is no longer built in, and means an external datastore; leave it out for etcd"
            fieldPath: .datastoreType
            severity: warning
          - rule: "!has(self.datastoreServersSecretRef) || !(self.?datastoreType.orValue('') in ['', 'etcd'])"
            message: "has no effect with the built-in etcd; set `datastoreType: external`"
            fieldPath: .datastoreServersSecretRef
            severity: warning
          - rule: self.?datastoreType.orValue('') in ['', 'etcd'] || !(has(self.etcdPort) || has(self.etcdPeerPort))
            message: "`etcdPort` and `etcdPeerPort` have no effect with an external datastore"
            severity: warning
          - rule: >-
              !has(self.etcdPort) || !has(self.etcdPeerPort) || !has(self.microclusterPort) ||
              [self.etcdPort, self.etcdPeerPort, self.microclusterPort].filter(port, port != 0).all(port,
              [self.etcdPort, self.etcdPeerPort, self.microclusterPort].exists_one(other, other == port))
            message: "`microclusterPort`, `etcdPort` and `etcdPeerPort` (by default 2380, 2379 and 2381) must differ"
            severity: warning
      controlPlane.microclusterAddress: &address
        x-kubernetes-validations:
          - rule: self == '' || isIP(self) || isCIDR(self) || self.contains('{{')
            message: k8sd needs an IP address or a range, without brackets or a port
            severity: warning
      # 0 stands for the default.
      controlPlane.microclusterPort: { default: 2380, minimum: 0, maximum: 65535 }
      controlPlane.etcdPort:
        defaultExpression: "self.?datastoreType.orValue('') in ['', 'etcd'] ? optional.of(2379) : optional.none()"
        minimum: 0
        maximum: 65535
      controlPlane.etcdPeerPort:
        defaultExpression: "self.?datastoreType.orValue('') in ['', 'etcd'] ? optional.of(2381) : optional.none()"
        minimum: 0
        maximum: 65535
      controlPlane.nodeTaints[]:
        x-kubernetes-validations:
          - rule: self.matches(':(NoSchedule|PreferNoSchedule|NoExecute)$') || self.contains('{{')
            message: the kubelet needs `key=value:Effect` or `key:Effect`, with an effect such as NoSchedule
            severity: warning
      controlPlane.extraKubeAPIServerArgs: &flags
        x-kubernetes-validations:
          - rule: self.all(name, name.startsWith('-'))
            message: the snap passes each name on as it is, so it needs its dashes, as in `--v`
            severity: warning
      controlPlane.extraKubeControllerManagerArgs: *flags
      controlPlane.extraKubeSchedulerArgs: *flags
      extraKubeletArgs: *flags
      extraKubeProxyArgs: *flags
      extraContainerdArgs: *flags
      ExtraK8sAPIServerProxyArgs: *flags

  # The webhook's defaults, but for the infrastructure template's namespace: no rule can see that of its object.
  - for: [CK8sControlPlane.spec]
    fields:
      version:
        x-kubernetes-validations:
          - rule: self.matches(r'^v?(0|[1-9][0-9]*)(\.(0|[1-9][0-9]*)){2}(-[0-9A-Za-z.-]+)?(\+[0-9A-Za-z.-]+)?$')
            message: must be a full version such as v1.34.3
      replicas: { default: 1 }
      rolloutStrategy.rollingUpdate: { default: {} }
      rolloutStrategy.rollingUpdate.maxSurge: { default: 1 }

  # Plain inputs.
  - for: [inputs.InitControlPlaneInput, inputs.JoinControlPlaneInput, inputs.JoinWorkerInput]
    fields:
      .:
        x-kubernetes-validations:
          - rule: "!self.?airGapped.orValue(false) || !has(self.snapSource)"
            message: leaves out the install step, so `snapSource` is not used
            fieldPath: .airGapped
            severity: warning
      snapSource:
        x-kubernetes-validations:
          - rule: self.kind != 'localPath' || self.value.startsWith('/') || self.value.startsWith('{{')
            message: must be an absolute path
            fieldPath: .value
      microclusterAddress: *address
      bootstrapConfig: { secret: true }
      configFileContents: { secret: true }
      extraFiles[].content: { secret: true }
      joinToken: { secret: true }
      nodeToken: { secret: true }
      token: { secret: true }
