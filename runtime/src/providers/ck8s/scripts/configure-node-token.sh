#!/bin/bash
# Sets the token that guards this node's upgrade and certificate calls.
set -eu
PATH=$PATH:/snap/bin
k8s x-capi set-node-token "$(</capi/etc/node-token)"
