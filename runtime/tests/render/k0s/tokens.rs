//! Join tokens, and the Secrets that register them.

use super::*;

fn kubeconfig(node: &Node) -> Value {
    let packed = BASE64_STANDARD.decode(node.content("/etc/k0s.token")).unwrap();
    yaml(&std::io::read_to_string(flate2::read::GzDecoder::new(packed.as_slice())).unwrap())
}

fn bootstrap_token(node: &Node) -> String {
    kubeconfig(node)["users"][0]["user"]["token"].as_str().unwrap().to_owned()
}

/// The values of the Secret with which `init` registers the token of `node`.
fn registration(init: &Node, node: &Node) -> Value {
    let token = bootstrap_token(node);
    let (id, secret) = token.split_once('.').unwrap();
    let mut manifest = yaml(&init.content(&format!("/var/lib/k0s/manifests/join-tokens/bootstrap-token-{id}.yaml")));
    assert_eq!(manifest["metadata"], json!({"name": format!("bootstrap-token-{id}"), "namespace": "kube-system"}));
    assert_eq!([&manifest["stringData"]["token-id"], &manifest["stringData"]["token-secret"]], [id, secret]);
    manifest["stringData"].take()
}

fn with_token(role: Role, token: &str) -> Options {
    changed(options(role), |it| it.join_token = Some(Token::new(token)))
}

#[test]
fn each_role_has_a_token_that_is_good_for_it_alone() {
    let text = controllers("k0s: {spec: {api: {k0sApiPort: 14443}}}") + &worker("{}");
    let at =
        |role| render(&text, &changed(options(role), |it| it.endpoint = Some("[2001:db8::1]:443".parse().unwrap())));
    let init = at(Role::Init);
    for (role, user, port, authenticates, joins) in [
        (Role::Worker, "kubelet-bootstrap", 443, "true", Value::Null),
        (Role::ControlPlane, "controller-bootstrap", 14443, "false", json!("true")),
    ] {
        let node = at(role);
        let authority = BASE64_STANDARD.encode(init.content("/var/lib/k0s/pki/ca.crt"));
        let cluster =
            json!({"server": format!("https://[2001:db8::1]:{port}"), "certificate-authority-data": authority});
        let expected = json!({
            "apiVersion": "v1", "kind": "Config", "current-context": "k0s",
            "clusters": [{"name": "k0s", "cluster": cluster}],
            "contexts": [{"name": "k0s", "context": {"cluster": "k0s", "user": user}}],
            "users": [{"name": user, "user": {"token": bootstrap_token(&node)}}],
        });
        assert_eq!(kubeconfig(&node), expected);
        let values = registration(&init, &node);
        assert!(values["usage-bootstrap-authentication"] == authenticates && values["usage-controller-join"] == joins);
        assert!(!node.text.contains("PRIVATE KEY"));
    }
    let direct =
        changed(options(Role::ControlPlane), |it| it.join_endpoint = Some("first.example:9443".parse().unwrap()));
    assert_eq!(kubeconfig(&render(&text, &direct))["clusters"][0]["cluster"]["server"], "https://first.example:9443");
}

#[test]
fn tokens_last_from_the_boot_of_the_first_controller() {
    let mut options = options(Role::Init);
    assert!(render(&controllers("{}"), &options).step("date the join tokens").contains("+ 86400))"));
    options.token_ttl = Some(Duration::ZERO);
    assert!(!render(&controllers("{}"), &options).text.contains("expiration"));
}

#[test]
fn later_tokens_and_a_kubeconfig_come_from_the_secrets_file() {
    let mut secrets = Secrets::read(&KEPT, entropy(5)).unwrap();
    let printed = documents(&secrets.issue_token(None, None, DAY).unwrap());
    let mut at = |manifest: &str, role| Node::of(render_using(&mut secrets, manifest, &options(role)).unwrap());
    let init = at(&controllers("{}"), Role::Init);
    let nodes = [at(&controllers("{}"), Role::ControlPlane), at(&worker("{}"), Role::Worker)];
    let registered: Vec<_> = nodes.iter().map(|node| registration(&init, node)).collect();
    assert_eq!(printed.iter().map(|it| it.value["stringData"].clone()).collect::<Vec<_>>(), registered);
    assert_eq!(registered[0]["usage-controller-join"], "true");
    assert!(registered[1]["expiration"].is_string() && registered[1].get("auth-extra-groups").is_none());
    assert_eq!(documents(&secrets.issue_token(None, Some(Role::Worker), DAY).unwrap()).len(), 1);
    let admin = yaml(&secrets.kubeconfig(None, None, DAY).unwrap());
    assert_eq!(admin["clusters"][0]["cluster"]["server"], "https://192.0.2.1:6443");
}

#[test]
fn a_worker_of_a_hosted_control_plane_needs_a_ca_and_a_token() {
    let hosted = |spec| hosted(spec) + &worker("{}");
    let alone = |text: &str, options| render_using(&mut Secrets::default(), text, &options);
    let error = alone(&hosted("{}"), options(Role::Worker)).unwrap_err().to_string();
    assert!(error.contains("\"kubernetes-ca\" is missing"));
    assert!(error.contains("\"kubernetes-join-token-worker\" is missing"));

    let authority = data("Secret", "kubernetes-ca", include_str!("../ca.crt")).replace("\"value\"", "\"tls.crt\"");
    let bare = with_token(Role::Worker, "abcdef.0123456789abcdef");
    let node = Node::of(alone(&(hosted("{}") + &authority), bare).unwrap());
    assert_eq!(bootstrap_token(&node), "abcdef.0123456789abcdef");

    let whole = node.content("/etc/k0s.token");
    let again = Node::of(alone(&hosted("{}"), with_token(Role::Worker, &format!("{whole}\n"))).unwrap());
    assert_eq!(again.text, node.text);
    let init = render(&controllers("{}"), &with_token(Role::Init, &whole));
    assert_eq!(registration(&init, &node)["usage-bootstrap-authentication"], "true");
    assert_refused(&controllers("{}"), &with_token(Role::ControlPlane, &whole), "a token for the role worker");
    assert_refused(&worker("{}"), &with_token(Role::Worker, "aGk="), "what `k0s token create` prints");
    assert_refused(&hosted("ingress: {apiHost: a}"), &options(Role::Worker), "spec.ingress: keelgen does not");
}
