# The plain inputs from which Canonical Kubernetes boot data is rendered, one for each role, and the cloud-config they become.
# They are lower-level than the CRDs: references are already resolved, and tokens and configuration are given as text.
$schema: https://json-schema.org/draft/2020-12/schema
description: Inputs and output of rendering cloud-config for a Canonical Kubernetes node.
title: Inputs
type: object
# Each input is listed here, so that the rules file can name it.
properties:
  InitControlPlaneInput:
    $ref: '#/$defs/InitControlPlaneInput'
  JoinControlPlaneInput:
    $ref: '#/$defs/JoinControlPlaneInput'
  JoinWorkerInput:
    $ref: '#/$defs/JoinWorkerInput'
additionalProperties: false
$defs:
  BaseUserData:
    description: What the boot data of every node needs, whatever its role.
    type: object
    required: [kubernetesVersion, microclusterPort]
    properties:
      kubernetesVersion:
        description: >-
          Kubernetes version with all three numbers, `v` optional: `v1.30.2`, but not `1.30`. It picks the default snap
          channel, and is checked even when `airGapped` is set.
        type: string
        pattern: ^v?(0|[1-9][0-9]*)\.(0|[1-9][0-9]*)\.(0|[1-9][0-9]*)(-[0-9A-Za-z.-]+)?(\+[0-9A-Za-z.-]+)?$
      nodeName:
        description: >-
          Name that the node registers under; its host name if empty. It may be a Jinja expression such as
          `{{ ds.meta_data.local_hostname }}`.
        type: string
      nodeToken:
        description: >-
          Secret that guards this node's upgrade and certificate refresh calls, normally 32 hex digits. One is generated if
          it is absent.
        type: string
      microclusterAddress:
        description: >-
          Where k8sd, the snap's cluster daemon, listens: an IP address without brackets, or a CIDR that contains one of the
          node's. Empty means the default interface's address.
        type: string
      microclusterPort:
        description: Port on which k8sd listens. It has no default here; manifests default it to 2380.
        type: integer
        format: int32
        minimum: 1
        maximum: 65535
      configFileContents:
        description: The bootstrap or join configuration as YAML text, written to `/capi/etc/config.yaml`.
        type: string
      bootstrapConfig:
        description: >-
          The user's own configuration for `k8s bootstrap`. On the first node it replaces all of `configFileContents`.
        type: string
      airGapped:
        description: Leaves out the install step, so the image or `preRunCommands` must supply the `k8s` snap.
        type: boolean
      snapSource:
        title: SnapSource
        description: Where the `k8s` snap comes from. Without one, the channel `MAJOR.MINOR-classic/stable` is used.
        type: object
        required: [kind, value]
        additionalProperties: false
        properties:
          kind:
            title: SnapSourceKind
            description: >-
              The way a snap is chosen: by store channel, by store revision, or from files on the node.
            type: string
            enum: [channel, revision, localPath]
          value:
            description: The channel, the revision, or the path of a snap file or a folder of them.
            type: string
            minLength: 1
      snapstoreProxyScheme:
        title: ProxyScheme
        description: URL scheme of the snap store proxy; `http` if unset.
        type: string
        enum: [http, https]
      snapstoreProxyDomain:
        description: Host of a snap store proxy to install through. It needs `snapstoreProxyId` as well.
        type: string
      snapstoreProxyId:
        description: Store ID of the snap store proxy. It needs `snapstoreProxyDomain` as well.
        type: string
      httpProxy:
        description: Proxy URL for HTTP, added to `/etc/environment` as `http_proxy` and `HTTP_PROXY`.
        type: string
      httpsProxy:
        description: Proxy URL for HTTPS, added to `/etc/environment` as `https_proxy` and `HTTPS_PROXY`.
        type: string
      noProxy:
        description: >-
          Comma-separated hosts and ranges to reach directly, added to `/etc/environment` as `no_proxy` and `NO_PROXY`.
        type: string
      extraFiles:
        description: >-
          The user's own files. One at the path of a step's script, such as `/capi/scripts/install.sh`, replaces that step.
        type: array
        items:
          $ref: '#/$defs/File'
      bootCommands:
        description: Shell commands to run early in every boot, before any of the files exist (cloud-init's `bootcmd`).
        type: array
        items:
          type: string
      preRunCommands:
        description: Shell commands to run once, after the proxies are set up and before the snap is installed.
        type: array
        items:
          type: string
      postRunCommands:
        description: Shell commands to run last, when the node has already been marked as bootstrapped.
        type: array
        items:
          type: string
      additionalUserData:
        description: >-
          More top-level cloud-config keys. Each value is read as YAML, or kept as text if it is not YAML. `bootcmd`,
          `runcmd` and `write_files` cannot be set here.
        type: object
        additionalProperties:
          type: string

  CloudConfig:
    description: The cloud-config document that a node boots from.
    type: object
    required: [write_files, runcmd]
    properties:
      write_files:
        description: >-
          Files written at first boot, in order: of two with one path, the later wins. The key is present even when the list
          is empty.
        type: array
        items:
          $ref: '#/$defs/File'
      runcmd:
        description: Shell commands run once, late in the first boot. The key is present even when the list is empty.
        type: array
        items:
          type: string
      bootcmd:
        description: Shell commands run early in every boot, before the files exist. Left out when there are none.
        type: array
        items:
          type: string

  File:
    description: A file that cloud-init writes on the node.
    type: object
    required: [content, path]
    properties:
      content:
        description: Text of the file, already encoded if `encoding` is set. Empty text still makes the file.
        type: string
      path:
        description: Absolute path on the node.
        type: string
        pattern: ^/
      permissions:
        description: Mode as quoted octal text, such as `"0600"`; cloud-init takes `0644` if unset.
        type: string
        pattern: ^[0-7]*$
      owner:
        description: Owner as `user:group`; cloud-init takes `root:root` if unset.
        type: string
      encoding:
        description: >-
          How `content` is already encoded, such as `base64` or `gzip+base64`. The node decodes it. cloud-init's
          short names, such as `b64`, are known too.
        type: string

  InitControlPlaneInput:
    description: Input for the first control plane node, which starts the cluster.
    type: object
    allOf:
      - $ref: '#/$defs/BaseUserData'
    unevaluatedProperties: false
    properties:
      token:
        description: >-
          The cluster's auth token, normally 32 hex digits, with which a client asks k8sd for join tokens. It is not a join
          token itself. One is generated if it is absent.
        type: string
      k8sdProxyDaemonSet:
        description: >-
          Text of the manifest for `k8sd-proxy`, through which a management cluster reaches k8sd. It is written to
          `/capi/manifests/00-k8sd-proxy.yaml`. If absent it is generated, and if empty nothing is deployed.
        type: string

  JoinControlPlaneInput:
    description: Input for a control plane node that joins a running cluster.
    type: object
    allOf:
      - $ref: '#/$defs/BaseUserData'
    unevaluatedProperties: false
    properties:
      joinToken:
        description: >-
          Token from `k8s get-join-token NAME` on a control plane node. It cannot be made offline, and by default lasts 24
          hours. Rendering needs it, here or from `--join-token-file`.
        type: string

  JoinWorkerInput:
    description: Input for a worker that joins a running cluster.
    type: object
    allOf:
      - $ref: '#/$defs/BaseUserData'
    unevaluatedProperties: false
    properties:
      joinToken:
        description: >-
          Token from `k8s get-join-token --worker` on a control plane node. It cannot be made offline, and by default lasts
          24 hours. Rendering needs it, here or from `--join-token-file`.
        type: string
