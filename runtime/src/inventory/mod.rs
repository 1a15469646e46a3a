//! The list of a cluster's machines. Its schema is schemas/inventory/inventory.yaml.

mod network;
mod registration;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use keelgen_boot::Role;
use keelgen_inventory::inventory as api;
use keelgen_support::document::{self, Diagnostic, Severity, Source};
use keelgen_support::{Admit, Options, Path, Step};
use serde_json::Value;

pub(crate) use network::Network;

/// The machines to render, each with its name, role, labels, taints and network.
#[derive(Clone, Debug)]
pub struct Inventory {
    pub(crate) machines: Vec<Machine>,
}

#[derive(Clone, Debug)]
pub(crate) struct Machine {
    pub name: String,
    pub role: Role,
    pub config: Option<String>,
    pub labels: BTreeMap<String, String>,
    pub taints: Vec<api::Taint>,
    pub network: Network,
    pub place: Place,
}

/// Where a machine is written.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    document: document::Origin,
    index: usize,
}

impl Inventory {
    /// Reads and checks an inventory file. The error has all its problems.
    pub fn read(source: &Arc<Source>) -> Result<Self, Vec<Diagnostic>> {
        let mut documents = source.documents().collect::<Result<Vec<_>, _>>()?;
        let (Some(mut document), true) = (documents.pop(), documents.is_empty()) else {
            return Err(vec![Diagnostic::error(format!("{} must hold one inventory", source.name()))]);
        };
        remove_empty_keys(&mut document.value);
        let verdict = api::Inventory::admit_with(document.value, &Options::default());
        let Some(written) = verdict.value.filter(|_| verdict.report.is_valid()) else {
            return Err(document.origin.diagnose(&verdict.report));
        };
        let mut errors = Vec::new();
        let read =
            |(index, machine)| Machine::new(machine, Place { document: document.origin.clone(), index }, &mut errors);
        let machines: Vec<_> = written.machines.into_iter().enumerate().map(read).collect();
        check_repetitions(&machines, &mut errors);
        if errors.is_empty() { Ok(Self { machines }) } else { Err(errors) }
    }
}

/// A key with nothing after it, as when all its items are commented out, counts as absent.
fn remove_empty_keys(inventory: &mut Value) {
    let machines = inventory.get_mut("machines").and_then(Value::as_array_mut).into_iter().flatten();
    for machine in machines.filter_map(Value::as_object_mut) {
        machine.retain(|_, value| !value.is_null());
    }
}

impl Machine {
    fn new(written: api::Machine, place: Place, errors: &mut Vec<Diagnostic>) -> Self {
        let network = Network::new(&written);
        let faults = network.faults().into_iter().chain(registration::faults(&written));
        errors.extend(faults.map(|(path, message)| place.diagnostic(Severity::Error, &path, &message)));
        let api::Machine { name, role, config, labels, taints, .. } = written;
        let role = Role::ALL.iter().copied().find(|it| it.name() == role.as_str()).unwrap_or(Role::Worker);
        Self {
            name,
            role,
            config,
            labels: labels.unwrap_or_default(),
            taints: taints.unwrap_or_default(),
            network,
            place,
        }
    }
}

impl Place {
    pub fn error(&self, field: &str, message: &str) -> Diagnostic {
        self.diagnostic(Severity::Error, &Path::default().field(field), message)
    }

    pub fn warning(&self, field: &str, message: &str) -> Diagnostic {
        self.diagnostic(Severity::Warning, &Path::default().field(field), message)
    }

    fn diagnostic(&self, severity: Severity, below: &Path, message: &str) -> Diagnostic {
        let path = Path(vec![Step::Field("machines".to_owned()), Step::Index(self.index)]).join(below);
        Diagnostic::new(severity, format!("{path}: {message}")).at(self.document.locate(&path))
    }
}

fn check_repetitions(machines: &[Machine], errors: &mut Vec<Diagnostic>) {
    let mut holders = HashMap::new();
    for Machine { name, role, network, place, .. } in machines {
        let mut claims = vec![("name", format!("the name {name}"))];
        claims.extend((*role == Role::Init).then(|| ("role", "the role init".to_owned())));
        claims.extend(network.mac.iter().map(|mac| ("mac", format!("the MAC address {mac}"))));
        claims.extend(network.addresses.iter().map(|it| ("addresses", format!("the address {}", it.addr()))));
        for (field, claim) in claims {
            if let Some((index, other)) = holders.insert(claim.clone(), (place.index, name)) {
                let error = place.error(field, &format!("{claim} is already that of machines[{index}] ({other})"));
                let help = "a cluster has one init node; the others join with the role control-plane";
                errors.push(if field == "role" { error.help(help) } else { error });
            }
        }
    }
}
