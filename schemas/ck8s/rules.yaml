# The defaults and checks of Canonical Kubernetes' controllers and webhooks, and checks for errors that break the boot.
version: 1
rules:
  # An omitted config gets all the defaults.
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

  # The fields that configs and plain inputs have in common.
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
            message: a store proxy needs both `snapstoreProxyDomain` and `snapstoreProxyId`
      snapstoreProxyScheme: { default: http }
      snapstoreProxyDomain:
        x-kubernetes-validations:
          - rule: "!self.contains('://')"
            message: must be a host; the scheme goes in `snapstoreProxyScheme`
      httpProxy: &proxy
        secret: true
        # A trailing newline, as in a YAML block scalar, is allowed because the scripts remove it.
        x-kubernetes-validations: &environment
          - rule: self.matches(r"^([^'#\p{Cc}]|\{\{[^}\p{Cc}]*\}\})*\n*$")
            message: /etc/environment cannot hold `'`, `#` or a line break; in a URL, write `%27` and `%23`
      httpsProxy: *proxy
      noProxy: { x-kubernetes-validations: *environment }
      additionalUserData[]: { secret: true }
      additionalUserData:
        x-kubernetes-validations:
          - { rule: "!('bootcmd' in self)", message: "`bootcmd` cannot be set here; use `bootCommands`" }
          - rule: "!('runcmd' in self)"
            message: "`runcmd` cannot be set here; use `preRunCommands` or `postRunCommands`"
          - { rule: "!('write_files' in self)", message: "`write_files` cannot be set here; use the list of files" }

  # The config spec in every kind that has one.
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
            message: a file takes `content` or `contentFrom`, not both
            fieldPath: .contentFrom
          - { rule: self.path.startsWith('/'), message: must be an absolute path, fieldPath: .path }
          - rule: self.?permissions.orValue('').matches('^((0o)?0*[0-7]{1,4})?$')
            message: must be an octal mode such as "0644"
            fieldPath: .permissions
      files[].content: { secret: true }
      bootstrapConfig:
        x-kubernetes-validations:
          - rule: "!has(self.contentFrom) || self.?content.orValue('') == ''"
            message: would not be read beside `content`; keep one of them
            fieldPath: .contentFrom
      bootstrapConfig.content: { secret: true }
      initConfig:
        default: {}
        x-kubernetes-validations:
          - rule: self.enableDefaultNetwork || !self.enableDefaultGateway
            message: the built-in gateway needs the built-in network; turn it off, or set `enableDefaultNetwork`
            fieldPath: .enableDefaultGateway
          - rule: self.enableDefaultNetwork || !self.enableDefaultIngress
            message: the built-in ingress needs the built-in network; turn it off, or set `enableDefaultNetwork`
            fieldPath: .enableDefaultIngress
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
            message: "is not read with the built-in etcd; set `datastoreType: external`, or remove this"
            fieldPath: .datastoreServersSecretRef
          - rule: self.?datastoreType.orValue('') in ['', 'etcd'] || !(has(self.etcdPort) || has(self.etcdPeerPort))
            message: "`etcdPort` and `etcdPeerPort` have no effect with an external datastore"
            severity: warning
      controlPlane.microclusterAddress: &address
        x-kubernetes-validations:
          - rule: >-
              self == '' || isIP(self) || isCIDR(self) || self.contains('{{') || self.contains('{%') ||
              self.matches(r'^\[.*:.*\]$') && isIP(self.substring(1, size(self) - 1))
            message: must be an IP address or a range; the port goes in `microclusterPort`
      # 0 selects the default port.
      controlPlane.microclusterPort: { default: 2380, minimum: 0, maximum: 65535 }
      controlPlane.etcdPort:
        defaultExpression: "self.?datastoreType.orValue('') in ['', 'etcd'] ? optional.of(2379) : optional.none()"
        minimum: 0
        maximum: 65535
      controlPlane.etcdPeerPort:
        defaultExpression: "self.?datastoreType.orValue('') in ['', 'etcd'] ? optional.of(2381) : optional.none()"
        minimum: 0
        maximum: 65535
      controlPlane.nodeTaints[]: &taint
        x-kubernetes-validations:
          - rule: >-
              self.contains('{{') || self.contains('{%') || self.split(',').all(taint,
              taint.matches('^[^=:]+(=[^=:]*)?:(NoSchedule|PreferNoSchedule|NoExecute)$') &&
              !format.qualifiedName().validate(taint.find('^[^=:]+')).hasValue() &&
              !format.labelValue().validate(taint.find('=[^:]*').replace('=', '')).hasValue())
            message: must be `key=value:Effect` or `key:Effect`, with the effect NoSchedule, PreferNoSchedule or NoExecute
      controlPlane.extraKubeAPIServerArgs: &flags
        x-kubernetes-validations:
          - &dashes
            rule: self.all(name, name.startsWith('-'))
            message: the snap passes each name on as it is, so it needs its dashes, as in `--v`
      controlPlane.extraKubeControllerManagerArgs: *flags
      controlPlane.extraKubeSchedulerArgs: *flags
      extraKubeletArgs: *flags
      extraKubeProxyArgs: *flags
      extraContainerdArgs: *flags
      ExtraK8sAPIServerProxyArgs: *flags

  # Only control plane kinds are known to run etcd. Rendering also checks every node for port conflicts.
  - for: [CK8sControlPlane.spec.spec, CK8sControlPlaneTemplate.spec.template.spec.spec]
    fields:
      .:
        x-kubernetes-validations:
          - rule: >-
              has(self.bootstrapConfig) || !(self.controlPlane.?datastoreType.orValue('') in ['', 'etcd']) ||
              [[self.controlPlane.etcdPort, self.controlPlane.etcdPeerPort, self.controlPlane.microclusterPort]]
              .all(ports, ports.all(port, port == 0 || ports.exists_one(other, other == port)))
            message: "`microclusterPort`, `etcdPort` and `etcdPeerPort` (by default 2380, 2379 and 2381) must differ"
            fieldPath: .controlPlane

  # The webhook's defaults, except the infrastructure template's namespace, as a rule can't read `metadata.namespace`.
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

  # The final configuration that a node receives, whether generated or user-supplied. The defaults are k8sd's own.
  - for: [k8sd.init, k8sd.control-plane, k8sd.worker]
    fields:
      extra-node-containerd-args: *flags
      extra-node-etcd-args: *flags
      extra-node-k8s-apiserver-proxy-args: *flags
      extra-node-kube-apiserver-args: *flags
      extra-node-kube-controller-manager-args: *flags
      extra-node-kube-proxy-args: *flags
      extra-node-kube-scheduler-args: *flags
      extra-node-kubelet-args:
        x-kubernetes-validations:
          - *dashes
          - rule: >-
              self[?'--register-with-taints'].orValue('').contains('{') ||
              self[?'--register-with-taints'].orValue('').replace('"', '').split(',').all(taint,
              taint.matches('^$|:(NoSchedule|PreferNoSchedule|NoExecute)$'))
            message: each taint of --register-with-taints needs an effect, as in `key=value:NoSchedule`
      extra-node-config-files: &secret { secret: true }
      extra-node-containerd-config: *secret
      admin-client-key: *secret
      apiserver-key: *secret
      apiserver-kubelet-client-key: *secret
      ca-key: *secret
      client-ca-key: *secret
      datastore-client-key: *secret
      etcd-apiserver-client-key: *secret
      etcd-ca-key: *secret
      etcd-peer-key: *secret
      etcd-server-key: *secret
      front-proxy-ca-key: *secret
      front-proxy-client-key: *secret
      kube-controller-manager-client-key: *secret
      kube-proxy-client-key: *secret
      kube-scheduler-client-key: *secret
      kubelet-client-key: *secret
      kubelet-key: *secret
      service-account-key: *secret

  - for: [k8sd.init]
    fields:
      .:
        x-kubernetes-validations:
          - rule: >-
              (self.pod__dash__cidr == '' ? '10.1.0.0/16' : self.pod__dash__cidr).split(',').all(pods,
              (self.service__dash__cidr == '' ? '10.152.183.0/24' : self.service__dash__cidr).split(',').all(services,
              !isCIDR(pods) || !isCIDR(services) ||
              !cidr(pods).containsIP(cidr(services).ip()) && !cidr(services).containsIP(cidr(pods).ip())))
            message: overlaps the pod range; by default pods have 10.1.0.0/16, and services 10.152.183.0/24
            fieldPath: "['service-cidr']"
          - rule: self.?datastore__dash__type.orValue('') != 'external' || size(self.?datastore__dash__servers.orValue([])) > 0
            message: an external datastore needs `datastore-servers`
            fieldPath: "['datastore-type']"
      pod-cidr:
        default: ""
        x-kubernetes-validations:
          - &one-range-of-a-family
            rule: >-
              self == '' || self.contains('{') || self.split(',').all(range, isCIDR(range)) &&
              [4, 6].all(family, self.split(',').filter(range, cidr(range).ip().family() == family).size() <= 1)
            message: must be one range such as 10.1.0.0/16, or one each of IPv4 and IPv6
      service-cidr:
        default: ""
        x-kubernetes-validations:
          - *one-range-of-a-family
          - rule: >-
              self.split(',').all(range, !isCIDR(range) || cidr(range).ip().family() == 4 || cidr(range).prefixLength() >= 108)
            message: an IPv6 service range can be no larger than /108
      control-plane-taints[]: *taint
      datastore-type:
        x-kubernetes-validations:
          - rule: self in ['', 'etcd', 'external', 'k8s-dqlite'] || self.contains('{')
            message: must be `etcd` or `external`
      cluster-config:
        x-kubernetes-validations:
          - rule: self.?network.?enabled.orValue(false) || !self.?gateway.?enabled.orValue(false)
            message: the built-in gateway needs the built-in network; turn it off, or set `network.enabled`
          - rule: self.?network.?enabled.orValue(false) || !self.?ingress.?enabled.orValue(false)
            message: the built-in ingress needs the built-in network; turn it off, or set `network.enabled`
