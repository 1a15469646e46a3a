# A class for machines that you boot yourself, so it has no infrastructure templates that matter.
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlaneTemplate
metadata:
  name: control-plane
spec:
  template:
    spec:
      kubeadmConfigSpec:
        initConfiguration:
          nodeRegistration: { imagePullPolicy: IfNotPresent }
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata:
  name: worker
spec:
  template:
    spec:
      joinConfiguration:
        nodeRegistration: { imagePullPolicy: IfNotPresent }
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata:
  name: machines
spec:
  infrastructure:
    templateRef: { apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: ClusterTemplate, name: none }
  controlPlane:
    templateRef:
      { apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlaneTemplate, name: control-plane }
    machineInfrastructure: &machine
      templateRef: { apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: MachineTemplate, name: none }
  workers:
    machineDeployments:
      - class: worker
        bootstrap:
          templateRef: { apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate, name: worker }
        infrastructure: *machine
  variables:
    - name: sshKey
      required: true
      schema:
        openAPIV3Schema: { type: string, minLength: 1, description: The public key of the user kube. }
    - name: maxPods
      schema:
        openAPIV3Schema:
          type: integer
          description: How many Pods a worker may run.
          minimum: 10
  patches:
    - name: user
      definitions:
        - selector: &controlPlane
            apiVersion: controlplane.cluster.x-k8s.io/v1beta2
            kind: KubeadmControlPlaneTemplate
            matchResources: { controlPlane: true }
          jsonPatches:
            - op: add
              path: /spec/template/spec/kubeadmConfigSpec/users
              valueFrom: &users
                template: |
                  - name: kube
                    sudo: "ALL=(ALL) NOPASSWD: ALL"
                    sshAuthorizedKeys: [{{ quote .sshKey }}]
        - selector: &workers
            apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
            kind: KubeadmConfigTemplate
            matchResources: { machineDeploymentClass: { names: [worker] } }
          jsonPatches:
            - { op: add, path: /spec/template/spec/users, valueFrom: *users }
    - name: maxPods
      enabledIf: "{{ if .maxPods }}true{{ end }}"
      definitions:
        - selector: *workers
          jsonPatches:
            - op: add
              path: /spec/template/spec/joinConfiguration/nodeRegistration/kubeletExtraArgs
              valueFrom:
                template: "[{name: max-pods, value: '{{ .maxPods }}'}]"
