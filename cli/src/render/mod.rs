//! `keelgen render`.

use std::io::{IsTerminal, stdout};
use std::path::{Path, PathBuf};
use std::time::Duration;

use keelgen_runtime::secrets::{Secrets, Token, write_private};
use keelgen_runtime::{
    AksEra, AksPart, Cloud, Diagnostic, Endpoint, Error, Format, InstanceData, OnError, Options, Role, Source, Version,
    Wrap, duration, render,
};
use keelgen_support::document::{DOCUMENT_EXTENSIONS, find_files};

use crate::input::{UnknownFieldsFlag, VariableArguments, one_of};
use crate::terminal::{self, Exit, Stop, found_wanting};
use crate::{progress, secrets};

const EXAMPLES: &str = "\
Examples:
  keelgen render cluster.yaml --all --out boot/
  keelgen render cluster.yaml --role worker --secrets boot/secrets.yaml --wrap base64 --cloud aws
  keelgen render template.yaml --var-file vars.yaml --endpoint 192.0.2.10:6443 --all --out boot/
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
    /// The role to render it in
    #[arg(long, value_parser = one_of(Role::ALL, Role::name))]
    role: Option<Role>,
    /// Render every config in each of its roles, into the folder --out
    #[arg(long, requires = "out")]
    all: bool,
    /// The file to write instead of standard output; with --all, the folder
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Pick one of several Clusters, or else name the cluster
    #[arg(long, value_name = "NAME")]
    cluster_name: Option<String>,
    /// The node's name
    #[arg(long, value_name = "NAME")]
    node_name: Option<String>,
    /// The version that nodes run
    #[arg(long, value_name = "VERSION")]
    kubernetes_version: Option<Version>,
    /// Where nodes reach the API server
    #[arg(long, value_name = "HOST:PORT")]
    endpoint: Option<Endpoint>,
    /// Where k0s controllers reach the join API [default: the endpoint's host, port 9443]
    #[arg(long, value_name = "HOST:PORT")]
    join_endpoint: Option<Endpoint>,
    /// Where keys and tokens are kept [default with --all: OUT/secrets.yaml]
    #[arg(long, value_name = "FILE")]
    secrets: Option<PathBuf>,
    /// A file that holds the token to join with
    #[arg(long, value_name = "FILE")]
    join_token_file: Option<PathBuf>,
    /// How long the join token lasts after the init node boots; 0 is for ever [default: 24h]
    #[arg(long, value_name = "DURATION", value_parser = duration::parse)]
    token_ttl: Option<Duration>,
    /// How long a join waits for the cluster [default: the config's own timeouts, or 30m]
    #[arg(long, value_name = "DURATION", value_parser = duration::parse)]
    join_timeout: Option<Duration>,
    /// Give workers the taint that a management cluster removes once it has adopted them
    #[arg(long)]
    uninitialized_taint: bool,
    /// Render a ClusterClass's templates without its patches
    #[arg(long)]
    ignore_patches: bool,
    /// What reads the data on the node [default: what the config asks for]
    #[arg(long, value_parser = one_of(Format::ALL, Format::name))]
    format: Option<Format>,
    /// How to pack the data
    #[arg(long, default_value = "plain", value_parser = one_of(Wrap::ALL, Wrap::name))]
    wrap: Wrap,
    /// Check the data against this cloud's size limit
    #[arg(long, value_parser = one_of(Cloud::ALL, Cloud::name))]
    cloud: Option<Cloud>,
    /// What a failing command does to the rest [default: stop; continue on Windows]
    #[arg(long, value_parser = one_of(OnError::ALL, OnError::name))]
    on_error: Option<OnError>,
    /// Resolve Jinja now, from a file like cloud-init's instance-data.json
    #[arg(long, value_name = "FILE")]
    instance_data: Option<PathBuf>,
    /// What to do about a field that the schema lacks
    #[arg(long, value_enum, default_value_t)]
    unknown_fields: UnknownFieldsFlag,
    /// The age of the node's image [default: 2025-01 for version v0, else 2026-08]
    #[arg(long, value_name = "ERA", value_parser = one_of(AksEra::ALL, AksEra::name), help_heading = "AKS")]
    aks_era: Option<AksEra>,
    /// What to render of a node [default: custom-data; with --all, also cse and preview]
    #[arg(long, value_name = "PART", value_parser = one_of(AksPart::ALL, AksPart::name), help_heading = "AKS")]
    show: Option<AksPart>,
    /// Render only ARM requests, for a cluster that exists already
    #[arg(long, conflicts_with_all = ["aks_era", "show"], help_heading = "AKS")]
    arm_update: bool,
    #[command(flatten)]
    variables: VariableArguments,
}

