#!/bin/bash
# Waits for this node's API server, but not for ever.
set -eu
PATH=$PATH:/snap/bin
tries=$(grep -s . /capi/etc/timeout-seconds || echo 600)
until timeout 10 k8s kubectl get --raw /readyz; do
  [ $((--tries)) -gt 0 ] || { echo "the API server is not ready" >&2; exit 1; }
  sleep 1
done
