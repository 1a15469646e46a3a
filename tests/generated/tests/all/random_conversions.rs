//! Converts seeded random objects of the built-in kinds between all their versions.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use fastrand::Rng;
use keelgen_model::{Api, Loader, NodeRef, SchemaArgument};
use keelgen_support::catalog::{Catalog, OnLoss, Target};
use keelgen_support::conversion::Conversions;
use keelgen_support::document::Source;
use keelgen_support::structure::{JsonType, Structure};
use keelgen_support::{ConvertFrom, Kind, Options, Step, json};
use serde_json::{Value, json};

const OBJECTS_PER_PAIR: u64 = 30;

/// The only fields whose schema is stricter in another version, each with the versions that can refuse a valid value.
const STRICTER: &[(&str, &[&str])] = &[
    ("format", &["v1alpha3"]),
    ("partitions.tableType", &["v1beta1", "v1beta2"]),
    ("rolloutStrategy.type", &["v1beta1", "v1beta2"]),
    ("conditions.lastTransitionTime", &["v1beta1", "v1beta2"]),
    ("certificatesExpiryDays", &["v1beta2"]),
    // These must not be empty.
    ("etcd.external.endpoints", &["v1beta2"]),
    ("kubeConfig.user", &["v1beta2"]),
    ("mounts", &["v1beta2"]),
];

static APIS: LazyLock<Vec<Api>> = LazyLock::new(|| {
    let mut loader = Loader::default();
    for provider in ["kubeadm", "k0s"] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../schemas").join(provider);
        loader.schemas(&SchemaArgument::parse(&folder));
        loader.conversions(&folder.join("conversions.yaml"));
    }
    loader.finish().unwrap().apis
});

/// A value that often fits `node`. Each free text is different, so that it can be found again in the result.
fn random_value(node: NodeRef<'_>, name: &str, rng: &mut Rng) -> Value {
    if let Some(value) = rng.choice(node.keywords.allowed()) {
        return value.clone();
    }
    let is_duration = ["imeout", "Period", "ttl"].iter().any(|word| name.contains(word));
    let text = format!("text{}", rng.u32(100_000_000..1_000_000_000));
    match (node.json_type, node.format.as_deref()) {
        (JsonType::Boolean, _) => rng.bool().into(),
        (JsonType::Integer | JsonType::IntOrString, _) => rng.i32(0..100).into(),
        (JsonType::String, Some("date-time")) => "2026-01-02T03:04:05Z".into(),
        (JsonType::String, Some("byte")) => "a2VlbA==".into(),
        (JsonType::String, _) if is_duration => rng.choice(["20m", "1h0m5s", "0s", "1500ms"]).into(),
        (JsonType::String, _) if name == "apiVersion" => rng.choice(["example.com/v1beta1", "example.com/v7"]).into(),
        (JsonType::String, _) if name == "status" => "True".into(),
        (JsonType::String, _) if name == "tableType" && rng.u8(..4) > 0 => "gpt".into(),
        (JsonType::String, _) if name == "type" && rng.u8(..4) > 0 => "RollingUpdate".into(),
        (JsonType::String, _) => text.into(),
        (JsonType::Array, _) => (0..rng.usize(..3)).map(|_| random_value(node.items().unwrap(), "", rng)).collect(),
        _ => {
            let mut object = json!({});
            for (name, part) in node.properties() {
                // The webhooks require these parts of a reference.
                let is_needed = ["spec", "apiVersion", "kind", "name"].contains(&name);
                if is_needed || node.required.iter().any(|it| it == name) || rng.bool() {
                    object[name] = random_value(part, name, rng);
                }
            }
            for index in 0..node.values().map_or(0, |_| rng.usize(..3)) {
                object[format!("key{index}")] = random_value(node.values().unwrap(), "", rng);
            }
            object
        }
    }
}

/// A random object, less the parts that its schema refuses.
fn valid_object(api: &Api, rng: &mut Rng) -> Value {
    let mut object = random_value(api.root(), "", rng);
    object["apiVersion"] = api.kind.as_ref().unwrap().api_version.as_str().into();
    (object["kind"], object["metadata"]) = (api.name.as_str().into(), json!({"name": "random"}));
    loop {
        let report = keelgen_admit::admit(api, object.clone(), &Options::default().keeping_status()).report;
        let Some(mut path) = report.errors.first().map(|error| error.path.clone()) else { return object };
        while path.find(&object).is_none() {
            path.0.pop();
        }
        match (path.0.pop(), path.find_mut(&mut object)) {
            (Some(Step::Index(index)), Some(Value::Array(items))) => _ = items.remove(index),
            (Some(step), Some(Value::Object(members))) => _ = members.remove(step.name().unwrap()),
            _ => return valid_object(api, rng),
        }
    }
}

