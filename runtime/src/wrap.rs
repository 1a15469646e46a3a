//! Packs boot data for its way to the node, and checks it against what a cloud takes.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use keelgen_boot::{ClusterId, Format, gzip};
use keelgen_secrets::Secret;

use crate::nocloud::Seed;

keelgen_boot::named! {
    /// How boot data is packed.
    #[derive(Default)]
    pub enum Wrap {
        /// As it is.
        #[default]
        Plain = "plain",
        /// As one line of base64.
        Base64 = "base64",
        /// Compressed.
        Gzip = "gzip",
        /// Compressed, then as one line of base64.
        GzipBase64 = "gzip-base64",
        /// In a Secret that a Machine's `spec.bootstrap.dataSecretName` can name.
        Secret = "secret",
        /// In a disk image for cloud-init's NoCloud data source.
        NoCloud = "nocloud",
    }
}

keelgen_boot::named! {
    /// A cloud whose limit on user data is known.
    pub enum Cloud {
        /// 16,384 bytes.
        Aws = "aws",
        /// 65,535 bytes.
        Azure = "azure",
        /// 32,768 bytes of base64.
        CloudStack = "cloudstack",
        /// 65,536 bytes of text.
        DigitalOcean = "digitalocean",
        /// 262,144 bytes of text.
        Gce = "gce",
        /// 32,768 bytes of text.
        Hetzner = "hetzner",
        /// 65,535 bytes of base64.
        OpenStack = "openstack",
    }
}

impl Wrap {
    /// Packs `data`. `secret` is the name and the cluster of a Secret, and `seed` the rest of a disk image.
    pub(crate) fn apply(
        self,
        data: &[u8],
        format: Format,
        (name, cluster): (&str, &ClusterId),
        seed: &Seed<'_>,
    ) -> std::io::Result<Vec<u8>> {
        Ok(match self {
            Self::Plain => data.to_vec(),
            Self::Base64 => BASE64_STANDARD.encode(data).into_bytes(),
            Self::Gzip => gzip(data),
            Self::GzipBase64 => BASE64_STANDARD.encode(gzip(data)).into_bytes(),
            Self::Secret => {
                // Cluster API knows two formats, and cloud-init takes a script as well.
                let format = if format == Format::Ignition { format } else { Format::CloudConfig };
                let entries = [("value", data), ("format", format.name().as_bytes())];
                Secret::of_cluster(cluster, name, entries).to_yaml().into_bytes()
            }
            Self::NoCloud => seed.image(data)?,
        })
    }

    pub(crate) fn compresses(self) -> bool {
        matches!(self, Self::Gzip | Self::GzipBase64)
    }

    /// How the name of a file ends, if it would end in `extension` without the wrap.
    pub(crate) fn ending(self, extension: &str) -> String {
        let suffix = match self {
            Self::NoCloud => return "img".to_owned(),
            Self::Plain => "",
            Self::Base64 => ".b64",
            Self::Gzip => ".gz",
            Self::GzipBase64 => ".gz.b64",
            Self::Secret => ".secret.yaml",
        };
        format!("{extension}{suffix}")
    }
}

/// What a cloud's limit counts.
enum Measure {
    /// Its API takes base64, and counts what that stands for.
    Decoded,
    /// Its API takes base64, and counts that.
    Encoded,
    /// Its API takes text and hands it on. With `base64`, cloud-init can decode it there.
    Text { base64: bool },
}

impl Cloud {
    fn limit(self) -> (usize, Measure) {
        match self {
            Self::Aws => (16_384, Measure::Decoded),
            Self::Azure => (65_535, Measure::Decoded),
            Self::CloudStack => (32_768, Measure::Encoded),
            Self::DigitalOcean => (65_536, Measure::Text { base64: false }),
            Self::Gce => (262_144, Measure::Text { base64: true }),
            Self::Hetzner => (32_768, Measure::Text { base64: true }),
            Self::OpenStack => (65_535, Measure::Encoded),
        }
    }

    /// The size that counts, unless this wrap cannot reach the node at all.
    fn size(self, data: &[u8], format: Format, wrap: Wrap) -> Option<usize> {
        // Ignition parses the bytes that the cloud hands it, and a cloud that takes text does not decode base64.
        let stays_encoded = wrap == Wrap::Base64 && matches!(self.limit().1, Measure::Text { .. });
        if format == Format::Ignition && (wrap.compresses() || stays_encoded) {
            return None;
        }
        let bytes = if wrap.compresses() { gzip(data).len() } else { data.len() };
        let encoded = bytes.div_ceil(3) * 4;
        match (self.limit().1, wrap) {
            (Measure::Decoded, _) | (Measure::Text { .. }, Wrap::Plain | Wrap::Secret) => Some(bytes),
            (Measure::Encoded, _) | (Measure::Text { base64: true }, Wrap::Base64 | Wrap::GzipBase64) => Some(encoded),
            (Measure::Text { .. }, _) => None,
        }
    }

    /// Checks that `data`, packed with `wrap`, fits. The error says what would.
    pub(crate) fn check(self, data: &[u8], format: Format, wrap: Wrap) -> Result<(), String> {
        let (limit, measure) = self.limit();
        let unit = if matches!(measure, Measure::Encoded) { "bytes of base64" } else { "bytes" };
        let fault = match self.size(data, format, wrap) {
            Some(size) if size <= limit => return Ok(()),
            Some(size) => format!("it is {size} {unit}, and {self} takes {limit}"),
            None if format == Format::Ignition => format!("on {self}, Ignition cannot unpack --wrap {wrap}"),
            None => format!("{self} takes user data as text, so it cannot carry --wrap {wrap}"),
        };
        let sizes =
            [Wrap::Plain, Wrap::Gzip, Wrap::GzipBase64].map(|wrap| Some((self.size(data, format, wrap)?, wrap)));
        Err(match sizes.iter().flatten().find(|(size, _)| *size <= limit) {
            Some((size, wrap)) => format!("{fault}; --wrap {wrap} would fit, at {size}"),
            None => {
                let excess = sizes.iter().flatten().map(|(size, _)| size - limit).min().unwrap_or_default();
                format!("{fault}; no wrap fits until it is {excess} bytes smaller: move large files into the image")
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_cloud_counts_in_its_own_way() {
        let check = |cloud: Cloud, size, wrap| cloud.check(&vec![b'a'; size], Format::CloudConfig, wrap);
        assert_eq!(check(Cloud::Aws, 16_384, Wrap::Base64), Ok(()));
        let error = check(Cloud::Aws, 16_385, Wrap::Plain).unwrap_err();
        assert!(error.starts_with("it is 16385 bytes, and aws takes 16384; --wrap gzip would fit"), "{error}");
        assert_eq!(check(Cloud::OpenStack, 49_149, Wrap::Plain), Ok(()));
        assert!(check(Cloud::OpenStack, 49_150, Wrap::Plain).unwrap_err().contains("65536 bytes of base64"));
        assert!(check(Cloud::Hetzner, 40_000, Wrap::Gzip).unwrap_err().contains("--wrap gzip-base64 would fit"));
        assert!(check(Cloud::DigitalOcean, 65_540, Wrap::Plain).unwrap_err().contains("4 bytes smaller"));
    }
}
