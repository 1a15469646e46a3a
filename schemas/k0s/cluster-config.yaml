# The parts of k0s's own ClusterConfig that are checked before a node boots. The CRDs hold it as an untyped object.
# These constraints apply to the config that the user writes. rules.yaml checks the final config that a node receives.
$schema: https://json-schema.org/draft/2020-12/schema
title: ClusterConfig
description: A k0s config. Keys that are not listed here are passed on unchecked.
type: object
properties:
  spec:
    title: ClusterSpec
    description: The settings of the cluster and of this controller.
    type: object
    x-kubernetes-validations:
      - rule: "!self.?network.?nodeLocalLoadBalancing.?enabled.orValue(false) || self.?api.?externalAddress.orValue('') == ''"
        message: k0s refuses an external address together with node-local load balancing; remove one of them
        fieldPath: .api.externalAddress
    properties:
      api:
        title: Api
        description: How the Kubernetes API and the join API are reached.
        type: object
        properties:
          address:
            description: The controller's own IP address.
            type: string
            x-kubernetes-validations:
              - rule: self == '' || self.contains('{') || isIP(self) && !ip(self).isUnspecified()
                message: must be an IP address of the controller
          externalAddress:
            description: The host of a load balancer in front of the controllers, from k0s 1.34.1 on with an optional port.
            type: string
          port: &port
            description: A TCP port. 0 selects the default.
            type: integer
            minimum: 0
            maximum: 65535
          k0sApiPort: *port
          sans:
            description: Further names in the certificates of both APIs.
            type: array
            items:
              type: string
              x-kubernetes-validations:
                - rule: self.contains('{') || isIP(self) || self.matches(r'^\w[\w-]{0,62}(\.\w[\w-]{0,62})*\.?$')
                  message: must be a DNS name or an IP address, without a port
          extraArgs: &arguments
            description: Flags by their names without dashes. k0s reads only strings, so numbers and booleans need quotes.
            type: object
            additionalProperties:
              type: string
      konnectivity:
        title: Konnectivity
        description: The tunnel through which the API server reaches the nodes.
        type: object
        properties:
          agentPort: *port
          adminPort: *port
      storage:
        title: Storage
        description: Where the cluster's state is kept.
        type: object
        x-kubernetes-validations:
          - rule: has(self.type) || self.?kine.?dataSource.orValue('') == ''
            message: "k0s would use etcd, and ignore `kine.dataSource`; add `type: kine`"
        properties:
          kine:
            title: Kine
            description: The settings of kine.
            type: object
            properties:
              dataSource:
                description: The URL of the database.
                type: string
          type:
            description: The kind of datastore. It is etcd if `storage` has no type, even with `--single`.
            type: string
            x-kubernetes-validations:
              - rule: self in ['etcd', 'kine'] || self.contains('{')
                message: must be `etcd` or `kine`
          etcd:
            title: Etcd
            description: The settings of etcd.
            type: object
            properties:
              peerAddress:
                description: The address at which the other members reach this one.
                type: string
                x-kubernetes-validations:
                  - rule: self == '' || self.contains('{') || isIP(self) || self.matches(r'^\w[\w-]*(\.\w[\w-]*)*\.?$')
                    message: must be a DNS name or an IP address, without a port
              extraArgs: *arguments
      network:
        title: Network
        description: The cluster's address ranges, and what connects its pods.
        type: object
        properties:
          provider:
            description: The CNI plugin that k0s installs. With `custom` it installs none.
            type: string
            x-kubernetes-validations:
              - rule: self in ['kuberouter', 'calico', 'custom'] || self.contains('{')
                message: must be `kuberouter` or `calico`, or `custom` for a plugin that you install yourself
          podCIDR: &range
            description: One address range.
            type: string
            x-kubernetes-validations:
              - rule: self == '' || self.contains('{') || isCIDR(self)
                message: must be one address range such as 10.244.0.0/16; a second, IPv6 range goes in `dualStack`
          serviceCIDR: *range
          clusterDomain:
            description: The DNS domain of the cluster's services.
            type: string
            x-kubernetes-validations:
              - rule: >-
                  self == '' || self.contains('{') ||
                  !isIP(self) && self.matches(r'^\w[\w-]{0,62}(\.\w[\w-]{0,62})*\.?$')
                message: must be a DNS name such as cluster.local
          dualStack:
            title: DualStack
            description: The IPv6 ranges of a cluster that has both families.
            type: object
            properties:
              enabled: &enabled
                description: Turns the feature on.
                type: boolean
              IPv6podCIDR: &ipv6-range
                description: One IPv6 range.
                type: string
                x-kubernetes-validations:
                  - rule: self == '' || self.contains('{') || isCIDR(self) && cidr(self).ip().family() == 6
                    message: must be an IPv6 range such as fd00::/108
              IPv6serviceCIDR: *ipv6-range
          calico:
            title: Calico
            description: The settings of Calico.
            type: object
            properties:
              mode:
                description: How traffic passes between nodes. The default is `vxlan`.
                type: string
          nodeLocalLoadBalancing: &load-balancing
            title: LoadBalancing
            description: One of k0s's two built-in load balancers for the API.
            type: object
            properties:
              enabled: *enabled
          controlPlaneLoadBalancing: *load-balancing
