//! How a joining node finds and trusts the cluster, and the tokens that the init node registers for it.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use keelgen_boot::{Content, File, Origin, Step};
use keelgen_kubeadm::bootstrap::v1beta2 as api;
use keelgen_secrets::{DEFAULT_TTL, Lifetime, Token, kubeconfig};
use serde_json::{Value, json};

use super::job::Job;
use crate::common::untyped::drop_nulls;
use crate::common::{filled, items};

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
    pub(super) fn register_tokens(&mut self, init: &mut api::InitConfiguration) {
        let (node, origin) = (self.node, &self.config.origin);
        let given = self.given_token();
        if self.secrets.can_make() && given.is_none() {
            self.problems.accept(origin, self.secrets.make_first_token(&node.cluster.id));
        }
        let kept = self.problems.accept(origin, self.secrets.tokens(&node.cluster.id)).unwrap_or_default();
        let others = given.iter().chain(&node.shared.wanted_tokens).map(|token| (token, Lifetime::FromBoot));

        let mut listed = items(&init.bootstrap_tokens).to_vec();
        let usual = node.options.token_ttl.unwrap_or(DEFAULT_TTL).as_secs();
        for (token, lifetime) in kept.iter().map(|kept| (&kept.token, kept.lifetime)).chain(others) {
            if listed.iter().any(|entry| entry.token == token.reveal()) {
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
            listed.push(api::BootstrapToken {
                token: token.reveal().to_owned(),
                ttl_seconds: Some(ttl.try_into().unwrap_or(i32::MAX)),
                description: Some("Made by keelgen".to_owned()),
                ..Default::default()
            });
        }
        if listed.is_empty() {
            self.problems.warn(origin, "no join token is made, as there is no file to keep it in; give --secrets FILE");
        } else {
            init.bootstrap_tokens = Some(listed);
        }
    }

    /// Completes `discovery`. Returns the kubeconfig that it names, if the config asks for one to be written.
    pub(super) fn discover(&mut self, discovery: &mut api::Discovery, origin: &Origin) -> Option<File> {
        let given = self.given_token().map(|token| token.reveal().to_owned());
        if let Some(file) = discovery.file.as_mut().filter(|file| !file.kube_config_path.is_empty()) {
            discovery.tls_bootstrap_token = given.or(discovery.tls_bootstrap_token.take());
            let origin = origin.field("file.kubeConfig");
            let content = Content::Yaml(vec![(self.kubeconfig(file.kube_config.take()?, &origin), origin.hidden())]);
            return Some(File::new(&file.kube_config_path, 0o640, content));
        }
        let settings = discovery.bootstrap_token.get_or_insert_default();
        if filled(&settings.api_server_endpoint).is_none() || self.node.options.endpoint.is_some() {
            settings.api_server_endpoint = self.endpoint();
        }
        settings.token = given.or(filled(&settings.token)).or_else(|| Some(self.token()?.reveal().to_owned()));
        let has_authority = self.secrets.key_pair(&self.node.cluster.id, "ca").is_ok_and(|pair| pair.is_some());
        if items(&settings.ca_cert_hashes).is_empty()
            && (has_authority || settings.unsafe_skip_ca_verification != Some(true))
        {
            let hashes = self.key_pair("ca", false).map(|authority| authority.hashes());
            settings.ca_cert_hashes = hashes.and_then(|hashes| self.problems.accept(origin, hashes));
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

    fn kubeconfig(&mut self, settings: api::Kubeconfig, origin: &Origin) -> Value {
        let own = settings.cluster.unwrap_or_default();
        let server = filled(&own.server).or_else(|| Some(format!("https://{}", self.endpoint()?)));
        let mut authority = filled(&own.certificate_authority_data);
        // Clients refuse a CA beside the flag that skips it.
        if authority.is_none() && own.insecure_skip_tls_verify != Some(true) {
            let pair = self.key_pair("ca", false).filter(|it| self.problems.accept(origin, it.hashes()).is_some());
            authority = pair.map(|it| BASE64_STANDARD.encode(it.certificate));
        }
        let mut entries = json!({
            "cluster": {
                "server": server,
                "certificate-authority-data": authority,
                "tls-server-name": filled(&own.tls_server_name),
                "insecure-skip-tls-verify": own.insecure_skip_tls_verify,
                "proxy-url": filled(&own.proxy_url),
            },
            "user": {"auth-provider": settings.user.auth_provider, "exec": settings.user.exec},
        });
        if settings.user.exec.is_some() {
            entries["user"]["exec"]["interactiveMode"] = "Never".into();
        }
        drop_nulls(&mut entries);
        kubeconfig("default", ("default", &entries["cluster"]), ("default", &entries["user"]))
    }
}
