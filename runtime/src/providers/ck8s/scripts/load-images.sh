#!/bin/bash
# Imports the images below /capi/images. If containerd is not up yet, the snap does so later.
set -eu
shopt -s dotglob globstar nullglob
LC_ALL=C
common=/var/snap/k8s/common
base=$(grep -s . /capi/etc/containerd-base-dir || :)
platform=$(grep -s . /capi/images/platform || :)
# Snaps before 1.32 keep the socket to themselves.
socket=$common/run/containerd.sock
[ -e $socket ] || socket=${base:+$base/k8s-containerd}/run/containerd/containerd.sock
[ -e "$socket" ] || socket=$base/run/containerd/containerd.sock
# The number keeps the copies in order, and namesakes apart.
count=1000
for file in /capi/images/**/*.tar; do
  if [ -e "$socket" ]; then
    /snap/k8s/current/bin/ctr --namespace k8s.io --address "$socket" image import --platform "$platform" "$file"
  else
    install -Dm600 "$file" "$common/images/$((count++))-${file##*/}"
  fi
done
