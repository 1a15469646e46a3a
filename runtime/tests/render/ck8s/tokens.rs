//! Join tokens, the auth token and node tokens.

use super::*;

fn is_hex(token: &str) -> bool {
    token.len() == 32 && token.chars().all(|c| c.is_ascii_hexdigit())
}

#[test]
fn a_join_without_its_token_names_the_command() {
    assert_refused(&config("{}"), &super::super::options(Role::Worker), "`k8s get-join-token --worker`");
    let mut options = super::super::options(Role::ControlPlane);
    assert_refused(&config("{}"), &options, "`k8s get-join-token c`");
    options.node_name = Some("second".into());
    assert_refused(&config("{}"), &options, "`k8s get-join-token second`");

    options.join_token = Some(Token::new(" abc\n"));
    let node = render(&config("nodeName: other"), &options);
    assert_eq!([node.setting("join-token"), node.setting("node-name")], ["abc", "second"]);
    assert_eq!(node.configuration()["extra-sans"], json!(["second", "192.0.2.1"]));
    options.join_token = Some(Token::new("Error: no"));
    assert_refused(&config("{}"), &options, "must be the one word");
}

#[test]
fn all_renders_the_first_node_and_says_what_is_left() {
    let manifest = include_str!("../../../../examples/ck8s/cluster.yaml");
    let (mut options, mut secrets) = (Options::default(), Secrets::read("", entropy(1)).unwrap());
    options.all = true;
    let first = render_using(&mut secrets, manifest, &options).unwrap();
    let left = first.remaining.join("\n");
    assert!(left.contains("get-join-token demo`") && left.contains("get-join-token --worker`"), "{left}");
    assert_eq!((first.outputs.len(), &*first.outputs[0].file_name, first.warnings.len()), (1, "demo-init.yaml", 0));
    assert!(keelgen_runtime::Cloud::ALL.iter().all(|cloud| {
        options.cloud = Some(*cloud);
        render_using(&mut secrets.clone(), manifest, &options).is_ok()
    }));

    // Another day, with the kept secrets.
    let mut later = Secrets::read(&secrets.made(), entropy(2)).unwrap();
    options.join_token = Some(Token::new(JOIN_TOKEN));
    let error = render_using(&mut later, manifest, &options).unwrap_err();
    assert!(error.to_string().contains("in the role that it was issued for; give --role"), "{error}");
    options.role = Some(Role::Init);
    let second = render_using(&mut later, manifest, &options).unwrap();
    assert_eq!(second.outputs[0].data, first.outputs[0].data);
    let error = later.issue_token(None, None, DAY).unwrap_err().to_string();
    assert!(error.contains("k8s get-join-token"), "{error}");
}

#[test]
fn tokens_are_made_once_and_kept_in_one_secret() {
    let mut file = PAIRS.clone();
    let mut token = |role, name: &str, setting, seed| {
        let (mut options, mut secrets) = (options(role), Secrets::read(&file, entropy(seed)).unwrap());
        options.node_name = Some(name.into());
        let node = Node::of(render_using(&mut secrets, &config("{}"), &options).unwrap());
        file += &secrets.made();
        node.setting(setting)
    };
    let mut round = |seed| {
        [
            token(Role::Init, "a", "token", seed),
            token(Role::Init, "a", "node-token", seed + 1),
            token(Role::Worker, "b", "node-token", seed + 2),
        ]
    };
    let made = round(3);
    assert_eq!(round(6), made);
    assert!(made.iter().all(|it| is_hex(it)) && made[0] != made[1] && made[1] != made[2]);
    let last = documents(&file).pop().unwrap().value;
    let keys: Vec<_> = last["data"].as_object().unwrap().keys().collect();
    assert_eq!(last["metadata"]["name"], "kubernetes-token");
    assert_eq!(keys, ["node-token-a", "node-token-b", "value"]);
}

#[test]
fn tokens_in_the_input_are_used() {
    let manifest = config("{}") + &machine("") + &secret("kubernetes-token", "{value: auth, node-token-m: own}");
    let node = render(&manifest, &options(Role::Init));
    assert_eq!([node.setting("token"), node.setting("node-token")], ["auth", "own"]);
}

#[test]
fn without_a_secrets_file_only_a_join_renders() {
    let bare = |role| render_using(&mut Secrets::default(), &config("{}"), &options(role));
    let node = Node::of(bare(Role::Worker).unwrap());
    node.assert_warns("give --secrets FILE");
    assert!(is_hex(&node.setting("node-token")) && node.text == Node::of(bare(Role::Worker).unwrap()).text);
    assert!(bare(Role::Init).unwrap_err().to_string().contains("\"kubernetes-cca\"] are missing"));
}

fn workers(name: &str, replicas: u8) -> String {
    let machine = format!("{{version: v1.34.3, bootstrap: {{configRef: {{kind: CK8sConfigTemplate, name: {name}}}}}}}");
    let spec = yaml(&format!("{{replicas: {replicas}, template: {{spec: {machine}}}}}"));
    object("cluster.x-k8s.io/v1beta1", "MachineDeployment", name, spec)
        + &object("bootstrap.cluster.x-k8s.io/v1beta2", "CK8sConfigTemplate", name, yaml("template: {spec: {}}"))
}

#[test]
fn a_join_token_goes_to_one_machine() {
    let mut options = options(Role::Worker);
    render(&workers("a", 3), &options).assert_warns("3 machines use CK8sConfigTemplate/a as worker");
    assert_eq!(render(&workers("a", 1), &options).warnings, "");
    options.all = true;
    let rendered = try_render(&(workers("a", 1) + &workers("b", 1)), &options).unwrap();
    assert_eq!((rendered.outputs.len(), &*rendered.outputs[0].file_name), (1, "a-worker.yaml"));
    assert!(rendered.remaining.concat().contains("Render CK8sConfigTemplate/b as worker with a join token of its own"));
}

#[test]
fn machines_with_no_name_get_a_node_token_for_each_join_token() {
    let (mut secrets, mut options) = (Secrets::read(&PAIRS, entropy(3)).unwrap(), options(Role::Worker));
    let tokens = ["first", "second", "first"].map(|token| {
        options.join_token = Some(Token::new(token));
        Node::of(render_using(&mut secrets, &workers("a", 2), &options).unwrap()).setting("node-token")
    });
    assert!(tokens[0] != tokens[1] && tokens[0] == tokens[2]);
}
