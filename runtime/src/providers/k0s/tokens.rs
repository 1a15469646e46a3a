//! Join tokens, and the Secrets with which the first controller registers them.
//!
//! A token file is base64 of gzip of a kubeconfig, which holds the cluster's address, its CA and a bootstrap token.

use std::io::{self, Read};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::read::GzDecoder;
use keelgen_boot::{Content, Endpoint, File, Origin, Role, Step, gzip, quote, yaml};
use keelgen_secrets::{DEFAULT_TTL, Lifetime, StoredToken, Token, Usage, kubeconfig};
use serde_json::json;

use super::job::Job;

/// No kubeconfig in a token is longer.
const MAX_UNPACKED: u64 = 1 << 20;

const ADVICE: &str = "a join cannot make its own, so give the --secrets FILE of the init node, or --join-token-file";

/// What `--join-token-file` holds.
struct Given {
    role: Role,
    bootstrap: Token,
    /// The whole file, unless it is a bare bootstrap token.
    packed: Option<String>,
}

/// The kubeconfig's user in a role. k0s refuses that of the other.
fn user(role: Role) -> &'static str {
    if role == Role::Worker { "kubelet-bootstrap" } else { "controller-bootstrap" }
}

fn unpack(token: &Token) -> Option<Given> {
    let packed: String = token.reveal().split_whitespace().collect();
    let compressed = BASE64_STANDARD.decode(&packed).ok()?;
    let text = io::read_to_string(GzDecoder::new(compressed.as_slice()).take(MAX_UNPACKED)).ok()?;
    let kubeconfig = yaml::parse(&text).ok()?;
    let named = &kubeconfig["contexts"][0]["context"]["user"];
    let role = [Role::ControlPlane, Role::Worker].into_iter().find(|role| named == user(*role))?;
    let bootstrap = Token::new(kubeconfig["users"][0]["user"]["token"].as_str()?);
    Some(Given { role, bootstrap, packed: Some(packed) })
}

fn pack(role: Role, server: &Endpoint, authority: &str, token: &Token) -> String {
    let cluster =
        json!({"server": format!("https://{server}"), "certificate-authority-data": BASE64_STANDARD.encode(authority)});
    let config = kubeconfig("k0s", ("k0s", &cluster), (user(role), &json!({"token": token.reveal()})));
    BASE64_STANDARD.encode(gzip(yaml::to_string(&config).as_bytes()))
}

