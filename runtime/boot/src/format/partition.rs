//! How a cloud-config names the partition that a filesystem goes on.

use crate::jinja;
use crate::plan::Filesystem;

/// The disks whose partitions the kernel names.
const KERNEL_DISKS: [&str; 6] = ["/dev/sd", "/dev/vd", "/dev/xvd", "/dev/nvme", "/dev/mmcblk", "/dev/loop"];
/// Directories of links to disks, in which udev also creates a link for each partition.
const UDEV_LINKS: [&str; 3] = ["/dev/disk/by-id/", "/dev/disk/by-path/", "/dev/disk/azure/"];

/// The `device` and `partition` of an entry of `fs_setup`.
///
/// cloud-init's schema rejects a number as `partition`. With a number, cloud-init also overwrites an existing
/// filesystem even without `overwrite`. So the partition's device path is used whenever it can be derived.
pub(super) fn locate(filesystem: &Filesystem) -> (String, Option<String>) {
    let Filesystem { device, partition, .. } = filesystem;
    let unchanged = || (device.clone(), partition.clone());
    let Some(number) = partition.as_ref().and_then(|text| text.parse::<u32>().ok()) else { return unchanged() };
    let is_among = |prefixes: &[&str]| prefixes.iter().any(|prefix| device.starts_with(prefix));
    let separator = if jinja::has_tags(device) {
        return unchanged();
    } else if !device.contains(['/', '.']) {
        return (format!("{device}.{number}"), None);
    } else if is_among(&UDEV_LINKS) {
        "-part"
    } else if is_among(&KERNEL_DISKS) {
        if device.ends_with(|last: char| last.is_ascii_digit()) { "p" } else { "" }
    } else {
        return unchanged();
    };
    // `none` always formats. The others keep an existing filesystem, and only `any` takes `replace_fs` into account.
    let search = match filesystem {
        Filesystem { overwrite: Some(true), .. } => "none",
        Filesystem { label: Some(_), replace: None, .. } => "auto",
        _ => "any",
    };
    (format!("{device}{separator}{number}"), Some(search.to_owned()))
}
