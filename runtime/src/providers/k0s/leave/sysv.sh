#!/bin/sh
### BEGIN INIT INFO
# Provides:          k0sleave
# Required-Start:    $network
# Required-Stop:     $network
# Should-Stop:       k0scontroller
# Default-Start:     2 3 4 5
# Default-Stop:      0 1 6
# Short-Description: Leave etcd at shutdown, if this controller is being removed
### END INIT INFO
if [ "$1" = stop ]; then
  timeout 180 /bin/sh /etc/bin/k0sleave.sh
fi
