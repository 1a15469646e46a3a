//! What the secrets file records about a cluster keeps later runs from making a second one.

use x509_cert::Certificate;
use x509_cert::der::DecodePem;

use super::links::{cluster, everything, machine};
use super::*;

/// Renders against a secrets file, and adds to it. Returns the names of the files, and the warnings.
fn run(file: &mut String, manifest: &str, options: &Options) -> Result<(Vec<String>, String), String> {
    let mut secrets = Secrets::read(file, entropy(2)).unwrap();
    let rendered = render_using(&mut secrets, manifest, options).map_err(|it| it.to_string())?;
    *file += &secrets.made();
    Ok((rendered.outputs.iter().map(|output| output.file_name.clone()).collect(), Node::of(rendered).warnings))
}

fn machines(names: &[&str]) -> String {
    cluster("") + &names.iter().map(|name| machine(name, "cluster.x-k8s.io/control-plane")).collect::<String>()
}

#[test]
fn the_machine_that_was_the_init_node_stays_the_only_one() {
    let mut file = KEPT.clone();
    let mut names = |given: &[&str]| run(&mut file, &machines(given), &everything()).unwrap().0;
    assert_eq!(names(&["ash", "beech"]), ["ash-init.yaml", "beech-control-plane.yaml"]);
    assert_eq!(names(&["alder", "ash"]), ["ash-init.yaml", "alder-control-plane.yaml"]);
    assert_eq!(names(&["beech"]), ["beech-control-plane.yaml"]);

    let init = changed(Options::default(), |it| it.role = Some(Role::Init));
    let (_, warnings) = run(&mut file, &machines(&["beech"]), &init).unwrap();
    assert!(warnings.contains("already rendered for Machine/ash"), "{warnings}");
    assert_eq!(run(&mut file, &machines(&["ash", "beech"]), &everything()).unwrap().0[0], "beech-init.yaml");
}

#[test]
fn a_second_init_node_is_refused_unless_it_is_asked_for() {
    let (mut file, mut options) = (KEPT.clone(), options(Role::Init));
    let mut named = |name: &str| {
        options.node_name = Some(name.into());
        run(&mut file, &control_plane("v1beta2", "{}"), &options).unwrap().1
    };
    assert_eq!([named("first"), named("first")], ["", ""]);
    assert!(named("second").contains("already rendered for first (KubeadmControlPlane/cp)"));

    let all = changed(at("1.34.3", Role::Init), |it| it.all = true);
    let lone = config("v1beta1", "initConfiguration: {}");
    assert!(run(&mut file, &lone, &all).unwrap_err().contains("would make a second cluster"));
    let two = lone + &control_plane("v1beta1", "{}");
    assert_refused(&two, &all, "KubeadmConfig/c and KubeadmControlPlane/cp would both be the init node");
}

#[test]
fn keys_that_were_used_for_another_endpoint_are_not_taken_from_the_input() {
    let options = changed(options(Role::Worker), |it| it.endpoint = Some("production.example:6443".parse().unwrap()));
    let manifest = config("v1beta1", "{}");
    render(&manifest, &options).assert_warns("last used for 192.0.2.1:6443, not for production.example:6443");
    let error = render_using(&mut Secrets::default(), &(manifest + &KEPT), &options).unwrap_err();
    assert!(error.to_string().contains("give this file with --secrets"), "{error}");
}

#[test]
fn a_kubeconfig_can_be_revoked_or_else_is_short_lived() {
    let certificate = |file: &str, ttl: Option<Duration>| {
        let kubeconfig = yaml(&Secrets::read(file, entropy(2)).unwrap().kubeconfig(None, None, ttl).unwrap());
        let pem = BASE64_STANDARD.decode(kubeconfig["users"][0]["user"]["client-certificate-data"].as_str().unwrap());
        let certificate = Certificate::from_pem(pem.unwrap()).unwrap();
        let (body, now) = (certificate.tbs_certificate(), DAY * 20_002);
        (body.subject().to_string(), body.validity().not_after.to_unix_duration() - now)
    };
    let rendered_at = |version| {
        let mut file = KEPT.clone();
        run(&mut file, &config("v1beta1", "{}"), &at(version, Role::Init)).unwrap();
        file
    };
    let [admins, masters] =
        ["kubeadm:cluster-admins", "system:masters"].map(|group| format!("CN=kubernetes-admin,O={group}"));
    assert_eq!(certificate(&rendered_at("1.29"), None), (admins, DAY * 365));
    assert_eq!(certificate(&rendered_at("1.28"), None), (masters.clone(), DAY / 3));
    assert_eq!(certificate(&KEPT, Some(DAY)), (masters, DAY));
}
