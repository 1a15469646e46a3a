//! Bootstrap tokens, which nodes use to join a cluster.
//!
//! A cluster's first token is stored as the Secret `CLUSTER-join-token`, and later ones as `CLUSTER-join-token-ID`. k0s
//! has a token for each role, and its first ones are `CLUSTER-join-token-ROLE`.

use std::time::Duration;

use keelgen_boot::{ClusterId, Hidden, Origin, Problems, Role, duration, same_namespace};
use rand_chacha::rand_core::Rng;
use x509_cert::der::DateTime;

use crate::secret::Secret;
use crate::store::{Error, Secrets};
use crate::usage::Usage;

/// How long a token is valid by default.
pub const DEFAULT_TTL: Duration = Duration::from_secs(24 * 60 * 60);

const JOINING: [Role; 2] = [Role::ControlPlane, Role::Worker];
const ALPHABET: &[u8; 36] = b"abcdefghijklmnopqrstuvwxyz0123456789";

/// Tells the user how soon the nodes must boot, if their tokens last for `ttl`.
pub fn boot_order(ttl: Option<Duration>) -> String {
    match ttl.unwrap_or(DEFAULT_TTL) {
        Duration::ZERO => "Boot exactly one machine from the init data.".to_owned(),
        ttl => format!(
            "Boot exactly one machine from the init data, and the others within {}; after that, use `keelgen token`.",
            duration::format(ttl)
        ),
    }
}

/// A join token. `Debug` does not show it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token(Hidden<String>);

impl Token {
    /// A token for any provider, such as the content of a file. Leading and trailing whitespace is removed.
    pub fn new(text: &str) -> Self {
        Self(Hidden(text.trim().to_owned()))
    }

    /// The text of the token.
    pub fn reveal(&self) -> &str {
        &self.0.0
    }

    /// The public ID and the secret, if this is a Kubernetes bootstrap token.
    pub fn parts(&self) -> Option<(&str, &str)> {
        let is_part = |part: &str, length| part.len() == length && part.bytes().all(|byte| ALPHABET.contains(&byte));
        self.reveal().split_once('.').filter(|(id, secret)| is_part(id, 6) && is_part(secret, 16))
    }
}

/// How long a token lasts.
#[derive(Clone, Copy, PartialEq)]
pub enum Lifetime {
    /// For `--token-ttl` from the boot of the init node.
    FromBoot,
    /// Until this time.
    Until(DateTime),
    /// It never expires.
    Endless,
}

/// A token in the secrets file.
pub struct StoredToken {
    /// The token itself.
    pub token: Token,
    /// The role that the token is restricted to, if any.
    pub role: Option<Role>,
    /// When it expires.
    pub lifetime: Lifetime,
    is_expired: bool,
    is_k0s: bool,
}

impl Secrets {
    /// The cluster's tokens that have not expired, oldest first.
    pub fn tokens(&self, cluster: &ClusterId) -> Result<Vec<StoredToken>, String> {
        Ok(self.all_tokens(cluster)?.into_iter().filter(|stored| !stored.is_expired).collect())
    }

    fn all_tokens(&self, cluster: &ClusterId) -> Result<Vec<StoredToken>, String> {
        let first = format!("{}-join-token", cluster.name);
        let is_join_token = |secret: &&Secret| {
            let rest = secret.name.strip_prefix(&first);
            let is_suffix = |text: &str| text.len() == 6 || text.parse::<Role>().is_ok();
            rest.is_some_and(|rest| rest.is_empty() || rest.strip_prefix('-').is_some_and(is_suffix))
                && same_namespace(secret.namespace.as_deref(), cluster.namespace.as_deref())
        };
        let read = |secret: &Secret| {
            let token = Token::new(secret.text("token")?);
            token.parts().ok_or_else(|| format!("the Secret {:?} does not hold a bootstrap token", secret.name))?;
            let end = secret.text("expiration").ok().map(|text| text.trim().parse::<DateTime>()).transpose();
            let invalid = |_| {
                format!("\"expiration\" of the Secret {:?} is not a time such as 2030-01-31T12:00:00Z", secret.name)
            };
            let end = end.map_err(invalid)?;
            let is_expired = end.is_some_and(|end| self.is_past(end.to_system_time()));
            let role = secret.text("role").ok().map(str::parse::<Role>).transpose();
            let role = role.map_err(|error| format!("\"role\" of the Secret {:?}: {error}", secret.name))?;
            // The first k0s tokens have their role in their name, so a user who writes one may omit the `role` key.
            let named = secret.name.strip_prefix(&first).and_then(|rest| rest.strip_prefix('-')?.parse().ok());
            let open_ended =
                if secret.name == first || named.is_some() { Lifetime::FromBoot } else { Lifetime::Endless };
            let lifetime = end.map_or(open_ended, Lifetime::Until);
            Ok(StoredToken { token, role: role.or(named), lifetime, is_expired, is_k0s: named.is_some() })
        };
        let is_still_locked = |locked: &&Secret| self.all().all(|secret| secret.name != locked.name);
        self.all().chain(self.locked.iter().filter(is_still_locked)).filter(is_join_token).map(read).collect()
    }

