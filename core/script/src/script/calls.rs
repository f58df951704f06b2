//! The files that a script's `call`s name.

use super::Script;
use super::edit::{Edited, quoted};
use super::tree::{Callee, ItemKind};

impl Script {
    /// Has each `call` of a file name what `renamed` gives for it, if anything.
    pub fn with_callees(&self, renamed: impl Fn(&str) -> Option<String>) -> Edited {
        let mut splices = Vec::new();
        for item in self.fields().iter().filter_map(|field| self.tree.item(field)) {
            if let ItemKind::Call(call) = &item.kind
                && let Callee::File(name) = &call.callee
                && let Some(new) = renamed(name).filter(|new| new != name)
            {
                splices.push((call.callee_span.clone(), quoted(&new)?));
            }
        }
        self.all_spliced(splices)
    }
}
