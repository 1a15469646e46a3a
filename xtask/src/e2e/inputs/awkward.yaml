# Values that a renderer is likely to get wrong. `apply.rs` lists the expected results.
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  name: awkward
spec:
  controlPlaneEndpoint: { host: "2001:db8::1", port: 6443 }
---
apiVersion: v1
kind: Secret
metadata:
  name: blobs
data:
  binary: AAH+/w0Ke3s=
  packed: H4sIAAAAAAACAytITM5OTeECAEPgQS8HAAAA
stringData:
  hash: $6$salt$not.a/real.hash
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlane
metadata:
  name: awkward
spec:
  version: v1.34.3
  machineTemplate:
    infrastructureRef: { apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: MachineTemplate, name: any }
  kubeadmConfigSpec:
    initConfiguration:
      nodeRegistration: &registration
        name: '{{ ds.meta_data["local_hostname"] }}'
        taints: []
        kubeletExtraArgs:
          node-labels: "id={{ ds.meta_data['instance_id'] }}"
          max-pods: "100"
    joinConfiguration:
      nodeRegistration: *registration
    ntp: { enabled: false }
    users:
      - name: app
        gecos: "* App #1"
        groups: adm,sudo
        shell: /bin/bash
        sudo: "ALL=(ALL) NOPASSWD: ALL"
        lockPassword: false
        passwdFrom: { secret: { name: blobs, key: hash } }
        sshAuthorizedKeys: ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g a: #b"]
    diskSetup:
      partitions:
        - { device: /w/parted.img, layout: true, tableType: gpt }
      filesystems:
        - { device: /w/d1.img, filesystem: ext4, label: d1 }
    mounts:
      - [LABEL=d1, /var/lib/my-data, ext4, noatime, "0", "2"]
    files:
      - { path: /srv/owned, owner: "app:adm", permissions: "0640", content: "mine\n" }
      - { path: /srv/empty, content: "" }
      - { path: /srv/binary, contentFrom: { secret: { name: blobs, key: binary } } }
      - { path: /srv/base64, encoding: base64, content: "e3sgdjEucmVnaW9uIH19\n" }
      - { path: /srv/gzip, encoding: gzip, contentFrom: { secret: { name: blobs, key: packed } } }
      - { path: /srv/gzip-base64, encoding: gzip+base64, content: H4sIAAAAAAACAytITM5OTeECAEPgQS8HAAAA }
      - { path: /srv/indented, content: "    first\nsecond\n\n\n" }
      - { path: /srv/yes, content: "yes", permissions: "644" }
      - { path: "/srv/it's a: name", content: "a\r\n\x7f\u0085\u2028\U0001F600 100%\n", permissions: "0600" }
      - { path: /srv/existing, append: true, content: "new {{ ds.meta_data['local_hostname'] }}\n" }
      - { path: /srv/replaced, content: "new\n" }
      - { path: /srv/alike, content: "{{ .Id }} ${#a[@]} {%s} {# b #} {{ nope }}\n" }
      - { path: /srv/mixed, content: " {{ ds.meta_data[\"local_hostname\"] }}\n{{{ v1.instance_id }}} {{ .Id }} \"\\\n" }
      - { path: /srv/block, content: "{% if v1.instance_id == 'i-1' %}\none\n{% else %}\nother\n{% endif %}\nend\n" }
      - { path: /srv/version, contentFormat: Template, content: "{{ .controlPlane.version }}\n" }
    preKubeadmCommands:
      - 'printf ''%s\n'' "it''s: \"a\" \\ b" >/srv/quotes'
      - cd /srv && export CARRIED=over
      - cat >spanned <<EOF
      - $CARRIED {{ local_hostname }} {{ .Id }}
      - EOF
      - test -e /nowhere && echo forgiven
    postKubeadmCommands:
      - echo "$CARRIED" >after
