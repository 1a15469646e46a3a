# Every step, with values that a shell or Jinja would interpret if they were not escaped.
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: CK8sConfig
metadata:
  name: node
spec:
  version: v1.34.3
  nodeName: "{{ v1.local_hostname }}"
  channel: it's $(note injected) "edge" *
  httpsProxy: http://user:pa$$`word`@proxy.example:3128
  noProxy: 10.0.0.0/8,.example
  snapstoreProxyDomain: store.example
  snapstoreProxyId: a b
  preRunCommands: ['note pre "$NO_PROXY"']
  postRunCommands: ["note post /run/cluster-api/*.complete"]
  controlPlane:
    microclusterAddress: fd00::1
  extraKubeletArgs:
    --gone: null
    --provider-id: lxc:///{{ ds.meta_data["local-hostname"] }}
    --text: "yes {{ .Id }}"
  files:
    - { path: /capi/manifests/b c.yaml, content: b }
    - { path: /capi/manifests/A.yaml, content: a }
    - { path: /capi/manifests/empty.yaml }
    - { path: /capi/images/b.tar, content: b }
    - { path: /capi/images/a/z.tar, content: z }
    - { path: /capi/images/platform, content: "linux/arm64\n" }
    - { path: /capi/etc/timeout-seconds, content: "3" }
    - { path: /capi/etc/extra-config.yaml, content: "containerd-base-dir: /opt/c" }
---
apiVersion: v1
kind: Secret
metadata:
  name: kubernetes-token
stringData:
  value: secret-auth
  node-token-node: secret-node
  node-token-node-init: secret-node
  node-token-node-control-plane: secret-node
  node-token-node-worker: secret-node
