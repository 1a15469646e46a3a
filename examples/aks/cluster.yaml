# An AKS cluster with two pools. batch.yaml is the configuration of the second pool's nodes.
#   keelgen render examples/aks --all --out out
apiVersion: cluster.x-k8s.io/v1alpha3
kind: Cluster
metadata: {name: quay}
spec:
  clusterNetwork:
    services: {cidrBlocks: [192.168.0.0/16]}
  controlPlaneRef:
    apiVersion: exp.infrastructure.cluster.x-k8s.io/v1alpha3
    kind: AzureManagedControlPlane
    name: quay
---
apiVersion: exp.infrastructure.cluster.x-k8s.io/v1alpha3
kind: AzureManagedControlPlane
metadata: {name: quay}
spec:
  subscriptionID: 00000000-0000-4000-8000-000000000001
  resourceGroupName: quay
  location: westeurope
  version: v1.34.3
  defaultPoolRef: {name: system}
  additionalTags: {team: platform}
  # Replace this with the output of `base64 <~/.ssh/id_rsa.pub`. Nobody has the private key for this example.
  sshPublicKey: |
    c3NoLXJzYSBBQUFBQjNOemFDMXljMkVBQUFBREFRQUJBQUFCQVFEblZSQnFHSDZGZ2JYQnBzNVpSZmNUc0o3eklVTzFWMTFxSnBreVN1M0V5eTRZ
    QjRLbDdBeXJrMHJ4dXYxNjV0WEFrU2QzZ1B0bGNqWHpNYjJaMWgrVUpLRXdLUWhITEJLRkJXS2FWOFhxV1F5RkRYOTVvWVRQb00wb2hjZWtNQm5n
    Y1JaQ3NIUmFtVVlaWFRRcVc4N01Ba0o0cmdtdFBhejRZaTZ4ZDVybFNMdVdIYURWUHlvdkg5UEd4Y01VQUJvcmdrY09LQVFZSnA5NllPZVlrRURC
    Lzlid1JDSENXOTYvOW1nZDNqWmkwVFlZdVZrQ216OWZnWUpwblpreGNYSmlwbzBMaEltS0tOL2IrcVdiWkNhTkpqOE1uZFVpbVdJUldCbHJPd3FT
    ZjZHb1VkWVFKVFVHejNqTC9uenJ1TTRxOC9reVhkSEk5Vit5OTlud3hUbWogZXhhbXBsZQo=
  # Azure provides this endpoint and the certificate below after it has created the cluster. Only nodes need them.
  controlPlaneEndpoint: {host: quay.westeurope.example.com, port: 443}
---
apiVersion: exp.cluster.x-k8s.io/v1alpha3
kind: MachinePool
metadata: {name: system}
spec:
  clusterName: quay
  replicas: 3
  template:
    spec:
      clusterName: quay
      version: v1.34.3
      bootstrap: {dataSecretName: ""}
      infrastructureRef:
        apiVersion: exp.infrastructure.cluster.x-k8s.io/v1alpha3
        kind: AzureManagedMachinePool
        name: system
---
apiVersion: exp.infrastructure.cluster.x-k8s.io/v1alpha3
kind: AzureManagedMachinePool
metadata: {name: system}
spec: {sku: Standard_D4s_v5, osDiskSizeGB: 128}
---
apiVersion: exp.cluster.x-k8s.io/v1alpha3
kind: MachinePool
metadata: {name: batch}
spec:
  clusterName: quay
  replicas: 2
  template:
    spec:
      clusterName: quay
      version: v1.34.3
      bootstrap: {dataSecretName: ""}
      infrastructureRef:
        apiVersion: exp.infrastructure.cluster.x-k8s.io/v1alpha3
        kind: AzureManagedMachinePool
        name: batch
---
apiVersion: exp.infrastructure.cluster.x-k8s.io/v1alpha3
kind: AzureManagedMachinePool
metadata: {name: batch}
spec: {sku: Standard_D16s_v5, osDiskSizeGB: 128}
---
apiVersion: v1
kind: Secret
metadata: {name: quay-ca}
stringData:
  tls.crt: |
    -----BEGIN CERTIFICATE-----
    MIIBgTCCASegAwIBAgIUfMCGQc+yYBRejFA72KZ7JONmNcowCgYIKoZIzj0EAwIw
    FTETMBEGA1UEAwwKa3ViZXJuZXRlczAgFw0yNjEyMjUxMzA2NThaGA8yMTI2MTIw
    MTEzMDY1OFowFTETMBEGA1UEAwwKa3ViZXJuZXRlczBZMBMGByqGSM49AgEGCCqG
    SM49AwEHA0IABH09OwkTPAhIqHjsvn+91dFJNNzVxXtKmT8V2XJP1p/rBpeYZwZd
    vFA7S9fxAIra65OK5I/B6BHmRfUGaY9Bwi6jUzBRMB0GA1UdDgQWBBSycZJpDh2N
    o7iWZkdN3T+LQPwsZjAfBgNVHSMEGDAWgBSycZJpDh2No7iWZkdN3T+LQPwsZjAP
    BgNVHRMBAf8EBTADAQH/MAoGCCqGSM49BAMCA0gAMEUCIGZKGtkoD2iTeWXFk8kT
    qzZxE7xEYgvv2Uz/telaVAeUAiEA8cBJCHpX0JQh50PjapZXpIDX+IlvyHeWD05g
    SuK0Hj4=
    -----END CERTIFICATE-----
