#!/bin/bash
# Joins the cluster, unless this node has done so before: `k8s` refuses a second join. The token decides the role.
set -eu
PATH=$PATH:/snap/bin
[ ! -e /capi/joined ] || exit 0
cd /capi/etc
seconds=$(grep -s . timeout-seconds || echo 600)
k8s join-cluster "$(<join-token)" --name "$(<node-name)" --address "$(<microcluster-address)" --file /capi/etc/config.yaml --timeout "${seconds}s"
: >/capi/joined
