//! Helpers shared by the tests: a temporary project folder, and a way to run the `keelgen` binary.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

/// The repository's root.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("tests/ is in the repository")
}

/// Reads a file from the repository.
pub fn shipped(name: &str) -> String {
    fs::read_to_string(repository().join(name)).expect(name)
}

/// A CRD of `example.com/v1` whose `spec` has these properties, given in YAML's flow style.
pub fn crd(kind: &str, properties: &str) -> String {
    crd_of("example.com", "v1", kind, properties)
}

/// The same for any group and version.
pub fn crd_of(group: &str, version: &str, kind: &str, properties: &str) -> String {
    let plural = kind.to_lowercase() + "s";
    format!(
        "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {{name: {plural}.{group}}}
spec:
  group: {group}
  names: {{kind: {kind}, plural: {plural}}}
  scope: Namespaced
  versions:
    - name: {version}
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties: {{{properties}}}
"
    )
}

/// A CRD of `example.com/v1` in JSON, whose `spec` has this schema.
pub fn json_crd(kind: &str, spec: Value) -> Value {
    let plural = kind.to_lowercase() + "s";
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}});
    let versions = json!([{"name": "v1", "served": true, "storage": true, "schema": schema}]);
    let names = json!({"kind": kind, "plural": plural});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{plural}.example.com")},
        "spec": {"group": "example.com", "scope": "Cluster", "names": names, "versions": versions},
    })
}

/// Encodes text as PowerShell saves it: UTF-16 with a byte order mark.
pub fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

/// Creates a [`Project`] that runs this build's binary. It is a macro because Cargo gives the binary's path only to
/// tests.
#[macro_export]
macro_rules! project {
    () => {
        $crate::Project::new(env!("CARGO_BIN_EXE_keelgen-under-test"))
    };
}

/// A [`Project`] with the CRD of an Oven, its rules file and a keelgen.toml.
#[macro_export]
macro_rules! bakery {
    () => {{
        let project = $crate::project!();
        project.copy_as("tests/fixtures/settings", ".");
        project
    }};
}

/// A temporary project folder, which is deleted when the test ends.
pub struct Project {
    folder: tempfile::TempDir,
    binary: &'static str,
}

/// The exit status and output of a command.
#[derive(Debug)]
pub struct Ran {
    /// The exit status.
    pub code: i32,
    /// Standard output.
    pub stdout: String,
    /// Standard error.
    pub stderr: String,
}

impl Project {
    /// Creates an empty folder. Tests call this through [`project!`].
    pub fn new(binary: &'static str) -> Self {
        Self { folder: tempfile::tempdir().expect("a temporary folder"), binary }
    }

    /// The full path of a file in the project.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Writes a file, creating its parent folders.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().expect("a file is in a folder")).expect("a folder");
        fs::write(self.path(name), content).expect("a file");
        self
    }

    /// Copies a file or folder from the repository to the same path in the project.
    pub fn copy(&self, name: &str) -> &Self {
        self.copy_as(name, name)
    }

    /// Copies a file or a folder of the repository to `target`.
    pub fn copy_as(&self, name: &str, target: &str) -> &Self {
        let Ok(entries) = fs::read_dir(repository().join(name)) else {
            return self.write(target, fs::read(repository().join(name)).expect(name));
        };
        for entry in entries.flatten().map(|entry| entry.file_name()) {
            self.copy_as(&format!("{name}/{}", entry.display()), &format!("{target}/{}", entry.display()));
        }
        self
    }

    /// Reads a file in the project.
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).expect(name)
    }

    /// Runs `keelgen` in the project. `arguments` is split at whitespace.
    pub fn keelgen(&self, arguments: &str) -> Ran {
        self.keelgen_with_input(arguments, "")
    }

    /// Like [`Self::keelgen`], with `input` on standard input.
    pub fn keelgen_with_input(&self, arguments: &str, input: &str) -> Ran {
        self.run(Command::new(self.binary).args(arguments.split_whitespace()), input)
    }

    /// Runs `git` in the project, ignoring the machine's git configuration, and asserts that it succeeds.
    pub fn git(&self, arguments: &str) {
        let mut git = Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default()).env("GIT_CONFIG_NOSYSTEM", "1");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).args(arguments.split(' '));
        self.run(&mut git, "").exits(0);
    }

    /// Commits every change in the project.
    pub fn commit(&self) {
        self.git("add -A");
        self.git("commit -qm change");
    }

    /// Runs Cargo on the crate in `folder`. All tests share our lock file and one target folder, so dependencies are
    /// built once.
    pub fn cargo(&self, folder: &str, arguments: &str) -> Ran {
        self.write(&format!("{folder}/Cargo.lock"), fs::read(repository().join("Cargo.lock")).expect("the lock file"));
        let target = Path::new(self.binary).parent().expect("the binary is in a folder").with_file_name("tmp");
        let (subcommand, rest) = arguments.split_once(' ').unwrap_or((arguments, ""));
        let mut cargo = Command::new(env!("CARGO"));
        cargo.env("CARGO_TARGET_DIR", target).env("CARGO_PROFILE_DEV_DEBUG", "false").env("CARGO_INCREMENTAL", "0");
        cargo.args([subcommand, "--quiet", "--manifest-path", &format!("{folder}/Cargo.toml")]);
        self.run(cargo.args(rest.split_whitespace()), "")
    }

    /// Runs any command in the project.
    pub fn run(&self, command: &mut Command, input: &str) -> Ran {
        let piped =
            command.current_dir(self.folder.path()).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = piped.spawn().expect("the command starts");
        let mut stdin = child.stdin.take().expect("a pipe");
        let output = std::thread::scope(|scope| {
            // A command may write before it has read everything, or fail without reading.
            scope.spawn(move || stdin.write_all(input.as_bytes()));
            child.wait_with_output().expect("the command ends")
        });
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Ran { code: output.status.code().expect("no signal ended the command"), stdout, stderr }
    }
}

impl Ran {
    /// Asserts the exit status.
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that standard error contains `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no `{text}` in:\n{}", self.stderr);
        self
    }

    /// Asserts that standard error mentions each of these lines of `file`.
    #[track_caller]
    pub fn points_at(mut self, file: &str, lines: impl IntoIterator<Item = usize>) -> Self {
        for line in lines {
            self = self.says(&format!("{file}:{line}:"));
        }
        self
    }

    /// Asserts that standard output contains `text`.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no `{text}` in:\n{}", self.stdout);
        self
    }

    /// Standard output as JSON.
    pub fn json(&self) -> Value {
        self.stdout.parse().expect("JSON")
    }

    /// The class and the path of each finding in the output of `diff --format json`.
    pub fn findings(&self) -> Vec<String> {
        let text = |value: &Value| value.as_str().expect("a string").to_owned();
        let row = |finding: &Value| format!("{} {}", text(&finding["class"]), text(&finding["path"]));
        self.json()["findings"].as_array().expect("a list").iter().map(row).collect()
    }

    /// Standard output as JSON Lines.
    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).expect("a line of JSON")).collect()
    }
}
