#!/bin/sh
# Starts the node controller, and does not wait for it. Older images have no launcher.
logger -t aks-boothook 'starting the node controller' || :
launcher=/opt/azure/containers/aks-node-controller-launcher.sh
if [ -f "$launcher" ]; then
  nohup /bin/bash "$launcher" </dev/null >/var/log/azure/aks-node-controller.output 2>&1 &
else
  systemctl start --no-block aks-node-controller.service
fi
