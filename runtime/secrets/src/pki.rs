//! Certificate authorities and the service account key.

use std::time::{Duration, SystemTime};

use keelgen_boot::{ClusterId, Hidden};
use keelgen_support::parallel;
use rand_chacha::ChaCha20Rng;
use rsa::sha2::{Digest, Sha256};
use x509_cert::builder::CertificateBuilder;
use x509_cert::builder::profile::BuilderProfile;
use x509_cert::der::asn1::OctetString;
use x509_cert::der::pem::LineEnding;
use x509_cert::der::{Decode, Encode, EncodePem};
use x509_cert::ext::Extension;
use x509_cert::ext::pkix::{BasicConstraints, KeyUsage, KeyUsages, SubjectKeyIdentifier};
use x509_cert::name::Name;
use x509_cert::serial_number::SerialNumber;
use x509_cert::spki::SubjectPublicKeyInfoRef;
use x509_cert::time::Validity;
use x509_cert::{Certificate, SubjectPublicKeyInfo, TbsCertificate};

use crate::keys::{Algorithm, Failure, PrivateKey, pem_blocks};
use crate::store::Secrets;

/// Certificates start this long ago, for nodes whose clock is behind.
const BACKDATE: Duration = Duration::from_secs(5 * 60);

/// How long a CA is valid, unless the config says otherwise.
pub const CA_LIFETIME: Duration = Duration::from_secs(3650 * 86_400);

/// The key pairs that are created if missing: each Secret's suffix and purpose, and its certificate and key files.
pub const KEY_PAIRS: [(&str, Purpose, &str, &str); 4] = [
    ("ca", Purpose::Authority, "ca.crt", "ca.key"),
    ("etcd", Purpose::Authority, "etcd/ca.crt", "etcd/ca.key"),
    ("proxy", Purpose::Authority, "front-proxy-ca.crt", "front-proxy-ca.key"),
    ("sa", Purpose::Signing, "sa.pub", "sa.key"),
];

/// What a key pair is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// A self-signed CA.
    Authority,
    /// Signing service account tokens: `tls.crt` holds a bare public key.
    Signing,
}

/// The `tls.crt` and `tls.key` of a Secret.
pub struct KeyPair {
    name: String,
    /// The certificate or public key, in PEM.
    pub certificate: String,
    /// The private key in PEM, or the reason that it is not available.
    key: Result<Hidden<String>, String>,
}

impl KeyPair {
    pub(crate) fn certificates(&self) -> Result<Vec<Certificate>, String> {
        let blocks = pem_blocks(&self.certificate).filter(|(label, _)| *label == "CERTIFICATE");
        let certificates: Result<Vec<_>, _> = blocks.map(|(_, der)| Certificate::from_der(&der)).collect();
        let found = certificates.ok().filter(|certificates| !certificates.is_empty());
        found.ok_or_else(|| format!("\"tls.crt\" of the Secret {:?} is not a certificate in PEM", self.name))
    }

    /// The SHA-256 hash of each certificate's public key, which a joining node uses to verify the CA.
    pub fn hashes(&self) -> Result<Vec<String>, String> {
        let hash = |certificate: &Certificate| {
            let key = certificate.tbs_certificate().subject_public_key_info().to_der().map_err(|e| e.to_string())?;
            Ok(Sha256::digest(key).iter().fold("sha256:".to_owned(), |hex, byte| format!("{hex}{byte:02x}")))
        };
        self.certificates()?.iter().map(hash).collect()
    }

    /// The private key as it was given, after checking that it matches the certificate.
    pub fn key(&self) -> Result<&str, String> {
        self.private_key()?;
        Ok(self.key.as_ref().map_or("", |key| &key.0))
    }

    pub(crate) fn private_key(&self) -> Result<PrivateKey, String> {
        let name = &self.name;
        let pem = self.key.as_ref()?;
        let key = PrivateKey::read(&pem.0)
            .ok_or_else(|| format!("\"tls.key\" of the Secret {name:?} is not an RSA, P-256 or P-384 key in PEM"))?;
        let public = key.public().map_err(|error| error.to_string())?;
        let mut known = pem_blocks(&self.certificate).filter_map(|(label, der)| match label {
            "CERTIFICATE" => {
                Some(Certificate::from_der(&der).ok()?.tbs_certificate().subject_public_key_info().clone())
            }
            _ => SubjectPublicKeyInfo::from_der(&der).ok(),
        });
        if known.any(|known| known == public) {
            return Ok(key);
        }
        Err(format!("\"tls.key\" of the Secret {name:?} does not belong to its \"tls.crt\""))
    }
}

