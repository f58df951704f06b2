//! The DTD of a script that has none.

use wrapsmith_schema::FieldPath;

use super::Script;
use super::tree::{Item, ItemKind};

/// What the rules of a script give to the elements of one name.
#[derive(Default)]
struct Declaration<'s> {
    name: &'s str,
    holds_text: bool,
    attributes: Vec<&'s str>,
    /// Each with whether it repeats.
    children: Vec<(&'s str, bool)>,
}

impl Script {
    /// A DTD that all of the script's output follows. A block with `in` repeats, as does a field
    /// written `name*`; everything else is optional.
    pub fn implied_dtd(&self) -> String {
        let mut declarations = Vec::new();
        self.tree.root.iter().for_each(|root| declare(root, &mut declarations));
        declarations.iter().map(Declaration::text).collect()
    }
}

fn declare<'s>(item: &'s Item, declarations: &mut Vec<Declaration<'s>>) {
    let at = declarations.iter().position(|it| it.name == item.name).unwrap_or_else(|| {
        declarations.push(Declaration { name: &item.name, ..Declaration::default() });
        declarations.len() - 1
    });
    declarations[at].holds_text |= matches!(item.kind, ItemKind::Rule(_));
    for child in item.children() {
        let own = &mut declarations[at];
        if child.name == FieldPath::TEXT {
            own.holds_text = true;
        } else if let Some(attribute) = child.name.strip_prefix('@') {
            own.attributes.retain(|known| *known != attribute);
            own.attributes.push(attribute);
        } else {
            let repeats = child.is_starred || child.block().is_some_and(|it| it.records.is_some());
            match own.children.iter_mut().find(|(name, _)| *name == child.name) {
                Some((_, known)) => *known |= repeats,
                None => own.children.push((&child.name, repeats)),
            }
            declare(child, declarations);
        }
    }
}

impl Declaration<'_> {
    fn text(&self) -> String {
        let Self { name, children, .. } = self;
        let listed = |written: fn(&(&str, bool)) -> String, separator| {
            children.iter().map(written).collect::<Vec<_>>().join(separator)
        };
        let content = match (children.is_empty(), self.holds_text) {
            (true, false) if !self.attributes.is_empty() => "EMPTY".to_owned(),
            (true, _) => "(#PCDATA)".to_owned(),
            (false, true) => format!("(#PCDATA | {})*", listed(|it| it.0.to_owned(), " | ")),
            (false, false) => {
                format!(
                    "({})",
                    listed(|it| format!("{}{}", it.0, if it.1 { '*' } else { '?' }), ", ")
                )
            }
        };
        let attribute =
            |attribute: &&str| format!("<!ATTLIST {name} {attribute} CDATA #IMPLIED>\n");
        let attributes: String = self.attributes.iter().map(attribute).collect();
        format!("<!ELEMENT {name} {content}>\n{attributes}")
    }
}
