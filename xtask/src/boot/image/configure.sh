# shellcheck shell=sh
# Turns a Debian root filesystem into a node image. Runs inside it.

put() {
    mkdir -p "${1%/*}"
    rm -f "$1"
    cat >"$1"
}

# mmdebstrap copies these from the machine that it runs on.
echo localhost | put /etc/hostname
: | put /etc/resolv.conf

echo '127.0.0.1 localhost' | put /etc/hosts
echo '/dev/vda / ext4 noatime 0 0' | put /etc/fstab
echo 'net.ipv4.ip_forward = 1' | put /etc/sysctl.d/kubernetes.conf

put /etc/cloud/cloud.cfg.d/99-guest.cfg <<'END'
# Never look for a metadata service.
datasource_list: [NoCloud]
# RSA keys and locales are slow to generate under emulation.
ssh_genkeytypes: [ed25519]
locale: false
# Keep the end of the console log for errors.
no_ssh_fingerprints: true
ssh_quiet_keygen: true
ssh: { emit_keys_to_console: false }
END

put /etc/containerd/config.toml <<'END'
version = 2

[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "registry.k8s.io/pause:3.10.1"

[plugins."io.containerd.grpc.v1.cri".cni]
bin_dir = "/usr/lib/cni"

[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
runtime_type = "io.containerd.runc.v2"
options = { SystemdCgroup = true }
END

# A node is Ready only with a network plugin. This one does not connect the pods of different nodes.
put /etc/cni/net.d/local.conflist <<'END'
{
  "cniVersion": "1.0.0",
  "name": "local",
  "plugins": [{ "type": "ptp", "ipam": { "type": "host-local", "subnet": "198.51.100.0/24" } }]
}
END

put /etc/systemd/system/kubelet.service <<'END'
[Unit]
Wants=containerd.service
After=containerd.service
# Kubernetes' own unit restarts in a loop until kubeadm has run, which wastes the emulated CPU.
ConditionPathExists=/var/lib/kubelet/config.yaml

[Service]
EnvironmentFile=/var/lib/kubelet/kubeadm-flags.env
ExecStart=/usr/bin/kubelet $KUBELET_KUBEADM_ARGS \
    --config /var/lib/kubelet/config.yaml \
    --kubeconfig /etc/kubernetes/kubelet.conf \
    --bootstrap-kubeconfig /etc/kubernetes/bootstrap-kubelet.conf
Restart=always
RestartSec=5

[Install]
WantedBy=multi-user.target
END

# The API server exits unless it is up within a minute, so pods get more CPU than the kubelet and kubeadm. With a much
# lower weight, containerd misses the exits of containers.
put /etc/systemd/system/system.slice.d/weight.conf <<'END'
[Slice]
CPUWeight=40
END

put /etc/systemd/system.conf.d/emulated.conf <<'END'
[Manager]
# Go programs collect garbage less often.
DefaultEnvironment=GOGC=400
# The defaults are too short when the host is busy.
DefaultTimeoutStartSec=15min
DefaultDeviceTimeoutSec=15min
END
echo 'LoginGraceTime 0' | put /etc/ssh/sshd_config.d/patience.conf

systemctl enable kubelet.service systemd-networkd.service
# etcd runs as a pod. The others only cost time.
systemctl mask etcd.service getty.target ldconfig.service e2scrub_reap.service timers.target \
    systemd-hwdb-update.service systemd-journal-catalog-update.service systemd-logind.service \
    systemd-binfmt.service systemd-journal-flush.service systemd-sysusers.service \
    dev-hugepages.mount sys-fs-fuse-connections.mount sys-kernel-config.mount sys-kernel-debug.mount \
    sys-kernel-tracing.mount modprobe@.service
# Generators run again on each of the reloads that cloud-init and kubeadm ask for.
mkdir -p /etc/systemd/system-generators
for name in debug getty gpt-auto hibernate-resume rc-local run ssh system-update sysv tpm2; do
    ln -s /dev/null "/etc/systemd/system-generators/systemd-$name-generator"
done