fn texts(value: &Value) -> BTreeSet<String> {
    value.to_string().split(['"', '/']).filter(|part| part.starts_with("text")).map(str::to_owned).collect()
}

/// Checks every property for one direction, and returns the refusals that [`STRICTER`] does not explain.
fn check<From, To>(generated: &Conversions<'_>) -> BTreeSet<String>
where
    From: Kind + ConvertFrom<To>,
    To: Kind + ConvertFrom<From>,
{
    let api = APIS.iter().find(|api| api.kind.as_ref().is_some_and(|kind| kind.info() == From::KIND)).unwrap();
    let (loaded, version) = (keelgen_admit::conversions(&APIS), To::KIND.version());
    let mut catalog = Catalog::default();
    catalog.add(APIS.iter().filter(|other| other.name == api.name).map(keelgen_admit::validator).collect());
    catalog.add_conversions(&loaded);

    let (mut refusals, mut converted_count) = (BTreeSet::new(), 0);
    for seed in 0..OBJECTS_PER_PAIR {
        let object = valid_object(api, &mut Rng::with_seed(seed));
        let about = format!("{} {} to {version}, seed {seed}: {object}", api.name, From::KIND.version());
        let converted = generated.convert(&object, version).expect(&about);
        let interpreted = loaded.convert(&object, version).expect(&about);
        assert_eq!((&converted.object, &converted.lost), (&interpreted.object, &interpreted.lost), "{about}");

        // Every text is in the result or is reported as lost, and none is both.
        let lost: BTreeSet<_> = converted.lost.iter().flat_map(|lost| texts(&lost.value)).collect();
        assert_eq!(&texts(&converted.object) ^ &lost, texts(&object), "{about}");

        // `Catalog::convert` returns only a valid object.
        let document = Source::new("random", object.to_string()).documents().next().unwrap().unwrap();
        let target = Target { version, on_loss: OnLoss::Annotate, options: Options::default() };
        let (result, report) = catalog.convert(&document, target);
        for error in &report.errors {
            let path: Vec<_> = error.path.0.iter().filter_map(Step::name).collect();
            if !STRICTER.iter().any(|(field, stricter)| path.join(".").ends_with(field) && stricter.contains(&version))
            {
                refusals.insert(format!("{} to {version}: {error}", From::KIND.version()));
            }
        }
        if result.is_none() {
            continue;
        }

        converted_count += 1;
        let mut original: From = serde_json::from_value(object).expect(&about);
        original.apply_defaults();
        let annotated = To::convert_annotated(&original).expect(&about);
        let returned = From::convert_from(&annotated).expect(&about);
        assert_eq!(json::of(&returned.object), json::of(&original), "{about}");
    }
    if converted_count < OBJECTS_PER_PAIR / 4 {
        refusals.insert(format!("{} {} to {version}: only {converted_count} convert", api.name, From::KIND.version()));
    }
    refusals
}

/// Checks both directions between two versions of some kinds.
macro_rules! check_pair {
    ($test:ident: $provider:ident, $old:ident, $new:ident, $($group:ident::$kind:ident),*) => {
        #[test]
        fn $test() {
            let mut refusals = BTreeSet::new();
            $({
                use $provider::$group::{$old::$kind as Old, $new::$kind as New};
                refusals.extend(check::<Old, New>(&$provider::CONVERSIONS));
                refusals.extend(check::<New, Old>(&$provider::CONVERSIONS));
            })*
            assert!(refusals.is_empty(), "{refusals:#?}");
        }
    };
}

check_pair!(kubeadm_v1alpha3_and_v1beta1: keelgen_kubeadm, v1alpha3, v1beta1,
    bootstrap::KubeadmConfig, bootstrap::KubeadmConfigTemplate, controlplane::KubeadmControlPlane);
check_pair!(kubeadm_v1alpha3_and_v1beta2: keelgen_kubeadm, v1alpha3, v1beta2,
    bootstrap::KubeadmConfig, bootstrap::KubeadmConfigTemplate, controlplane::KubeadmControlPlane);
check_pair!(kubeadm_v1beta1_and_v1beta2: keelgen_kubeadm, v1beta1, v1beta2,
    bootstrap::KubeadmConfig, bootstrap::KubeadmConfigTemplate, controlplane::KubeadmControlPlane,
    controlplane::KubeadmControlPlaneTemplate);
check_pair!(k0s_v1beta1_and_v1beta2: keelgen_k0s, v1beta1, v1beta2,
    bootstrap::K0sControllerConfig, bootstrap::K0sWorkerConfig, bootstrap::K0sWorkerConfigTemplate,
    controlplane::K0sControlPlane, controlplane::K0sControlPlaneTemplate);
