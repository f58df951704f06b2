//! DTDs that are made to fit a script.

use wrapsmith_schema::{FieldPath, Occurs};

use super::Script;
use super::tree::{Item, ItemKind};

/// What a DTD is to say of one field.
pub(super) struct Wanted {
    pub path: FieldPath,
    pub occurs: Occurs,
    pub holds_text: bool,
}

/// All that is wanted of the elements of one name.
#[derive(Default)]
struct Declaration<'w> {
    name: &'w str,
    holds_text: bool,
    members: Vec<(&'w str, Occurs)>,
}

impl Script {
    /// A DTD that all of the script's output follows. A block with `in` repeats, as does a field
    /// written `name*`; everything else is optional.
    pub fn implied_dtd(&self) -> String {
        let wanted = |path: FieldPath| {
            let item: &Item = self.tree.item(&path)?;
            let repeats = item.is_starred || item.block().is_some_and(|it| it.records.is_some());
            let occurs = if repeats { Occurs::ZeroOrMore } else { Occurs::Optional };
            Some(Wanted { path, occurs, holds_text: !matches!(item.kind, ItemKind::Block(_)) })
        };
        dtd_of(&self.fields().into_iter().filter_map(wanted).collect::<Vec<_>>())
    }
}

/// Parents must come before their children.
pub(super) fn dtd_of(fields: &[Wanted]) -> String {
    let mut declarations: Vec<Declaration> = Vec::new();
    for Wanted { path, occurs, holds_text } in fields {
        let (name, parent) = (path.name(), path.steps().rev().nth(1));
        if let Some(parent) = declarations.iter_mut().find(|it| Some(it.name) == parent) {
            match parent.members.iter_mut().find(|(known, _)| *known == name) {
                _ if name == FieldPath::TEXT => parent.holds_text = true,
                Some((_, known)) if occurs.repeats() => *known = *occurs,
                Some(_) => {}
                None => parent.members.push((name, *occurs)),
            }
        }
        match declarations.iter_mut().find(|it| it.name == name) {
            _ if name.starts_with(['@', '#']) => {}
            Some(known) => known.holds_text |= holds_text,
            None => declarations.push(Declaration {
                name,
                holds_text: *holds_text,
                members: Vec::new(),
            }),
        }
    }
    declarations.iter().map(Declaration::text).collect()
}

impl Declaration<'_> {
    fn text(&self) -> String {
        let name = self.name;
        let (attributes, children): (Vec<(&str, Occurs)>, Vec<_>) =
            self.members.iter().partition(|(name, _)| name.starts_with('@'));
        let listed = |written: fn(&(&str, Occurs)) -> String, separator| {
            children.iter().map(written).collect::<Vec<_>>().join(separator)
        };
        let content = match (children.is_empty(), self.holds_text) {
            (true, false) => "EMPTY".to_owned(),
            (true, true) => "(#PCDATA)".to_owned(),
            (false, true) => format!("(#PCDATA | {})*", listed(|it| it.0.to_owned(), " | ")),
            (false, false) => {
                format!("({})", listed(|it| format!("{}{}", it.0, it.1.suffix()), ", "))
            }
        };
        let attribute = |(attribute, occurs): &(&str, Occurs)| {
            let presence = if occurs.is_optional() { "#IMPLIED" } else { "#REQUIRED" };
            format!("<!ATTLIST {name} {} CDATA {presence}>\n", &attribute[1..])
        };
        format!(
            "<!ELEMENT {name} {content}>\n{}",
            attributes.iter().map(attribute).collect::<String>()
        )
    }
}
