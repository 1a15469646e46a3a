#!/bin/bash
# Has snapd use a store proxy.
set -eu
PATH=$PATH:/snap/bin
value() { grep . "/capi/etc/snapstore-proxy-$1" || { echo "the store proxy has no $1" >&2; exit 1; }; }
retry() {
  for _ in 1 2 3 4; do "$@" && return; sleep 5; done
  "$@"
}
trust() { assertions=$(curl -fsSL "$1") && snap ack /dev/stdin <<<"$assertions"; }
scheme=$(value scheme)
domain=$(value domain)
id=$(value id)
command -v curl >/dev/null || retry snap install curl
retry trust "$scheme://$domain/v2/auth/store/assertions"
retry snap set core "proxy.store=$id"
systemctl restart snapd.service
