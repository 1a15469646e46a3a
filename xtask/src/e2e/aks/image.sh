#!/bin/sh
# Stands in for each program of an AKS image, by the name that it is installed under, and notes its call.
folder=/opt/azure/containers
name=${0##*/}
case "$name $*" in
provision_preload.sh*)
  # It runs beside the rest, so it has no place in their order.
  : >/w/preloaded
  exit
  ;;
esac
echo "$name $*" >>/w/calls
case "$name $*" in
aks-node-controller-launcher.sh* | 'systemctl start --no-block aks-node-controller.service')
  echo started
  "$folder/aks-node-controller" provision
  ;;
'aks-node-controller provision')
  cp -p "$folder/aks-node-controller-config.json" /w/seen.json && : >"$folder/provision.complete"
  ;;
'aks-node-controller provision-wait')
  timeout 20 sh -c "until [ -e $folder/provision.complete ] && [ -e /w/preloaded ]; do sleep 0.1; done"
  ;;
esac
