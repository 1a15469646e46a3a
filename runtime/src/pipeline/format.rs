//! The last stage: writes each output in its format, packs it, and names its file.

use keelgen_boot::{ClusterId, Format, Hidden, Origin, Problems, Role, format, short_hash};

use super::select::file_stem;
use crate::common::Product;
use crate::options::Options;
use crate::rendered::{Attachment, Output, Rendered};
use crate::wrap::{Cloud, Wrap};

/// The most bytes that common filesystems allow in the name of a file.
const LONGEST_FILE_NAME: usize = 255;
const LONGEST_SECRET_NAME: usize = 253;

/// What an output is for.
#[derive(Clone)]
pub(super) struct Label {
    /// `KIND/NAME` of the config.
    pub config: String,
    pub role: Role,
    pub machine: Option<String>,
    pub format: Format,
    /// The start of its file's name.
    pub stem: String,
    /// The name and the cluster of the Secret that `--wrap secret` puts it in.
    pub secret_name: String,
    pub cluster: ClusterId,
}

pub(super) fn format(
    product: Product,
    label: Label,
    options: &Options,
    rendered: &mut Rendered,
    problems: &mut Problems,
) {
    let (Label { config, role, machine, format, stem, secret_name, cluster }, wrap) = (label, options.wrap);
    let (data, file_name, secret_name, cluster) = match product {
        Product::Plan(plan) => {
            let mut data =
                format::write(format, &plan, options.on_error, options.instance_data.as_ref(), problems).into_bytes();
            if format == Format::Ignition && options.cloud.is_some_and(|it| it.check(&data, format, wrap).is_err()) {
                data = format::compress_ignition(data);
            }
            check_size(&format!("the {role} data of {config}"), &data, format, wrap, options.cloud, problems);
            let file_name = format!("{stem}-{role}.{}{}", format.extension(), wrap.suffix());
            (data, shortened(file_name, LONGEST_FILE_NAME), secret_name, cluster)
        }
        Product::Handover(handover, cluster) => {
            let (data, ending) = format::write_handover(format, &handover, problems);
            let what = format!("the custom data of {config}");
            for cloud in [Cloud::Azure].into_iter().chain(options.cloud) {
                check_size(&what, data.as_bytes(), format, wrap, Some(cloud), problems);
            }
            let file_name = free_name(&format!("{stem}-{role}"), &format!("{ending}{}", wrap.suffix()), rendered);
            (data.into_bytes(), file_name, secret_name.to_lowercase(), cluster)
        }
        Product::Document { what, stem, ending, text } => {
            let file_name = free_name(&file_stem(&stem), ending, rendered);
            return rendered.attachments.push(Attachment { config, what, file_name, data: Hidden(text.into_bytes()) });
        }
    };
    let data = Hidden(wrap.apply(&data, format, &shortened(secret_name, LONGEST_SECRET_NAME), &cluster));
    rendered.outputs.push(Output { config, role, machine, format, file_name, data });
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
fn free_name(stem: &str, ending: &str, rendered: &Rendered) -> String {
    let Rendered { outputs, attachments, .. } = rendered;
    let taken = || outputs.iter().map(|it| &it.file_name).chain(attachments.iter().map(|it| &it.file_name));
    let names = [format!("{stem}.{ending}")].into_iter().chain((2..).map(|it| format!("{stem}-{it}.{ending}")));
    names.map(|name| shortened(name, LONGEST_FILE_NAME)).find(|name| taken().all(|it| it != name)).unwrap_or_default()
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
