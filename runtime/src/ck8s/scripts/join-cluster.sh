#!/bin/bash
# Joins the cluster. The token decides the role.
set -eu
PATH=$PATH:/snap/bin
token=$(</capi/etc/join-token)
name=$(</capi/etc/node-name)
address=$(</capi/etc/microcluster-address)
seconds=$(grep -s . /capi/etc/timeout-seconds || echo 600)
k8s join-cluster "$token" --name "$name" --address "$address" --file /capi/etc/config.yaml --timeout "${seconds}s"
