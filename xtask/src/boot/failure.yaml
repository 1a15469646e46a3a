    # This patch is appended to those of examples/clusterclass/clusterclass.yaml. `failure.rs` lists the expected results.
    - name: failure
      definitions:
        - selector: *controlPlane
          jsonPatches:
            - op: add
              path: /spec/template/spec/kubeadmConfigSpec/preKubeadmCommands
              value: [touch /srv/before, sh -c 'exit 7', touch /srv/after]
            - { op: add, path: /spec/template/spec/kubeadmConfigSpec/postKubeadmCommands, value: [touch /srv/post] }
