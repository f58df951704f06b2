//! A page's forms, filled and submitted as the HTML standard has a browser do it.

mod control;
mod encode;
mod fill;

use std::collections::BTreeMap;

pub(crate) use control::Control;
use control::Kind;
pub(crate) use encode::Submission;
use wrapsmith_page::{Node, Page};

/// Why a form cannot be used as the script says. No message quotes a value, which may be a secret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FormError {
    #[error("the path after `submit` finds no form or button")]
    NoPlace,
    #[error("no form has the field `{name}`; {}", offered("the page's fields", .known))]
    NoField { name: String, known: Vec<String> },
    #[error("no one form has all the fields that `submit` names")]
    Scattered,
    #[error("the form's field `{name}` has no such choice; {}", offered("its choices", .known))]
    NoChoice { name: String, known: Vec<String> },
    #[error("the form's field `{name}` takes at most {most} of the values given")]
    TooMany { name: String, most: usize },
    #[error("the form's field `{0}` is disabled; if a script enables it, add `render`")]
    Disabled(String),
    #[error("the form's field `{0}` takes a file, and Wrapsmith uploads none")]
    File(String),
    #[error("only the page's own script can submit this form; add `render`")]
    NeedsScript,
    #[error("this form would put the password into an address; if a script sends it, add `render`")]
    PasswordInAddress,
}

fn offered(what: &str, known: &[String]) -> String {
    const SHOWN: usize = 12;
    let more = if known.len() > SHOWN { ", …" } else { "" };
    match known.len() {
        0 => "there are none".into(),
        count => format!("{what} are {}{more}", known[..count.min(SHOWN)].join(", ")),
    }
}

#[derive(Clone)]
pub struct Form<'p> {
    /// None for the controls that stand outside every form.
    pub(crate) element: Option<Node<'p>>,
    pub(crate) controls: Vec<Control<'p>>,
    /// What is pressed. It is a control, unless a script listens to it.
    pub(crate) submitter: Option<Node<'p>>,
    /// The controls that have been filled, by their index.
    pub(crate) filled: Vec<usize>,
}

impl<'p> Form<'p> {
    /// The form that has all the named fields: of those at `places`, which are forms or buttons, the first; or
    /// else, of the page's forms, that which asks for least besides.
    pub fn find(
        page: &'p Page,
        places: Option<&[Node<'p>]>,
        names: &[&str],
    ) -> Result<Self, FormError> {
        let all = Self::all(page);
        let candidates: Vec<Self> = match places {
            Some(places) => places.iter().filter_map(|place| Self::at(*place, &all)).collect(),
            None => all,
        };
        if places.is_some() && candidates.is_empty() {
            return Err(FormError::NoPlace);
        }
        let fitting = candidates.iter().filter(|form| names.iter().all(|name| form.has(name)));
        let others = |form: &&Self| if places.is_some() { 0 } else { form.fields().len() };
        if let Some(form) = fitting.min_by_key(others) {
            return Ok(form.clone());
        }
        let absent = names.iter().find(|name| !candidates.iter().any(|form| form.has(name)));
        Err(absent.map_or(FormError::Scattered, |name| FormError::NoField {
            name: (*name).into(),
            known: candidates.iter().flat_map(Self::fields).collect(),
        }))
    }

    /// Whether it asks for a password once, as a form to register or to change it does not.
    pub fn is_login(&self) -> bool {
        self.controls.iter().filter(|it| it.kind == Kind::Password).count() == 1
    }

    fn has(&self, name: &str) -> bool {
        self.controls.iter().any(|it| it.answers_to(name))
    }

    /// The names of what a person fills in.
    fn fields(&self) -> Vec<String> {
        let shown = self.controls.iter().filter(|it| !it.is_button() && it.kind != Kind::Hidden);
        let mut names: Vec<_> = shown.map(|it| it.name().to_owned()).collect();
        names.retain(|name| !name.is_empty());
        names.dedup();
        names
    }

    fn at(place: Node<'p>, all: &[Self]) -> Option<Self> {
        if let Some(form) = all.iter().find(|form| form.element == Some(place)) {
            return Some(form.clone());
        }
        let button = place.self_and_ancestors().find(|it| it.name() == "button").unwrap_or(place);
        let around = button.ancestors().find(|it| it.name() == "form");
        let owner = all.iter().find(|form| form.controls.iter().any(|it| it.node == button));
        let form = owner.or_else(|| all.iter().find(|form| form.element == around))?;
        Some(Self { submitter: Some(button), ..form.clone() })
    }

    /// In page order, and last the controls without a form.
    fn all(page: &'p Page) -> Vec<Self> {
        let elements = || page.root().descendants().filter(|it| it.is_element());
        let forms: Vec<_> = elements().filter(|it| it.name() == "form").collect();
        let mut owned: BTreeMap<_, Vec<Control>> = BTreeMap::new();
        for control in elements().filter_map(Control::of) {
            owned.entry(owner(control.node, &forms).map(Node::id)).or_default().push(control);
        }
        let form = |element: Option<Node<'p>>| {
            let mut controls = owned.remove(&element.map(Node::id)).unwrap_or_default();
            keep_last_radio(&mut controls);
            // Enter presses the first submit button.
            let submitter = element.and(controls.iter().find(|it| it.submits()).map(|it| it.node));
            Self { element, controls, submitter, filled: Vec::new() }
        };
        forms.iter().copied().map(Some).chain([None]).map(form).collect()
    }
}

fn owner<'p>(control: Node<'p>, forms: &[Node<'p>]) -> Option<Node<'p>> {
    if let Some(id) = control.attribute("form") {
        return forms.iter().find(|form| form.attribute("id") == Some(id)).copied();
    }
    // The parser leaves a form between a table's rows empty, and yet gives it the controls that follow.
    let between_rows = || {
        let form = *forms.iter().rfind(|form| form.id() < control.id())?;
        let is_part = |it: &Node| matches!(it.name(), "table" | "tbody" | "thead" | "tfoot" | "tr");
        let table =
            form.parent().filter(is_part)?.self_and_ancestors().find(|it| it.name() == "table")?;
        table.contains(control).then_some(form)
    };
    control.ancestors().find(|it| it.name() == "form").or_else(between_rows)
}

/// Of the radio buttons of one name, the last that says `checked` is.
fn keep_last_radio(controls: &mut [Control<'_>]) {
    let mut checked = std::collections::HashSet::new();
    for radio in controls.iter_mut().rev().filter(|it| it.kind == Kind::Radio && it.is_checked) {
        radio.is_checked = checked.insert(radio.name());
    }
}
