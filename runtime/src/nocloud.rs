//! Writes the disk image that cloud-init's NoCloud data source reads.

use std::io::{self, Cursor, Write};

use fatfs::{FileSystem, FormatVolumeOptions, FsOptions};
use keelgen_boot::{jinja, yaml};
use serde_json::json;

/// cloud-init finds the disk by this label.
const LABEL: [u8; 11] = *b"CIDATA     ";
/// The size of an image is a multiple of this. One such block holds the tables of a small filesystem.
const BLOCK: usize = 64 << 10;

/// What the image tells cloud-init beside the user data.
pub(crate) struct Seed<'a> {
    /// cloud-init applies the user data once for each ID.
    pub instance_id: &'a str,
    pub hostname: Option<&'a str>,
    pub network_config: Option<&'a str>,
}

impl Seed<'_> {
    /// A FAT filesystem with no partition table. Its times and its serial number are constant.
    pub fn image(&self, user_data: &[u8]) -> io::Result<Vec<u8>> {
        let mut meta_data = json!({"instance-id": self.instance_id});
        if let Some(name) = self.hostname {
            // Templates that were written for a cloud use either name.
            (meta_data["local-hostname"], meta_data["hostname"]) = (name.into(), name.into());
        }
        let meta_data = yaml::to_string(&meta_data);
        let mut files = vec![("user-data", user_data), ("meta-data", meta_data.as_bytes())];
        files.extend(self.network_config.map(|text| ("network-config", text.as_bytes())));

        let content: usize = files.iter().map(|(_, bytes)| bytes.len()).sum();
        let mut image = Cursor::new(vec![0; (content + content / 8).next_multiple_of(BLOCK) + BLOCK]);
        fatfs::format_volume(&mut image, FormatVolumeOptions::new().volume_label(LABEL))?;
        let filesystem = FileSystem::new(&mut image, FsOptions::new())?;
        for (name, bytes) in files {
            filesystem.root_dir().create_file(name)?.write_all(bytes)?;
        }
        filesystem.unmount()?;
        Ok(image.into_inner())
    }

    /// The Jinja expressions in `user_data` that read metadata which this image does not have.
    pub fn unknown_metadata(&self, user_data: &str) -> Vec<String> {
        let is_known = |rest: &str| {
            let key = rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or_default();
            key == "instance_id" || (self.hostname.is_some() && ["hostname", "local_hostname"].contains(&key))
        };
        let mut expressions = jinja::expressions(user_data);
        expressions.retain(|expression| !expression.split("ds.meta_data.").skip(1).all(is_known));
        expressions
    }
}
