//! `keelgen render`.

mod files;

use std::io::{IsTerminal, stdout};
use std::path::{Path, PathBuf};
use std::time::Duration;

use keelgen_runtime::secrets::{Entropy, Secrets, Token};
use keelgen_runtime::{
    AksEra, AksPart, Cloud, Diagnostic, Endpoint, Error, Format, InstanceData, Inventory, OnError, Options, Rendered,
    Role, Severity, Source, Version, Wrap, duration, render,
};

pub(crate) use self::files::Inputs;
use crate::input::{UnknownFieldsFlag, VariableArguments, one_of};
use crate::terminal::{self, Exit, Stop};
use crate::{progress, secrets};

const EXAMPLES: &str = "\
Examples:
  keelgen render cluster.yaml --all --out boot/
  keelgen render cluster.yaml --role worker --secrets boot/secrets.yaml --wrap base64 --cloud aws
  keelgen render template.yaml --var-file vars.yaml --endpoint 192.0.2.10:6443 --all --out boot/
  keelgen render cluster.yaml --inventory machines.yaml --all --wrap nocloud --out seeds/
  keelgen render aks-node.json --wrap base64";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// Manifests: YAML or JSON files, folders of them, or - for standard input
    #[arg(value_name = "FILE|DIR", required = true)]
    files: Vec<PathBuf>,
    /// The config to render, or a Machine, group or Cluster that uses it
    #[arg(long, value_name = "KIND/NAME")]
    select: Option<String>,
    /// The node role to render the config for
    #[arg(long, value_parser = one_of(Role::ALL, Role::name))]
    role: Option<Role>,
    /// Render every config for each of its roles, into the folder given with --out
    #[arg(long, requires = "out")]
    all: bool,
    /// The file to write instead of standard output; with --all, the folder
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// The Cluster to use if the input has several, or the cluster's name if it has none
    #[arg(long, value_name = "NAME")]
    cluster_name: Option<String>,
    /// A list of machines, each of which gets data with its own name, labels, taints and network
    #[arg(long, value_name = "FILE")]
    inventory: Option<PathBuf>,
    /// The node's name; with --inventory, the one machine to render
    #[arg(long, value_name = "NAME")]
    node_name: Option<String>,
    /// The Kubernetes version that the nodes run
    #[arg(long, value_name = "VERSION")]
    kubernetes_version: Option<Version>,
    /// The address at which nodes reach the API server
    #[arg(long, value_name = "HOST:PORT")]
    endpoint: Option<Endpoint>,
    /// The address at which k0s controllers reach the join API [default: the endpoint's host, port 9443]
    #[arg(long, value_name = "HOST:PORT")]
    join_endpoint: Option<Endpoint>,
    /// The file that stores the cluster's keys and tokens [default with --all: OUT/secrets.yaml]
    #[arg(long, value_name = "FILE")]
    secrets: Option<PathBuf>,
    /// A file that contains an existing join token to use
    #[arg(long, value_name = "FILE")]
    join_token_file: Option<PathBuf>,
    /// How long the join token is valid after the init node boots; 0 means that it never expires [default: 24h]
    #[arg(long, value_name = "DURATION", value_parser = duration::parse)]
    token_ttl: Option<Duration>,
    /// How long a joining node waits for the cluster [default: the config's own timeouts, or 30m]
    #[arg(long, value_name = "DURATION", value_parser = duration::parse)]
    join_timeout: Option<Duration>,
    /// Add Cluster API's `uninitialized` taint to workers. A management cluster removes it once it has adopted them
    #[arg(long)]
    uninitialized_taint: bool,
    /// Leave out the patches of a ClusterClass that can't be applied, such as external ones
    #[arg(long)]
    ignore_patches: bool,
    /// The format of the bootstrap data [default: the format set in the config]
    #[arg(long, value_parser = one_of(Format::ALL, Format::name))]
    format: Option<Format>,
    /// How to pack the output
    #[arg(long, default_value = "plain", value_parser = one_of(Wrap::ALL, Wrap::name))]
    wrap: Wrap,
    /// Check the data against this cloud's size limit
    #[arg(long, value_parser = one_of(Cloud::ALL, Cloud::name))]
    cloud: Option<Cloud>,
    /// Whether the node runs the remaining commands after one fails [default: stop]
    #[arg(long, value_parser = one_of(OnError::ALL, OnError::name))]
    on_error: Option<OnError>,
    /// Evaluate Jinja expressions now instead of on the node, using a file like cloud-init's instance-data.json
    #[arg(long, value_name = "FILE")]
    instance_data: Option<PathBuf>,
    /// How to handle fields that are not in the schema
    #[arg(long, value_enum, default_value_t)]
    unknown_fields: UnknownFieldsFlag,
    /// The generation of the AKS node image [default: 2025-01 for config version v0, otherwise 2026-08]
    #[arg(long, value_name = "ERA", value_parser = one_of(AksEra::ALL, AksEra::name), help_heading = "AKS")]
    aks_era: Option<AksEra>,
    /// Which part of the node's data to render [default: custom-data; with --all, also cse and preview]
    #[arg(long, value_name = "PART", value_parser = one_of(AksPart::ALL, AksPart::name), help_heading = "AKS")]
    show: Option<AksPart>,
    /// Render only the ARM requests that update an existing cluster
    #[arg(long, conflicts_with_all = ["aks_era", "show"], help_heading = "AKS")]
    arm_update: bool,
    #[command(flatten)]
    variables: VariableArguments,
}

