# Every download route, with values that need quoting. The first controller is old enough for the leave hook.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: c}
spec:
  controlPlaneEndpoint: {host: 192.0.2.10, port: 6443}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: K0sControlPlane
metadata: {name: first}
spec:
  version: v1.31.5+k0s.0
  machineTemplate: {infrastructureRef: {}}
  k0sConfigSpec:
    k0sInstallDir: /opt/it's $(a) 100%
    workingDir: /srv/a b
    args: [--enable-worker --no-taints, --kubelet-extra-args "--a=b --c=d"]
    preStartCommands: [export A=pre, note "$A"]
    postStartCommands: [note "post $A"]
    tunneling: {enabled: true, serverAddress: frp.example}
    customUserDataRef: {configMapRef: {name: more, key: value}}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: K0sControllerConfig
metadata: {name: second}
spec:
  version: v1.34.3
  downloadURL: https://files.example/k0s?a=$b&c='d'
  k0sInstallDir: /opt/bin
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: K0sWorkerConfig
metadata: {name: third}
spec:
  downloadURL: oci://registry.example/k0s@sha256:0f
  k0sInstallDir: /opt/bin
  args:
    - --labels=host={{ ds.meta_data["local_hostname"] }}
    - --kubelet-extra-args
    - --a=$(basename '/a b/b')
    - --kubelet-extra-args='--c=d'
  files:
    - {path: /srv/plain, content: "{{ .Id }} ${#a[@]}"}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: more}
data:
  value: |
    #cloud-config
    runcmd:
      - [note, it's custom, {{ v1.local_hostname }}]
    write_files:
      - {path: /srv/custom, content: mine, permissions: 0600}
