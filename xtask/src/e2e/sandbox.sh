#!/bin/sh
# Process 1 of a sandbox: mounts a temporary root, and keeps it mounted until standard input closes.
# Arguments: the root filesystem, the Kubernetes folder, an empty folder.
set -eu
mount -t tmpfs scratch "$3"
cd "$3"
mkdir upper work root
mount -t overlay root -o "lowerdir=$1,upperdir=upper,workdir=work" root
mount -t proc proc root/proc
mount -t tmpfs run root/run
mkdir -p root/opt/kubernetes root/w
mount --bind -o ro "$2" root/opt/kubernetes
echo "127.0.0.1 localhost node-1" >root/etc/hosts
rm -f root/etc/resolv.conf
chroot root ip link set lo up
chroot root hostname node-1
echo ready
read -r _ || :
