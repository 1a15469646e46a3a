#!/bin/bash
# Sets the token with which a client asks k8sd for join tokens.
set -eu
PATH=$PATH:/snap/bin
k8s x-capi set-auth-token "$(</capi/etc/token)"
