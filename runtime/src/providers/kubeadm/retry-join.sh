#!/bin/sh
# Joins phase by phase, and tries again where a failure may pass.
# Arguments: control-plane|worker, join|phases (how this kubeadm finishes a join), then flags for every call.
role=$1 ending=$2
shift 2

# TRIES ARGUMENT...
attempt() {
  tries=$1
  shift
  until kubeadm join "$@"; do
    code=$?
    tries=$((tries - 1))
    # 2 and 3 are a failed preflight check and an invalid config, which waiting does not mend.
    if [ "$tries" = 0 ] || [ "$code" = 2 ] || [ "$code" = 3 ]; then
      kubeadm reset -f
      exit "$code"
    fi
    sleep 15
  done
}

attempt 5 phase preflight --ignore-preflight-errors=DirAvailable--etc-kubernetes-manifests "$@"
if [ "$role" = control-plane ]; then
  for phase in download-certs certs kubeconfig control-plane; do
    attempt 5 phase control-plane-prepare "$phase" "$@"
  done
fi
attempt 5 phase kubelet-start "$@"
if [ "$ending" = join ]; then
  attempt 1 --skip-phases preflight,control-plane-prepare,kubelet-start "$@"
elif [ "$role" = control-plane ]; then
  attempt 1 phase control-plane-join etcd "$@"
  attempt 5 phase control-plane-join update-status "$@"
  attempt 5 phase control-plane-join mark-control-plane "$@"
fi
