//! Secrets are made once, kept, and never shown.

use std::{fs, thread};

use keelgen_runtime::secrets::update;

use super::*;

fn small() -> String {
    config("v1beta1", "clusterConfiguration: {encryptionAlgorithm: ECDSA-P256}")
}

fn with(secrets: &mut Secrets, manifest: &str, options: &Options) -> Result<Node, String> {
    render_using(secrets, manifest, options).map(Node::of).map_err(|error| error.to_string())
}

fn kept_secret(name: &str) -> Value {
    documents(&KEPT).into_iter().find(|document| document.name() == name).unwrap().value
}

fn token_of(node: &Node) -> Value {
    node.kubeadm()["discovery"]["bootstrapToken"]["token"].take()
}

#[test]
fn a_join_on_another_day_matches_the_init_node() {
    let mut first = Secrets::read("", entropy(3)).unwrap();
    let init_options = changed(options(Role::Init), |it| it.token_ttl = Some(DAY * 2));
    let init = with(&mut first, &config("v1beta1", "{}"), &init_options).unwrap();
    assert!(init.content("/etc/kubernetes/pki/ca.key").starts_with("-----BEGIN RSA PRIVATE"));

    let mut later = Secrets::read(&first.made(), entropy(40)).unwrap();
    let worker = with(&mut later, &config("v1beta1", "{}"), &options(Role::Worker)).unwrap();
    let listed = &init.kubeadm()["bootstrapTokens"][0];
    assert_eq!((&listed["token"], listed["ttl"].as_str()), (&token_of(&worker), Some("48h0m0s")));
    assert_eq!(with(&mut later, &config("v1beta1", "{}"), &init_options).unwrap().text, init.text);
    assert_eq!(later.made(), "");
}

#[test]
fn the_hash_is_that_of_the_public_key_and_a_worker_needs_no_more() {
    // From: openssl x509 -pubkey -noout | openssl pkey -pubin -outform der | sha256sum
    let expected = "sha256:db40161c30597cbc53d396ff591ce8a8e5a80c10032969be8bf5a78341cbc522";
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "kubernetes-ca"}, "stringData": {"tls.crt": include_str!("ca.crt")}});
    let options = changed(options(Role::Worker), |it| it.join_token = Some(Token::new("abcdef.0123456789abcdef\n")));
    let node = with(&mut Secrets::default(), &format!("{}---\n{secret}", config("v1beta1", "{}")), &options).unwrap();
    let discovery =
        json!({"apiServerEndpoint": "192.0.2.1:6443", "token": "abcdef.0123456789abcdef", "caCertHashes": [expected]});
    assert_eq!(node.kubeadm()["discovery"]["bootstrapToken"], discovery);
}

#[test]
fn nothing_is_made_for_a_join_or_without_a_file() {
    let mut empty = Secrets::read("", entropy(3)).unwrap();
    let error = with(&mut empty, &small(), &options(Role::ControlPlane)).err().unwrap();
    assert!(error.contains("\"kubernetes-ca\" is missing") && error.contains("\"kubernetes-join-token\" is missing"));
    assert_eq!(empty.made(), "");
    let error = with(&mut Secrets::default(), &small(), &options(Role::Init)).err().unwrap();
    assert!(error.contains("give --secrets FILE"));
}

#[test]
fn a_key_must_belong_to_its_certificate() {
    let mut mixed = kept_secret("kubernetes-ca");
    mixed["data"]["tls.key"] = kept_secret("kubernetes-etcd")["data"]["tls.key"].take();
    for expected in ["does not belong to its \"tls.crt\"", "the secrets file holds a different one"] {
        assert_refused(&format!("{}---\n{mixed}", small()), &options(Role::Init), expected);
    }
}