pub(crate) fn run(arguments: &Arguments) -> Result<Exit, Stop> {
    let out = arguments.out.as_deref().filter(|path| arguments.all || *path != Path::new("-"));
    if out.is_none() && [Wrap::Gzip, Wrap::NoCloud].contains(&arguments.wrap) && stdout().is_terminal() {
        return Err(Stop::error(format!(
            "can't write the binary data of --wrap {} to a terminal; use --out",
            arguments.wrap
        )));
    }
    let beside_output = out.filter(|_| arguments.all).map(|folder| folder.join("secrets.yaml"));
    let secrets_file = arguments.secrets.clone().or(beside_output);
    let (mut options, reader) = (arguments.options()?, arguments.variables.reader()?);
    options.variables_are_filled = reader.variables().is_some();
    if let Some(path) = &arguments.inventory {
        options.inventory = Some(Inventory::read(&reader.fill(Source::read(path)?)?).map_err(Stop::invalid)?);
    }
    let mut inputs = Inputs::read(&arguments.files, secrets_file.as_deref(), &reader)?;
    if !inputs.malformed.is_empty() {
        return Err(Stop::invalid(inputs.malformed));
    }
    let others = [&secrets_file, &arguments.join_token_file, &arguments.instance_data, &arguments.inventory];
    let others = others.into_iter().flatten();
    inputs.protect(others.chain(arguments.variables.files()).map(PathBuf::as_path));

    progress::doing("rendering");
    // Destinations are checked before new secrets are saved, so that a failed run leaves no files behind.
    let work = |secrets: &mut Secrets| -> Result<_, Stop> {
        let rendered = render(&inputs.documents, &options, secrets).map_err(stop)?;
        if let Some(out) = out {
            inputs.check(&files::destinations(&rendered, out, arguments.all))?;
        }
        Ok((rendered, secrets.made_keys()))
    };
    let result = match &secrets_file {
        Some(path) => secrets::update(path, work)?,
        None => {
            let none = Entropy::system().and_then(|entropy| Secrets::read_only("", entropy));
            work(&mut none.map_err(|error| Stop::error(error.to_string()))?)
        }
    };
    if result.as_ref().is_ok_and(|(_, new_keys)| !new_keys.is_empty()) || result.is_err() {
        for path in &inputs.other_secrets {
            let message = format!("{} is the secrets file of another run, and was not read", path.display());
            terminal::show(&[Diagnostic::warning(message).help("to use its keys, give it with --secrets")]);
        }
    }
    let (rendered, new_keys) = result?;
    terminal::show(&rendered.warnings);
    if let Some(path) = secrets_file.as_ref().filter(|_| !new_keys.is_empty()) {
        let message = format!("made new CAs and keys in {}: {}", path.display(), new_keys.join(", "));
        let help = "nodes that were rendered with another secrets file cannot join this cluster";
        terminal::show(&[Diagnostic::new(Severity::Note, message).help(help)]);
    }
    match out {
        Some(folder) if arguments.all => arguments.write_all(&rendered, folder, &inputs, secrets_file.as_deref())?,
        Some(path) => files::write(&files::destinations(&rendered, path, false), |_| {})?,
        None => {
            for destination in files::destinations(&rendered, Path::new("-"), false) {
                terminal::print(destination.data)?;
            }
        }
    }
    Ok(Exit::Fine)
}

pub(crate) fn stop(error: Error) -> Stop {
    match error {
        Error::Invalid(diagnostics) => Stop::invalid(diagnostics),
        other => Stop::error(other.to_string()),
    }
}

impl Arguments {
    fn write_all(
        &self,
        rendered: &Rendered,
        folder: &Path,
        inputs: &Inputs,
        secrets_file: Option<&Path>,
    ) -> Result<(), Stop> {
        let destinations = files::destinations(rendered, folder, true);
        files::write(&destinations, |it| terminal::say(format!("wrote {} ({})", it.path.display(), it.subject)))?;
        // With --select, the folder may also contain the output for other configs.
        if self.select.is_none() {
            for path in inputs.stale_outputs(folder, self.role, &destinations) {
                let message = format!("{} is named like boot data, but this run did not write it", path.display());
                let help = "if it is old output, delete it, as it may hold keys";
                terminal::show(&[Diagnostic::warning(message).help(help)]);
            }
        }
        terminal::say("\nNext steps:");
        for task in &rendered.remaining {
            terminal::say(format!("- {task}"));
        }
        if let Some(path) = secrets_file.filter(|path| path.is_file()) {
            terminal::say(format!("- Keep {} safe: later nodes need the keys in it.", path.display()));
        }
        Ok(())
    }

    fn options(&self) -> Result<Options, Diagnostic> {
        let mut options = Options::default();
        options.select = self.select.clone();
        options.role = self.role;
        options.all = self.all;
        options.cluster_name = self.cluster_name.clone();
        options.node_name = self.node_name.clone();
        options.kubernetes_version = self.kubernetes_version.clone();
        options.endpoint = self.endpoint.clone();
        options.join_endpoint = self.join_endpoint.clone();
        options.token_ttl = self.token_ttl;
        options.join_timeout = self.join_timeout;
        options.uninitialized_taint = self.uninitialized_taint;
        options.ignore_patches = self.ignore_patches;
        options.unknown_fields = self.unknown_fields.into();
        options.format = self.format;
        options.on_error = self.on_error;
        options.wrap = self.wrap;
        options.cloud = self.cloud;
        options.aks_era = self.aks_era;
        options.aks_part = self.show;
        options.arm_update = self.arm_update;
        if let Some(path) = &self.join_token_file {
            options.join_token = Some(Token::new(Source::read(path)?.text()));
        }
        if let Some(path) = &self.instance_data {
            options.instance_data = Some(InstanceData::read(&Source::read(path)?)?);
        }
        Ok(options)
    }
}
