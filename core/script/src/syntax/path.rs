//! XPath's location paths.

use wrapsmith_page::Name;

use super::cursor::{Cursor, MAX_NESTING, Parsed};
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
        let mut path = self.rest_of_path(start, from, steps)?;
        for _ in 0..MAX_NESTING {
            if !self.at_function_step() {
                return Ok(path);
            }
            path = self.function_step(path)?;
        }
        Err(Diagnostic::new(path.span, "this path has too many functions as steps"))
    }

    fn rest_of_path(
        &mut self,
        start: usize,
        from: PathStart,
        mut steps: Vec<Step>,
    ) -> Parsed<Expr> {
        self.further_steps(&mut steps)?;
        // `.` alone is no step at all, which also lets `.//a` be one walk.
        steps.retain(|step| !(step.axis == Axis::Itself && step.is_bare()));
        let split = |mut step: Step| {
            let varying = step.split_off_varying();
            std::iter::once(step).chain(varying)
        };
        let steps = steps.into_iter().flat_map(split).collect();
        Ok(Expr { kind: ExprKind::Path(Path { from, steps }), span: self.span_from(start) })
    }

    /// `//` means no more than `/` before `css`, which looks at all that is inside anyway.
    fn at_function_step(&mut self) -> bool {
        self.ahead(|next| {
            let is_allowed =
                if next.eat("//") { next.peek_name() == Some("css") } else { next.eat("/") };
            is_allowed && next.at_call()
        })
    }

    /// As in `table/css('td.price')/a`: a function that gives nodes, called on each of `contexts`.
    fn function_step(&mut self, contexts: Expr) -> Parsed<Expr> {
        let start = contexts.span.start;
        let _ = self.eat("//") || self.eat("/");
        let call = self.primary()?.ok_or_else(|| self.expected("a function"))?;
        require_nodes(&call, "a step of a path")
            .map_err(|fault| fault.hint("such a function wraps a path, or stands in `[...]`"))?;
        let kind = ExprKind::Each(Box::new(contexts), Box::new(self.filtered(call)?));
        let from = PathStart::Nodes(Box::new(Expr { kind, span: self.span_from(start) }));
        self.rest_of_path(start, from, Vec::new())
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
            if self.at_function_step() {
                return Ok(());
            } else if self.eat("//") {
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
                    format!("`{name}()` cannot stand here in a path"),
                )
                .hint("a function starts a path, follows a single `/`, or stands in `[...]`"));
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
            let reads_before = self.local_reads;
            let expr = self.bracketed("]", Self::expression)?;
            predicates.push(Predicate::new(expr, self.local_reads - reads_before));
        }
        Ok(predicates)
    }
}
