#!/bin/bash
# Starts the cluster, unless this node has done so before.
set -eu
PATH=$PATH:/snap/bin
[ ! -e /etc/kubernetes/pki/ca.crt ] || exit 0
name=$(</capi/etc/node-name)
address=$(</capi/etc/microcluster-address)
seconds=$(grep -s . /capi/etc/timeout-seconds || echo 600)
k8s bootstrap --name "$name" --address "$address" --file /capi/etc/config.yaml --timeout "${seconds}s"
