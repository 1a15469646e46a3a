//! `keelgen update` with git repositories and a server on loopback, `keelgen init`, and generating from a revision.
//!
//! Charts need helm, so `cargo xtask e2e` checks them.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;

use keelgen_tests::{Project, crd, project};

const CRATE: &str = "[[crate]]\nout = 'api'\nschemas = ['schemas']\n";

fn widget(maximum: usize) -> String {
    crd("Widget", &format!("size: {{type: integer, maximum: {maximum}}}"))
}

/// A repository in which v2 tightens the Widget and drops the Gadget of v1.
fn upstream() -> Project {
    let upstream = project!();
    upstream.git("init -q -b main");
    upstream.write("deploy/crds/widget.yaml", widget(10)).write("deploy/crds/more/gadget.yaml", crd("Gadget", ""));
    upstream.write("deploy/crds/README.md", "Hello.").write("other.yaml", crd("Other", "")).commit();
    upstream.git("tag -a -m one v1");
    upstream.git("rm -qr deploy/crds/more");
    upstream.write("deploy/crds/widget.yaml", widget(5)).commit();
    upstream.git("tag v2");
    upstream
}

fn settings(upstream: &Project) -> String {
    let git = upstream.path("").display().to_string();
    format!(
        "# Ours.\n[[source]]\nname = 'up'\ngit = '{git}'\nref  = 'v1' # Pinned.\npaths = ['deploy/crds']\ninto = 'schemas/up'\n\n{CRATE}"
    )
}

/// A project that has fetched v1.
fn consumer(upstream: &Project) -> Project {
    let project = project!();
    let ran = project.write("keelgen.toml", settings(upstream)).keelgen("update").exits(0).prints("version-added");
    assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
    project
}

/// Every file below a folder, with its contents.
fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let each = |path: PathBuf| {
        if path.is_dir() { files(&path) } else { [(path.clone(), std::fs::read(path).unwrap())].into() }
    };
    folder.read_dir().unwrap().flat_map(|entry| each(entry.unwrap().path())).collect()
}

#[track_caller]
fn fails_without_a_change(project: &Project, arguments: &str, message: &str) {
    let before = files(&project.path(""));
    project.keelgen(arguments).exits(2).says(message);
    assert!(files(&project.path("")) == before, "a file changed");
}

#[test]
fn an_update_fetches_edits_the_ref_regenerates_and_reports() {
    let upstream = upstream();
    let project = consumer(&upstream);
    let copies = || Vec::from_iter(files(&project.path("schemas")).into_keys());
    assert_eq!(copies(), ["more/gadget.yaml", "widget.yaml"].map(|name| project.path("schemas/up").join(name)));
    let as_saved = |text: String| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    project.write("keelgen.toml", as_saved(settings(&upstream))).write("schemas/up/NOTES.md", "Mine.");

    let ran = project.keelgen("update up@v2 --format json").exits(0).says("up: v1 to v2");
    assert_eq!(ran.findings(), ["version-removed v1", "bound-tightened v1:$.spec.size"]);
    assert_eq!(project.read("keelgen.toml"), as_saved(settings(&upstream).replace("'v1'", "'v2'")));
    assert_eq!(copies(), ["NOTES.md", "widget.yaml"].map(|name| project.path("schemas/up").join(name)));
    let commit = upstream.run(Command::new("git").args(["rev-parse", "v2"]), "").stdout;
    assert!(project.read("keelgen-sources.lock").contains(commit.trim()));

    drop(upstream);
    project.keelgen("generate --check").exits(0);
    fails_without_a_change(&project, "update", "can't fetch the source up");
}

#[test]
fn a_tag_must_not_move_but_a_branch_may() {
    let upstream = upstream();
    let project = consumer(&upstream);
    assert_eq!(project.keelgen("update").exits(0).stdout, "no changes\n");
    upstream.git("tag -f v1 v2");
    fails_without_a_change(&project, "update", "the tag v1 has moved");
    project.write("keelgen.toml", settings(&upstream).replace("'\nref", "/.'\nref"));
    fails_without_a_change(&project, "update", "the tag v1 has moved");
    project.keelgen("update up --repin --fail-on breaking").exits(1);

    project.keelgen("update up@main").exits(0);
    upstream.write("deploy/crds/widget.yaml", widget(7)).commit();
    project.keelgen("update").exits(0).prints("bound-relaxed");
}

