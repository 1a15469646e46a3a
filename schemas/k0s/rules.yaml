# What k0smotron's webhooks add to the k0s schemas, and faults that would otherwise show only at boot.
version: 1
rules:
  # Every config, wherever its kind keeps it. k0smotron checks only the files of a K0sWorkerConfig.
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
            message: has no effect beside `secretRef`
            fieldPath: .configMapRef
            severity: warning
      provisioner.customUserDataRef: *custom-user-data
      # A folder's name is also written into scripts, where Jinja could not be told from it.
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
            message: has no effect unless `type` is `ignition`
            fieldPath: .ignition
            severity: warning

  - for: *configs
    versions: [v1beta1]
    fields:
      .:
        x-kubernetes-validations:
          - rule: >-
              !has(self.ignition) || self.ignition.variant != 'flatcar' ||
              self.?preInstalledK0s.orValue(false) || !self.k0sInstallDir.startsWith('/usr/')
            message: &read-only /usr is read-only on Flatcar; use /opt/bin
            fieldPath: .k0sInstallDir
            severity: warning

  - for: *configs
    versions: [v1beta2]
    fields:
      .:
        x-kubernetes-validations:
          - rule: >-
              !self.?provisioner.?ignition.hasValue() || self.provisioner.ignition.variant != 'flatcar' ||
              self.?preInstalledK0s.orValue(false) || !self.k0sInstallDir.startsWith('/usr/')
            message: *read-only
            fieldPath: .k0sInstallDir
            severity: warning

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
