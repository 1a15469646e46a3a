#!/bin/bash
# Stops the image's kubelet and containerd, if it has any: the snap brings its own.
for unit in kubelet containerd; do
  systemctl stop "$unit" || :
  systemctl disable "$unit" || :
done
# `k8s` refuses to start while containerd's folder exists. Once the node has joined, the folder is the snap's own.
[[ ! -e /capi/joined && ! -e /etc/kubernetes/pki/ca.crt ]] || exit 0
base=$(grep -s . /capi/etc/containerd-base-dir)
rm -rf --one-file-system "$base/run/containerd" ${base:+"$base/k8s-containerd/run/containerd"}
