#!/bin/sh
# Mocks the program whose name it is installed under. It records its arguments, and fails if they match /w/fail.
name=${0##*/}
call=$name
for argument; do call="$call <$argument>"; done
printf '%s\n' "$call" >>/w/calls
! printf '%s\n' "$call" | grep -qsf /w/fail || exit 9

case $call in
# snapd reads /etc/environment when it starts, and the store is unreachable without the proxy.
'systemctl <restart> <snapd.service>') cp /etc/environment /w/snapd.environment ;;
'snap <install> <k8s>'*) [ ! -e /capi/etc/https-proxy ] || grep -qs ^https_proxy= /w/snapd.environment ;;
'snap <ack> </dev/stdin>') [ "$(cat)" = assertions ] ;;
curl*) [ "${https_proxy-}" = "$(cat /capi/etc/https-proxy)" ] && echo assertions ;;
'k8s <bootstrap>'*) install -D /dev/null /opt/c/k8s-containerd/run/containerd/containerd.sock ;;
esac
