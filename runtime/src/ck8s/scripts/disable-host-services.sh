#!/bin/bash
# Stops the image's kubelet and containerd, if it has any: the snap brings its own.
for unit in kubelet containerd; do
  systemctl stop "$unit" || :
  systemctl disable "$unit" || :
done
