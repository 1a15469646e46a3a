#!/bin/bash
# Sets the token with which a client asks k8sd for join tokens.
set -eu
PATH=$PATH:/snap/bin
token=$(</capi/etc/token)
k8s x-capi set-auth-token "$token"
