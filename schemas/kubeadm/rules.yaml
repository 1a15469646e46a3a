# The defaults and checks of Cluster API's kubeadm webhooks, and checks for errors that would appear only at boot.
version: 1
rules:
  # The config spec in every kind that has one.
  - for: &configs
      - KubeadmConfig.spec
      - KubeadmConfigTemplate.spec.template.spec
      - KubeadmControlPlane.spec.kubeadmConfigSpec
      - KubeadmControlPlaneTemplate.spec.template.spec.kubeadmConfigSpec
    fields:
      files:
        x-kubernetes-list-type: map
        x-kubernetes-list-map-keys: [path]
      files[]:
        x-kubernetes-validations:
          - rule: "!has(self.contentFrom) || !has(self.content) || self.content == ''"
            message: a file takes `content` or `contentFrom`, not both
            fieldPath: .contentFrom
          - rule: self.path.matches(r'^(/|\\|[A-Za-z]:[/\\])')
            message: must be an absolute path
            fieldPath: .path
          - rule: "!has(self.permissions) || self.permissions.matches('^((0o)?0*[0-7]{1,4})?$')"
            message: must be an octal mode such as "0644"
            fieldPath: .permissions
          - rule: >-
              !has(self.encoding) || self.encoding == 'gzip' || !has(self.content) || self.content.contains('{{') ||
              self.content.matches(r'^\s*(([A-Za-z0-9+/]\s*){4})*(([A-Za-z0-9+/]\s*){2}(=\s*){2}|([A-Za-z0-9+/]\s*){3}=\s*)?$')
            message: is not padded base64, which its `encoding` promises
            fieldPath: .content
      files[].content: { secret: true }
      files[].contentFrom.secret.name: { minLength: 1 }
      files[].contentFrom.secret.key: { minLength: 1 }
      users[].gecos:
        x-kubernetes-validations:
          - rule: "!self.contains(':') || self.contains('{{')"
            message: useradd refuses a `:` here, as /etc/passwd cannot hold it
      users[].passwd: { secret: true }
      users[].passwdFrom.secret.name: { minLength: 1 }
      users[].passwdFrom.secret.key: { minLength: 1 }
      diskSetup.partitions[].diskLayout:
        x-kubernetes-validations:
          - rule: self.map(share, share.percentage).sum() <= 100
            message: the percentages add up to more than 100
      diskSetup.filesystems[].partition:
        x-kubernetes-validations:
          - rule: self.matches(r'\{\{|^(auto|any|none|[1-9][0-9]*)?$')
            message: must be a number from 1, `auto`, `any` or `none`
      initConfiguration.bootstrapTokens[].token: { secret: true }
      joinConfiguration.discovery:
        x-kubernetes-validations:
          - rule: "!has(self.file) || !has(self.bootstrapToken)"
            message: kubeadm discovers by `file` or by `bootstrapToken`, not both
      joinConfiguration.discovery.tlsBootstrapToken: { secret: true }
      joinConfiguration.discovery.bootstrapToken.token: { secret: true }
      joinConfiguration.discovery.file.kubeConfig.user:
        x-kubernetes-validations:
          - rule: has(self.authProvider) != has(self.exec)
            message: needs exactly one of `authProvider` and `exec`
      joinConfiguration.discovery.file.kubeConfig.user.authProvider.config: { secret: true }
      joinConfiguration.discovery.file.kubeConfig.user.exec.apiVersion: { default: client.authentication.k8s.io/v1 }
      clusterConfiguration.etcd:
        x-kubernetes-validations:
          - rule: "!has(self.local) || !has(self.external)"
            message: etcd is `local` or `external`, not both
      clusterConfiguration.etcd.local.imageTag: { pattern: "^[-a-zA-Z0-9_.]*$" }
      clusterConfiguration.dns.imageTag:
        x-kubernetes-validations:
          - rule: self.matches('^[-a-zA-Z0-9_.]*$')
            message: an image tag holds only letters, digits, `-`, `_` and `.`

  # kubeadm's checks. Values with `{{`, `${` or `@@` are allowed, as Jinja or a command may replace them on the node.
  - for: *configs
    fields:
      clusterConfiguration.imageRepository: &repository
        x-kubernetes-validations:
          - rule: >-
              self.matches(r'\{\{|\$\{|@@|^$') || self.split('/').all(index, part,
              part.matches(r'^[a-z0-9]+((\.|__?|-+)[a-z0-9]+)*$') || (index == 0 &&
              part.matches(r'^([a-zA-Z0-9]+((\.|-+)[a-zA-Z0-9]+)*|\[[a-fA-F0-9:]+\])(:[0-9]+)?$')))
            message: must be a registry and a lower-case path, such as `registry.example.com:5000/k8s`, with no scheme
      clusterConfiguration.dns.imageRepository: *repository
      clusterConfiguration.etcd.local.imageRepository: *repository
      clusterConfiguration.certificatesDir: &absolute
        x-kubernetes-validations:
          - rule: self.matches(r'\{\{|\$\{|@@|^$|^/')
            message: must be an absolute path
      clusterConfiguration.etcd.local.dataDir: *absolute
      clusterConfiguration.etcd.external.caFile: *absolute
      clusterConfiguration.etcd.external.certFile: *absolute
      clusterConfiguration.etcd.external.keyFile: *absolute
      clusterConfiguration.etcd.external:
        x-kubernetes-validations:
          - rule: (self.certFile == '') == (self.keyFile == '')
            message: needs both `certFile` and `keyFile`, or neither
          - rule: self.certFile == '' || self.caFile != ''
            message: is needed beside `certFile`
            fieldPath: .caFile
          - rule: self.caFile == '' || self.endpoints.all(url, url.matches(r'\{\{|\$\{|@@|^(?i:https):'))
            message: must be `https` URLs, as there is a `caFile`
            fieldPath: .endpoints
      clusterConfiguration.etcd.external.endpoints[]:
        x-kubernetes-validations:
          - rule: self.matches(r'\{\{|\$\{|@@') || (self.contains('://') && isURL(self))
            message: must be a URL such as `https://etcd.example.com:2379`
      initConfiguration.bootstrapTokens[]:
        x-kubernetes-validations:
          # kubeadm defaults `ttl` and `groups` on every token, and then rejects values that conflict with them.
          - rule: "!has(self.expires)"
            message: kubeadm refuses this field; give the token a time to live
            fieldPath: .expires
          - rule: "!has(self.usages) || size(self.usages) == 0 || 'authentication' in self.usages"
            message: kubeadm needs `authentication` among a token's usages
            fieldPath: .usages
      initConfiguration.bootstrapTokens[].usages[]: { enum: [signing, authentication] }
      initConfiguration.bootstrapTokens[].groups[]:
        x-kubernetes-validations:
          - rule: self.matches(r'\{\{|\$\{|@@|^system:bootstrappers:[a-z0-9:-]{0,255}[a-z0-9]$')
            message: must be `system:bootstrappers:` and a name of lower-case letters, digits, `-` and `:`
      initConfiguration.localAPIEndpoint.bindPort: &port { minimum: 0, maximum: 65535 }
      joinConfiguration.controlPlane.localAPIEndpoint.bindPort: *port
      initConfiguration.nodeRegistration.ignorePreflightErrors: &preflight
        x-kubernetes-validations:
          - rule: self.all(check, check.lowerAscii() == 'all') || self.all(check, check.lowerAscii() != 'all')
            message: kubeadm refuses single checks beside `all`
      joinConfiguration.nodeRegistration.ignorePreflightErrors: *preflight
      initConfiguration.nodeRegistration.criSocket: &socket
        x-kubernetes-validations:
          - rule: self.matches(r'\{\{|\$\{|@@|^$|^((unix|npipe)://)?/([^%\x00-\x1f\x7f]|%[0-9a-fA-F]{2})*$')
            message: must be a socket such as `unix:///run/containerd/containerd.sock`
      joinConfiguration.nodeRegistration.criSocket: *socket
      initConfiguration.nodeRegistration.taints[]: &taint
        x-kubernetes-validations:
          - rule: self.key.matches(r'\{\{|\$\{|@@') || !format.qualifiedName().validate(self.key).hasValue()
            message: must be a name of up to 63 letters, digits, `-`, `_` and `.`, after an optional `domain/`
            fieldPath: .key
          - rule: >-
              !has(self.value) || self.value.matches(r'\{\{|\$\{|@@') ||
              !format.labelValue().validate(self.value).hasValue()
            message: must be up to 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end
            fieldPath: .value
          - rule: self.effect.matches(r'\{\{|\$\{|@@|^(NoSchedule|PreferNoSchedule|NoExecute)$')
            message: must be NoSchedule, PreferNoSchedule or NoExecute
            fieldPath: .effect
      joinConfiguration.nodeRegistration.taints[]: *taint
      joinConfiguration.caCertPath:
        x-kubernetes-validations:
          - rule: self.matches(r'\{\{|\$\{|@@|^$|^([A-Za-z]:)?[/\\].*\.crt$')
            message: must be the absolute path of a .crt file
      joinConfiguration.discovery.file.kubeConfigPath:
        x-kubernetes-validations:
          - rule: self.matches(r'\{\{|\$\{|@@') || (isURL(self) && self.matches('^(/|https://)')) || self.matches(r'^([A-Za-z]:[/\\]|\\)')
            message: must be an absolute path or an `https` URL

  - for: *configs
    versions: [v1alpha3, v1beta1]
    fields:
      clusterConfiguration.apiServer.extraArgs: &arguments
        x-kubernetes-validations:
          - rule: "!('' in self)"
            message: an argument needs a name
      clusterConfiguration.controllerManager.extraArgs: *arguments
      clusterConfiguration.scheduler.extraArgs: *arguments
      clusterConfiguration.etcd.local.extraArgs: *arguments
      initConfiguration.nodeRegistration.kubeletExtraArgs: *arguments
      joinConfiguration.nodeRegistration.kubeletExtraArgs: *arguments

  - for: [KubeadmConfig.spec, KubeadmConfigTemplate.spec.template.spec, KubeadmControlPlane.spec.kubeadmConfigSpec]
    versions: [v1alpha3]
    fields:
      format: { default: cloud-config }
      diskSetup.partitions[].tableType: { enum: ["", mbr, gpt] }

  # Cluster API stopped storing these defaults with v1beta2.
  - for: *configs
    versions: [v1beta1]
    fields:
      format: { default: cloud-config }
      initConfiguration.nodeRegistration.imagePullPolicy: { default: IfNotPresent }
      joinConfiguration.nodeRegistration.imagePullPolicy: { default: IfNotPresent }
      .:
        x-kubernetes-validations:
          - rule: >-
              !has(self.format) || self.format != 'ignition' ||
              !has(self.useExperimentalRetryJoin) || !self.useExperimentalRetryJoin
            message: "is not supported with `format: ignition`"
            fieldPath: .useExperimentalRetryJoin
            reason: FieldValueForbidden

  - for: *configs
    versions: [v1beta1, v1beta2]
    fields:
      users[]:
        x-kubernetes-validations:
          - rule: "!has(self.passwd) || !has(self.passwdFrom)"
            message: a user takes `passwd` or `passwdFrom`, not both
            fieldPath: .passwdFrom
      .:
        x-kubernetes-validations:
          - rule: "!has(self.ignition) || (has(self.format) && self.format == 'ignition')"
            message: must be `ignition`, as `ignition` is set
            fieldPath: .format
          - rule: >-
              !has(self.format) || self.format != 'ignition' ||
              !has(self.users) || self.users.all(user, !has(user.inactive) || !user.inactive)
            message: "`inactive: true` is not supported with `format: ignition`"
            fieldPath: .users
            reason: FieldValueForbidden
          - rule: >-
              !has(self.format) || self.format != 'ignition' ||
              !has(self.files) || self.files.all(file, !has(file.encoding) || file.encoding == 'base64')
            message: "the encodings `gzip` and `gzip+base64` are not supported with `format: ignition`"
            fieldPath: .files
            reason: FieldValueForbidden
          - rule: "!has(self.format) || self.format != 'ignition' || !has(self.bootCommands) || size(self.bootCommands) == 0"
            message: "is not supported with `format: ignition`"
            fieldPath: .bootCommands
            reason: FieldValueForbidden
          - rule: >-
              !has(self.format) || self.format != 'ignition' || !has(self.diskSetup) || !has(self.diskSetup.partitions) ||
              self.diskSetup.partitions.all(disk, !has(disk.tableType) || disk.tableType == 'gpt')
            message: "`tableType` must be `gpt` with `format: ignition`"
            fieldPath: .diskSetup.partitions
          - rule: >-
              !has(self.format) || self.format != 'ignition' || !has(self.diskSetup) || !has(self.diskSetup.filesystems) ||
              self.diskSetup.filesystems.all(filesystem, !has(filesystem.replaceFS) && !has(filesystem.partition))
            message: "`replaceFS` and `partition` are not supported with `format: ignition`"
            fieldPath: .diskSetup.filesystems
            reason: FieldValueForbidden

  # The metadata that is propagated to other objects.
  - for:
      - KubeadmConfigTemplate.spec.template.metadata
      - KubeadmControlPlane.spec.machineTemplate.metadata
      - KubeadmControlPlaneTemplate.spec.template.metadata
      - KubeadmControlPlaneTemplate.spec.template.spec.machineTemplate.metadata
    fields:
      labels:
        x-kubernetes-validations:
          - rule: self.all(key, !format.qualifiedName().validate(key).hasValue())
            message: a label's key is a name of up to 63 letters, digits, `-`, `_` and `.`, after an optional `domain/`
          - rule: self.all(key, !format.labelValue().validate(self[key]).hasValue())
            message: a label's value is up to 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end
      annotations:
        x-kubernetes-validations:
          - rule: self.all(key, !format.qualifiedName().validate(key.lowerAscii()).hasValue())
            message: an annotation's key is a name of up to 63 letters, digits, `-`, `_` and `.`, after an optional `domain/`
          - rule: self.map(key, size(bytes(key)) + size(bytes(self[key]))).sum() <= 262144
            message: annotations may hold 256 KiB in all

  # Control planes and their templates.
  - for: &control-planes [KubeadmControlPlane.spec, KubeadmControlPlaneTemplate.spec.template.spec]
    fields:
      kubeadmConfigSpec.clusterConfiguration.dns.imageTag:
        x-kubernetes-validations:
          - rule: self == '' || self.matches(r'^v?[0-9]+\.[0-9]+\.[0-9]+')
            message: must be a CoreDNS version such as v1.12.0
      rolloutStrategy.type: { enum: [RollingUpdate] }
      rolloutStrategy.rollingUpdate.maxSurge: &surge
        x-kubernetes-validations:
          - rule: string(self) in ['0', '1']
            message: must be 0 or 1
      rollout.strategy.rollingUpdate.maxSurge: *surge
      machineNamingStrategy.template: &naming
        x-kubernetes-validations:
          - rule: self == '' || self.contains('{{ .random }}')
            message: must use `{{ .random }}`
          - rule: self == '' || self.matches(r'^(\{\{[^}]*\}\}|[a-z0-9])([-.]*(\{\{[^}]*\}\}|[a-z0-9]))*$')
            message: must give a DNS name, of lower-case letters, digits, `-` and `.`
      machineNaming.template: *naming

  - for: *control-planes
    versions: [v1beta1, v1beta2]
    fields:
      kubeadmConfigSpec.clusterConfiguration:
        x-kubernetes-validations:
          - rule: self.?certificateValidityPeriodDays.orValue(0) <= self.?caCertificateValidityPeriodDays.orValue(3650)
            message: must not be more than `caCertificateValidityPeriodDays`, which is 3650 if unset
            fieldPath: .certificateValidityPeriodDays

  - for: *control-planes
    versions: [v1beta1]
    fields:
      .:
        x-kubernetes-validations:
          - rule: >-
              !self.?kubeadmConfigSpec.?clusterConfiguration.?certificateValidityPeriodDays.hasValue() ||
              self.?rolloutBefore.?certificatesExpiryDays.orValue(0) <
              self.kubeadmConfigSpec.clusterConfiguration.certificateValidityPeriodDays
            message: must be less than `certificateValidityPeriodDays`
            fieldPath: .rolloutBefore.certificatesExpiryDays

  - for: *control-planes
    versions: [v1beta2]
    fields:
      .:
        x-kubernetes-validations:
          - rule: >-
              !self.?kubeadmConfigSpec.?clusterConfiguration.?certificateValidityPeriodDays.hasValue() ||
              self.?rollout.?before.?certificatesExpiryDays.orValue(0) <
              self.kubeadmConfigSpec.clusterConfiguration.certificateValidityPeriodDays
            message: must be less than `certificateValidityPeriodDays`
            fieldPath: .rollout.before.certificatesExpiryDays
      kubeadmConfigSpec:
        x-kubernetes-validations:
          - rule: >-
              self.?initConfiguration.?timeouts.?controlPlaneComponentHealthCheckSeconds.orValue(-1) ==
              self.?joinConfiguration.?timeouts.?controlPlaneComponentHealthCheckSeconds.orValue(-1)
            message: "`timeouts.controlPlaneComponentHealthCheckSeconds` must be the same for init and join, or unset in both"

  # Control planes, but not their templates.
  - for: [KubeadmControlPlane.spec]
    fields:
      .:
        x-kubernetes-validations:
          - rule: >-
              !has(self.replicas) || self.replicas <= 0 || self.replicas % 2 == 1 ||
              self.?kubeadmConfigSpec.?clusterConfiguration.?etcd.?external.hasValue()
            message: must be odd, unless etcd is external
            fieldPath: .replicas
            reason: FieldValueForbidden
      replicas: { default: 1, minimum: 1 }
      # Cluster API adds a missing `v` prefix before it validates the version.
      version:
        x-kubernetes-validations:
          - rule: self.matches(r'^v?(0|[1-9][0-9]*)(\.(0|[1-9][0-9]*)){2}(-[0-9A-Za-z.-]+)?(\+[0-9A-Za-z.-]+)?$')
            message: must be a full version such as v1.34.3
      infrastructureTemplate: { required: [apiVersion, kind, name] }
      infrastructureTemplate.apiVersion: &grouped { pattern: "^[^/]+/[^/]+$" }
      infrastructureTemplate.kind: { minLength: 1 }
      infrastructureTemplate.name: { minLength: 1 }
      machineTemplate.infrastructureRef: { required: [apiVersion, kind, name] }
      machineTemplate.infrastructureRef.apiVersion: *grouped
      machineTemplate.infrastructureRef.kind: { minLength: 1 }
      machineTemplate.infrastructureRef.name: { minLength: 1 }
      rolloutStrategy: { default: {} }
      rolloutStrategy.type: { default: RollingUpdate }
      rolloutStrategy.rollingUpdate: { default: {} }
      rolloutStrategy.rollingUpdate.maxSurge: { default: 1 }
      rollout: { default: {} }
      rollout.strategy: { default: { type: RollingUpdate } }
      rollout.strategy.type: { default: RollingUpdate }
      rollout.strategy.rollingUpdate: { default: {} }
      rollout.strategy.rollingUpdate.maxSurge: { default: 1 }

  - for: [KubeadmControlPlane.spec]
    versions: [v1alpha3, v1beta1]
    fields:
      .:
        x-kubernetes-validations:
          - rule: >-
              self.?replicas.orValue(1) >= 3 || !self.?rolloutStrategy.?rollingUpdate.?maxSurge.hasValue() ||
              string(self.rolloutStrategy.rollingUpdate.maxSurge) != '0'
            message: 0 needs at least 3 replicas
            fieldPath: .rolloutStrategy.rollingUpdate.maxSurge

  - for: [KubeadmControlPlane.spec]
    versions: [v1beta2]
    fields:
      .:
        x-kubernetes-validations:
          - rule: >-
              self.?replicas.orValue(1) >= 3 || !self.?rollout.?strategy.?rollingUpdate.?maxSurge.hasValue() ||
              string(self.rollout.strategy.rollingUpdate.maxSurge) != '0'
            message: 0 needs at least 3 replicas
            fieldPath: .rollout.strategy.rollingUpdate.maxSurge