impl Secrets {
    /// The key pair in the Secret `CLUSTER-SUFFIX`, if that Secret exists.
    pub fn key_pair(&self, cluster: &ClusterId, suffix: &str) -> Result<Option<KeyPair>, String> {
        let name = format!("{}-{suffix}", cluster.name);
        let Some(secret) = self.only(&name, cluster.namespace.as_deref())? else { return Ok(None) };
        let certificate = secret.text("tls.crt")?.to_owned();
        let key = secret.text("tls.key").map(|key| Hidden(key.to_owned()));
        let pair = KeyPair { name, certificate, key };
        let certificates = pair.certificates().unwrap_or_default();
        let end = certificates.iter().map(|it| it.tbs_certificate().validity().not_after.to_date_time()).max();
        match end {
            Some(end) if self.is_past(end.to_system_time()) => {
                Err(format!("the certificate of the Secret {:?} expired at {end}", pair.name))
            }
            _ => Ok(Some(pair)),
        }
    }

    /// Like [`key_pair`](Self::key_pair), but a missing Secret is an error that ends with `advice`.
    pub fn required_key_pair(&self, cluster: &ClusterId, suffix: &str, advice: &str) -> Result<KeyPair, String> {
        let missing = || format!("the Secret \"{}-{suffix}\" is missing; {advice}", cluster.name);
        self.key_pair(cluster, suffix)?.ok_or_else(missing)
    }

    /// Creates each of the `wanted` key pairs that does not exist yet.
    pub fn make_key_pairs(
        &mut self,
        cluster: &ClusterId,
        wanted: &[(&str, Purpose)],
        algorithm: Algorithm,
        lifetime: Duration,
    ) -> Result<(), String> {
        let missing: Vec<_> = wanted.iter().filter(|(suffix, _)| self.of_cluster(cluster, suffix).is_none()).collect();
        let names: Vec<_> = missing.iter().map(|(suffix, _)| format!("{}-{suffix}", cluster.name)).collect();
        if names.is_empty() {
            return Ok(());
        }
        let entropy =
            self.entropy_for_new_secret().map_err(|why| format!("the Secrets {names:?} are missing, and {why}"))?;
        let jobs: Vec<_> = missing.iter().map(|(_, purpose)| (*purpose, entropy.fork())).collect();
        let make = |(purpose, random): &(Purpose, ChaCha20Rng)| {
            generate(*purpose, algorithm, entropy.now, lifetime, &mut random.clone())
        };
        let pairs: Result<Vec<_>, Failure> = parallel::map(&jobs, make).into_iter().collect();
        let pairs = pairs.map_err(|error| format!("no key was made: {error}"))?;
        for ((suffix, _), (certificate, key)) in missing.into_iter().zip(pairs) {
            self.add(cluster, suffix, &[("tls.crt", Some(&certificate)), ("tls.key", Some(&key))]);
        }
        Ok(())
    }
}

fn generate(
    purpose: Purpose,
    algorithm: Algorithm,
    now: SystemTime,
    lifetime: Duration,
    random: &mut ChaCha20Rng,
) -> Result<(String, String), Failure> {
    let key = PrivateKey::generate(algorithm, random)?;
    let public = key.public()?;
    if purpose == Purpose::Signing {
        return Ok((public.to_pem(LineEnding::LF)?, key.to_pem()?));
    }
    let identifier = Sha256::digest(public.subject_public_key.raw_bytes());
    let name: Name = "CN=kubernetes".parse()?;
    let mut builder = builder(Names { subject: name.clone(), issuer: name }, public, now, lifetime, random)?;
    let usages = KeyUsages::DigitalSignature | KeyUsages::KeyEncipherment | KeyUsages::KeyCertSign;
    builder.add_extension((true, &KeyUsage(usages)))?;
    builder.add_extension((true, &BasicConstraints { ca: true, path_len_constraint: Some(0) }))?;
    builder.add_extension((false, &SubjectKeyIdentifier(OctetString::new(&identifier[..20])?)))?;
    Ok((key.sign(builder)?.to_pem(LineEnding::LF)?, key.to_pem()?))
}

pub(crate) fn builder(
    names: Names,
    public: SubjectPublicKeyInfo,
    now: SystemTime,
    lifetime: Duration,
    random: &mut ChaCha20Rng,
) -> Result<CertificateBuilder<Names>, Failure> {
    let (start, end) = now.checked_sub(BACKDATE).zip(now.checked_add(lifetime)).ok_or("the time is out of range")?;
    let validity = Validity::new(start.try_into()?, end.try_into()?);
    Ok(CertificateBuilder::new(names, SerialNumber::generate(random), validity, public)?)
}

/// A profile that adds no extension of its own.
pub(crate) struct Names {
    pub subject: Name,
    pub issuer: Name,
}

impl BuilderProfile for Names {
    fn get_issuer(&self, _: &Name) -> Name {
        self.issuer.clone()
    }

    fn get_subject(&self) -> Name {
        self.subject.clone()
    }

    fn build_extensions(
        &self,
        _: SubjectPublicKeyInfoRef<'_>,
        _: SubjectPublicKeyInfoRef<'_>,
        _: &TbsCertificate,
    ) -> x509_cert::builder::Result<Vec<Extension>> {
        Ok(Vec::new())
    }
}
