//! Translates a Container Linux Config, which was made for Ignition 2, to Ignition 3.

use serde_json::{Value, json};

use super::storage::data_url;
use super::translator::{Section, Translator, UNIT_TYPES};
use crate::{Origin, Problems};

/// Sections that generate units for one distribution.
const SUGAR: [&str; 5] = ["docker", "etcd", "flannel", "locksmith", "update"];

pub(super) fn translate(text: &str, origin: &Origin, problems: &mut Problems) -> Value {
    let mut translator = Translator { language: "Container Linux Config", origin, problems };
    let Some(root) = translator.root(text) else { return json!({}) };
    translator.finish(root, Translator::config)
}

impl Translator<'_> {
    fn config(&mut self, root: &mut Section) -> Value {
        SUGAR.iter().for_each(|key| self.refuse(root, key, "write its unit or file instead"));
        let networks = self.nested(root, "networkd", |t, s| t.list(s, "units", Self::network).into());
        let network_files = networks.as_array().into_iter().flatten().filter_map(Value::as_array).flatten();
        let mut storage = self.nested(root, "storage", Self::storage);
        let files = storage["files"].as_array().into_iter().flatten().chain(network_files).cloned().collect();
        storage["files"] = files;
        let user = |t: &mut Self, s: &mut Section| {
            t.refuse(s, "create", "put its keys on the user itself");
            t.user(s)
        };
        json!({
            "ignition": self.nested(root, "ignition", Self::ignition),
            "storage": storage,
            "systemd": self.nested(root, "systemd", |t, s| json!({"units": t.list(s, "units", Self::unit)})),
            "passwd": self.nested(root, "passwd", |t, s| {
                json!({"users": t.list(s, "users", user), "groups": t.list(s, "groups", Self::group)})
            }),
        })
    }

    fn ignition(&mut self, s: &mut Section) -> Value {
        self.refuse(s, "config", "a config made for Ignition 2 cannot be merged into this one");
        let authority = |t: &mut Self, s: &mut Section| json!({"source": t.text(s, "source"), "verification": t.nested(s, "verification", Self::verification)});
        let tls = |t: &mut Self, s: &mut Section| json!({"certificateAuthorities": t.list(s, "certificate_authorities", authority)});
        json!({
            "security": self.nested(s, "security", |t, s| json!({"tls": t.nested(s, "tls", tls)})),
            "timeouts": self.nested(s, "timeouts", Self::timeouts),
        })
    }

    fn storage(&mut self, s: &mut Section) -> Value {
        json!({
            "disks": self.list(s, "disks", Self::disk),
            "raid": self.list(s, "raid", Self::raid),
            "filesystems": self.list(s, "filesystems", Self::filesystem),
            "files": self.list(s, "files", Self::file),
            "directories": self.list(s, "directories", |t, s| {
                let mut node = t.on_root(s).node(s);
                node["mode"] = t.mode(s);
                node
            }),
            "links": self.list(s, "links", |t, s| t.on_root(s).link(s)),
        })
    }

    fn on_root(&mut self, s: &mut Section) -> &mut Self {
        if self.text(s, "filesystem").as_str().is_some_and(|name| name != "root") {
            self.error(&s.path_of("filesystem"), "only `root` is supported, as Ignition 3 has no named filesystems");
        }
        self
    }

    fn mode(&mut self, s: &mut Section) -> Value {
        self.typed(s, "mode", "an octal number from 0 to 0777", |mode| mode.as_u64().is_some_and(|mode| mode <= 0o777))
    }

    fn file(&mut self, s: &mut Section) -> Value {
        let mut file = self.on_root(s).node(s);
        file["mode"] = self.mode(s);
        let mut contents = self.nested(s, "contents", Self::contents);
        if contents.is_null() {
            contents = json!({"source": "data:,"});
        }
        if self.flag(s, "append") == true {
            file["append"] = json!([contents]);
            file["overwrite"] = Value::Null;
        } else {
            file["contents"] = contents;
            // Ignition 2 replaced a file unless told not to.
            file["overwrite"] = (file["overwrite"] != false).into();
        }
        file
    }

    fn contents(&mut self, s: &mut Section) -> Value {
        self.refuse(s, "local", "use `inline`");
        let remote = self.nested(s, "remote", |t, s| {
            json!({
                "source": t.required(s, "url", "a URL", |url| url.contains(':')),
                "compression": t.text(s, "compression"),
                "verification": t.nested(s, "verification", Self::verification),
            })
        });
        match self.text(s, "inline") {
            Value::String(_) if !remote.is_null() => self.error(&s.path, "has both `inline` and `remote`"),
            Value::String(text) => return json!({"source": data_url(text.as_bytes())}),
            _ => {}
        }
        remote
    }

    fn verification(&mut self, s: &mut Section) -> Value {
        let hash = self.nested(s, "hash", |t, s| {
            let function = t.required(s, "function", "sha512 or sha256", |name| matches!(name, "sha512" | "sha256"));
            format!("{function}-{}", t.required(s, "sum", "a checksum", |_| true)).into()
        });
        json!({"hash": hash})
    }

    fn disk(&mut self, s: &mut Section) -> Value {
        let mut partitions = self.list(s, "partitions", |t, s| {
            json!({
                "label": t.text(s, "label"),
                "number": t.number(s, "number"),
                "sizeMiB": t.mebibytes(s, "size"),
                "startMiB": t.mebibytes(s, "start"),
                "guid": t.text(s, "guid"),
                "typeGuid": t.type_guid(s),
            })
        });
        for (index, partition) in partitions.iter_mut().enumerate() {
            if partition["label"].is_null() && partition["number"].as_u64().unwrap_or(0) == 0 {
                partition["number"] = (index + 1).into();
            }
        }
        json!({"device": self.path(s, "device"), "wipeTable": self.flag(s, "wipe_table"), "partitions": partitions})
    }

    fn type_guid(&mut self, s: &mut Section) -> Value {
        let value = self.text(s, "type_guid");
        match value.as_str() {
            Some("raid_containing_root") => "be9067b9-ea49-4f15-b4f6-f36f8c9e1818".into(),
            Some("linux_filesystem_data") => "0fc63daf-8483-4772-8e79-3d69d8477de4".into(),
            Some("swap_partition") => "0657fd6d-a4ab-43c4-84e5-0933c84b4f4f".into(),
            Some("raid_partition") => "a19d880f-05fc-4d3b-a006-743f0f84911e".into(),
            _ => value,
        }
    }

    /// Sizes count in powers of 1024, however the unit is spelled.
    fn mebibytes(&mut self, s: &mut Section, key: &str) -> Value {
        let parse = |value: &Value| {
            if *value == 0 || *value == "0" {
                return Some(0);
            }
            let text = value.as_str()?.strip_suffix('B')?.trim_end_matches('i');
            let units = [('M', 1), ('G', 1 << 10), ('T', 1 << 20)];
            units.iter().find_map(|(unit, factor)| text.strip_suffix(*unit)?.parse::<u64>().ok()?.checked_mul(*factor))
        };
        parse(&self.typed(s, key, "a whole number of MiB, GiB or TiB", |value| parse(value).is_some())).into()
    }

    fn filesystem(&mut self, s: &mut Section) -> Value {
        // The name only served to put files on the filesystem, which `on_root` refuses.
        self.text(s, "name");
        self.refuse(s, "path", "use `mount`");
        let filesystem = self.nested(s, "mount", |t, s| {
            t.refuse(s, "create", "use `wipe_filesystem` and `options`");
            let formats = ["ext4", "btrfs", "xfs", "vfat", "swap"];
            json!({
                "device": t.path(s, "device"),
                "format": t.required(s, "format", &formats.join(" or "), |format| formats.contains(&format)),
                "wipeFilesystem": t.flag(s, "wipe_filesystem"),
                "label": t.text(s, "label"),
                "uuid": t.text(s, "uuid"),
                "options": t.texts(s, "options"),
            })
        });
        if filesystem.is_null() {
            self.error(&s.path, "needs `mount`");
        }
        filesystem
    }

    fn dropins(&mut self, s: &mut Section) -> Vec<Value> {
        self.list(s, "dropins", |t, s| json!({"name": t.name(s, "conf"), "contents": t.text(s, "contents")}))
    }

    fn unit(&mut self, s: &mut Section) -> Value {
        let (enable, enabled) = (self.flag(s, "enable"), self.flag(s, "enabled"));
        json!({
            "name": self.name(s, UNIT_TYPES),
            "enabled": if enabled.is_null() && enable == true { enable } else { enabled },
            "mask": self.flag(s, "mask"),
            "contents": self.text(s, "contents"),
            "dropins": self.dropins(s),
        })
    }

    /// A networkd unit, as the files that it stands for.
    fn network(&mut self, s: &mut Section) -> Value {
        let path = format!("/etc/systemd/network/{}", self.name(s, "link netdev network"));
        let file = |path: String, text: &Value| {
            let source = data_url(text.as_str()?.as_bytes());
            Some(json!({"path": path, "mode": 0o644, "overwrite": true, "contents": {"source": source}}))
        };
        let unit = file(path.clone(), &self.text(s, "contents"));
        let dropin = |dropin: Value| file(format!("{path}.d/{}", dropin["name"].as_str()?), &dropin["contents"]);
        unit.into_iter().chain(self.dropins(s).into_iter().filter_map(dropin)).collect()
    }
}
