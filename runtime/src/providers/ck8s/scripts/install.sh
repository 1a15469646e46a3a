#!/bin/bash
# Installs the k8s snap.
set -eu
shopt -s nullglob
retry() {
  for _ in 1 2 3 4; do "$@" && return; sleep 3; done
  "$@"
}
for kind in channel revision; do
  [ -e "/capi/etc/snap-$kind" ] || continue
  retry snap install k8s --classic "--$kind" "$(<"/capi/etc/snap-$kind")"
  exit
done
path=$(</capi/etc/snap-local-path)
if [ -d "$path" ]; then set -- "$path"/*.snap; else set -- "$path"; fi
[ -f "${1-}" ] || { echo "there is no snap at $path" >&2; exit 1; }
# With --dangerous in place of these, the snap would lose the revision that upgrades need.
for assertion in "$(dirname "$1")"/*.assert; do retry snap ack "$assertion"; done
retry snap install --classic "$@"
