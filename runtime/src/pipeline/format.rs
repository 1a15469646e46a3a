//! The last stage: writes each output in its format, packs it, and names its file.

use keelgen_boot::{ClusterId, Format, Hidden, Origin, Problems, Role, format, jinja, short_hash};

use super::select::file_stem;
use crate::common::Product;
use crate::inventory::Machine;
use crate::nocloud::Seed;
use crate::options::Options;
use crate::rendered::{Attachment, Output, Rendered};
use crate::wrap::{Cloud, Wrap};

/// The most bytes that common filesystems allow in the name of a file.
const LONGEST_FILE_NAME: usize = 255;
const LONGEST_SECRET_NAME: usize = 253;

/// What an output is for.
#[derive(Clone)]
pub(super) struct Label<'a> {
    /// `KIND/NAME` of the config.
    pub config: String,
    pub role: Role,
    /// The name of the node, if the data has one.
    pub machine: Option<String>,
    /// Its entry in the inventory.
    pub listed: Option<&'a Machine>,
    pub format: Format,
    /// The name of its file, without the ending.
    pub stem: String,
    /// The name and the cluster of the Secret that `--wrap secret` puts it in.
    pub secret_name: String,
    pub cluster: ClusterId,
}

pub(super) fn format(
    product: Product,
    label: Label<'_>,
    options: &Options,
    rendered: &mut Rendered,
    problems: &mut Problems,
) {
    let (Label { config, role, machine, listed, format, stem, mut secret_name, mut cluster }, wrap) =
        (label, options.wrap);
    let (data, ending) = match product {
        Product::Plan(mut plan) => {
            plan.hostname = listed.map(|machine| machine.name.clone());
            let mut data =
                format::write(format, &plan, options.on_error, options.instance_data.as_ref(), problems).into_bytes();
            if format == Format::Ignition && options.cloud.is_some_and(|it| it.check(&data, format, wrap).is_err()) {
                data = format::compress_ignition(data);
            }
            check_size(&format!("the {role} data of {config}"), &data, format, wrap, options.cloud, problems);
            (data, format.extension())
        }
        Product::Handover(_, _) if wrap == Wrap::NoCloud => {
            return problems.error(&Origin::default(), "an AKS node gets its data from Azure, not from --wrap nocloud");
        }
        Product::Handover(handover, own_cluster) => {
            let (data, ending) = format::write_handover(format, &handover, problems);
            let what = format!("the custom data of {config}");
            for cloud in [Cloud::Azure].into_iter().chain(options.cloud) {
                check_size(&what, data.as_bytes(), format, wrap, Some(cloud), problems);
            }
            (secret_name, cluster) = (secret_name.to_lowercase(), own_cluster);
            (data.into_bytes(), ending)
        }
        Product::Document { what, stem, ending, text } => {
            let file_name = free_name(&file_stem(&stem), ending, rendered);
            return rendered.attachments.push(Attachment { config, what, file_name, data: Hidden(text.into_bytes()) });
        }
    };
    let network_config = listed.and_then(|machine| network_config(machine, format, options, problems));
    let (instance_id, hostname) =
        (format!("{}-{secret_name}", cluster.name), machine.as_ref().or(options.node_name.as_ref()));
    let hostname = hostname.map(String::as_str).filter(|name| !jinja::has_tags(name));
    let seed = Seed { instance_id: &instance_id, hostname, network_config: network_config.as_deref() };
    if wrap == Wrap::NoCloud {
        check_seed(&seed, &data, format, problems);
    }
    let packed = wrap.apply(&data, format, (&shortened(secret_name, LONGEST_SECRET_NAME), &cluster), &seed);
    let data = Hidden(problems.accept(&Origin::default(), packed).unwrap_or_default());
    let file_name = free_name(&stem, &wrap.ending(ending), rendered);
    if let Some(text) = network_config.filter(|_| wrap != Wrap::NoCloud) {
        let task = "Give each .network-config file to cloud-init beside the user data, which can't set up the network.";
        rendered.add_task(task.to_owned());
        let (config, file_name) = (config.clone(), free_name(&stem, "network-config", rendered));
        rendered.attachments.push(Attachment { config, what: "network", file_name, data: Hidden(text.into_bytes()) });
    }
    rendered.outputs.push(Output { config, role, machine, format, file_name, data });
}

/// The network of `machine` as cloud-init takes it, unless the machine just uses DHCP.
fn network_config(machine: &Machine, format: Format, options: &Options, problems: &mut Problems) -> Option<String> {
    let field = machine.network.first_setting()?;
    let obstacle = match format {
        _ if options.wrap == Wrap::NoCloud => None,
        Format::CloudConfig if options.all => None,
        Format::CloudConfig => {
            Some("user data can't set up the network; give --wrap nocloud, or --all for a second file")
        }
        Format::Shell => Some("a shell script can't set up a static network; give --wrap nocloud, or leave this out"),
        Format::Ignition => Some("Ignition can't express a static network; add the files for it to the config instead"),
    };
    problems.extend(obstacle.map(|message| machine.place.error(field, message)));
    problems.extend(machine.network.doubts().map(|(field, message)| machine.place.warning(field, message)));
    Some(machine.network.to_yaml())
}

fn check_seed(seed: &Seed<'_>, data: &[u8], format: Format, problems: &mut Problems) {
    if format == Format::Ignition {
        problems.error(&Origin::default(), "--wrap nocloud is for cloud-init, and Ignition does not read it");
    } else if format == Format::CloudConfig {
        for expression in seed.unknown_metadata(&String::from_utf8_lossy(data)) {
            problems.warn(&Origin::default(), format!("the seed image has no metadata for {expression}"));
        }
    }
}

/// Checks that `data` can reach its node.
fn check_size(what: &str, data: &[u8], format: Format, wrap: Wrap, cloud: Option<Cloud>, problems: &mut Problems) {
    if let Some(Err(fault)) = cloud.map(|cloud| cloud.check(data, format, wrap)) {
        problems.error(&Origin::default(), format!("{what} does not fit: {fault}"));
    } else if cloud.is_none() && format == Format::Ignition && wrap.compresses() {
        let message = "Ignition unpacks gzip only on VMware and Akamai; elsewhere, give --cloud in place of this wrap";
        problems.warn(&Origin::default(), message);
    }
}

/// A name that no earlier file has. Objects in two namespaces may have the same name.
fn free_name(stem: &str, ending: &str, rendered: &mut Rendered) -> String {
    let names = [format!("{stem}.{ending}")].into_iter().chain((2..).map(|it| format!("{stem}-{it}.{ending}")));
    let mut names = names.map(|name| shortened(name, LONGEST_FILE_NAME));
    names.find(|name| rendered.file_names.insert(name.clone())).unwrap_or_default()
}

/// `name` with its middle replaced by a hash, if it is too long for a file or a Secret. It must be ASCII.
fn shortened(name: String, limit: usize) -> String {
    const HASH: usize = 10;
    const TAIL: usize = 40;
    if name.len() <= limit {
        return name;
    }
    format!("{}{}{}", &name[..limit - HASH - TAIL], short_hash(&name, HASH), &name[name.len() - TAIL..])
}
