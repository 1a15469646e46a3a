# A cluster that is built from the class in clusterclass.yaml. docs/tutorial.md boots it.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: lab
spec:
  # There is no load balancer, so this is the address of the init node.
  controlPlaneEndpoint: { host: 192.0.2.11, port: 6443 }
  topology:
    classRef: { name: machines }
    version: v1.34.3
    workers:
      machineDeployments:
        - { class: worker, name: general }
    variables:
      # Replace this with your own public key.
      - name: sshKey
        value: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAf+x3vfYNGkfkPpVN5I0KWhtiIki9gl218gh9Pj0NH+ example
      - name: maxPods
        value: 60
