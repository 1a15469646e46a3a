#!/bin/bash
# Marks the node as bootstrapped, before the post-run commands.
set -eu
mkdir -p /run/cluster-api
: >/run/cluster-api/bootstrap-success.complete
