#!/bin/sh
# Mocks the AKS image program whose name it is installed under, and records the call.
folder=/opt/azure/containers
name=${0##*/}
case "$name $*" in
provision_preload.sh*)
  # It runs concurrently with the others, so its position among the calls is not fixed.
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
