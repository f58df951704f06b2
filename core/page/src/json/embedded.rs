//! The JSON in a page's scripts and attributes. It is read on first use, into a tree beside the
//! page's own, whose ids are none of the page's.

use super::syntax::{Reader, Value, is_word};
use super::tree;
use crate::{MAX_NODES, Node, NodeId, NodeKind, Page, Region, RegionId, TreeBuilder};

pub(crate) struct Embedded {
    tree: Page,
    /// In page order.
    places: Vec<Place>,
}

struct Place {
    /// The text or attribute that it stands in.
    source: NodeId,
    /// The variable that it is assigned to, or else its element's `id` or its attribute's name.
    name: String,
    value: NodeId,
}

impl Page {
    /// Each JSON value in the page's scripts; of a JSON reply, the reply.
    pub fn json(&self) -> Vec<Node<'_>> {
        self.json_where(|source, _| source.parent().is_some_and(|it| it.name() == "script"))
    }

    /// Those in a variable, a script with an `id` or an attribute of that name.
    pub fn json_named(&self, name: &str) -> Vec<Node<'_>> {
        let name = name.strip_prefix("window.").unwrap_or(name);
        let is_named = |own: &str| {
            own.strip_suffix(name).is_some_and(|owner| owner.is_empty() || owner.ends_with('.'))
        };
        self.json_where(|_, own| is_named(own))
    }

    /// As [`Self::region`], but also for what a rule found in the page's JSON.
    pub fn region_or_json(&self, id: RegionId) -> Option<Region<'_>> {
        self.region(id).or_else(|| self.embedded.get()?.as_ref()?.tree.region(id))
    }

    fn json_where(&self, is_wanted: impl Fn(Node, &str) -> bool) -> Vec<Node<'_>> {
        if self.is_json() {
            return self.root().children().collect();
        }
        let values = self.embedded_from(self.root());
        values.filter(|(source, name, _)| is_wanted(*source, name)).map(|it| it.2).collect()
    }

    /// Each value from `start` on, after its source and its name.
    fn embedded_from(&self, start: Node) -> impl Iterator<Item = (Node<'_>, &str, Node<'_>)> {
        let (start, embedded) = (start.id(), self.embedded.get_or_init(|| Embedded::of(self)));
        embedded.as_deref().into_iter().flat_map(move |Embedded { tree, places }| {
            let later = places[places.partition_point(|place| place.source < start)..].iter();
            later.filter_map(|it| Some((self.node(it.source)?, &*it.name, tree.node(it.value)?)))
        })
    }
}

impl<'p> Region<'p> {
    /// The JSON values that stand in this attribute, or in the text inside this region.
    pub fn json(self) -> Vec<Node<'p>> {
        let is_own = |source: Node<'p>| source.kind() == NodeKind::Text || source == self.first();
        let inside = self.page().embedded_from(self.first()).take_while(|it| self.contains(it.0));
        inside.filter(|it| is_own(it.0)).map(|it| it.2).collect()
    }
}

impl Embedded {
    fn of(page: &Page) -> Option<Box<Self>> {
        let (mut builder, mut sources) =
            (TreeBuilder::with_ids_after(page.node_count()), Vec::new());
        let nodes = page.root().descendants();
        for source in nodes.flat_map(|node| std::iter::once(node).chain(node.attributes())) {
            let mut add = |name: &str, value: Value| {
                tree::add(&mut builder, &value);
                sources.push((source.id(), name.to_owned()));
            };
            let holder = source.parent().filter(|_| source.kind() == NodeKind::Text);
            let is_script = holder.is_some_and(|holder| holder.name() == "script");
            if let Some(value) = whole(source.value(), is_script) {
                add(holder.and_then(|it| it.attribute("id")).unwrap_or(source.name()), value);
            } else if is_script {
                assignments(source.value(), add);
            }
            if builder.node_count() > page.node_count() + MAX_NODES {
                return None;
            }
        }
        let mut tree = tree::finish(builder).ok()?;
        tree.compose().ok()?;
        tree.encoding = page.encoding;
        (tree.address, tree.base) = (page.address.clone(), page.base.clone());
        let place = |((source, name), value): (_, Node)| Place { source, name, value: value.id() };
        let places = sources.into_iter().zip(tree.root().children()).map(place).collect();
        Some(Box::new(Self { tree, places }))
    }
}

/// The object or array that is all of the text. A script's may be wrapped in comments.
fn whole(text: &str, is_script: bool) -> Option<Value<'_>> {
    let mut reader = Reader::of_data(text.trim_start());
    if is_script {
        reader.eat("<!--");
        reader.peek();
    }
    let value = reader.rest.starts_with(['{', '[']).then(|| reader.value().ok())??;
    let _ = reader.eat(";") || reader.eat("-->");
    reader.peek().is_none().then_some(value)
}

/// Finds each `name = {...}`, `name = [...]` and `name = JSON.parse("...")`, in one pass.
fn assignments(code: &str, mut add: impl FnMut(&str, Value)) {
    let mut reader = Reader::of_code(code);
    while let Some(next) = reader.peek() {
        if !is_word(next) {
            reader.skip_token();
            continue;
        }
        let name = target(&mut reader);
        if !reader.eat("=") {
            continue;
        }
        // The usual guard, as in `state = window.state || {...}`.
        let after_sign = reader.rest;
        reader.peek();
        if target(&mut reader).is_empty() || !reader.eat("||") {
            reader.rest = after_sign;
        }
        if matches!(reader.peek(), Some('{' | '[')) {
            // After `[1, 2].map` or `{...}[key]`, the variable holds something else.
            let value = reader.value().ok().filter(|_| !reader.rest.starts_with(['.', '[']));
            value.into_iter().for_each(|value| add(&name, value));
        } else if reader.eat("JSON.parse(") && matches!(reader.peek(), Some('"' | '\'')) {
            let text = reader.string().unwrap_or_default();
            whole(&text, false).into_iter().for_each(|value| add(&name, value));
        }
    }
}

/// Reads a name such as `window.app["state"]`, and gives it with dots.
fn target(reader: &mut Reader) -> String {
    let mut name = String::new();
    loop {
        name += reader.take(|c| is_word(c) || c == '.');
        let [b'[', b'"' | b'\'', ..] = reader.rest.as_bytes() else { return name };
        reader.eat("[");
        let quoted = reader.rest;
        reader.skip_token();
        name.extend([".", quoted[..quoted.len() - reader.rest.len()].trim_matches(['"', '\''])]);
        reader.eat("]");
    }
}
