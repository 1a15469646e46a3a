//! Private keys of the types that kubeadm accepts.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use keelgen_boot::named;
use rand_chacha::ChaCha20Rng;
use rsa::Generate;
use rsa::pkcs1::{DecodeRsaPrivateKey, EncodeRsaPrivateKey};
use rsa::pkcs8::{DecodePrivateKey, EncodePublicKey, LineEnding};
use rsa::sha2::Sha256;
use x509_cert::builder::profile::BuilderProfile;
use x509_cert::builder::{Builder, CertificateBuilder};
use x509_cert::{Certificate, SubjectPublicKeyInfo};

/// An error from a cryptography library. It says what failed, and never quotes a key.
pub(crate) type Failure = Box<dyn std::error::Error + Send + Sync>;

named! {
    /// A key algorithm, with the name that Cluster API uses.
    #[derive(Default)]
    #[allow(missing_docs, reason = "each variant is named after its algorithm")]
    pub enum Algorithm {
        #[default]
        Rsa2048 = "RSA-2048",
        Rsa3072 = "RSA-3072",
        Rsa4096 = "RSA-4096",
        P256 = "ECDSA-P256",
        P384 = "ECDSA-P384",
    }
}

pub(crate) enum PrivateKey {
    Rsa(Box<rsa::PrivateKey>),
    P256(p256::SecretKey),
    P384(p384::SecretKey),
}

impl PrivateKey {
    pub fn generate(algorithm: Algorithm, random: &mut ChaCha20Rng) -> Result<Self, Failure> {
        let bits = match algorithm {
            Algorithm::Rsa2048 => 2048,
            Algorithm::Rsa3072 => 3072,
            Algorithm::Rsa4096 => 4096,
            Algorithm::P256 => return Ok(Self::P256(p256::SecretKey::generate_from_rng(random))),
            Algorithm::P384 => return Ok(Self::P384(p384::SecretKey::generate_from_rng(random))),
        };
        Ok(Self::Rsa(Box::new(rsa::PrivateKey::new(random, bits)?)))
    }

    /// Reads the first private key in `pem`, which may be PKCS#1, SEC1 or PKCS#8.
    pub fn read(pem: &str) -> Option<Self> {
        let (_, der) = pem_blocks(pem).find(|(label, _)| label.ends_with("PRIVATE KEY"))?;
        let rsa = rsa::PrivateKey::from_pkcs1_der(&der).ok().or_else(|| rsa::PrivateKey::from_pkcs8_der(&der).ok());
        rsa.map(|key| Self::Rsa(Box::new(key)))
            .or_else(|| p256::SecretKey::from_sec1_der(&der).ok().map(Self::P256))
            .or_else(|| p256::SecretKey::from_pkcs8_der(&der).ok().map(Self::P256))
            .or_else(|| p384::SecretKey::from_sec1_der(&der).ok().map(Self::P384))
            .or_else(|| p384::SecretKey::from_pkcs8_der(&der).ok().map(Self::P384))
    }

    /// Encodes the key as PKCS#1 or SEC1, as Cluster API does.
    pub fn to_pem(&self) -> Result<String, Failure> {
        Ok(match self {
            Self::Rsa(key) => key.to_pkcs1_pem(LineEnding::LF)?.to_string(),
            Self::P256(key) => key.to_sec1_pem(LineEnding::LF)?.to_string(),
            Self::P384(key) => key.to_sec1_pem(LineEnding::LF)?.to_string(),
        })
    }

    pub fn public(&self) -> Result<SubjectPublicKeyInfo, Failure> {
        let der = match self {
            Self::Rsa(key) => key.to_public_key().to_public_key_der(),
            Self::P256(key) => key.public_key().to_public_key_der(),
            Self::P384(key) => key.public_key().to_public_key_der(),
        };
        Ok(der?.decode_msg()?)
    }

    pub fn sign(&self, builder: CertificateBuilder<impl BuilderProfile>) -> Result<Certificate, Failure> {
        Ok(match self {
            Self::Rsa(key) => builder.build(&rsa::pkcs1v15::SigningKey::<Sha256>::new((**key).clone())),
            Self::P256(key) => builder.build::<_, p256::ecdsa::DerSignature>(&p256::ecdsa::SigningKey::from(key)),
            Self::P384(key) => builder.build::<_, p384::ecdsa::DerSignature>(&p384::ecdsa::SigningKey::from(key)),
        }?)
    }
}

/// The label and bytes of each PEM block. Like Go, this accepts any line length, and any text between blocks.
pub(crate) fn pem_blocks(text: &str) -> impl Iterator<Item = (&str, Vec<u8>)> {
    text.split("-----BEGIN ").skip(1).filter_map(|block| {
        let (label, rest) = block.split_once("-----")?;
        let body: String = rest.split_once("-----END ")?.0.split_whitespace().collect();
        Some((label, BASE64_STANDARD.decode(body).ok()?))
    })
}
