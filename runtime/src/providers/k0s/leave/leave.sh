#!/bin/sh
# Takes this controller out of etcd, if its ControlNode is marked as leaving.
# Arguments of `leave`: the k0s binary, and the name of the ControlNode.
leave() {
  mark=$("$1" kc get controlnodes "$2" -o 'jsonpath={.metadata.annotations.k0smotron\.io/leave}')
  [ "$mark" = true ] || return 0
  until "$1" etcd leave; do
    sleep 1
  done
}