pub(crate) fn run(arguments: &Arguments) -> Result<Exit, Stop> {
    let out = arguments.out.as_deref().filter(|path| arguments.all || *path != Path::new("-"));
    if out.is_none() && arguments.wrap == Wrap::Gzip && stdout().is_terminal() {
        return Err(Stop::error("gzip is not written to a terminal; give --out, or --wrap gzip-base64"));
    }
    let beside_output = out.filter(|_| arguments.all).map(|folder| folder.join("secrets.yaml"));
    let secrets_file = arguments.secrets.clone().or(beside_output);
    let (options, files) = (arguments.options()?, arguments.input_files(secrets_file.as_deref())?);

    let (mut documents, mut malformed) = (Vec::new(), Vec::new());
    for source in arguments.variables.reader()?.sources(&files) {
        source?.documents().for_each(|it| it.map_or_else(|error| malformed.push(error), |it| documents.push(it)));
    }
    if !malformed.is_empty() {
        // The line may be a Secret's, which only a document that can be read would tell.
        malformed.iter_mut().for_each(|error| error.secret = true);
        return Ok(found_wanting(&malformed));
    }
    progress::doing("rendering");
    let result = match &secrets_file {
        Some(path) => secrets::update(path, |secrets| render(&documents, &options, secrets))?,
        None => render(&documents, &options, &mut Secrets::default()),
    };
    let rendered = match result {
        Ok(rendered) => rendered,
        Err(Error::Invalid(diagnostics)) => return Ok(found_wanting(&diagnostics)),
        Err(other) => return Err(Stop::error(other.to_string())),
    };
    terminal::show(&rendered.warnings);
    let kept: Vec<_> = files.iter().chain(&secrets_file).filter_map(|path| path.canonicalize().ok()).collect();
    let outputs = rendered.outputs.iter().map(|it| (&it.file_name, &it.config, it.role.name(), &it.data.0));
    let attachments = rendered.attachments.iter().map(|it| (&it.file_name, &it.config, it.what, &it.data.0));
    for (file_name, config, what, data) in outputs.chain(attachments) {
        match out {
            None => terminal::print(data)?,
            Some(folder) if arguments.all => {
                let path = folder.join(file_name);
                write(&path, data, &kept)?;
                terminal::say(format!("wrote {} ({config}, {what})", path.display()));
            }
            Some(path) => write(path, data, &kept)?,
        }
    }
    if arguments.all {
        terminal::say("\nLeft to you:");
        rendered.remaining.iter().for_each(|task| terminal::say(format!("- {task}")));
        if let Some(path) = secrets_file.filter(|path| path.exists()) {
            terminal::say(format!("- Keep {} safe: later nodes need the keys in it.", path.display()));
        }
    }
    Ok(Exit::Fine)
}

/// Writes one output, but never over a file of `kept`.
fn write(path: &Path, data: &[u8], kept: &[PathBuf]) -> Result<(), Stop> {
    if path.canonicalize().is_ok_and(|path| kept.contains(&path)) {
        return Err(Stop::error(format!("{} is an input or the secrets file; choose another --out", path.display())));
    }
    write_private(path, data).map_err(|error| Stop::error(format!("can't write {}: {error}", path.display())))
}

impl Arguments {
    /// The files to read. A folder's do not include what an earlier run wrote below it.
    fn input_files(&self, secrets_file: Option<&Path>) -> Result<Vec<PathBuf>, Diagnostic> {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let written: Vec<_> = self.out.as_deref().into_iter().chain(secrets_file).map(real).collect();
        let mut files = Vec::new();
        for path in &self.files {
            let below: Vec<_> = written.iter().filter(|written| !real(path).starts_with(written)).collect();
            let found = find_files(path, DOCUMENT_EXTENSIONS)?.into_iter();
            files.extend(found.filter(|file| !below.iter().any(|written| real(file).starts_with(written))));
        }
        Ok(files)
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