    /// The newest token for a node in `role` that has not expired.
    pub fn token(&self, cluster: &ClusterId, role: Role, problems: &mut Problems) -> Result<Option<Token>, String> {
        self.newest_token(cluster, |stored| stored.role.is_none_or(|only| only == role), problems)
    }

    /// The newest token that has not expired and for which `suits` returns true.
    pub fn newest_token(
        &self,
        cluster: &ClusterId,
        suits: impl Fn(&StoredToken) -> bool,
        problems: &mut Problems,
    ) -> Result<Option<Token>, String> {
        const ADVICE: &str = "`keelgen token` makes another";
        let tokens: Vec<_> = self.all_tokens(cluster)?.into_iter().filter(suits).collect();
        let has_expired = tokens.last().is_some_and(|newest| newest.is_expired);
        match tokens.into_iter().rfind(|stored| !stored.is_expired) {
            None if has_expired => Err(format!("the join token has expired; {ADVICE}")),
            Some(stored) if has_expired && stored.lifetime == Lifetime::FromBoot => {
                let fallback = "so the init node's is used, which lasts only for --token-ttl after that node boots";
                problems.warn(&Origin::default(), format!("the newest join token has expired, {fallback}; {ADVICE}"));
                Ok(Some(stored.token))
            }
            stored => Ok(stored.map(|stored| stored.token)),
        }
    }

    /// Creates the token that the init node registers, unless a token that any role can use already exists.
    pub fn make_first_token(&mut self, cluster: &ClusterId) -> Result<(), String> {
        let is_named = self.of_cluster(cluster, "join-token").is_some();
        if !is_named && self.tokens(cluster)?.iter().all(|stored| stored.role.is_some()) {
            let token = self.random_token()?.join(".");
            self.add(cluster, "join-token", &[("token", Some(&token))]);
        }
        Ok(())
    }

    /// Creates each of a k0s cluster's first tokens that does not exist yet.
    pub fn make_k0s_tokens(&mut self, cluster: &ClusterId) -> Result<(), String> {
        for role in JOINING {
            let suffix = format!("join-token-{role}");
            if self.of_cluster(cluster, &suffix).is_none() {
                let token = self.random_token()?.join(".");
                self.add(cluster, &suffix, &[("token", Some(&token))]);
            }
        }
        Ok(())
    }

    /// Creates a token for later renders of `role`, or of any role. With a `ttl` of zero it never expires.
    ///
    /// Returns the Secret that makes the running cluster accept it. `cluster` may be left out if there is only one.
    /// k0s has a token for each role, so without `role` there are two.
    pub fn issue_token(&mut self, cluster: Option<&str>, role: Option<Role>, ttl: Duration) -> Result<String, Error> {
        let cluster = self.cluster(cluster)?;
        if role == Some(Role::Init) {
            return Err("an init node needs no token; a token is for --role control-plane or worker".into());
        }
        if self.runs_k8sd(&cluster) {
            let commands = "`k8s get-join-token NAME` or `k8s get-join-token --worker`";
            let message = format!("Canonical Kubernetes issues its own tokens; run {commands} on a control plane node");
            return Err(Error(message));
        }
        if !self.all_tokens(&cluster)?.iter().any(|stored| stored.is_k0s) {
            return self.issue(&cluster, role, Usage::Kubeadm, ttl);
        }
        let roles = JOINING.into_iter().filter(|joining| role.is_none_or(|wanted| wanted == *joining));
        let manifests = roles.map(|role| self.issue(&cluster, Some(role), Usage::k0s(role), ttl));
        Ok(manifests.collect::<Result<Vec<_>, _>>()?.join("---\n"))
    }

    fn issue(&mut self, cluster: &ClusterId, role: Option<Role>, usage: Usage, ttl: Duration) -> Result<String, Error> {
        let [id, secret] = self.random_token()?;
        let end = self.entropy.as_ref().and_then(|entropy| entropy.now.checked_add(ttl));
        let end = end.and_then(|end| DateTime::from_system_time(end).ok()).ok_or("the --ttl is too long")?;
        let expiration = (!ttl.is_zero()).then(|| end.to_string());

        let token = format!("{id}.{secret}");
        let data = [("token", Some(&*token)), ("role", role.map(Role::name)), ("expiration", expiration.as_deref())];
        self.add(cluster, &format!("join-token-{id}"), &data);
        Ok(usage.manifest(&id, &secret, expiration.as_deref()))
    }

    fn random_token(&mut self) -> Result<[String; 2], String> {
        let random = &mut self.entropy_for_new_secret()?.random.0;
        // Take six bits at a time and discard values beyond the alphabet, so that all letters are equally likely.
        let mut letters = std::iter::repeat_with(|| ALPHABET.get(random.next_u32() as usize % 64)).flatten();
        Ok([6, 16].map(|length| letters.by_ref().take(length).map(|letter| char::from(*letter)).collect()))
    }
}