impl Job<'_> {
    fn given_token(&mut self) -> Option<Given> {
        let (token, options) = (self.node.options.join_token.as_ref()?, self.node.options);
        if token.parts().is_some() {
            // A controller's token gives the cluster's keys, so workers must never share it.
            let is_controllers = self.node.role == Role::ControlPlane && !options.all;
            let role = if is_controllers { Role::ControlPlane } else { Role::Worker };
            return Some(Given { role, bootstrap: token.clone(), packed: None });
        }
        let fault = "--join-token-file must hold what `k0s token create` prints, or a bootstrap token ID.SECRET";
        self.problems.accept(&Origin::default(), unpack(token).ok_or(fault))
    }

    /// Adds a manifest for each token that a join may be rendered with. Returns the step that starts their life.
    pub(super) fn register_tokens(&mut self, files: &mut Vec<File>) -> Option<Step> {
        let (id, origin) = (&self.node.cluster.id, &self.config.origin);
        let given = self.given_token().map(|given| (given.bootstrap, given.role, Lifetime::FromBoot));
        if self.secrets.can_make() {
            self.problems.accept(origin, self.secrets.make_k0s_tokens(id));
        }
        let kept = self.problems.accept(origin, self.secrets.tokens(id)).unwrap_or_default();
        let kept = kept.into_iter().map(|kept| (kept.token, kept.role.unwrap_or(Role::Worker), kept.lifetime));
        let tokens: Vec<_> = kept.chain(given).collect();
        if tokens.is_empty() {
            self.problems.warn(origin, "no join token is made, as there is no file to keep it in; give --secrets FILE");
        }
        let mut open_ended = Vec::new();
        for (token, role, lifetime) in tokens {
            let Some((id, secret)) = token.parts() else { continue };
            let path = self.data_file(&format!("manifests/join-tokens/bootstrap-token-{id}.yaml"));
            if files.iter().all(|file| file.path != path) {
                if lifetime == Lifetime::FromBoot {
                    open_ended.push(quote(&path));
                }
                let expiration = if let Lifetime::Until(end) = lifetime { Some(end.to_string()) } else { None };
                let manifest = Usage::k0s(role).manifest(id, secret, expiration.as_deref());
                files.push(File::new(path, 0o600, Content::Literal(manifest)));
            }
        }
        let seconds = self.node.options.token_ttl.unwrap_or(DEFAULT_TTL).as_secs();
        let command = format!(
            "k0s_expiration=$(date -u -d \"@$(($(date +%s) + {seconds}))\" +%Y-%m-%dT%H:%M:%SZ) && \
             sed -i -e '/^  expiration:/d' -e \"s/^stringData:/&\\\\n  expiration: '$k0s_expiration'/\" {}",
            open_ended.join(" ")
        );
        (seconds > 0 && !open_ended.is_empty()).then(|| Step::required("date the join tokens", command))
    }

    /// The content of a joining node's token file.
    pub(super) fn join_token(&mut self) -> Option<String> {
        let (role, id, origin) = (self.node.role, &self.node.cluster.id, &self.config.origin);
        self.refuse_ingress();
        let token = match self.given_token() {
            Some(Given { role: own, packed: Some(packed), .. }) if own == role => return Some(packed),
            Some(given) if given.role == role => Some(given.bootstrap),
            Some(Given { role: other, .. }) if !self.node.options.all => {
                let fault = format!("--join-token-file holds a token for the role {other}, not {role}");
                return self.problems.accept(&Origin::default(), Err(fault));
            }
            None if self.node.options.join_token.is_some() => return None,
            _ => self.kept_token(),
        };
        let authority = self.secrets.required_key_pair(id, "ca", ADVICE);
        let authority = self.problems.accept(origin, authority.and_then(|pair| pair.hashes().map(|_| pair)));
        let server = self.server();
        Some(pack(role, &server?, &authority?.certificate, &token?))
    }

    fn kept_token(&mut self) -> Option<Token> {
        let (role, id, origin) = (self.node.role, &self.node.cluster.id, &self.config.origin);
        let suits = |kept: &StoredToken| kept.role.unwrap_or(Role::Worker) == role;
        let missing = || format!("the Secret \"{}-join-token-{role}\" is missing; {ADVICE}", id.name);
        let newest = self.secrets.newest_token(id, suits, self.problems).and_then(|token| token.ok_or_else(missing));
        self.problems.accept(origin, newest)
    }

    /// Where the node presents its token.
    fn server(&mut self) -> Option<Endpoint> {
        if self.node.role == Role::Worker {
            return self.endpoint().cloned();
        }
        if let Some(endpoint) = &self.node.options.join_endpoint {
            return Some(endpoint.clone());
        }
        let port = self.node.shared.join_port.unwrap_or(self.config.join_port());
        let endpoint = Endpoint::new(self.endpoint()?.host(), port);
        self.problems.accept(&self.config.origin.field("k0s.spec.api.k0sApiPort"), endpoint)
    }

    fn refuse_ingress(&mut self) {
        let (cluster, inputs) = (self.node.cluster, self.node.inputs);
        for kind in ["K0smotronControlPlane", "K0smotronControlPlaneTemplate"] {
            for (index, hosted) in inputs.of_kind(kind, cluster.id.namespace.as_deref()) {
                let is_ours = match &cluster.control_plane {
                    Some(id) => id.kind == kind && id.name == hosted.name,
                    None => self.node.shared.join_port.is_none(),
                };
                if is_ours
                    && let Some((spec, origin)) = inputs.control_plane(index, self.problems)
                    && spec.ingress.is_some_and(|ingress| !ingress.is_null())
                {
                    let message = "keelgen does not render the workers of a hosted control plane behind an ingress";
                    self.problems.error(&origin.field("ingress"), message);
                }
            }
        }
    }
}
