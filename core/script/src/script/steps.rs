//! What a script does to get at a page: `login`, `submit`, `render`, and what a rendered page needs done.

use url::Url;
use wrapsmith_page::{Node, Page};

use super::edit::Edited;
use super::params::Params;
use super::{FollowId, Script};
use crate::diagnostic::{Diagnostic, Span};
use crate::xpath::tree::Expr;
use crate::xpath::{Session, Value, literal};

/// The way from an address to the page that the rules read.
#[derive(Debug, Default)]
pub struct Steps {
    /// Where `render` stands.
    pub(crate) render: Option<Span>,
    pub(crate) list: Vec<Step>,
}

#[derive(Debug)]
pub struct Step {
    pub kind: StepKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum StepKind {
    Submit(Submit),
    Wait(Probe),
    Click(Probe),
    /// Clicks for as long as that brings more.
    More(Probe),
    Scroll,
}

#[derive(Debug)]
pub struct Submit {
    /// The form, or the button to press. Without it, the form that has the fields.
    pub place: Option<Probe>,
    pub fields: Vec<(String, Filling)>,
}

#[derive(Debug)]
pub enum Filling {
    /// Several for a list or a group of checkboxes.
    Values(Vec<Probe>),
    /// By its name.
    Secret(String),
}

#[derive(Debug)]
pub struct Login {
    pub address: Url,
    /// The site that the secrets are for, if that is not the page's own.
    pub to: Option<Url>,
    pub steps: Steps,
    /// Holds on each page for as long as the login does.
    pub sign: Option<Probe>,
    pub span: Span,
}

/// An expression about a whole page.
#[derive(Debug)]
pub struct Probe {
    pub(crate) expr: Expr,
    pub text: String,
}

impl Probe {
    fn value<'p>(&self, page: &'p Page, params: &Params) -> Value<'p, 'p> {
        Session::with_params(params.clone()).at(page.root().region()).value(&self.expr).into_owned()
    }

    pub fn holds(&self, page: &Page, params: &Params) -> bool {
        self.value(page, params).is_true()
    }

    /// The elements that its nodes are or lie in. Of two with the same words, the inner one takes the clicks.
    pub fn elements<'p>(&self, page: &'p Page, params: &Params) -> Vec<Node<'p>> {
        let Value::Nodes(regions) = self.value(page, params) else { return Vec::new() };
        let element = |node: Node<'p>| node.self_and_ancestors().find(|it| it.is_element());
        let mut found: Vec<_> = regions.into_iter().filter_map(|it| element(it.first())).collect();
        found.reverse();
        found.dedup_by(|outer, inner| outer.contains(*inner) && outer.text() == inner.text());
        found.reverse();
        found
    }

    pub fn texts(&self, page: &Page, params: &Params) -> Vec<String> {
        match self.value(page, params) {
            Value::Nodes(regions) => regions.into_iter().map(|region| region.value()).collect(),
            other => vec![other.into_text().into_owned()],
        }
    }
}

impl Submit {
    pub fn names(&self) -> Vec<&str> {
        self.fields.iter().map(|(name, _)| name.as_str()).collect()
    }
}

impl Steps {
    pub const PLAIN: &Self = &Self { render: None, list: Vec::new() };
    pub const RENDERED: &Self = &Self { render: Some(0..0), list: Vec::new() };

    pub fn is_rendered(&self) -> bool {
        self.render.is_some()
    }

    pub fn list(&self) -> &[Step] {
        &self.list
    }

    pub fn submits(&self) -> impl Iterator<Item = &Submit> {
        self.list.iter().filter_map(|step| match &step.kind {
            StepKind::Submit(submit) => Some(submit),
            _ => None,
        })
    }

    /// Where the last of their lines ends.
    pub(super) fn end(&self) -> Option<usize> {
        self.spans().map(|span| span.end).max()
    }

    fn spans(&self) -> impl Iterator<Item = &Span> {
        self.render.iter().chain(self.list.iter().map(|step| &step.span))
    }
}

impl Script {
    pub fn login(&self) -> Option<&Login> {
        self.tree.login.as_ref()
    }

    /// Those for the pages of a `follow`, or else for the pages that a run starts on.
    pub fn steps(&self, page: Option<&FollowId>) -> &Steps {
        match page {
            Some(id) => self.follow(id).map_or(Steps::PLAIN, |follow| &follow.block.steps),
            None => &self.tree.steps,
        }
    }

    pub fn submits(&self) -> bool {
        self.tree.steps.submits().next().is_some()
    }

    /// Whether its pages are read as one visit to the site, with cookies, and not each on its own.
    pub fn keeps_cookies(&self) -> bool {
        self.tree.cookies.is_some() || self.tree.login.is_some() || self.tree.has_steps
    }

    /// All that decides which page comes with these `steps`, without regard to where it stands in the script.
    pub fn way_by(&self, steps: &Steps) -> String {
        let login = self.login().map(|login| &login.span);
        let spans = login.into_iter().chain(self.tree.steps.spans()).chain(steps.spans());
        spans.map(|span| format!("{}\n", &self.source[span.clone()])).collect()
    }

    /// Puts the text of a whole `login` in the place of the script's own.
    pub fn with_login(&self, text: &str) -> Edited {
        self.with_setting(self.login().map(|login| &login.span), self.end_of_params(), text)
    }

    /// Adds a line, such as `render` or `scroll`, after the other steps for a kind of page.
    pub fn with_step(&self, page: Option<&FollowId>, line: &str) -> Edited {
        let last = self.steps(page).end();
        let Some(id) = page else {
            let start = self.tree.start.as_ref().map(|start| start.span.end);
            return self.with_setting(None, last.or(start).or(self.end_of_params()), line);
        };
        let follow = self.existing(id)?;
        let after = last.unwrap_or(follow.block.braces.start + 1);
        self.spliced(self.line_in(&follow.span, after, line))
    }

    /// Removes the steps for a kind of page, with its `render`.
    pub fn without_steps(&self, page: Option<&FollowId>) -> Edited {
        let removal = |span: &Span| self.layout().removal(span.clone());
        self.all_spliced(self.steps(page).spans().map(removal).collect())
    }

    /// Where a form's field is given just this parameter.
    pub(super) fn filling_by(&self, name: &str) -> Option<Span> {
        let fillings = self.tree.steps.submits().flat_map(|submit| &submit.fields);
        let mut probes = fillings.flat_map(|(_, filling)| match filling {
            Filling::Values(probes) => &probes[..],
            Filling::Secret(_) => &[],
        });
        probes.find(|it| it.text.strip_prefix('$') == Some(name)).map(|it| it.expr.span.clone())
    }

    /// Declares a parameter, or changes its default.
    pub fn with_param(&self, name: &str, default: &str) -> Edited {
        let default = super::edit::quoted(default)
            .map_err(|_| Diagnostic::new(0..0, "a default cannot hold both kinds of quote"))?;
        match self.params().iter().find(|param| param.name == name) {
            Some(param) => self.spliced((param.span.clone(), format!("{name} = {default}"))),
            None => {
                self.with_setting(None, self.end_of_params(), &format!("param {name} = {default}"))
            }
        }
    }
}

/// A form field's name as `submit` writes it.
pub fn form_field(name: &str) -> String {
    let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
    if is_word { name.into() } else { literal(name) }
}
