//! Turns a plan into the bytes that a machine boots from.

mod append;
mod body;
mod choices;
mod cloud_config;
mod custom;
mod handover;
mod ignition;
mod outcome;
mod partition;
mod shell;
mod steps;
mod syntax;

pub use choices::{Format, OnError};
pub use handover::write as write_handover;
pub use ignition::compress as compress_ignition;

use crate::jinja::{InstanceData, Reader};
use crate::plan::{Addition, Plan};
use crate::{Origin, Problems};

/// Writes `plan` in `format`. The result must not be used if an error was added to `problems`.
pub fn write(
    format: Format,
    plan: &Plan,
    on_error: Option<OnError>,
    data: Option<&InstanceData>,
    problems: &mut Problems,
) -> String {
    plan.check(problems);
    let on_error = on_error.unwrap_or(OnError::Stop);
    if plan.windows && !format.supports_windows() {
        let message = format!("--format {format} needs a POSIX shell, and this config is for Windows");
        problems.error(&Origin::default(), message);
        return String::new();
    }
    for addition in &plan.additions {
        check_addition(format, addition, problems);
    }
    let without_jinja = match format {
        Format::CloudConfig => None,
        Format::Ignition => Some("Ignition"),
        Format::Shell => Some("a shell script"),
    };
    let reader = &mut Reader { data, without_jinja, problems };
    match format {
        Format::CloudConfig => cloud_config::write(plan, on_error, reader),
        Format::Ignition => ignition::write(plan, on_error, reader),
        Format::Shell => shell::write(plan, on_error, reader),
    }
}

fn check_addition(format: Format, addition: &Addition, problems: &mut Problems) {
    let (what, needed, origin) = match addition {
        Addition::ContainerLinux(_, origin) => ("a Container Linux Config", Format::Ignition, origin.clone()),
        Addition::Butane { text: None, .. } => return,
        Addition::Butane { origin, .. } => ("a Butane config", Format::Ignition, origin.field("additionalConfig")),
        Addition::CloudConfig(_, origin) => ("an added cloud-config", Format::CloudConfig, origin.clone()),
    };
    if format != needed {
        problems.error(&origin, format!("{format} cannot express {what}; use --format {needed}"));
    }
}
