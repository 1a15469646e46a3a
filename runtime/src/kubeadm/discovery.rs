//! How a joining node finds and trusts the cluster, and the tokens that the init node registers for it.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use keelgen_boot::Origin;
use keelgen_boot::plan::{Content, File, Step};
use keelgen_kubeadm::bootstrap::v1beta2 as api;
use keelgen_secrets::{DEFAULT_TTL, Lifetime, Token, kubeconfig};
use serde_json::{Value, json};

use super::documents::fill;
use super::read::{slot, take};
use super::{Job, items};

const NODE_GROUP: &str = "system:bootstrappers:kubeadm:default-node-token";

/// Whether a node could join with this token.
pub(super) fn admits_nodes(token: &api::BootstrapToken) -> bool {
    let allows = |list: &[String], wanted: &str| list.is_empty() || list.iter().any(|item| item == wanted);
    let usages = items(&token.usages);
    allows(usages, "signing") && allows(usages, "authentication") && allows(items(&token.groups), NODE_GROUP)
}

/// kubeadm takes only a time to live, so the node works that out from the token's `end`, in Unix time.
fn end_token_at(id: &str, end: u64, config: &str) -> Step {
    // To kubeadm, a time to live of 0 is for ever.
    let left = format!("left=$(({end} - $(date +%s))) && left=$((left > 0 ? left : 1))");
    let edit = format!("sed -i \"/^ *token: .*{id}\\./{{n;s/ttl: .*/ttl: ${{left}}s/;}}\" {config}");
    Step::required(format!("date the join token {id}"), format!("({left} && {edit})"))
}

