# One Canonical Kubernetes worker, without any Cluster API objects. Pass its token with --join-token-file.
apiVersion: ck8s.keelgen/v1
kind: JoinWorkerInput
metadata:
  name: worker-1
kubernetesVersion: v1.34.3
microclusterPort: 2380
nodeName: worker-1
configFileContents: |
  extra-node-kubelet-args:
    --max-pods: "200"
