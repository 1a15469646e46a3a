#!/bin/bash
# Puts the proxies in /etc/environment, which snapd and the snap's services read as they start.
set -eu
touch /etc/environment
[ -z "$(tail -c1 /etc/environment)" ] || echo >>/etc/environment
for kind in http https no; do
  [ -s "/capi/etc/$kind-proxy" ] || continue
  value=$(<"/capi/etc/$kind-proxy")
  case $value in
  *[\'#[:cntrl:]]*) echo "/etc/environment cannot hold /capi/etc/$kind-proxy" >&2; exit 1 ;;
  *[![:alnum:]_./:,@%-]*) value="'$value'" ;;
  esac
  printf '%s=%s\n' "${kind}_proxy" "$value" "${kind^^}_PROXY" "$value" >>/etc/environment
done
# 5: there is no such unit yet.
systemctl restart snapd.service || [ $? = 5 ]
