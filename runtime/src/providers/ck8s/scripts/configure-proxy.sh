#!/bin/bash
# Puts the proxies in /etc/environment, which snapd and the snap's services read as they start.
set -eu
file=/etc/environment
touch $file
[ -z "$(tail -c1 $file)" ] || echo >>$file
for kind in http https no; do
  [ -s "/capi/etc/$kind-proxy" ] || continue
  value=$(<"/capi/etc/$kind-proxy")
  case $value in
  *[\'#[:cntrl:]]*) echo "$file cannot hold /capi/etc/$kind-proxy" >&2; exit 1 ;;
  *[![:alnum:]_./:,@%-]*) value="'$value'" ;;
  esac
  for line in {"$kind"_proxy,"${kind^^}"_PROXY}="$value"; do
    grep -qxF "$line" $file || printf '%s\n' "$line" >>$file
  done
done
# 5: there is no such unit yet.
systemctl restart snapd.service || [ $? = 5 ]
