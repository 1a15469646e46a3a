# The inventory of the cluster in cluster.yaml.
machines:
  - name: cp-1
    role: init
    mac: "52:54:00:00:02:11"
    addresses: [192.0.2.11/24]
    gateway: 192.0.2.1
  - name: cp-2
    role: control-plane
    mac: "52:54:00:00:02:12"
    addresses: [192.0.2.12/24]
    gateway: 192.0.2.1
  - name: worker-1
    role: worker
    mac: "52:54:00:00:02:21"
    addresses: [192.0.2.21/24]
    gateway: 192.0.2.1
    labels: { example.com/rack: a }
    taints: [{ key: example.com/gpu, effect: NoSchedule }]
