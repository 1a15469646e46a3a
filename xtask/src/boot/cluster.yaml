    # These patches are appended to those of examples/clusterclass/clusterclass.yaml.
    - name: slowMachinesWithoutRegistry
      definitions:
        - selector: *controlPlane
          jsonPatches:
            # A probe each second takes much of an emulated CPU, and restarting a slow server only makes it slower.
            - op: add
              path: /spec/template/spec/kubeadmConfigSpec/files
              value:
                - path: /etc/kubernetes/patches/etcd+json.yaml
                  content: &probes |
                    - { op: remove, path: /spec/containers/0/livenessProbe }
                    - { op: replace, path: /spec/containers/0/readinessProbe/periodSeconds, value: 20 }
                - { path: /etc/kubernetes/patches/kube-apiserver+json.yaml, content: *probes }
                - { path: /etc/kubernetes/patches/kube-scheduler+json.yaml, content: *probes }
            - op: add
              path: /spec/template/spec/kubeadmConfigSpec/clusterConfiguration
              value:
                etcd:
                  local:
                    # Debian's release. kubeadm chooses etcd's flags by this tag.
                    imageTag: 3.5.16-0
                    extraArgs:
                      # A member that waits for the CPU must not cause an election.
                      - { name: heartbeat-interval, value: "1000" }
                      - { name: election-timeout, value: "10000" }
                      # It would log nearly every request as slow.
                      - { name: log-level, value: error }
                apiServer:
                  extraArgs:
                    # A cache for each resource keeps the server and etcd busy even without clients.
                    - { name: watch-cache, value: "false" }
                    # etcd often takes longer than the default of 2 s.
                    - { name: etcd-healthcheck-timeout, value: 14s }
                    - { name: etcd-readycheck-timeout, value: 14s }
                controllerManager:
                  extraArgs:
                    # Joining needs only these.
                    - { name: controllers, value: "bootstrapsigner,csrapproving,csrsigning" }
                    # A leader exits if it is slow to renew its lease. A much longer lease would delay its successor.
                    - &lease { name: leader-elect-lease-duration, value: 70s }
                    - &renew { name: leader-elect-renew-deadline, value: 60s }
                    - &retry { name: leader-elect-retry-period, value: 15s }
                scheduler:
                  extraArgs: [*lease, *renew, *retry]
            - op: add
              path: /spec/template/spec/kubeadmConfigSpec/initConfiguration
              value:
                # The guests have no images of CoreDNS and kube-proxy, and a node is Ready without them.
                skipPhases: [addon]
                patches: &patches { directory: /etc/kubernetes/patches }
                # The defaults are too short on a busy host. The first also sets how long the startup probes wait.
                timeouts:
                  controlPlaneComponentHealthCheckSeconds: 1200
                  kubeletHealthCheckSeconds: 1200
                  kubernetesAPICallSeconds: 600
            - op: add
              path: /spec/template/spec/kubeadmConfigSpec/joinConfiguration
              value:
                patches: *patches
                timeouts:
                  controlPlaneComponentHealthCheckSeconds: 1200
                  discoverySeconds: 1800
                  etcdAPICallSeconds: 1200
                  kubeletHealthCheckSeconds: 1200
                  kubernetesAPICallSeconds: 600
                  # The kubelet gets its certificate through the node's own API server, which has to start first.
                  tlsBootstrapSeconds: 1200
        - selector: *workers
          jsonPatches:
            - op: add
              path: /spec/template/spec/joinConfiguration/timeouts
              value: { kubeletHealthCheckSeconds: 1200, kubernetesAPICallSeconds: 600 }
    # This is only here to be checked. `worker.rs` lists the expected results.
    - name: awkwardContents
      definitions:
        - selector: *workers
          jsonPatches:
            - op: add
              path: /spec/template/spec/users/-
              value: { name: app, gecos: "* App #1", groups: "adm,builders", shell: /bin/bash, homeDir: /srv/app }
            - op: add
              path: /spec/template/spec/diskSetup
              value:
                partitions:
                  - { device: /dev/disk/by-id/virtio-extra, layout: true, tableType: gpt }
                filesystems:
                  - { device: /dev/disk/by-id/virtio-extra, partition: "1", filesystem: ext4, label: data }
            - op: add
              path: /spec/template/spec/mounts
              value:
                - [LABEL=data, /srv/data, ext4, noatime]
            - op: add
              path: /spec/template/spec/files
              value:
                - { path: /srv/data/owned, owner: "app:builders", permissions: "0640", content: "on the second disk\n" }
                - { path: "/srv/it's a: name", permissions: "0600", content: "a\r\n\t\x7f\u0085\u2028\U0001F600 100%\n" }
                - { path: /srv/indented, permissions: "755", content: "    first\nsecond \n\n\n" }
                - { path: /srv/yes, permissions: "0444", content: "yes" }
                - { path: /srv/binary, encoding: base64, content: AAH+/w0Ke3s= }
                - { path: /srv/jinja, content: "{{ v1.local_hostname }} {{ .Id }} ${#a[@]} {%s} \"\\\n" }
                - { path: /etc/hosts, append: true, content: "192.0.2.1 gateway\n" }
            - op: add
              path: /spec/template/spec/postKubeadmCommands
              value:
                - 'printf ''%s\n'' "it''s: \"a\" \\ b" >/srv/quotes'
