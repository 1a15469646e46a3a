#!/bin/bash
# Starts the cluster, unless this node has done so before.
set -eu
PATH=$PATH:/snap/bin
[[ ! -e /capi/joined && ! -e /etc/kubernetes/pki/ca.crt ]] || exit 0
cd /capi/etc
seconds=$(grep -s . timeout-seconds || echo 600)
k8s bootstrap --name "$(<node-name)" --address "$(<microcluster-address)" --file /capi/etc/config.yaml --timeout "${seconds}s"
: >/capi/joined
