#!/bin/sh
# Bootstraps this machine. Run it once, as root. It holds secrets.
# shellcheck disable=SC1003,SC2016,SC2317

# Callers test these functions' status, which turns `set -e` off, so each checks its own commands.

# PATH MODE OWNER write|append text|base64|gzip CONTENT. An empty MODE or OWNER is left as it is.
keelgen_file() (
  umask 022 && mkdir -p "$(dirname "$1")" || exit
  [ -z "$2" ] || umask 077
  if [ "$4" = append ]; then : >>"$1"; else : >"$1"; fi || exit
  [ -z "$3" ] || chown "$3" "$1" || exit
  [ -z "$2" ] || chmod "$2" "$1" || exit
  case $5 in
  text) printf %s "$6" ;;
  base64) printf %s "$6" | base64 -d ;;
  gzip) printf %s "$6" | base64 -d | gzip -dc ;;
  esac >>"$1"
)

# SCRIPT. systemd runs it early in every later boot.
keelgen_every_boot() (
  units=/etc/systemd/system
  keelgen_file /etc/keelgen/boot-commands.sh 0700 root:root write text "$1" || exit
  keelgen_file $units/keelgen-boot-commands.service 0644 root:root write text '[Unit]
Description=Boot commands of this node
After=network.target
Before=containerd.service crio.service kubelet.service snapd.service

[Service]
Type=oneshot
ExecStart=/bin/sh /etc/keelgen/boot-commands.sh
' || exit
  mkdir -p $units/multi-user.target.wants && ln -sf ../keelgen-boot-commands.service $units/multi-user.target.wants/
)

keelgen_group() { getent group "$1" >/dev/null || groupadd "$1"; }

# NAME USERADD-OPTION...
keelgen_user() (
  name=$1
  shift
  getent passwd "$name" >/dev/null || useradd -m "$@" "$name"
)

# NAME HASH
keelgen_password() { printf '%s:%s\n' "$1" "$2" | chpasswd -e; }

# NAME KEY...
keelgen_keys() (
  owner=$1:$(id -g "$1") && ssh=$(getent passwd "$1" | cut -d: -f6)/.ssh || exit
  shift
  umask 077
  mkdir -p "$ssh" && printf '%s\n' "$@" >>"$ssh/authorized_keys" && chown "$owner" "$ssh" "$ssh/authorized_keys"
)

# DEVICE dos|gpt keep|overwrite PERCENT,TYPE...
keelgen_partition() (
  device=$1 table=$2
  if [ "$3" = keep ] && blkid -p "$device" >/dev/null; then exit 0; fi
  shift 3
  bytes=$(blockdev --getsize64 "$device" 2>/dev/null || stat -Lc %s "$device") || exit
  used=0
  for share; do
    used=$((used + ${share%,*}))
    if [ "$used" -lt 100 ]; then size=$((bytes * ${share%,*} / 104857600))MiB; else size=+; fi
    echo ",$size,${share#*,}"
  done | sfdisk --quiet --wipe always --label "$table" "$device" || exit
  if command -v udevadm >/dev/null; then udevadm settle || :; fi
)

# DEVICE PARTITION keep|overwrite MKFS-COMMAND...
keelgen_filesystem() (
  device=$1
  if [ -n "$2" ]; then
    device=$(readlink -f "$device") || exit
    case $device in *[0-9]) device=${device}p$2 ;; *) device=$device$2 ;; esac
  fi
  if [ "$3" = keep ] && [ -n "$(blkid -p -s TYPE -o value "$device")" ]; then exit 0; fi
  shift 3
  "$@" "$device"
)

# MOUNT-POINT FSTAB-LINE. An empty MOUNT-POINT means swap space.
keelgen_mount() {
  grep -qsxF -e "$2" /etc/fstab || printf '%s\n' "$2" >>/etc/fstab || return
  if [ -z "$1" ]; then swapon -a; else mkdir -p "$1" && { mountpoint -q "$1" || mount --target "$1"; }; fi
}

# SERVER...
keelgen_ntp() (
  for config in /etc/chrony/chrony.conf /etc/chrony.conf; do
    [ -e "$config" ] || continue
    [ $# = 0 ] || printf 'server %s iburst\n' "$@" >>"$config" || exit
    systemctl restart chronyd.service || systemctl restart chrony.service
    exit
  done
  config=/etc/systemd/timesyncd.conf.d/keelgen.conf
  [ $# = 0 ] || keelgen_file "$config" 0644 root:root write text "$(printf '[Time]\nNTP=%s' "$*")" || exit
  systemctl enable systemd-timesyncd.service && systemctl restart systemd-timesyncd.service
)

