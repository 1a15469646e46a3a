# The file that `keelgen render --inventory` reads. docs/inventory.md describes it.
$schema: https://json-schema.org/draft/2020-12/schema
title: Inventory
description: The machines of one cluster.
type: object
additionalProperties: false
required: [machines]
properties:
  machines:
    description: Each machine gets boot data of its own.
    type: array
    minItems: 1
    items:
      title: Machine
      description: One machine.
      type: object
      additionalProperties: false
      required: [name, role]
      properties:
        name:
          description: The name of the host, of its Node and of its file.
          type: string
          maxLength: 253
          x-kubernetes-validations:
            - rule: self.matches(r'^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?(\.[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)*$')
              message: >-
                must be a host name in lower case, whose labels have up to 63 letters, digits or -, such as cp-1
        role:
          title: Role
          description: Whether it creates the cluster, or joins as a control plane node or as a worker.
          type: string
          enum: [init, control-plane, worker]
        config:
          description: The config that it boots from, as `--select` takes it. It is needed if several have its role.
          type: string
        mac:
          description: The hardware address of its network interface.
          type: string
          x-kubernetes-validations:
            - rule: self.matches('^[0-9a-fA-F]{2}([:-][0-9a-fA-F]{2}){5}$')
              message: must be a MAC address, such as 52:54:00:00:00:11
        addresses:
          description: The static addresses of that interface. Without any, it uses DHCP.
          type: array
          items:
            type: string
            x-kubernetes-validations:
              - {rule: isCIDR(self), message: "must be an address with the length of its prefix, such as 192.0.2.11/24"}
        gateway:
          description: The router of its default route.
          type: string
          x-kubernetes-validations: &address
            - {rule: isIP(self), message: must be an IP address}
        nameservers:
          description: The addresses of its DNS servers.
          type: array
          items:
            type: string
            x-kubernetes-validations: *address
        labels:
          description: Labels of its Node, which are added to those of its config.
          type: object
          additionalProperties:
            type: string
        taints:
          description: Taints of its Node, which are added to those of its config.
          type: array
          items:
            title: Taint
            description: A taint that a Node is registered with.
            type: object
            additionalProperties: false
            required: [key, effect]
            properties:
              key:
                description: The name that tolerations match, optionally after a domain and a slash.
                type: string
              value:
                description: Text that a toleration can match along with the key.
                type: string
              effect:
                title: TaintEffect
                description: What the taint does to Pods that do not tolerate it.
                type: string
                enum: [NoSchedule, PreferNoSchedule, NoExecute]
