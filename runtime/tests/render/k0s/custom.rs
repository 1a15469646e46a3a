//! Custom user data.

use super::*;

fn with_data(text: &str) -> String {
    let config = "{postK0sCommands: [post], provisioner: {customUserDataRef: {secretRef: {name: s, key: value}}}}";
    worker(config) + &data("Secret", "s", text)
}

#[test]
fn its_lists_are_appended_and_its_commands_come_before_the_sentinel() {
    let text = "#cloud-config\nruncmd:\n- mine\n- [echo, \"it's\", 1, \"{{ ds.meta_data['a'] }}\"]\n\
        write_files: [{path: /mine, content: '{{ .Id }}', permissions: 0600}]\npackages: [jq]\nhostname: {{ v1.instance_id }}\nbootcmd:\n";
    let node = render(&with_data(text), &options(Role::Worker));
    assert_eq!(node.step_names()[3..], ["k0s start", "postK0sCommands[0]", "runcmd[0]", "runcmd[1]"]);
    assert_eq!(node.step("runcmd[1]"), r"echo 'it'\''s' 1 '{{ ds.meta_data['a'] }}'");
    assert_eq!(node.paths(), ["/etc/k0s.token", "/mine"]);
    assert!(node.content("/mine") == "{{ .Id }}" && !node.text.contains("{{ .Id }}"));
    assert_eq!(node.file("/mine")["permissions"], "0600");
    let document = node.document();
    assert_eq!((&document["packages"], &document["hostname"]), (&json!(["jq"]), &json!("{{ v1.instance_id }}")));
    assert!(document["runcmd"].as_array().unwrap().last().unwrap().as_str().unwrap().ends_with("\nexit"));
}

#[test]
fn what_cannot_be_merged_is_refused() {
    for (text, expected) in [
        ("#!/bin/sh\necho a", "is not a mapping"),
        ("runcmd: a", "`runcmd` of the added cloud-config must be a list"),
        ("runcmd:\n- echo a: b", "`runcmd[0]` of the added cloud-config must be a string"),
        ("write_files: {path: /a}", "`write_files` of the added cloud-config must be a list"),
        ("{% if v1.region %}\na: b\n{% endif %}", "must lie within one string"),
        ("write_files: [{path: /etc//k0s.token}]", "would replace"),
        ("a: !!binary /w==", "`!!binary` data"),
        ("runcmd: ['{{ k0smotron_k0sStartCommand }}']", "CloudInitVars"),
    ] {
        assert_refused(&with_data(text), &options(Role::Worker), expected);
    }
}

#[test]
fn other_formats_refuse_it() {
    let mut options = changed(options(Role::Worker), |it| it.format = Some(Format::Ignition));
    assert_refused(&with_data("a: b"), &options, "ignition cannot express an added cloud-config");
    assert_refused(&with_data("a: b").replace("\"value\":\"a", "\"other\":\"a"), &options, "has no key");
    options.format = Some(Format::Shell);
    assert_refused(&with_data("a: b"), &options, "shell cannot express an added cloud-config");
}

#[test]
fn it_must_say_the_mode_of_a_file_that_it_appends_to() {
    let file = |rest: &str| with_data(&format!("write_files: [{{path: /etc/shadow, append: true{rest}}}]"));
    assert_refused(&file(""), &options(Role::Worker), "cloud-init would then set to 0644");
    assert_eq!(render(&file(", permissions: '0640'"), &options(Role::Worker)).warnings, "");
}
