# What moved between the versions of Cluster API's kubeadm kinds. docs/conversions.md describes the format.
version: 1
conversions:
  # v1alpha3 requires fields that may be unset. Go writes their zero values.
  - for: [KubeadmConfig.spec, KubeadmConfigTemplate.spec.template.spec, KubeadmControlPlane.spec.kubeadmConfigSpec]
    from: v1alpha3
    to: v1beta1
    emptyIsAbsent: true
    fields:
      clusterConfiguration.dns.type: { retired: true }
      clusterConfiguration.useHyperKubeImage: { retired: true }
      diskSetup.filesystems[].label: { default: "" }
      initConfiguration.localAPIEndpoint.advertiseAddress: { default: "" }
      initConfiguration.localAPIEndpoint.bindPort: { default: 0 }
      joinConfiguration.controlPlane.localAPIEndpoint.advertiseAddress: { default: "" }
      joinConfiguration.controlPlane.localAPIEndpoint.bindPort: { default: 0 }
      joinConfiguration.discovery.bootstrapToken.token: { default: "" }
      joinConfiguration.discovery.bootstrapToken.unsafeSkipCAVerification: { default: false }

  - for: [KubeadmConfig, KubeadmControlPlane]
    from: v1alpha3
    to: v1beta1
    fields:
      spec.infrastructureTemplate: { to: spec.machineTemplate.infrastructureRef }
      spec.nodeDrainTimeout: { to: spec.machineTemplate.nodeDrainTimeout }
      spec.upgradeAfter: { to: spec.rolloutAfter }
      status.bootstrapData: { retired: true }

  # Every config, wherever its kind keeps it.
  - for:
      - KubeadmConfig.spec
      - KubeadmConfigTemplate.spec.template.spec
      - KubeadmControlPlane.spec.kubeadmConfigSpec
      - KubeadmControlPlaneTemplate.spec.template.spec.kubeadmConfigSpec
    from: v1beta1
    to: v1beta2
    emptyIsAbsent: true
    fields:
      clusterConfiguration.apiServer.extraArgs: { as: name-value-list }
      clusterConfiguration.controllerManager.extraArgs: { as: name-value-list }
      clusterConfiguration.scheduler.extraArgs: { as: name-value-list }
      clusterConfiguration.etcd.local.extraArgs: { as: name-value-list }
      initConfiguration.nodeRegistration.kubeletExtraArgs: { as: name-value-list }
      joinConfiguration.nodeRegistration.kubeletExtraArgs: { as: name-value-list }

      clusterConfiguration.apiServer.timeoutForControlPlane:
        - { to: initConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds, as: seconds }
        - { to: joinConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds, as: seconds }
      initConfiguration.bootstrapTokens[].ttl: { to: "initConfiguration.bootstrapTokens[].ttlSeconds", as: seconds }
      joinConfiguration.discovery.timeout: { to: joinConfiguration.timeouts.tlsBootstrapSeconds, as: seconds }
      # v1beta1 requires `layout` even beside `diskLayout`, and v1beta2 allows only one of them.
      diskSetup.partitions[].layout:
        expression: "size(parent.?diskLayout.orValue([])) > 0 ? optional.none() : optional.of(self)"
        back: self
        default: false
        note: it had no effect beside `diskLayout`

      clusterConfiguration.clusterName: { retired: true, note: Cluster API now uses the name of the Cluster }
      clusterConfiguration.kubernetesVersion: { retired: true, note: Cluster API now uses the version of the Machine }
      clusterConfiguration.networking: { retired: true, note: set `spec.clusterNetwork` in the Cluster }
      useExperimentalRetryJoin: { retired: true, note: current releases of kubeadm retry a join themselves }
      clusterConfiguration.apiVersion: &unused { retired: true, note: "it had no effect, so you can remove it" }
      clusterConfiguration.kind: *unused
      initConfiguration.apiVersion: *unused
      initConfiguration.kind: *unused
      joinConfiguration.apiVersion: *unused
      joinConfiguration.kind: *unused

  # Control planes and their templates.
  - for: [KubeadmControlPlane.spec, KubeadmControlPlaneTemplate.spec.template.spec]
    from: v1beta1
    to: v1beta2
    fields:
      kubeadmConfigSpec: { default: {} }
      machineTemplate.infrastructureRef: { to: machineTemplate.spec.infrastructureRef }
      machineTemplate.infrastructureRef.apiVersion:
        to: machineTemplate.spec.infrastructureRef.apiGroup
        expression: self.split('/')[0]
        back: self + '/v1beta1'
        backWarning: names no version, so the reference gets v1beta1; check that the provider serves that version
        note: Cluster API now finds the provider's version itself
      machineTemplate.infrastructureRef.namespace: { retired: true, note: the template is in the same namespace }
      machineTemplate.infrastructureRef.fieldPath: *unused
      machineTemplate.infrastructureRef.resourceVersion: *unused
      machineTemplate.infrastructureRef.uid: *unused
      machineTemplate.readinessGates: { to: machineTemplate.spec.readinessGates }
      machineTemplate.taints: { to: machineTemplate.spec.taints }
      machineTemplate.nodeDrainTimeout: { to: machineTemplate.spec.deletion.nodeDrainTimeoutSeconds, as: seconds }
      machineTemplate.nodeDeletionTimeout: { to: machineTemplate.spec.deletion.nodeDeletionTimeoutSeconds, as: seconds }
      machineTemplate.nodeVolumeDetachTimeout:
        { to: machineTemplate.spec.deletion.nodeVolumeDetachTimeoutSeconds, as: seconds }
      machineNamingStrategy: { to: machineNaming }
      remediationStrategy: { to: remediation }
      remediationStrategy.retryPeriod: { to: remediation.retryPeriodSeconds, as: seconds }
      remediationStrategy.minHealthyPeriod: { to: remediation.minHealthyPeriodSeconds, as: seconds }
      rolloutAfter: { to: rollout.after }
      rolloutBefore: { to: rollout.before }
      rolloutStrategy: { to: rollout.strategy }
      rolloutStrategy.type: { default: RollingUpdate }

  - for: [KubeadmControlPlaneTemplate]
    from: v1beta1
    to: v1beta2
    fields:
      spec.template.spec: { default: { kubeadmConfigSpec: {} } }

  # What v1beta1 has under `v1beta2` is now the status itself, and the older fields are under `deprecated`.
  - for: [KubeadmConfig.status, KubeadmControlPlane.status]
    from: v1beta1
    to: v1beta2
    fields:
      conditions: { to: deprecated.v1beta1.conditions }
      failureMessage: { to: deprecated.v1beta1.failureMessage }
      failureReason: { to: deprecated.v1beta1.failureReason }
      readyReplicas: { to: deprecated.v1beta1.readyReplicas }
      unavailableReplicas: { to: deprecated.v1beta1.unavailableReplicas }
      updatedReplicas: { to: deprecated.v1beta1.updatedReplicas }
      v1beta2.availableReplicas: { to: availableReplicas }
      v1beta2.conditions: { to: conditions }
      v1beta2.readyReplicas: { to: readyReplicas }
      v1beta2.upToDateReplicas: { to: upToDateReplicas }
      initialized: { to: initialization.controlPlaneInitialized }
      lastRemediation.timestamp: { to: lastRemediation.time }

  - for: [KubeadmConfig.status]
    from: v1beta1
    to: v1beta2
    fields:
      ready: { to: initialization.dataSecretCreated }

  - for: [KubeadmControlPlane.status]
    from: v1beta1
    to: v1beta2
    fields:
      ready: { retired: true }
