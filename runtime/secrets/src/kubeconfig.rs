//! Kubeconfigs. An administrator's certificate is signed by the cluster's client CA, or by its main CA if it has none.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use keelgen_boot::{Endpoint, yaml};
use serde_json::{Value, json};
use x509_cert::der::EncodePem;
use x509_cert::der::oid::db::rfc5280::ID_KP_CLIENT_AUTH;
use x509_cert::der::pem::LineEnding;
use x509_cert::ext::pkix::{ExtendedKeyUsage, KeyUsage, KeyUsages};

use crate::k8sd::CLIENT_CA;
use crate::keys::{Algorithm, Failure, PrivateKey};
use crate::pki::{self, KeyPair, Names};
use crate::store::{Entropy, Error, NO_FILE, Secrets};

/// The API server lets this group do anything, whatever RBAC says, so its certificates cannot be revoked.
const MASTERS: &str = "system:masters";
const SHORT_LIFETIME: Duration = Duration::from_secs(8 * 60 * 60);
const REVOCABLE_LIFETIME: Duration = Duration::from_secs(365 * 86_400);

impl Secrets {
    /// A kubeconfig with a new key, whose certificate makes it an administrator for `lifetime`.
    ///
    /// The certificate is in the group that the cluster binds to `cluster-admin`, and by default lasts a year. If the
    /// cluster has no such group, it is in `system:masters`, and by default lasts 8 hours.
    ///
    /// `cluster` may be left out if there is only one, and `endpoint` if the init node was rendered with one.
    pub fn kubeconfig(
        &mut self,
        cluster: Option<&str>,
        endpoint: Option<&Endpoint>,
        lifetime: impl Into<Option<Duration>>,
    ) -> Result<String, Error> {
        let cluster = self.cluster(cluster)?;
        let name = &cluster.name;
        let authority = self.key_pair(&cluster, "ca")?.ok_or_else(|| format!("the Secret \"{name}-ca\" is missing"))?;
        let endpoint = endpoint.cloned().or_else(|| self.endpoint(&cluster));
        let endpoint = endpoint.ok_or("the secrets file does not hold the endpoint; give --endpoint HOST:PORT")?;
        let group = self.init_node(&cluster).and_then(|node| node.admin_group);
        let lifetime = lifetime.into().unwrap_or(if group.is_some() { REVOCABLE_LIFETIME } else { SHORT_LIFETIME });
        if lifetime.is_zero() {
            return Err("a certificate cannot last for ever; give a --ttl above 0".into());
        }
        let for_clients = self.key_pair(&cluster, CLIENT_CA)?;
        let entropy = self.entropy.as_mut().ok_or(NO_FILE)?;
        let (signer, group) = (for_clients.as_ref().unwrap_or(&authority), group.as_deref().unwrap_or(MASTERS));
        let (certificate, key) = sign_admin(signer, group, lifetime, entropy).map_err(|error| error.to_string())?;
        let (user, context) = (format!("{name}-admin"), format!("{name}-admin@{name}"));
        let server = json!({
            "server": format!("https://{endpoint}"),
            "certificate-authority-data": BASE64_STANDARD.encode(&authority.certificate),
        });
        let credentials = json!({
            "client-certificate-data": BASE64_STANDARD.encode(certificate),
            "client-key-data": BASE64_STANDARD.encode(key),
        });
        Ok(yaml::to_string(&kubeconfig(&context, (name, &server), (&user, &credentials))))
    }
}

/// A kubeconfig with one context. `cluster` and `user` are each a name and its settings.
pub fn kubeconfig(context: &str, cluster: (&str, &Value), user: (&str, &Value)) -> Value {
    json!({
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": cluster.0, "cluster": cluster.1}],
        "users": [{"name": user.0, "user": user.1}],
        "contexts": [{"name": context, "context": {"cluster": cluster.0, "user": user.0}}],
        "current-context": context,
    })
}

fn sign_admin(
    authority: &KeyPair,
    group: &str,
    lifetime: Duration,
    entropy: &mut Entropy,
) -> Result<(String, String), Failure> {
    let signer = authority.private_key()?;
    let (public, certificates) = (signer.public()?, authority.certificates()?);
    let mut bodies = certificates.iter().map(|certificate| certificate.tbs_certificate());
    let issuer = bodies.find(|body| *body.subject_public_key_info() == public).ok_or("the CA has no certificate")?;
    let subject = format!("CN=kubernetes-admin,O={group}").parse()?;

    let random = &mut entropy.fork();
    let key = PrivateKey::generate(Algorithm::P256, random)?;
    let names = Names { subject, issuer: issuer.subject().clone() };
    let mut builder = pki::builder(names, key.public()?, entropy.now, lifetime, random)?;
    builder.add_extension((true, &KeyUsage(KeyUsages::DigitalSignature.into())))?;
    builder.add_extension((false, &ExtendedKeyUsage(vec![ID_KP_CLIENT_AUTH])))?;
    Ok((signer.sign(builder)?.to_pem(LineEnding::LF)?, key.to_pem()?))
}
