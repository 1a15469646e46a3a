//! Resolves `MESSAGE.field.field`, and collects what rules files add to each message along the path.

use keelgen_support::proto::Form;
use keelgen_support::structure::{Additional, Structure};

use super::{Protos, describe};
use crate::{AddedDefault, Api, Keyword, Node, NodeId, NodeRef, Overlay, Schema, Selector};

impl Protos {
    /// Returns the message that `topic` starts with, and `topic` rewritten with the field names from the .proto file.
    ///
    /// The returned schema includes what rules files add to every message along the path.
    pub fn resolve_path(&self, topic: &str) -> Option<(Api, String)> {
        let ends = topic.match_indices('.').map(|(end, _)| end).chain([topic.len()]);
        let (name, rest) = ends.rev().find_map(|end| Some((self.find(&topic[..end])?, &topic[end..])))?;
        let tables = self.tables();
        let (mut api, mut resolved) = (describe::api(self, &tables, &name), name.clone());
        let (mut form, mut above) = (Some(Form::of(&tables, &name)), Selector::default());
        let mut steps = rest.split('.').skip(1);
        while let Some(here) = form {
            if let Some(inner) = here.items().or(here.values()) {
                above.0.push(None);
                form = inner.message().map(|_| inner);
                continue;
            }
            if let Some(ruled) = here.message().and_then(|name| self.with_rules.get(name)) {
                copy_additions(&mut api, &above, ruled);
            }
            let Some(step) = steps.next() else { break };
            let key = step.split('[').next().unwrap_or(step);
            let name = here.fields().iter().find(|field| field.json_name == key).map_or(key, |field| field.name);
            resolved += &format!(".{name}");
            above.0.push(Some(name.to_owned()));
            form = here.property(name);
        }
        resolved.extend(steps.map(|step| format!(".{step}")));
        Some((api, resolved))
    }

    /// Prepares a message's schema for building a minimal valid document. The result includes the rules of required
    /// nested messages, and forbids zero values that would count as unset.
    pub fn for_sampling(&self, message: &Api) -> Api {
        const MAX_DEPTH: usize = 4;
        let (mut api, mut pending) = (message.clone(), vec![(message, Selector::default())]);
        while let Some((part, above)) = pending.pop() {
            let overlays = part.added.overlays.iter().map(|overlay| part.schema.get(overlay.root));
            let required = overlays.chain([part.root()]).flat_map(|node| &node.node().required);
            for name in required.filter(|_| above.0.len() < MAX_DEPTH) {
                let held =
                    part.root().property(name).and_then(|node| self.with_rules.get(&node.definition.as_ref()?.name));
                let at = above.join(&[Some(name.clone())]);
                if let Some(held) = held {
                    copy_additions(&mut api, &at, held);
                    pending.push((held, at));
                }
            }
        }
        let messages = message.schema.nodes().filter(|node| !node.is_reference);
        let zeros = messages.flat_map(|node| {
            node.node().zeros.iter().filter_map(move |(name, zero)| Some((*node.properties.get(name)?, zero)))
        });
        for (id, zero) in zeros {
            let mut refused = Node { is_plain: true, ..Node::default() };
            refused.keywords.set(Keyword::Enum(vec![zero.clone()]));
            api.schema.get_mut(id).combinators.not = Some(api.schema.push(refused));
        }
        api
    }
}

/// Copies into `api` what rules files add to `part`, the nested message at the path `above`.
fn copy_additions(api: &mut Api, above: &Selector, part: &Api) {
    let below = |selector: &Selector| above.join(&selector.0);
    api.added.secrets.extend(part.added.secrets.iter().map(below));
    api.added
        .defaults
        .extend(part.added.defaults.iter().map(|it| AddedDefault { parent: below(&it.parent), ..it.clone() }));
    for overlay in &part.added.overlays {
        let mut root = copy(part.schema.get(overlay.root), &mut api.schema);
        for (depth, step) in above.0.iter().enumerate().rev() {
            let is_list = Selector(above.0[..depth].to_vec()).follow(api.root()).is_some_and(|it| it.items.is_some());
            let mut parent = Node::default();
            match step {
                Some(name) => _ = parent.properties.insert(name.clone(), root),
                None if is_list => parent.items = Some(root),
                None => parent.additional = Additional::Values(root),
            }
            root = api.schema.push(parent);
        }
        api.added.overlays.push(Overlay { root, ..*overlay });
    }
}

/// Copies an overlay, which has no cycles. The types in its rules still refer to the source schema.
fn copy(from: NodeRef<'_>, to: &mut Schema) -> NodeId {
    let mut node = from.node().clone();
    let all = &mut node.combinators;
    let values = if let Additional::Values(values) = &mut node.additional { Some(values) } else { None };
    let branches = all.all_of.iter_mut().chain(&mut all.any_of).chain(&mut all.one_of).chain(&mut all.not);
    for id in node.properties.values_mut().chain(&mut node.items).chain(values).chain(branches) {
        *id = copy(from.at(*id), to);
    }
    to.push(node)
}
