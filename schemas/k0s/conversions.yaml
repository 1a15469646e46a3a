# What moved between the versions of k0smotron's kinds. docs/conversions.md describes the format.
version: 1
conversions:
  # Every config, wherever its kind keeps it.
  - for:
      - K0sControllerConfig.spec
      - K0sWorkerConfig.spec
      - K0sWorkerConfigTemplate.spec.template.spec
      - K0sControlPlane.spec.k0sConfigSpec
      - K0sControlPlaneTemplate.spec.template.spec.k0sConfigSpec
    from: v1beta1
    to: v1beta2
    emptyIsAbsent: true
    fields:
      preStartCommands: { to: preK0sCommands }
      postStartCommands: { to: postK0sCommands }
      customUserDataRef: { to: provisioner.customUserDataRef }
      ignition:
        - { to: provisioner.ignition }
        - { to: provisioner.type, expression: "'ignition'" }

  - for: [K0sControllerConfig.status, K0sWorkerConfig.status]
    from: v1beta1
    to: v1beta2
    fields:
      ready: { to: initialization.dataSecretCreated }

  - for: [K0sControlPlane.status]
    from: v1beta1
    to: v1beta2
    fields:
      # v1beta1 has both of these, and they say the same.
      initialization.controlPlaneInitialized: {}
      initialized: { to: initialization.controlPlaneInitialized }
      ready: { retired: true }
      unavailableReplicas:
        to: availableReplicas
        expression: "has(parent.replicas) ? optional.of(parent.replicas - self) : optional.none()"
        back: "has(parent.replicas) ? optional.of(parent.replicas - self) : optional.none()"
      updatedReplicas: { to: upToDateReplicas }