#[test]
fn the_input_beats_the_file_though_only_that_names_the_namespace() {
    let secret =
        |metadata: &str, value: &str| secret(&format!("name: s, {metadata}"), &format!("stringData: {{k: {value}}}"));
    let reader = reader().replace(r#""name":"c""#, r#""name":"c","namespace":"n""#);
    let content = |file: String, given: String| {
        let mut secrets = Secrets::read(&(KEPT.clone() + &file), entropy(2)).unwrap();
        with(&mut secrets, &(reader.clone() + &given), &options(Role::Worker)).unwrap().file("/a")["content"].take()
    };
    assert_eq!(content(secret("namespace: 'n'", "kept"), secret("", "given")), "given\n");
    assert_eq!(content(secret("namespace: 'n'", "kept") + &secret("", "b"), secret("namespace: m", "c")), "kept\n");
}

#[test]
fn external_etcd_uses_the_users_certificates() {
    let spec = "clusterConfiguration: {etcd: {external: {endpoints: ['https://e'], caFile: /e/ca, certFile: /e/crt, keyFile: /e/key}}}";
    assert_refused(&config("v1beta1", spec), &options(Role::Init), "\"kubernetes-apiserver-etcd-client\" is missing");
    let mut client = kept_secret("kubernetes-proxy");
    client["metadata"]["name"] = "kubernetes-apiserver-etcd-client".into();
    let paths = render(&format!("{}---\n{client}", config("v1beta1", spec)), &options(Role::Init)).paths();
    assert_eq!([&paths[2], &paths[7], &paths[8]], ["/e/ca", "/e/crt", "/e/key"]);
}

#[test]
fn a_token_that_a_join_names_is_registered() {
    let worker =
        config("v1beta1", "joinConfiguration: {discovery: {bootstrapToken: {token: abcdef.0123456789abcdef}}}");
    let init = render(&(control_plane("v1beta1", "{}") + &worker), &options(Role::Init));
    assert_eq!(init.kubeadm()["bootstrapTokens"][1]["token"], "abcdef.0123456789abcdef");
}

#[test]
fn a_new_token_goes_to_its_role_alone() {
    let mut secrets = Secrets::read(&KEPT, entropy(31)).unwrap();
    let applied = yaml(&secrets.issue_token(None, Some(Role::Worker), DAY).unwrap())["stringData"].take();
    assert_eq!(applied["expiration"], "2024-11-05T00:00:00Z");
    let new = format!("{}.{}", applied["token-id"].as_str().unwrap(), applied["token-secret"].as_str().unwrap());

    let file = KEPT.clone() + &secrets.made();
    let node = |day, role| {
        with(&mut Secrets::read(&file, entropy(day)).unwrap(), &config("v1beta1", "{}"), &options(role)).unwrap()
    };
    assert_eq!((token_of(&node(31, Role::Worker)), node(31, Role::Worker).warnings), (json!(new), String::new()));
    assert_ne!(token_of(&node(31, Role::ControlPlane)), new);

    // Once it has expired, nothing has it.
    let late = node(33, Role::Worker);
    late.assert_warns("has expired, so the init node's is used");
    assert_eq!(token_of(&late), token_of(&node(33, Role::ControlPlane)));
    assert!(!node(33, Role::Init).text.contains(&new));
    // Until then, an init node registers it for no longer than is left: 20,032 days in Unix time.
    assert!(node(31, Role::Init).text.contains("left=$((1730764800 - $(date +%s)))"));
}

#[test]
fn a_token_for_ever_stays_so_and_a_lone_expired_one_is_refused() {
    let mut secrets = Secrets::read(&KEPT, entropy(31)).unwrap();
    secrets.issue_token(None, None, Duration::ZERO).unwrap();
    let init = with(&mut secrets, &small(), &options(Role::Init)).unwrap();
    assert_eq!(init.kubeadm()["bootstrapTokens"][1]["ttl"], "0s");

    let expired = FIRST_RELEASE.rsplit("---").next().unwrap();
    let mut secrets = Secrets::read(&format!("{}\n---{expired}", kept_secret("kubernetes-ca")), entropy(2)).unwrap();
    assert!(with(&mut secrets, &small(), &options(Role::Worker)).err().unwrap().contains("the join token has expired"));
}

#[test]
fn an_expired_ca_is_refused() {
    let later = Entropy::new([0; 32], SystemTime::UNIX_EPOCH + DAY * 24_000);
    let error = with(&mut Secrets::read(&KEPT, later).unwrap(), &small(), &options(Role::Worker)).err().unwrap();
    assert!(error.contains("\"kubernetes-ca\" expired at 2034-"), "{error}");
}

fn secret(metadata: &str, rest: &str) -> String {
    format!("---\n{{apiVersion: v1, kind: Secret, metadata: {{{metadata}}}, {rest}}}\n")
}

fn reader() -> String {
    config("v1beta1", "files: [{path: /a, contentFrom: {secret: {name: s, key: k}}}]")
}

#[test]
fn of_two_different_secrets_with_one_name_neither_wins() {
    let (one, other, options) = ("stringData: {k: a}", "stringData: {k: b}", options(Role::Worker));
    let same = secret("name: s", one) + &secret("name: s, labels: {b: c}", "data: {k: YQ==}");
    assert_eq!(render(&(reader() + &same), &options).file("/a")["content"], "a\n");
    let different = secret("name: s", one) + &secret("name: s", other);
    assert_refused(&(reader() + &different), &options, "Secret/s is given twice");
    let apart = secret("name: s, namespace: a", one) + &secret("name: s, namespace: b", other);
    assert_refused(&(reader() + &apart), &options, "several namespaces have a different Secret");

    let mut second = kept_secret("kubernetes-etcd");
    second["metadata"]["name"] = "kubernetes-ca".into();
    let mut joined = Secrets::read(&format!("{}---\n{second}", *KEPT), entropy(2)).unwrap();
    assert!(with(&mut joined, &small(), &options).err().unwrap().contains("holds two different Secrets"));
}

#[test]
fn an_encrypted_secret_is_never_used_or_replaced() {
    let cipher = "'ENC[AES256_GCM,data:YQ==,type:str]'";
    let sealed = |name: &str| object("bitnami.com/v1alpha1", "SealedSecret", name, json!({}));
    for (given, expected) in [
        (secret("name: s", &format!("stringData: {{k: {cipher}}}")), "\"s\" is encrypted with SOPS"),
        (secret("name: s", &format!("data: {{k: {cipher}}}")), "\"s\" is encrypted with SOPS"),
        (format!("---\n{{kind: {cipher}, sops: {{}}}}"), "this document is encrypted with SOPS"),
        (sealed("s"), "only described by a SealedSecret"),
    ] {
        assert_refused(&(reader() + &given), &options(Role::Worker), expected);
    }
    let beside_plain = secret("name: s", "stringData: {k: a}") + &secret("name: s", &format!("data: {{k: {cipher}}}"));
    assert_eq!(render(&(reader() + &beside_plain), &options(Role::Worker)).file("/a")["content"], "a\n");

    let mut empty = Secrets::read("", entropy(3)).unwrap();
    let locked = secret("name: kubernetes-ca", &format!("data: {{tls.crt: {cipher}}}"));
    assert!(with(&mut empty, &(small() + &locked), &options(Role::Init)).err().unwrap().contains("SOPS"));
    assert!(!empty.made().contains("name: kubernetes-ca"));
    assert!(Secrets::read(&secret("name: s", "sops: {}"), entropy(1)).unwrap_err().to_string().contains("SOPS"));
}

/// Users keep these files, so this text is never to be edited.
const FIRST_RELEASE: &str = "---
apiVersion: v1
data: {value: YS5leGFtcGxlOjY0NDM=}
kind: Secret
metadata: {labels: {cluster.x-k8s.io/cluster-name: kubernetes}, name: kubernetes-endpoint}
type: cluster.x-k8s.io/secret
---
apiVersion: v1
data: {token: YWFhYWFhLjAxMjM0NTY3ODlhYmNkZWY=}
kind: Secret
metadata: {labels: {cluster.x-k8s.io/cluster-name: kubernetes}, name: kubernetes-join-token}
type: cluster.x-k8s.io/secret
---
apiVersion: v1
data: {expiration: MjAyMC0wMS0wMVQwMDowMDowMFo=, role: d29ya2Vy, token: YmJiYmJiLjAxMjM0NTY3ODlhYmNkZWY=}
kind: Secret
metadata: {labels: {cluster.x-k8s.io/cluster-name: kubernetes}, name: kubernetes-join-token-bbbbbb}
type: cluster.x-k8s.io/secret
";

#[test]
fn a_file_of_the_first_release_keeps_its_meaning() {
    let pair = |suffix: &str| format!("---\n{}\n", kept_secret(&format!("kubernetes-{suffix}")));
    let unknown = "---\n{apiVersion: v1, kind: Secret, metadata: {name: kubernetes-later}, data: {a: Yg==}}\n";
    let file = ["ca", "etcd", "proxy", "sa"].map(pair).concat() + FIRST_RELEASE + unknown;
    let mut secrets = Secrets::read(&file, entropy(2)).unwrap();
    let joining = with(&mut secrets, &small(), &options(Role::ControlPlane)).unwrap();
    let mut in_2019 = Secrets::read(&file, Entropy::new([0; 32], SystemTime::UNIX_EPOCH + DAY * 18_000)).unwrap();
    let worker = with(&mut in_2019, &small(), &options(Role::Worker)).unwrap();
    assert_eq!([token_of(&joining), token_of(&worker)], ["aaaaaa.0123456789abcdef", "bbbbbb.0123456789abcdef"]);
    with(&mut secrets, &small(), &options(Role::Worker)).unwrap().assert_warns("has expired");
    assert!(secrets.kubeconfig(None, None, DAY).unwrap().contains("https://a.example:6443"));
}

#[test]
fn runs_at_once_agree_and_leave_what_was_there() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("secrets.yaml");
    let own = "# mine\n{apiVersion: v1, kind: Secret, metadata: {name: mine}}";
    fs::write(&path, own).unwrap();
    let run = |seed| {
        update(&path, entropy(seed), |secrets| with(secrets, &small(), &options(Role::Init))).unwrap().unwrap().text
    };
    let texts =
        thread::scope(|scope| [1, 2, 3, 4].map(|seed| scope.spawn(move || run(seed))).map(|it| it.join().unwrap()));
    assert!(texts.iter().all(|text| *text == texts[0]));
    let kept = fs::read_to_string(&path).unwrap();
    assert!(kept.starts_with(own) && kept.matches("name: kubernetes-ca\n").count() == 1);
    assert!(path.with_added_extension("lock").is_file());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn a_file_that_is_no_secrets_file_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("secrets.yaml");
    for text in
        [small().as_str(), "data: [hunter2", "{kind: Secret, data: {a: hunter2!}}", "{kind: Secret, data: hunter2}"]
    {
        fs::write(&path, text).unwrap();
        let error = update(&path, entropy(1), |secrets| with(secrets, &small(), &options(Role::Init))).err().unwrap();
        assert!(!format!("{error} {error:?}").contains("hunter2"), "{error}");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn debug_output_and_messages_show_no_secret() {
    let manifest = reader() + &secret("name: s", "stringData: {k: '{{ hunter2 }}'}");
    let (mut secrets, mut options) = (Secrets::read(&KEPT, entropy(2)).unwrap(), options(Role::Init));
    options.join_token = Some(Token::new("hunter.2hunter2hunter2h"));
    let rendered = render_using(&mut secrets, &manifest, &options).unwrap();
    let shown = format!("{secrets:?} {options:?} {rendered:?}");
    let token =
        BASE64_STANDARD.decode(kept_secret("kubernetes-join-token")["data"]["token"].as_str().unwrap()).unwrap();
    assert!(shown.contains("text in the Secret looks like Jinja"));
    for secret in ["hunter", "PRIVATE", "45, 45, 45", str::from_utf8(&token).unwrap()] {
        assert!(!shown.contains(secret), "{secret}");
    }
}
