//! The JSON in a page's scripts and attributes. It is read on first use, into a tree beside the
//! page's own, whose ids are none of the page's.

use super::syntax::{JsonFault, Read, Reader, Value, is_word};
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
    value: Read<NodeId>,
}

/// The values that were asked for, or the limit that one of them is past.
type Found<'p> = Result<Vec<Node<'p>>, JsonFault>;

impl Page {
    /// Each JSON value in the page's scripts; of a JSON reply, the reply.
    pub fn json(&self) -> Found<'_> {
        self.json_where(|source, _| source.parent().is_some_and(|it| it.name() == "script"))
    }

    /// Those in a variable, a script with an `id` or an attribute of that name.
    pub fn json_named(&self, name: &str) -> Found<'_> {
        let name = name.strip_prefix("window.").unwrap_or(name);
        let is_named = |own: &str| {
            own.strip_suffix(name).is_some_and(|owner| owner.is_empty() || owner.ends_with('.'))
        };
        self.json_where(|_, own| is_named(own))
    }

    /// As [`Self::region`], but also for what a rule found in the page's JSON.
    pub fn region_or_json(&self, id: RegionId) -> Option<Region<'_>> {
        self.region(id).or_else(|| self.embedded.get()?.as_ref().ok()?.tree.region(id))
    }

    fn json_where(&self, is_wanted: impl Fn(Node, &str) -> bool) -> Found<'_> {
        if self.is_json() {
            return Ok(self.root().children().collect());
        }
        let embedded = self.embedded()?;
        let wanted = embedded.places.iter().filter(|it| is_wanted(it.source_in(self), &it.name));
        wanted.map(|place| embedded.value_at(place)).collect()
    }

    fn embedded(&self) -> Result<&Embedded, JsonFault> {
        self.embedded.get_or_init(|| Embedded::of(self)).as_deref().map_err(|fault| *fault)
    }
}

impl<'p> Region<'p> {
    /// The JSON values that stand in this attribute, or in the text inside this region.
    pub fn json(self) -> Found<'p> {
        let (page, first) = (self.page(), self.first());
        let embedded = page.embedded()?;
        let later =
            &embedded.places[embedded.places.partition_point(|it| it.source < first.id())..];
        let inside = later.iter().take_while(|it| self.contains(it.source_in(page)));
        let own = inside
            .filter(|it| it.source_in(page).kind() == NodeKind::Text || it.source == first.id());
        own.map(|place| embedded.value_at(place)).collect()
    }
}

impl Place {
    fn source_in<'p>(&self, page: &'p Page) -> Node<'p> {
        Node::at(page, self.source.0)
    }
}

impl Embedded {
    fn of(page: &Page) -> Result<Box<Self>, JsonFault> {
        let (mut builder, mut sources) =
            (TreeBuilder::with_ids_after(page.node_count()), Vec::new());
        let nodes = page.root().descendants();
        for source in nodes.flat_map(|node| std::iter::once(node).chain(node.attributes())) {
            let mut add = |name: &str, value: Read<Value>| {
                let added = value.map(|value| tree::add(&mut builder, &value));
                sources.push((source.id(), name.to_owned(), added));
            };
            let holder = source.parent().filter(|_| source.kind() == NodeKind::Text);
            let is_script = holder.is_some_and(|holder| holder.name() == "script");
            if let Some(value) = whole(source.value(), is_script) {
                add(holder.and_then(|it| it.attribute("id")).unwrap_or(source.name()), value);
            } else if is_script {
                assignments(source.value(), add);
            }
            if builder.node_count() > page.node_count() + MAX_NODES {
                return Err(JsonFault::TooLarge);
            }
        }
        let mut tree = tree::finish(builder).or(Err(JsonFault::TooVaried))?;
        tree.compose().or(Err(JsonFault::TooVaried))?;
        tree.encoding = page.encoding;
        (tree.address, tree.base) = (page.address.clone(), page.base.clone());
        let mut values = tree.root().children().map(Node::id).collect::<Vec<_>>().into_iter();
        let place = |(source, name, added): (_, _, Read<()>)| {
            Some(Place { source, name, value: added.map(|()| values.next()).transpose()? })
        };
        let places = sources.into_iter().filter_map(place).collect();
        Ok(Box::new(Self { tree, places }))
    }

    fn value_at(&self, place: &Place) -> Read<Node<'_>> {
        place.value.map(|value| Node::at(&self.tree, value.0))
    }
}

/// The next value, if it is one that `ends_well`. What is no JSON is passed over, but not what is past a limit.
fn value_if<'s>(
    reader: &mut Reader<'s>,
    ends_well: impl FnOnce(&mut Reader) -> bool,
) -> Option<Read<Value<'s>>> {
    match reader.value() {
        Ok(value) => ends_well(reader).then_some(Ok(value)),
        Err(JsonFault::CutShort | JsonFault::Stray) => None,
        Err(limit) => Some(Err(limit)),
    }
}

/// The object or array that is all of the text. A script's may be wrapped in comments.
fn whole(text: &str, is_script: bool) -> Option<Read<Value<'_>>> {
    let mut reader = Reader::of_data(text.trim_start());
    if is_script {
        reader.eat("<!--");
        reader.peek();
    }
    if !reader.rest.starts_with(['{', '[']) {
        return None;
    }
    value_if(&mut reader, |reader| {
        let _ = reader.eat(";") || reader.eat("-->");
        reader.peek().is_none()
    })
}

/// Finds each `name = {...}`, `name = [...]` and `name = JSON.parse("...")`, in one pass.
fn assignments(code: &str, mut add: impl FnMut(&str, Read<Value>)) {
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
            let value = value_if(&mut reader, |reader| !reader.rest.starts_with(['.', '[']));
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
