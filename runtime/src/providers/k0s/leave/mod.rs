//! The hook with which a controller of an older k0s leaves etcd at shutdown, once a management cluster asks it to.

use keelgen_boot::{Content, File, Origin, Step, quote};

use super::job::K0s;

/// The definitions name this path too.
const SCRIPT: &str = "/etc/bin/k0sleave.sh";

struct InitSystem {
    /// The program that shows it to be there.
    program: &'static str,
    file: &'static str,
    definition: &'static str,
    /// The mode and path of the definition once it is installed.
    place: (&'static str, &'static str),
    enable: &'static str,
}

const INIT_SYSTEMS: [InitSystem; 3] = [
    InitSystem {
        program: "systemctl",
        file: "k0sleave.service",
        definition: include_str!("k0sleave.service"),
        place: ("644", "/etc/systemd/system/k0sleave.service"),
        enable: "systemctl daemon-reload && systemctl enable k0sleave.service && \
                 systemctl start --no-block k0sleave.service",
    },
    InitSystem {
        program: "rc-service",
        file: "k0sleave-openrc",
        definition: include_str!("openrc.sh"),
        place: ("755", "/etc/init.d/k0sleave"),
        enable: "rc-update add k0sleave default && rc-service k0sleave start",
    },
    InitSystem {
        program: "update-rc.d",
        file: "k0sleave-sysv",
        definition: include_str!("sysv.sh"),
        place: ("755", "/etc/init.d/k0sleave"),
        enable: "update-rc.d k0sleave defaults && service k0sleave start",
    },
];

impl InitSystem {
    fn path(&self, config: &K0s) -> String {
        config.working_file("/etc/k0s", self.file)
    }
}

pub(super) fn files(config: &K0s, binary: &str, machine: &str) -> Vec<File> {
    let script = format!("{}leave {} {}\n", include_str!("leave.sh"), quote(binary), quote(machine));
    let definition =
        |system: &InitSystem| File::new(system.path(config), 0o644, Content::Literal(system.definition.into()));
    let script = File::new(SCRIPT, 0o755, Content::Text(script, Origin::default()));
    [script].into_iter().chain(INIT_SYSTEMS.iter().map(definition)).collect()
}

/// A node works without the hook, so this step never fails.
pub(super) fn register(config: &K0s) -> Step {
    let register = |system: &InitSystem| {
        let InitSystem { program, place: (mode, target), enable, .. } = system;
        let source = quote(&system.path(config));
        format!("  command -v {program} >/dev/null && install -m {mode} {source} {target} && {enable} || true\n")
    };
    let commands: String = INIT_SYSTEMS.iter().map(register).collect();
    Step::required("register the leave hook", format!("{{\n{commands}}}"))
}
