#!/bin/sh
# Mocks k0s, its downloads and the init system. It records each call, and fails the one that /w/fail names.
call=$(basename "$0")$(printf ' [%s]' "$@")
echo "$call" >>/w/calls
if [ "$call" = "$(cat /w/fail)" ]; then
  exit 9
fi
case $call in
'curl'*'[https://get.k0s.sh]')
  cat <<'END'
note installer "$K0S_INSTALL_PATH" "$K0S_VERSION" && install /w/mock "$K0S_INSTALL_PATH/k0s"
END
  ;;
curl*) cat /w/mock >"$6" ;;
oras*) [ "$HOME" = /root ] && cat /w/mock >"$4" ;;
'k0s [kc]'*) cat /w/leaving ;;
'service [k0sworker]'*) exit 9 ;;
esac
