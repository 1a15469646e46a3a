//! The users, disk and files that `cluster.yaml` gives the worker.

/// Scripts to run on the worker, each with what it must print.
pub const EXPECTED: &[(&str, &str)] = &[
    ("whoami; sudo whoami", "kube\nroot\n"),
    ("getent passwd app | cut -d: -f5-", "* App #1:/srv/app:/bin/bash\n"),
    ("id -Gn app", "app adm builders\n"),
    ("findmnt -no SOURCE,FSTYPE,LABEL,VFS-OPTIONS --raw /srv/data", "/dev/vdc1 ext4 data rw,noatime\n"),
    ("lsblk -no PTTYPE --nodeps /dev/vdc", "gpt\n"),
    ("sudo stat -c '%a %U:%G %m' /srv/data/owned", "640 app:builders /srv/data\n"),
    ("sudo cat /srv/data/owned", "on the second disk\n"),
    ("cd /srv; stat -c %a \"it's a: name\" indented yes binary", "600\n755\n444\n644\n"),
    ("sudo cat \"/srv/it's a: name\"", "a\r\n\t\x7f\u{85}\u{2028}\u{1F600} 100%\n"),
    ("cat /srv/indented", "    first\nsecond \n\n\n"),
    ("cat /srv/yes", "yes\n"),
    ("od -An -tx1 /srv/binary", " 00 01 fe ff 0d 0a 7b 7b\n"),
    ("cat /srv/jinja", "worker-1 {{ .Id }} ${#a[@]} {%s} \"\\\n"),
    ("cat /etc/hosts", "127.0.0.1 localhost\n192.0.2.1 gateway\n"),
    ("sudo cat /srv/quotes", "it's: \"a\" \\ b\n"),
];
