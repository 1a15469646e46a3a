#!/bin/bash
# Applies the manifests in the order of their names. kubectl refuses an empty one.
set -eu
shopt -s dotglob globstar nullglob
PATH=$PATH:/snap/bin LC_ALL=C
for file in /capi/manifests/**/*.yaml; do
  [ ! -s "$file" ] || k8s kubectl apply -f "$file"
done
