//! The place and the variables with which a rule ran, to run it again or with a change.

use wrapsmith_page::Region;
use wrapsmith_schema::FieldPath;

use super::Debugger;
use crate::rule::{Found, Notes};
use crate::script::params::{Params, value_of};
use crate::script::tree::{Block, Item, ItemKind};
use crate::trace::Event;
use crate::xpath::tree::Expr;
use crate::xpath::{Bound, Session};
use crate::{Script, Span};

pub(super) struct Setting<'p> {
    pub script: &'p Script,
    pub field: &'p FieldPath,
    pub region: Region<'p>,
    params: Params,
    variables: Vec<(usize, Bound<'p>)>,
}

impl<'p> Setting<'p> {
    /// Where a step ran. One that enters an element counts as inside it.
    pub fn of(debugger: &'p Debugger, step: usize) -> Self {
        let Debugger { script, page, params, .. } = debugger;
        let given = |name: &String| {
            Some((name.clone(), value_of(name, script.params(), params).ok()?.to_owned()))
        };
        let mut setting = Self {
            script,
            field: &debugger.steps()[step].field,
            region: page.root().region(),
            params: script.tree.params_in_rules.iter().filter_map(given).collect(),
            variables: Vec::new(),
        };
        let entries: Vec<_> = [step].into_iter().chain(debugger.entries_around(step)).collect();
        for entry in entries.into_iter().rev().map(|at| &debugger.steps()[at]) {
            if let Event::Enter { region, .. } = entry.event {
                setting.region = page.region_or_json(region).unwrap_or(setting.region);
                setting.bind(script.tree.item(&entry.field).and_then(Item::block));
            }
        }
        setting
    }

    fn bind(&mut self, block: Option<&'p Block>) {
        let Some(block) = block else { return };
        let followed = block.all_follows().into_iter().map(|follow| &follow.block);
        for variable in [block].into_iter().chain(followed).flat_map(|it| &it.variables) {
            let value = variable.body.bound(self.session().at(self.region), &mut Notes::default());
            self.variables.push((variable.slot, value));
        }
    }

    /// A session knows expressions by their addresses, so each trial takes a new one.
    fn session(&self) -> Session<'p> {
        let session = Session::with_params(self.params.clone());
        self.variables.iter().for_each(|(slot, value)| session.bind(*slot, value.clone()));
        session
    }

    pub fn nodes(&self, expr: &Expr) -> Vec<Region<'p>> {
        self.session().at(self.region).nodes(expr)
    }

    pub fn holds(&self, expr: &Expr) -> bool {
        self.session().at(self.region).boolean(expr)
    }

    pub fn text(&self, span: &Span) -> &'p str {
        &self.script.source()[span.clone()]
    }

    /// The field's rule and its first value, were `span` to read `text`.
    pub fn with_edit(&self, span: &Span, text: &str) -> Option<(Script, Found<'p>)> {
        let mut source = self.script.source().to_owned();
        source.replace_range(span.clone(), text);
        let script = Script::parse(&source).ok()?;
        let found = match &script.tree.item(self.field)?.kind {
            ItemKind::Rule(rule) => {
                let session = self.session();
                rule.body.evaluate(session.at(self.region), false, &mut Notes::default()).pop()?
            }
            ItemKind::Block(block) => Found::on_page(*self.nodes(block.records.as_ref()?).first()?),
            ItemKind::Call(_) => return None,
        };
        Some((script, found))
    }
}
