# shellcheck shell=sh
# Loads the container images into containerd's store, which would be slow in an emulated guest.
# Runs inside the root filesystem.

mount -t tmpfs tmpfs /run
containerd &
daemon=$!
timeout 300 sh -c 'until ctr version; do sleep 1; done'
for archive in /archives/*.tar; do
    ctr --namespace k8s.io images import "$archive"
done
kill "$daemon"
wait
rm -r /archives
