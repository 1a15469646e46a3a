//! `keelgen validate`.

mod printer;
mod topologies;

use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::time::SystemTime;

use keelgen_admit::OnDemand;
use keelgen_model::{Model, Release};
use keelgen_support::catalog::{Catalog, Validator};
use keelgen_support::document::Diagnostic;
use keelgen_support::{Options, Parse};
use printer::{Format, Printer, Style};
use topologies::{Queue, Results};

use crate::input::{Reader, UnknownFieldsFlag, VariableArguments};
use crate::terminal::{self, Exit, Stop};

const EXAMPLES: &str = "\
Examples:
  keelgen validate cluster.yaml --var-file vars.yaml
  keelgen validate manifests/ --schema crds/ --format github
  keelgen validate new.yaml --old stored.yaml --schema widget-crd.yaml --print
  keelgen validate crds/ --kubernetes-version 1.36
  keelgen validate config.json --schema api.proto -I proto
  helm template . | keelgen validate - --schema crds/";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// YAML, JSON or JSON Lines files, folders of them, or - for standard input
    #[arg(value_name = "FILE|DIR", required = true)]
    files: Vec<PathBuf>,
    /// CRDs, JSON Schemas or .proto files, which take precedence over the built-in APIs: a file, a folder, or
    /// GROUP/VERSION/KIND=FILE
    #[arg(long = "schema", value_name = "SCHEMA|DIR")]
    schemas: Vec<PathBuf>,
    /// A folder to search for protobuf imports
    #[arg(short = 'I', long, value_name = "DIR", requires = "schemas")]
    include: Vec<PathBuf>,
    /// The protobuf message to validate documents as [default: the outermost message that has most of their fields]
    #[arg(long, value_name = "NAME", requires = "schemas")]
    message: Option<String>,
    /// Go on without protoc-gen-validate's (validate.rules) options, which keelgen can't enforce
    #[arg(long, requires = "schemas")]
    ignore_validate_rules: bool,
    /// The time that protovalidate's rules see as `now`, such as 2030-01-31T12:00:00Z [default: the current time]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    now: Option<SystemTime>,
    /// A rules file to apply to the schemas given with --schema
    #[arg(long, value_name = "FILE", requires = "schemas")]
    rules: Vec<PathBuf>,
    /// The objects that are already in the cluster. A document with the same group, kind, namespace and name is
    /// validated as an update
    #[arg(long, value_name = "FILE")]
    old: Vec<PathBuf>,
    /// Ignore rules files, and validate as an API server without webhooks would
    #[arg(long)]
    schema_only: bool,
    /// The release of Kubernetes whose API server is followed, from 1.34 to 1.37
    #[arg(long, value_name = "VERSION", default_value_t = Release::STANDARD)]
    kubernetes_version: Release,
    /// What to do about a field that the schema does not have. With warn, it is pruned
    #[arg(long, value_enum, default_value_t)]
    unknown_fields: UnknownFieldsFlag,
    /// Also print each valid object as it would be stored
    #[arg(long)]
    print: bool,
    /// The output format
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    variables: VariableArguments,
}

pub(crate) fn run(arguments: &Arguments) -> Result<Exit, Stop> {
    if arguments.print && matches!(arguments.format, Format::Github | Format::Sarif) {
        return Err(Stop::error("--print needs --format text or json, as the other formats can't hold an object"));
    }
    // Freeing a large model takes a sixth of the run, and the process ends anyway.
    let mut model = ManuallyDrop::new(Model::load_deferring(&arguments.schemas, &arguments.include, &arguments.rules)?);
    let (release, known) = (arguments.kubernetes_version, Release::STANDARD..=Release::NEWEST_KNOWN);
    if !known.contains(&release) {
        let (first, last) = known.into_inner();
        let message = format!("keelgen knows Kubernetes {first} to {last}, so {release} may give other verdicts");
        model.warnings.push(Diagnostic::warning(message));
    }
    for api in &mut model.apis {
        release.add_checks(api);
    }
    if let Some(protos) = model.protos.as_mut().filter(|_| arguments.ignore_validate_rules) {
        protos.validation.legacy.clear();
    }
    let reader = arguments.variables.reader()?;
    terminal::show(&model.warnings);
    let crds = Vec::from_iter(model.deferred.iter().map(|crd| OnDemand::new(crd, release)));
    let mut catalog = Catalog::default();
    catalog.add(crds.iter().flat_map(OnDemand::validators).collect());
    catalog.add(keelgen_admit::validators(&model.apis)?);
    catalog.add(message_validator(&model, arguments.message.as_deref())?.into_iter().collect());
    keelgen_runtime::add_built_in_apis(&mut catalog);
    catalog.add(vec![keelgen_admit::crd_validator(release.max(Release::STANDARD))]);
    store(&mut catalog, &reader, &arguments.old)?;

    let options = Options::default().unknown_fields(arguments.unknown_fields.into()).schema_only(arguments.schema_only);
    let options = options.at(arguments.now.unwrap_or_else(SystemTime::now));
    let mut printer = Printer::start(arguments.format)?;
    let (style, mut queue) = (Style { format: arguments.format, with_objects: arguments.print }, Queue::default());
    let note = |results: &mut Results, found| results.note(found, style, !arguments.schema_only);
    catalog.validate_files(&arguments.files, reader.variables(), &options, note, |it| queue.push(it, &mut printer))?;
    queue.finish(&catalog, (arguments.unknown_fields.into(), reader.variables().is_some()), style, &mut printer)?;
    printer.report_on_schemas(crds.iter().flat_map(OnDemand::diagnostics))?;
    if !arguments.old.is_empty() && !printer.has_seen_update() {
        let warning = Diagnostic::warning("--old has none of the documents, so each was validated as new");
        terminal::show(&[
            warning.help("a document is an update only if an old object has the same group, kind, namespace and name")
        ]);
    }
    printer.finish()
}

/// Adds the objects from `--old` to the catalog.
fn store(catalog: &mut Catalog<'_>, reader: &Reader, paths: &[PathBuf]) -> Result<(), Vec<Diagnostic>> {
    let mut errors = Vec::new();
    for source in reader.sources(paths) {
        match source {
            Ok(source) => errors.extend(catalog.store_all(&source)),
            Err(error) => errors.push(error),
        }
    }
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

fn parse_time(text: &str) -> Result<SystemTime, String> {
    text.to_time().map_err(|error| error.to_string())
}

fn message_validator<'a>(
    model: &'a Model,
    wanted: Option<&str>,
) -> Result<Option<Box<dyn Validator + 'a>>, Vec<Diagnostic>> {
    let find = |name| {
        let found = model.protos.as_ref().and_then(|protos| protos.find(name));
        found
            .ok_or_else(|| vec![Diagnostic::error(format!("no file given with --schema defines the message `{name}`"))])
    };
    let (wanted, Some(protos)) = (wanted.map(find).transpose()?, &model.protos) else { return Ok(None) };
    let named = protos.pool.all_messages().filter(|message| protos.is_named(&message.parent_file()));
    let used = wanted.clone().map_or_else(|| named.map(|it| it.full_name().to_owned()).collect(), |it| vec![it]);
    let refusals = protos.validation.refusals(protos.tables().reachable(used.iter().map(String::as_str)));
    let candidates = wanted.map_or_else(|| protos.documents(), |it| vec![it]);
    if refusals.is_empty() { Ok(Some(keelgen_admit::message_validator(protos, &candidates))) } else { Err(refusals) }
}