#[test]
fn a_failed_update_changes_nothing() {
    let upstream = upstream();
    let project = consumer(&upstream);
    fails_without_a_change(&project, "update up@v9", "v9");
    fails_without_a_change(&project, "update upp", "did you mean `up`");
    fails_without_a_change(&project, "update up@--upload-pack=x", "no tag, branch, commit or version");
    upstream.write("deploy/crds/widget.yaml", "a: [").commit();
    fails_without_a_change(&project, "update up@main", "files that don't load");
    upstream.write("deploy/crds/widget.yaml", widget(5)).write("deploy/crds/a.proto", "message {").commit();
    fails_without_a_change(&project, "update up@main", "files that don't load");
    upstream.git("rm -q deploy/crds/a.proto");
    upstream.write("deploy/crds/user.json", r#"{"$ref": "more/gadget.yaml#/spec/names"}"#).commit();
    fails_without_a_change(&project, "update up@main", "not among the fetched files");
    upstream.git("mv deploy moved");
    upstream.commit();
    fails_without_a_change(&project, "update up@main", "there is no deploy/crds at main");
}

#[test]
fn the_users_files_are_never_overwritten_or_removed() {
    let upstream = upstream();
    let project = consumer(&upstream);
    project.write("schemas/up/more/gadget.yaml", crd("Gadget", "mine: {type: string}"));
    fails_without_a_change(&project, "update up@v2", "gadget.yaml was edited");
    project.write("schemas/up/more/gadget.yaml", crd("Gadget", "").replace('\n', "\r\n"));
    upstream.write("deploy/crds/mine.yaml", crd("Theirs", "")).commit();
    project.write("schemas/up/mine.yaml", crd("Mine", ""));
    fails_without_a_change(&project, "update up@main", "mine.yaml is in the way");
    project.keelgen("update up@v2").exits(0);
}

#[test]
fn copies_are_followed_when_a_source_is_renamed_or_moved() {
    let upstream = upstream();
    let renamed =
        settings(&upstream).replace("name = 'up'", "name = 'other'").replace("'schemas/up'", "'./schemas/up/'");
    let project = consumer(&upstream);
    project.write("keelgen.toml", renamed).keelgen("update other@v2").exits(0).says("1 written, 1 removed");

    let project = consumer(&upstream);
    std::fs::rename(project.path("schemas/up"), project.path("schemas/moved")).unwrap();
    project.write("keelgen.toml", settings(&upstream).replace("schemas/up", "schemas/moved"));
    assert!(!project.keelgen("update up@v2").exits(0).says("1 written, 1 removed").stderr.contains("warning"));
    project.write("keelgen.toml", settings(&upstream)).write("schemas/up/old.yaml", crd("Old", ""));
    project.keelgen("update up@v2").says("still in schemas/moved").says("old.yaml is not a file of the source up");
}

#[cfg(unix)]
#[test]
fn links_lead_nowhere_outside() {
    use std::os::unix::fs::symlink;
    let (upstream, outside) = (upstream(), project!());
    let project = consumer(&upstream);
    symlink("../../other.yaml", upstream.path("deploy/crds/linked.yaml")).unwrap();
    upstream.write("deploy/crds/new/tray.yaml", crd("Tray", "")).commit();
    symlink(outside.path(""), project.path("schemas/up/new")).unwrap();
    fails_without_a_change(&project, "update up@main", "not a plain file inside");
    std::fs::remove_file(project.path("schemas/up/new")).unwrap();
    project.keelgen("update up@main").exits(0);
    assert_eq!(project.read("schemas/up/linked.yaml"), crd("Other", ""));

    symlink(
        outside.write("private.yaml", crd("Private", "")).path("private.yaml"),
        upstream.path("deploy/crds/leak.yaml"),
    )
    .unwrap();
    upstream.commit();
    fails_without_a_change(&project, "update", "not a file of the repository");
}

#[test]
fn bad_settings_are_refused_at_their_line() {
    let project = project!();
    let cases = [
        ("git = 'a'\nurl = 'b'\nref = 'v1'\ninto = 'a'", "exactly one of"),
        ("git = 'a'\nref = 'v1'\ninto = 'a'", "needs `paths`"),
        ("url = 'http://127.0.0.1:1/{ref}'\ninto = 'a'", "needs a `ref`"),
        ("url = 'http://127.0.0.1:1/'\ninto = '../a'", "`into` must be"),
        ("url = 'http://127.0.0.1:1/'\ninto = 'api/a'", "overlaps"),
    ];
    for (keys, message) in cases {
        project.write("keelgen.toml", format!("[[source]]\nname = 'up'\n{keys}\n{CRATE}"));
        project.keelgen("update").exits(2).says(message).points_at("keelgen.toml", [2]);
    }
}

#[test]
fn generating_notices_a_ref_that_was_not_fetched() {
    let upstream = upstream();
    let project = consumer(&upstream);
    project.write("keelgen.toml", settings(&upstream).replace("'v1'", "'v2'"));
    project.keelgen("generate --check").exits(1).says("was fetched at v1, not at v2");
    project.keelgen("update").exits(0).prints("bound-tightened");
    project.keelgen("generate --check").exits(0);
}

#[test]
fn one_allow_entry_covers_a_bump_and_expires_with_it() {
    let upstream = upstream();
    let project = consumer(&upstream);
    project.git("init -q -b main");
    project.write("schemas/own.yaml", crd("Own", "a: {type: string}")).commit();
    project.keelgen("update up@v2").exits(0);
    let draft = project.keelgen("diff --base main --format allow").exits(1).stdout;
    assert_eq!(draft, "version: 1\nallow:\n  - source: \"up\"\n    ref: \"v2\"\n    reason: \"\"\n");
    project.write("keelgen-allow.yaml", draft.replace("\"\"", "Reviewed."));
    project.keelgen("diff --base main").exits(0).prints("2 allowed");

    project.write("schemas/own.yaml", crd("Own", ""));
    project.keelgen("diff --base main").exits(1).prints("1 breaking, 2 allowed");
    project.commit();
    project.write("schemas/up/widget.yaml", widget(4));
    project.keelgen("diff --base main").exits(1).says("stale: no finding comes from an update of up to v2");
    project.keelgen("generate --check").exits(1).says("widget.yaml is not as it was fetched");
    project.git("checkout -q schemas");
    upstream.write("deploy/crds/widget.yaml", widget(3)).commit();
    upstream.git("tag -f v2");
    project.keelgen("update up --repin").exits(0);
    project.keelgen("diff --base main").exits(1);
    project.keelgen("update up@main").exits(0);
    project.keelgen("diff --base main").exits(1);
}

/// Serves the files of a folder on loopback, and returns the URL.
fn serve(folder: PathBuf) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head =
                Vec::from_iter(BufReader::new(&stream).lines().map_while(Result::ok).take_while(|it| !it.is_empty()));
            let path = head[0].split(' ').nth(1).unwrap();
            let (status, body) = match (path.strip_prefix("/latest"), std::fs::read_to_string(folder.join(&path[1..])))
            {
                (Some(target), _) => (format!("302 Found\r\nLocation: {target}"), String::new()),
                (_, Ok(body)) => ("200 OK".to_owned(), body),
                _ => ("404 Not Found".to_owned(), String::new()),
            };
            write!(stream, "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len())
                .unwrap();
        }
    });
    url
}

