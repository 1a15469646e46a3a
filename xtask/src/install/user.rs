//! Installs and uses keelgen as a user would, in an empty folder outside the checkout.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use toml::{Table, Value};

use super::output;
use crate::process::Run;
use crate::{cargo, read};

const CRD: &str = "examples/build-script/buoy.yaml";
const CLUSTER: &str = "examples/kubeadm/cluster.yaml";
const PROTO: &str = "syntax = \"proto3\";\npackage shop;\nmessage Order { string name = 1; }\n";

const PROGRAM: &str = r#"
use keelgen_kubeadm::Kind;
use keelgen_runtime::Source;

fn main() {
    let documents = Source::new("cluster.yaml", include_str!("../../cluster.yaml")).documents().count();
    println!("{documents} documents; {:?}", keelgen_kubeadm::bootstrap::v1beta2::KubeadmConfig::KIND);
}
"#;

pub(super) struct User {
    folder: tempfile::TempDir,
}

impl User {
    /// Creates a folder that uses our Cargo profiles, and that patches crates.io with `packages`.
    pub fn new(packages: &[(String, PathBuf)]) -> Result<Self> {
        let user = Self { folder: tempfile::tempdir()? };
        let mut config: Table = read("Cargo.toml")?.parse()?;
        config.retain(|key, _| key == "profile");
        user.write(".cargo/config.toml", &config.to_string())?;

        let one = |key: &str, value: Value| Value::Table(Table::from_iter([(key.to_owned(), value)]));
        let libraries = packages.iter().filter(|(name, _)| name != "keelgen");
        let patches = libraries.map(|(name, path)| (name.clone(), one("path", path.to_string_lossy().as_ref().into())));
        config.insert("patch".to_owned(), one("crates-io", Value::Table(patches.collect())));
        // `cargo install` ignores the configuration in the working folder.
        user.write("install.toml", &config.to_string())?;
        Ok(user)
    }

    pub fn install(&self, source: &[&str]) -> Result<()> {
        eprintln!("cargo install {}", source.join(" "));
        self.cargo(&[&["install", "--debug", "--config", "install.toml", "--root", "."], source].concat()).map(drop)
    }

    /// Runs each main command of the installed binary.
    pub fn works(&self) -> Result<()> {
        self.write("crd.yaml", &read(CRD)?)?;
        self.write("cluster.yaml", &read(CLUSTER)?)?;
        self.write("old.proto", PROTO)?;
        self.write("new.proto", &PROTO.replace("string", "int32"))?;
        self.write("order.json", r#"{"name": "first"}"#)?;
        for (arguments, status, expected) in [
            ("generate crd.yaml old.proto --out api --bin", 0, " written"),
            ("validate cluster.yaml", 0, " 0 invalid"),
            ("validate order.json --schema new.proto", 1, "must be an integer"),
            ("render cluster.yaml --role init --secrets secrets.yaml", 0, "#cloud-config"),
            ("diff old.proto new.proto", 1, "1 breaking"),
            ("explain KubeadmConfig.spec.files.encoding", 0, "base64"),
            ("explain Configuration.linux_admin_username", 0, "azureuser"),
        ] {
            let mut keelgen = Command::new(self.folder.path().join("bin/keelgen"));
            keelgen.current_dir(&self.folder).args(arguments.split(' '));
            keelgen.exits_with(status, &[expected]).with_context(|| format!("keelgen {arguments}"))?;
        }
        let verdict = self.cargo(&["run", "--manifest-path", "api/Cargo.toml", "--", "order.json"])?;
        ensure!(verdict.contains(r#""status":"valid""#), "the generated crate says {verdict}");
        Ok(())
    }

    /// Builds and runs a program that depends on a generated crate and on the runtime, from the repository at `url`.
    pub fn depends_on(&self, url: &str) -> Result<()> {
        let dependencies = ["keelgen-kubeadm", "keelgen-runtime"].map(|name| format!("{name} = {{ git = {url:?} }}\n"));
        let package = "[package]\nname = \"operator\"\nedition = \"2024\"\n\n[dependencies]\n";
        self.write("operator/Cargo.toml", &(package.to_owned() + &dependencies.concat()))?;
        self.write("operator/src/main.rs", PROGRAM)?;
        let said = self.cargo(&["run", "--manifest-path", "operator/Cargo.toml"])?;
        ensure!(said.contains("kubeadmconfigs") && !said.starts_with("0 "), "the program says {said}");
        Ok(())
    }

    fn cargo(&self, arguments: &[&str]) -> Result<String> {
        output(cargo().current_dir(&self.folder).args(arguments))
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        let path = self.folder.path().join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        Ok(fs::write(path, text)?)
    }
}
