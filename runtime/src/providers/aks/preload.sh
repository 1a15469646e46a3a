#!/bin/sh
# Runs before the configuration is written. A failure to log is no reason to stop.
logger -t aks-boothook 'the boothook has started' || :
mkdir -p /opt/azure/containers /var/log/azure
nohup /bin/bash /opt/azure/containers/provision_preload.sh </dev/null >/dev/null 2>&1 &
