#!/sbin/openrc-run
# shellcheck shell=sh
# Services stop in reverse, so k0s and the network are still up for `stop`.
depend() {
  after k0scontroller net
}

start() {
  return 0
}

stop() {
  timeout 180 /bin/sh /etc/bin/k0sleave.sh
}
