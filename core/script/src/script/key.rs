//! A block's `key`, and edits to it.

use wrapsmith_schema::FieldPath;

use super::Script;
use super::edit::Edited;
use super::tree::written;
use crate::diagnostic::Diagnostic;

impl Script {
    /// The fields that tell a block's elements apart. Empty if it has no `key`.
    pub fn key(&self, block: &FieldPath) -> Vec<FieldPath> {
        let key = self.block(block).and_then(|it| it.key.as_ref());
        key.iter().flat_map(|key| &key.value).map(|name| block.child(&name.text)).collect()
    }

    /// Makes these fields of a block its `key`. Without any, the `key` goes.
    pub fn with_key(&self, block: &FieldPath, fields: &[FieldPath]) -> Edited {
        let Some((item, inside)) = self.tree.item(block).zip(self.block(block)) else {
            return Err(Diagnostic::new(0..0, format!("`{block}` has no rules yet")));
        };
        let names: Vec<_> = fields.iter().map(|field| written(field.name())).collect();
        let line = format!("key {}", names.join(", "));
        self.spliced(match &inside.key {
            Some(old) if fields.is_empty() => self.layout().removal(old.span.clone()),
            Some(old) => (old.span.clone(), line),
            None if fields.is_empty() => return Ok(self.clone()),
            None => self.line_in(&item.span, inside.braces.start + 1, &line),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_comes_grows_and_goes_without_a_trace() {
        let source = "shop {\n  item in //li {\n    @id = @id\n    name = b\n  }\n}\n";
        let item = FieldPath::root("shop").child("item");
        let fields = [item.child("name"), item.child("@id")];
        let one = Script::parse(source).unwrap().with_key(&item, &fields[..1]).unwrap();
        let both = one.with_key(&item, &fields).unwrap();
        assert!(both.source().contains("{\n    key name, @id\n    @id"), "{}", both.source());
        assert_eq!(both.key(&item), fields);
        assert_eq!(both.with_key(&item, &[]).unwrap().source(), source);
    }
}
