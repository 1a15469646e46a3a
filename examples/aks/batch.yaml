# An aksnodeconfig.v1.Configuration. Its CA, version, VM size and network settings come from cluster.yaml.
version: v1
api_server_config:
  api_server_name: quay.westeurope.example.com
auth_config:
  subscription_id: 00000000-0000-4000-8000-000000000001
  tenant_id: 00000000-0000-4000-8000-000000000002
  service_principal_id: msi
  assigned_identity_id: 00000000-0000-4000-8000-000000000003
  use_managed_identity_extension: true
bootstrapping_config:
  bootstrapping_auth_method: BOOTSTRAPPING_AUTH_METHOD_SECURE_TLS_BOOTSTRAPPING
cluster_config:
  location: westeurope
  resource_group: MC_quay_quay_westeurope
  primary_scale_set: aks-batch-vmss
  use_instance_metadata: true
  cluster_network_config:
    vnet_name: quay
    route_table: aks-routes
    security_group_name: aks-nodes
kube_binary_config:
  pod_infra_container_image_url: registry.example.com/pause:3.10
kubelet_config:
  kubelet_flags:
    --anonymous-auth: "false"
    --authorization-mode: Webhook
    --cloud-provider: external
    --max-pods: "60"
    --register-with-taints: batch=true:NoSchedule
  kubelet_node_labels:
    kubernetes.azure.com/agentpool: batch
custom_linux_os_config:
  sysctl_config: {vm_max_map_count: 262144}
needs_cgroupv2: true
enable_ssh: false
