# The defaults and checks of k0smotron's webhooks, and checks for errors that would otherwise appear only at boot.
version: 1
rules:
  # The config spec in every kind that has one. k0smotron itself checks only the files of a K0sWorkerConfig.
  - for: &configs
      - K0sControlPlane.spec.k0sConfigSpec
      - K0sControlPlaneTemplate.spec.template.spec.k0sConfigSpec
      - K0sControllerConfig.spec
      - K0sWorkerConfig.spec
      - K0sWorkerConfigTemplate.spec.template.spec
    fields:
      files:
        x-kubernetes-list-type: map
        x-kubernetes-list-map-keys: [path]
      files[]:
        required: [path]
        x-kubernetes-validations:
          - rule: "!has(self.contentFrom) || self.?content.orValue('') == ''"
            message: a file takes `content` or `contentFrom`, not both
            fieldPath: .contentFrom
          - rule: has(self.contentFrom) || self.?content.orValue('') != ''
            message: a file needs `contentFrom`, or a `content` that is not empty
            reason: FieldValueRequired
      files[].path:
        x-kubernetes-validations:
          - rule: self.matches(r'^(/|\\|[A-Za-z]:[/\\])')
            message: must be an absolute path
      files[].permissions:
        x-kubernetes-validations:
          - rule: self.matches('^((0o)?0*[0-7]{1,4})?$')
            message: must be an octal mode such as "0644"
      files[].content: { secret: true }
      files[].contentFrom:
        x-kubernetes-validations:
          - rule: has(self.secretRef) != has(self.configMapRef)
            message: needs exactly one of `secretRef` and `configMapRef`
      files[].contentFrom.secretRef.name: { minLength: 1 }
      files[].contentFrom.configMapRef.name: { minLength: 1 }
      customUserDataRef: &custom-user-data
        x-kubernetes-validations:
          - rule: has(self.secretRef) || has(self.configMapRef)
            message: needs `secretRef` or `configMapRef`
            reason: FieldValueRequired
          - rule: "!has(self.secretRef) || !has(self.configMapRef)"
            message: would not be read beside `secretRef`; keep one of them
            fieldPath: .configMapRef
      provisioner.customUserDataRef: *custom-user-data
      # The path is also written into scripts, where a `{` could be mistaken for Jinja syntax.
      k0sInstallDir: &folder
        x-kubernetes-validations:
          - rule: self.matches(r'^((/|\\|[A-Za-z]:)[^{\x00-\x1f\x7f]*)?$')
            message: must be an absolute path, without `{` or a control character
      workingDir: *folder
      .:
        x-kubernetes-validations:
          - rule: >-
              self.?preInstalledK0s.orValue(false) || self.?downloadURL.orValue('') == '' ||
              self.downloadURL.matches(r'^(?i:https?|oci)://[A-Za-z0-9\[{]') &&
              self.downloadURL.matches(r'^([^{}\x00-\x20\x7f]|\{\{ *[A-Za-z0-9_.]+ *\}\})+$') &&
              (self.downloadURL.contains('{{') || isURL(self.downloadURL))
            message: must be an http://, https:// or oci:// URL
            fieldPath: .downloadURL
          - rule: >-
              self.?preInstalledK0s.orValue(false) || !self.?downloadURL.orValue('').matches('^(?i:oci)://') ||
              self.downloadURL.matches('@sha(256|512):[0-9a-z]+$')
            message: an oci:// URL names a blob by its digest, as in oci://HOST/NAME@sha256:DIGEST
            fieldPath: .downloadURL
          - rule: "!self.?preInstalledK0s.orValue(false) || self.?downloadURL.orValue('') == ''"
            message: has no effect, as `preInstalledK0s` is true
            fieldPath: .downloadURL
            severity: warning
      args[]:
        x-kubernetes-validations:
          - rule: >-
              self.findAll(r'--(register-with-)?taints[= ]\S+').all(flag, flag.matches(r'[$`{]') ||
              flag.replace('"', '').replace("'", '').split(',').all(taint,
              taint.matches('(taints=|:(NoSchedule|PreferNoSchedule|NoExecute))$')))
            message: each taint must be `key=value:Effect` or `key:Effect`, with an effect such as NoSchedule
      tunneling.serverNodePort: { minimum: 1, maximum: 65535 }
      tunneling.serverAddress:
        x-kubernetes-validations:
          - rule: self == '' || isIP(self) || !format.dns1123Subdomain().validate(self.lowerAscii()).hasValue()
            message: must be a DNS name or an IP address
      ignition.additionalConfig: { secret: true }
      provisioner.ignition.additionalConfig: { secret: true }
      provisioner:
        x-kubernetes-validations:
          - rule: "!has(self.ignition) || self.type == 'ignition'"
            message: "is read only with `type: ignition`; set that, or remove this"
            fieldPath: .ignition
          - rule: "!has(self.customUserDataRef) || self.type != 'ignition'"
            message: &no-cloud-config Ignition cannot express a cloud-config; move its settings to `additionalConfig`
            fieldPath: .customUserDataRef

  - for: *configs
    versions: [v1beta1]
    fields:
      .:
        x-kubernetes-validations:
          - rule: "!has(self.customUserDataRef) || !has(self.ignition)"
            message: *no-cloud-config
            fieldPath: .customUserDataRef
          # /usr/local/bin is allowed because it may be the default, which rendering replaces.
          - rule: >-
              !has(self.ignition) || self.?preInstalledK0s.orValue(false) || !self.k0sInstallDir.matches('^/usr(/|$)') ||
              self.k0sInstallDir == '/usr/local/bin' ||
              self.ignition.variant != 'flatcar' && self.k0sInstallDir.matches('^/usr/local(/|$)')
            message: &read-only is read-only on this system; use /opt/bin
            fieldPath: .k0sInstallDir

  - for: *configs
    versions: [v1beta2]
    fields:
      .:
        x-kubernetes-validations:
          - rule: >-
              !self.?provisioner.?ignition.hasValue() || self.?preInstalledK0s.orValue(false) ||
              !self.k0sInstallDir.matches('^/usr(/|$)') || self.k0sInstallDir == '/usr/local/bin' ||
              self.provisioner.ignition.variant != 'flatcar' && self.k0sInstallDir.matches('^/usr/local(/|$)')
            message: *read-only
            fieldPath: .k0sInstallDir

  # Control planes and their templates.
  - for: [K0sControlPlane.spec, K0sControlPlaneTemplate.spec.template.spec]
    fields:
      version:
        x-kubernetes-validations:
          - &full-version
            rule: self == '' || self.matches(r'^v?[0-9]+(\.[0-9]+){2}(-[0-9A-Za-z.-]+)?(\+k0s\.[0-9A-Za-z.-]+)?$')
            message: must be a version such as v1.34.3+k0s.0
          - rule: "!self.matches(r'^v?1\\.31\\.1($|[-+])')"
            message: no build of 1.31.1 can run a control plane; use 1.31.2 or later
          - rule: self == '' || self.contains('+k0s.')
            message: has no `+k0s.` suffix, so the build is taken to be `+k0s.0`
            severity: warning
      .:
        x-kubernetes-validations:
          - rule: >-
              self.?updateStrategy.orValue('') != 'Recreate' ||
              !has(self.k0sConfigSpec.args) || !('--single' in self.k0sConfigSpec.args)
            message: cannot be `Recreate` with the argument `--single`, as no new controller can join
            fieldPath: .updateStrategy
            reason: FieldValueForbidden
      k0sConfigSpec.provisioner.platform:
        x-kubernetes-validations:
          - rule: self != 'windows'
            message: a controller cannot run Windows
      k0sConfigSpec.provisioner.type:
        x-kubernetes-validations:
          - rule: "!self.startsWith('powershell')"
            message: PowerShell is for Windows, which a controller cannot run

  - for: [K0sControlPlane.spec]
    fields:
      version:
        x-kubernetes-validations:
          - rule: >-
              !isSemver(self, true) || !isSemver(oldSelf, true) ||
              semver(self, true).minor() - semver(oldSelf, true).minor() <= 1
            message: cannot rise by more than one minor version at a time

  - for: [K0sControllerConfig.spec]
    fields:
      version:
        x-kubernetes-validations: [*full-version]

  # Workers and their templates.
  - for: &workers [K0sWorkerConfig.spec, K0sWorkerConfigTemplate.spec.template.spec]
    fields:
      version:
        x-kubernetes-validations:
          - rule: "!self.contains('-k0s.')"
            message: must have `+k0s.`, not `-k0s.`

  - for: *workers
    versions: [v1beta2]
    fields:
      .:
        x-kubernetes-validations:
          - rule: >-
              self.?provisioner.?platform.orValue('') != 'windows' ||
              isSemver(self.?version.orValue(''), true) && !semver(self.version, true).isLessThan(semver('1.34.2'))
            message: Windows needs v1.34.2+k0s.0 or later
            fieldPath: .version

  # The final k0s config that a node receives, with the Cluster's values filled in. The defaults are k0s's own.
  - for: [cluster-config]
    fields:
      spec:
        default: {}
        x-kubernetes-validations:
          - rule: >-
              [[self.api.port, self.api.k0sApiPort, self.konnectivity.agentPort, self.konnectivity.adminPort, 10257, 10259] +
              (self.?storage.?type.orValue('etcd') == 'etcd' ? [2379, 2380] : [])]
              .all(ports, ports.all(port, port == 0 || ports.exists_one(other, other == port)))
            message: >-
              two services would listen on one port; `api.port` (6443), `api.k0sApiPort` (9443) and the ports of
              `konnectivity` (8132, 8133) must differ from each other, from etcd's 2379 and 2380, and from 10257 and 10259
      spec.api: { default: {} }
      spec.api.port: { default: 6443 }
      spec.api.k0sApiPort: { default: 9443 }
      spec.api.externalAddress:
        x-kubernetes-validations:
          - rule: >-
              self == '' || self.contains('{') || (isIP(self) ? !ip(self).isUnspecified() :
              self.matches(r'^(\w[\w-]{0,62}(\.\w[\w-]{0,62})*\.?(:[0-9]{1,5})?|\[[0-9A-Fa-f:.]+\]:[0-9]{1,5})$'))
            message: must be a DNS name or an IP address, with an optional port and no scheme
      spec.konnectivity: { default: {} }
      spec.konnectivity.agentPort: { default: 8132 }
      spec.konnectivity.adminPort: { default: 8133 }
      spec.network:
        default: {}
        x-kubernetes-validations:
          - rule: >-
              !isCIDR(self.podCIDR) || !isCIDR(self.serviceCIDR) ||
              cidr(self.podCIDR).ip().family() == cidr(self.serviceCIDR).ip().family()
            messageExpression: >-
              'the pod range ' + self.podCIDR + ' and the service range ' + self.serviceCIDR +
              ' must both be IPv4 or both IPv6; set `podCIDR` and `serviceCIDR`, or the ranges of the Cluster'
          # A custom CNI plugin does not have to take its addresses from `podCIDR`.
          - rule: >-
              self.?provider.orValue('') == 'custom' ||
              [[self.podCIDR, self.serviceCIDR], [self.dualStack.?IPv6podCIDR.orValue(''), self.dualStack.?IPv6serviceCIDR.orValue('')]]
              .all(pair, !isCIDR(pair[0]) || !isCIDR(pair[1]) ||
              !cidr(pair[0]).containsIP(cidr(pair[1]).ip()) && !cidr(pair[1]).containsIP(cidr(pair[0]).ip()))
            message: the pod and service ranges overlap; by default they are 10.244.0.0/16 and 10.96.0.0/12
          - rule: >-
              !self.dualStack.enabled || self.?provider.orValue('') != 'calico' ||
              self.?calico.?mode.orValue('').matches(r'^bird$|\{')
            message: "k0s runs a dual stack on Calico only with `calico.mode: bird`, and the default is `vxlan`"
          - rule: "!self.dualStack.enabled || !isCIDR(self.podCIDR) || cidr(self.podCIDR).ip().family() == 4"
            message: must be the IPv4 range of a dual stack; the IPv6 one goes in `dualStack`
            fieldPath: .podCIDR
      spec.network.podCIDR: { default: 10.244.0.0/16, minLength: 1 }
      spec.network.serviceCIDR: { default: 10.96.0.0/12, minLength: 1 }
      spec.network.clusterDomain: { minLength: 1 }
      spec.network.dualStack:
        default: {}
        x-kubernetes-validations:
          - rule: "!self.enabled || self.?IPv6podCIDR.orValue('') != '' && self.?IPv6serviceCIDR.orValue('') != ''"
            message: a dual stack needs both `IPv6podCIDR` and `IPv6serviceCIDR`, here or among the ranges of the Cluster
      spec.network.dualStack.enabled: { default: false }
