//! The names of the objects that Cluster API makes for a group of machines.

use keelgen_boot::{Problems, short_hash};
use keelgen_gotemplate::{Data, Dialect, Template};
use keelgen_support::names;
use serde_json::json;

use crate::common::Object;
use crate::pipeline::load::{Cluster, Member, Part, Slot};

const LONGEST: usize = 63;
const RANDOM_CHARACTERS: usize = 5;

/// Where Cluster API draws random characters, these have a hash, so they are the same on every run.
pub struct Names {
    /// The control plane, deployment or pool.
    pub object: String,
    pub bootstrap: String,
    pub infrastructure: String,
}

impl Names {
    pub fn new(cluster: &Object<Cluster>, slot: &Slot, member: &Member, problems: &mut Problems) -> Option<Self> {
        let random = |purpose: &str| {
            let seed = format!("{}/{}/{}/{purpose}", cluster.id.name, member.part, member.name);
            short_hash(&seed, RANDOM_CHARACTERS + 1).split_off(1)
        };
        let shortened = |name: String, purpose| match name.len() {
            ..=LONGEST => name,
            _ => name.chars().take(LONGEST - RANDOM_CHARACTERS).chain(random(purpose).chars()).collect(),
        };
        let usual = |purpose| match member.part {
            Part::ControlPlane => shortened(format!("{}-{}", cluster.id.name, random(purpose)), purpose),
            _ => shortened(format!("{}-{}-{}", cluster.id.name, member.name, random(purpose)), purpose),
        };
        let object = match &slot.naming {
            None => usual("object"),
            Some((source, origin)) => {
                let mut data = json!({"cluster": {"name": cluster.id.name}, "random": random("object")});
                if member.part != Part::ControlPlane {
                    data[member.part.key()] = json!({"topologyName": member.name});
                }
                let name = Template::parse(source, Dialect::Plain).and_then(|it| it.render(&Data::new(&data)));
                let name = shortened(problems.accept(origin, name)?, "object");
                if let Some(fault) = names::dns1123_subdomain(&name).first() {
                    return problems.accept(origin, Err(format!("gives the name {name:?}, which is invalid: {fault}")));
                }
                name
            }
        };
        Some(Self { object, bootstrap: usual("bootstrap"), infrastructure: usual("infrastructure") })
    }
}