#[test]
#[ignore = "needs curl, so .ci/run runs it separately"]
fn a_download_is_pinned_by_its_checksum() {
    let (site, project) = (project!(), project!());
    site.write("v1/crds-v1.yaml", widget(10)).write("v2/crds-v2.yaml", widget(5)).write("v3/crds-v3.yaml", "<html>");
    let url = serve(site.path("")) + "/latest/{ref}/crds-{ref}.yaml";
    project.write("keelgen.toml", format!("[[source]]\nname = 'up'\nurl = '{url}'\nref = \"v1\"\ninto = 'schemas'\n"));
    project.keelgen("update").exits(0);
    project.keelgen("update up@v2").exits(0).prints("breaking[bound-tightened]");
    project.keelgen("generate --check").exits(0);
    assert_eq!(project.read("schemas/up.yaml"), widget(5));

    fails_without_a_change(&project, "update up@v3", "has no CRD");
    fails_without_a_change(&project, "update up@v4", "404");
    site.write("v2/crds-v2.yaml", widget(6));
    fails_without_a_change(&project, "update", "the checksum has changed");
}

#[test]
fn init_finds_the_schemas_of_a_project() {
    let project = project!();
    project.keelgen("init").exits(2).says("no CRD");
    project.write("config/crd/bases/widget.yaml", widget(5)).write("config/crd/kustomization.yaml", "resources: []");
    let patch = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
                  metadata: {name: widgets.example.com}, spec: {conversion: {strategy: Webhook}}}";
    project.write("config/crd/patches/webhook.yaml", patch);
    project.write("bundle/install.yaml", widget(4)).write("vendor/other.yaml", crd("Other", ""));
    project.write("chart/templates/crd.yaml", "kind: CustomResourceDefinition\n{{- end }}");
    project.write("renovate.json", r#"{"$schema": "https://example.com/renovate.json"}"#);
    project.write("name.json", r#"{"$schema": "http://json-schema.org/draft-07/schema#", "type": "object"}"#);
    project.write("proto/a/v1/a.proto", "syntax = 'proto3'; package a.v1; message A {}");
    project.keelgen("init").exits(0).says("install.yaml is left out").says("crd.yaml is left out");
    assert!(project.read("keelgen.toml").contains(r#"schemas = ["config/crd", "name.json", "proto/a/v1"]"#));
    project.keelgen("generate").exits(0);
    fails_without_a_change(&project, "init dist", "exists already");
}

#[test]
fn code_is_generated_from_a_revision() {
    let project = upstream();
    project.keelgen("generate v1:deploy/crds --out old").exits(0);
    project.git("checkout -q v1");
    project.keelgen("generate deploy/crds --out old --check").exits(0);
    project.keelgen("generate v2:deploy/crds --out old --check").exits(1);
    project.keelgen("generate v9:deploy/crds --out old").exits(2).says("no revision `v9`");
}
