//! Location paths. From nodes they read much as in the script; from runs, helpers take the first step.

use super::code::{Binds, Code, Focus, Kind};
use super::tree::xml_name;
use super::{Writer, Written};
use crate::xpath::axis::Axis;
use crate::xpath::tree::{NodeTest, Path, PathStart, Predicate, Step};

impl Writer<'_> {
    pub(super) fn path(&self, path: &Path, focus: &Focus) -> Written<Code> {
        let mut code = match &path.from {
            PathStart::Root => Code::nodes(&self.page),
            PathStart::Context => focus.item.clone(),
            PathStart::Nodes(nodes) => self.expression(nodes, focus)?,
        };
        let mut steps = path.steps.iter().peekable();
        while let Some(step) = steps.next() {
            let is_short = step.is_double_slash() && code.kind == Kind::Nodes;
            code = match steps.next_if(|next| is_short && next.axis == Axis::Child) {
                Some(next) => code.then("//", &self.step(next.axis, next)?),
                None if code.kind == Kind::Parts => code.flat_map(&self.step_from_part(step)?),
                None if step.axis == Axis::Descendant && !step.is_positional() => {
                    code.then("//", &self.step(Axis::Child, step)?)
                }
                None if step.axis == Axis::Itself && is_filter(step) => {
                    Code::nodes(code.primary() + &self.predicates(&step.predicates, Kind::Nodes)?)
                }
                None => code.then("/", &self.step(step.axis, step)?),
            };
        }
        Ok(code)
    }

    pub(super) fn predicates(&self, predicates: &[Predicate], on: Kind) -> Written<String> {
        let focus = Focus::in_predicate(on);
        let write =
            |it: &Predicate| Ok(format!("[{}]", self.expression(&it.expr, &focus)?.to_test()));
        predicates.iter().map(write).collect()
    }

    fn step(&self, axis: Axis, step: &Step) -> Written<String> {
        Ok(along(axis, &step.test) + &self.predicates(&step.predicates, Kind::Nodes)?)
    }

    /// What a step selects from the part `.`, which may be a run.
    fn step_from_part(&self, step: &Step) -> Written<Code> {
        let from = |node: &str| Ok(Code::nodes(node).then("/", &self.step(step.axis, step)?));
        let test = along(Axis::Itself, &step.test);
        let takes_runs = matches!(step.test, NodeTest::AnyNode | NodeTest::AnyName);
        let takes_texts = matches!(step.test, NodeTest::AnyNode | NodeTest::Text);
        let run = if takes_runs { "local:is-run(.) or " } else { "" };
        let itself = format!(".[{run}local:node(.)/{test}]");
        let inside = |function: &str| match takes_texts {
            true => format!("local:members(., local:{function}(.)/{test})"),
            false => format!("local:{function}(.)/{test}"),
        };
        let nearest_first = match step.axis {
            Axis::Attribute | Axis::Namespace => return from("local:node(.)"),
            Axis::Following | Axis::FollowingSibling => return from("local:last(.)"),
            Axis::Parent | Axis::Ancestor | Axis::Preceding | Axis::PrecedingSibling => {
                return from("local:first(.)");
            }
            Axis::Child => inside("children"),
            Axis::Descendant => inside("descendants"),
            Axis::Itself => itself,
            Axis::DescendantOrSelf => format!("{itself}, {}", inside("descendants")),
            Axis::AncestorOrSelf => {
                format!("{itself}, reverse(local:first(.)/{})", along(Axis::Ancestor, &step.test))
            }
        };
        let takes_itself = !matches!(step.axis, Axis::Child | Axis::Descendant);
        let kind =
            if takes_texts || (takes_runs && takes_itself) { Kind::Parts } else { Kind::Nodes };
        let predicates = self.predicates(&step.predicates, kind)?;
        Ok(Code::whole(format!("({nearest_first}){predicates}"), kind))
    }
}

impl Code {
    fn then(&self, slashes: &str, step: &str) -> Self {
        let text = match (self.text.as_str(), slashes) {
            (".", "/") => step.into(),
            _ => format!("{}{slashes}{step}", self.operand()),
        };
        Self::new(text, Kind::Nodes, Binds::AsPath)
    }

    /// What `each` gives for all of these, in page order.
    pub(super) fn flat_map(&self, each: &Self) -> Self {
        let all = format!("{} ! {}", self.operand(), each.operand());
        match each.kind {
            Kind::Parts => Self::whole(format!("local:ordered({all})"), Kind::Parts),
            _ => Self::new(all, Kind::Nodes, Binds::Loosely).then("/", "self::node()"),
        }
    }
}

/// Whether a step along `self` is no more than its predicates.
fn is_filter(step: &Step) -> bool {
    matches!(step.test, NodeTest::AnyNode) && !step.is_positional()
}

/// An axis with its node test.
fn along(axis: Axis, test: &NodeTest) -> String {
    let test = match test {
        // As in a browser, a page has neither.
        _ if axis == Axis::Namespace => return "self::node()[false()]".into(),
        NodeTest::Instruction => "comment()[false()]".into(),
        NodeTest::Name(name) => {
            match [name.as_str(), &name.as_str().to_ascii_lowercase()].map(xml_name) {
                [written, lower] if written == lower => written,
                [written, lower] => format!("*[local:is-named(., '{written}', '{lower}')]"),
            }
        }
        NodeTest::Prefix(prefix) => format!("*[starts-with(name(), '{}')]", xml_name(prefix)),
        NodeTest::AnyName => "*".into(),
        NodeTest::AnyNode if axis == Axis::Parent => return "..".into(),
        NodeTest::AnyNode => "node()".into(),
        NodeTest::Text => "text()".into(),
        NodeTest::Comment => "comment()".into(),
    };
    match Axis::NAMES.iter().find(|(_, known)| *known == axis) {
        Some((_, Axis::Attribute)) => format!("@{test}"),
        Some((_, Axis::Child)) | None => test,
        Some((name, _)) => format!("{name}::{test}"),
    }
}