impl Job<'_> {
    /// Lists every token that a join of this cluster may have been rendered with.
    pub(super) fn register_tokens(&mut self, init: &mut Value) {
        let (node, origin) = (self.node, &self.config.origin);
        let given = self.given_token();
        if self.secrets.can_make() && given.is_none() {
            self.problems.accept(origin, self.secrets.make_first_token(&node.cluster.id));
        }
        let kept = self.problems.accept(origin, self.secrets.tokens(&node.cluster.id)).unwrap_or_default();
        let others = given.iter().chain(&node.shared.wanted_tokens).map(|token| (token, Lifetime::FromBoot));

        let mut listed = init["bootstrapTokens"].as_array().cloned().unwrap_or_default();
        let usual = node.options.token_ttl.unwrap_or(DEFAULT_TTL).as_secs();
        for (token, lifetime) in kept.iter().map(|kept| (&kept.token, kept.lifetime)).chain(others) {
            if listed.iter().any(|entry| entry["token"] == token.reveal()) {
                continue;
            }
            let ttl = match lifetime {
                Lifetime::FromBoot => usual,
                Lifetime::Endless => 0,
                Lifetime::Until(end) => {
                    self.before_kubeadm.extend(
                        token.parts().map(|(id, _)| end_token_at(id, end.unix_duration().as_secs(), self.path)),
                    );
                    1
                }
            };
            listed.push(json!({"token": token.reveal(), "ttlSeconds": ttl, "description": "Made by keelgen"}));
        }
        if listed.is_empty() {
            self.problems.warn(origin, "no join token is made, as there is no file to keep it in; give --secrets FILE");
        } else {
            init["bootstrapTokens"] = listed.into();
        }
    }

    /// Completes `discovery`. Returns the kubeconfig that it names, if the config asks for one to be written.
    pub(super) fn discover(&mut self, join: &mut Value, origin: &Origin) -> Option<File> {
        if let Some(path) = join.pointer("/discovery/file/kubeConfigPath").and_then(Value::as_str).map(str::to_owned) {
            if let Some(token) = self.given_token() {
                *slot(join, "/discovery/tlsBootstrapToken") = token.reveal().into();
            }
            let settings = Some(take(join, "/discovery/file/kubeConfig")).filter(Value::is_object)?;
            let origin = origin.field("file.kubeConfig");
            let content = Content::Yaml(vec![(self.kubeconfig(settings, &origin), origin.hidden())]);
            return Some(File::new(path, 0o640, content));
        }
        let settings = slot(join, "/discovery/bootstrapToken");
        if settings.get("apiServerEndpoint").is_none() || self.node.options.endpoint.is_some() {
            settings["apiServerEndpoint"] = self.endpoint().into();
        }
        if let Some(token) = self.given_token().or_else(|| settings.get("token").is_none().then(|| self.token())?) {
            settings["token"] = token.reveal().into();
        }
        let has_hashes = settings["caCertHashes"].as_array().is_some_and(|hashes| !hashes.is_empty());
        let has_authority = self.secrets.key_pair(&self.node.cluster.id, "ca").is_ok_and(|pair| pair.is_some());
        if !has_hashes && (has_authority || settings["unsafeSkipCAVerification"] != true) {
            let hashes = self.key_pair("ca", false).map(|authority| authority.hashes());
            settings["caCertHashes"] = hashes.and_then(|hashes| self.problems.accept(origin, hashes)).into();
        }
        None
    }

    fn endpoint(&mut self) -> Option<String> {
        let endpoint = self.node.endpoint();
        let missing = "a join needs the cluster's endpoint, which the manifests lack; give --endpoint HOST:PORT";
        self.problems.accept(&self.config.origin, endpoint.ok_or(missing)).map(ToString::to_string)
    }

    fn given_token(&mut self) -> Option<Token> {
        let token = self.node.options.join_token.clone()?;
        if token.parts().is_none() {
            let message = "--join-token-file must hold a kubeadm token: 6 letters or digits, a dot, and 16 more";
            self.problems.error(&Origin::default(), message);
        }
        Some(token)
    }

    fn token(&mut self) -> Option<Token> {
        let (id, origin) = (&self.node.cluster.id, &self.config.origin);
        let kept = self.secrets.token(id, self.node.role, self.problems);
        let token = self.problems.accept(origin, kept)?.or_else(|| self.node.shared.offered_tokens.first().cloned());
        let advice = "a join cannot make its own, so give the --secrets FILE of the init node, or --join-token-file";
        self.problems.accept(origin, token.ok_or(format!("the Secret \"{}-join-token\" is missing; {advice}", id.name)))
    }

    fn kubeconfig(&mut self, mut settings: Value, origin: &Origin) -> Value {
        let mut entries = json!({"cluster": {}, "user": {}});
        for (from, to) in [
            ("/cluster/server", "/cluster/server"),
            ("/cluster/certificateAuthorityData", "/cluster/certificate-authority-data"),
            ("/cluster/tlsServerName", "/cluster/tls-server-name"),
            ("/cluster/insecureSkipTLSVerify", "/cluster/insecure-skip-tls-verify"),
            ("/cluster/proxyURL", "/cluster/proxy-url"),
            ("/user/authProvider", "/user/auth-provider"),
            ("/user/exec", "/user/exec"),
        ] {
            let value = take(&mut settings, from);
            if !value.is_null() && value != "" {
                *slot(&mut entries, to) = value;
            }
        }
        if let Some(exec) = entries.pointer_mut("/user/exec") {
            fill(&mut exec["interactiveMode"], "Never".into());
        }
        let cluster = &mut entries["cluster"];
        if cluster.get("server").is_none() {
            cluster["server"] = self.endpoint().map(|endpoint| format!("https://{endpoint}")).into();
        }
        // Clients refuse a CA beside the flag that skips it.
        if cluster.get("certificate-authority-data").is_none()
            && cluster.get("insecure-skip-tls-verify") != Some(&json!(true))
        {
            let authority = self.key_pair("ca", false).filter(|it| self.problems.accept(origin, it.hashes()).is_some());
            cluster["certificate-authority-data"] = authority.map(|it| BASE64_STANDARD.encode(it.certificate)).into();
        }
        kubeconfig("default", ("default", &entries["cluster"]), ("default", &entries["user"]))
    }
}
