//! XPath's location paths.

use wrapsmith_page::Name;

use super::cursor::{Cursor, Parsed};
use super::expression::require_nodes;
use crate::diagnostic::Diagnostic;
use crate::xpath::axis::Axis;
use crate::xpath::tree::{Expr, ExprKind, NodeTest, Path, PathStart, Predicate, Step};

const NODE_TYPES: [&str; 4] = ["node", "text", "comment", "processing-instruction"];

impl Cursor<'_> {
    pub(super) fn path(&mut self) -> Parsed<Expr> {
        let start = self.start();
        let mut steps = Vec::new();
        let from = if let Some(primary) = self.primary()? {
            let filtered = self.filtered(primary)?;
            if !self.rest().starts_with('/') {
                return Ok(filtered);
            }
            require_nodes(&filtered, "`/`")?;
            PathStart::Nodes(Box::new(filtered))
        } else if self.rest().starts_with('/') {
            self.attempt(|cursor| {
                cursor.eat("/") && !cursor.rest().starts_with('/') && !cursor.at_step()
            });
            PathStart::Root
        } else if self.at_step() {
            steps.push(self.step(start)?);
            PathStart::Context
        } else {
            return Err(self.expected("a path or a value"));
        };
        self.further_steps(&mut steps)?;
        // `.` alone is no step at all, which also lets `.//a` be one walk.
        steps.retain(|step| !(step.axis == Axis::Itself && step.is_bare()));
        Ok(Expr { kind: ExprKind::Path(Path { from, steps }), span: self.span_from(start) })
    }

    pub(super) fn at_call(&mut self) -> bool {
        self.peek_name().is_some_and(|name| {
            !NODE_TYPES.contains(&name)
                && self.ahead(|next| next.eat(name) && next.rest().starts_with('('))
        })
    }

    fn at_step(&self) -> bool {
        self.rest().starts_with(['.', '@', '*']) || self.peek_name().is_some()
    }

    fn filtered(&mut self, primary: Expr) -> Parsed<Expr> {
        let predicates = self.predicates()?;
        if predicates.is_empty() {
            return Ok(primary);
        }
        require_nodes(&primary, "`[...]`")?;
        let span = self.span_from(primary.span.start);
        Ok(Expr { kind: ExprKind::Filter(Box::new(primary), predicates), span })
    }

    fn further_steps(&mut self, steps: &mut Vec<Step>) -> Parsed<()> {
        loop {
            let start = self.start();
            if self.eat("//") {
                let slashes = self.span_from(start);
                let mut step = self.step(start)?;
                if step.axis == Axis::Child && !step.is_positional() {
                    step.axis = Axis::Descendant;
                } else {
                    steps.push(Step::bare(Axis::DescendantOrSelf, slashes));
                }
                steps.push(step);
            } else if self.eat("/") {
                steps.push(self.step(self.start())?);
            } else {
                return Ok(());
            }
        }
    }

    fn step(&mut self, start: usize) -> Parsed<Step> {
        if self.eat("..") {
            return Ok(Step::bare(Axis::Parent, self.span_from(start)));
        }
        if self.eat(".") {
            return Ok(Step::bare(Axis::Itself, self.span_from(start)));
        }
        let axis = self.axis()?;
        let test = self.node_test()?;
        let predicates = self.predicates()?;
        Ok(Step { axis, test, predicates, span: self.span_from(start) })
    }

    fn axis(&mut self) -> Parsed<Axis> {
        if self.eat("@") {
            return Ok(Axis::Attribute);
        }
        let start = self.start();
        let Some(name) =
            self.peek_name().filter(|name| self.attempt(|next| next.eat(name) && next.eat("::")))
        else {
            return Ok(Axis::Child);
        };
        Axis::NAMES.iter().find(|(known, _)| *known == name).map(|&(_, axis)| axis).ok_or_else(
            || {
                let known = Axis::NAMES.map(|(known, _)| known);
                Diagnostic::unknown(
                    start..start + name.len(),
                    format!("there is no axis `{name}`"),
                    name,
                    known,
                )
            },
        )
    }

    fn node_test(&mut self) -> Parsed<NodeTest> {
        if self.eat("*") {
            return Ok(NodeTest::AnyName);
        }
        let (name, span) = self.name("an element's or attribute's name")?;
        if self.eat(":*") {
            return Ok(NodeTest::Prefix(format!("{name}:").to_ascii_lowercase().into()));
        }
        if !self.rest().starts_with('(') {
            return Ok(NodeTest::Name(Name::new(name)));
        }
        let test = match name {
            "node" => NodeTest::AnyNode,
            "text" => NodeTest::Text,
            "comment" => NodeTest::Comment,
            "processing-instruction" => NodeTest::Instruction,
            _ => {
                return Err(Diagnostic::new(
                    span,
                    format!("`{name}()` cannot be a step of a path"),
                )
                .hint("a function starts a path, wraps one, or stands in `[...]`"));
            }
        };
        self.bracketed(")", |cursor| {
            if matches!(test, NodeTest::Instruction) && cursor.at_string() {
                cursor.string("a name")?;
            }
            Ok(test)
        })
    }

    fn predicates(&mut self) -> Parsed<Vec<Predicate>> {
        let mut predicates = Vec::new();
        while self.rest().starts_with('[') {
            predicates.push(Predicate::new(self.bracketed("]", Self::expression)?));
        }
        Ok(predicates)
    }
}
