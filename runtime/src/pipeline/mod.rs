//! From documents to boot data, with one module and one function for each stage.

mod admit;
mod convert;
mod finish;
mod format;
mod history;
mod link;
mod load;
mod patch;
mod provide;
mod select;
mod topology;

use keelgen_boot::Problems;
use keelgen_secrets::Secrets;
use keelgen_support::document::Document;

pub use admit::{add_built_in_apis, fix_harmless_mistakes};
pub use topology::{Checked, Topologies, is_part_of_topology, topology};

use self::provide::{Run, Taken};
use crate::options::Options;
use crate::rendered::{Error, Rendered};

/// Validates `documents`, then renders the nodes that `options` select.
///
/// Rendering an init node adds the missing keys and tokens to `secrets`. Keep [`Secrets::made`], or call this within
/// [`secrets::update`](crate::secrets::update), which does.
pub fn render(documents: &[Document], options: &Options, secrets: &mut Secrets) -> Result<Rendered, Error> {
    let (catalog, problems, mut rendered) = (admit::catalog(), &mut Problems::default(), Rendered::default());

    let (manifests, configs) = load::load(documents, &catalog, options, problems);
    let configs = link::link(configs, &manifests);
    let configs = patch::patch(configs, &manifests, None, (&catalog, options), problems);
    let configs = admit::admit(configs, &catalog, options, problems);
    let configs = convert::convert(configs, problems);
    if problems.has_errors() {
        return Err(Error::Invalid(problems.diagnostics(documents)));
    }

    secrets.give(&manifests.secrets, problems);
    let targets = select::targets(configs, &manifests, options, secrets, problems);
    let menu = select::Menu::new(&targets);
    let choices = select::select(&menu, options, secrets, problems).map_err(Error::Usage)?;
    let (manifests, taken) = (&manifests, Taken::default());
    let mut run = Run {
        manifests,
        menu: &menu,
        shared: Default::default(),
        options,
        secrets,
        rendered: &mut rendered,
        problems,
        taken,
    };
    for choice in &choices {
        for (product, label) in run.provide(choice) {
            format::format(product, label, options, run.rendered, run.problems);
        }
    }
    finish::finish(&choices, manifests, options, &mut rendered, problems);

    rendered.warnings = problems.diagnostics(documents);
    if problems.has_errors() { Err(Error::Invalid(rendered.warnings)) } else { Ok(rendered) }
}
