//! What the author did while browsing, and the lines of a script that do the same.

use serde::Deserialize;
use wrapsmith_fetch::{Secret, are_kin, without_secrets};
use wrapsmith_page::{Node, Page, Url};
use wrapsmith_script::{form_field, literal};

use crate::access::offers_more;

/// The way to a page, as the author went it.
#[derive(Clone, Default)]
pub struct Recording {
    /// One form, or one for the name and one for the password.
    pub login: Vec<FilledForm>,
    /// Those that led to the page.
    pub forms: Vec<FilledForm>,
    /// What made the page show more, after the last form.
    pub gestures: Vec<Gesture>,
}

#[derive(Clone, Deserialize)]
pub struct FilledForm {
    pub page: Url,
    pub action: Option<Url>,
    /// Its place among the page's forms, from 1, if its fields alone do not tell it.
    pub position: Option<usize>,
    /// What was pressed, unless Enter does the same.
    pub button: Option<Button>,
    pub fields: Vec<FilledField>,
}

#[derive(Clone, Deserialize)]
pub struct FilledField {
    pub name: String,
    pub kind: FieldKind,
    pub values: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FieldKind {
    Text,
    Password,
    Choice,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Button {
    pub tag: String,
    /// Its words, or else the name and value of an attribute that tells it.
    pub text: String,
    pub attribute: Option<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Gesture {
    Pressed(Button),
    Scrolled,
}

/// A `login` with the secrets that it names.
pub(super) struct WrittenLogin {
    pub text: String,
    pub secrets: Vec<Secret>,
}

impl FilledForm {
    pub fn has(&self, kind: FieldKind) -> bool {
        self.fields.iter().any(|field| field.kind == kind)
    }

    pub(super) fn line(&self, mut value: impl FnMut(&FilledField) -> String) -> String {
        let form = self.position.map(|position| format!("(//form)[{position}]"));
        let place =
            form.unwrap_or_default() + &self.button.as_ref().map(Button::path).unwrap_or_default();
        let fields =
            self.fields.iter().map(|it| format!("{} = {}", form_field(&it.name), value(it)));
        let with = if self.fields.is_empty() { "" } else { "with" };
        let words = ["submit", &place, with, &fields.collect::<Vec<_>>().join(", ")];
        words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    }
}

impl FilledField {
    pub(super) fn literal(&self) -> String {
        match &self.values[..] {
            [value] => literal(value),
            all => format!("({})", all.iter().map(|it| literal(it)).collect::<Vec<_>>().join(", ")),
        }
    }

    /// `search[town]` gives `town`.
    pub(super) fn parameter(&self) -> String {
        let words = self.name.rsplit(['[', ']', '$', ':', '.']).find(|it| !it.is_empty());
        let words = words.unwrap_or_default().split(|c: char| !c.is_alphanumeric());
        let name = words.filter(|it| !it.is_empty()).collect::<Vec<_>>().join("_").to_lowercase();
        if name.starts_with(char::is_alphabetic) { name } else { format!("field{name}") }
    }
}

impl Button {
    fn of(element: Node<'_>) -> Self {
        Self { tag: element.name().into(), text: element.text(), attribute: None }
    }

    /// The page names its tags and attributes, so only plain words are written as names.
    fn path(&self) -> String {
        let is_word = |it: &&str| {
            it.starts_with(|c: char| c.is_ascii_lowercase())
                && it.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        };
        let tag = Some(&*self.tag).filter(is_word).unwrap_or("*");
        // A label such as "Load 6 more" counts down.
        let words =
            self.text.split(|c: char| c.is_ascii_digit()).map(str::trim).max_by_key(|it| it.len());
        let test = match (&self.attribute, words.unwrap_or_default()) {
            (Some((name, value)), _) if is_word(&name.as_str()) => {
                format!("@{name}={}", literal(value))
            }
            (_, words) if words == self.text || words.len() < 3 => {
                format!("visible-text() = {}", literal(&self.text))
            }
            (_, words) => format!("contains(visible-text(), {})", literal(words)),
        };
        format!("//{tag}[{test}]")
    }
}

impl Recording {
    /// The site that the login's form goes to, if that is another of the same owner's.
    pub(super) fn login_site(&self) -> Option<Url> {
        let form = self.login.last()?;
        let other = |it: &Url| it.origin() != form.page.origin() && are_kin(it, &form.page);
        form.action.clone().filter(other)
    }

    /// All that was typed is a secret. `page` is one that is behind the login.
    pub(super) fn written_login(
        &self,
        to: Option<&Url>,
        is_rendered: bool,
        page: &Page,
    ) -> Option<WrittenLogin> {
        let address = without_secrets(&self.login.first()?.page);
        let mut secrets: Vec<Secret> = Vec::new();
        let mut counts = [0, 0];
        let mut value = |field: &FilledField| {
            let (name, count) = match field.kind {
                FieldKind::Choice => return field.literal(),
                FieldKind::Text => (Secret::USER, &mut counts[0]),
                FieldKind::Password => ("password", &mut counts[1]),
            };
            *count += 1;
            let name = if *count == 1 { name.into() } else { format!("{name}{count}") };
            secrets.push(Secret::new(to.unwrap_or(&address), &name, &field.values.concat()));
            format!("secret {name}")
        };
        let forms = self.login.iter().map(|form| form.line(&mut value));
        let lines = is_rendered.then(|| "render".into()).into_iter().chain(forms);
        let lines: String =
            lines.chain(sign_of_login(page)).map(|it| format!("  {it}\n")).collect();
        let to = to.map(|it| format!(" to \"{}\"", it.origin().ascii_serialization()));
        let address = address.as_str().replace('{', "%7B").replace('"', "%22");
        Some(WrittenLogin {
            text: format!("login \"{address}\"{} {{\n{lines}}}", to.unwrap_or_default()),
            secrets,
        })
    }

    /// The steps that a browser must take on `page`. A "Load more" counts even if the author did not press it.
    pub(super) fn browser_steps(&self, page: &Page) -> Vec<String> {
        let offered = offers_more(page).map(|button| Button::of(button).path());
        let mut steps: Vec<String> = Vec::new();
        for gesture in &self.gestures {
            let step = match gesture {
                Gesture::Scrolled => "scroll".into(),
                Gesture::Pressed(button) => {
                    let (path, says_more) =
                        (button.path(), button.text.to_lowercase().contains("more"));
                    let is_like =
                        |it: &&Gesture| matches!(it, Gesture::Pressed(it) if it.path() == path);
                    let repeats = self.gestures.iter().filter(is_like).count() > 1;
                    let word = if repeats || says_more || offered.as_ref() == Some(&path) {
                        "more"
                    } else {
                        "click"
                    };
                    format!("{word} {path}")
                }
            };
            if !steps.contains(&step) {
                steps.push(step);
            }
        }
        let asks_for_more = steps.iter().any(|step| step.starts_with("more "));
        steps.extend(offered.filter(|_| !asks_for_more).map(|path| format!("more {path}")));
        steps
    }
}

/// A way to log out shows that the login holds, even at a site that has other content for strangers.
fn sign_of_login(page: &Page) -> Option<String> {
    const WAYS_OUT: [&str; 6] = ["logout", "log-out", "log_out", "signout", "sign-out", "sign_out"];
    let tells = |element: Node<'_>| {
        let attribute = match element.name() {
            "a" => "href",
            "form" => "action",
            _ => return None,
        };
        let way = WAYS_OUT
            .iter()
            .find(|way| element.attribute(attribute).is_some_and(|it| it.contains(*way)))?;
        Some(format!("expect //{}[contains(@{attribute}, '{way}')]", element.name()))
    };
    page.root().descendants().filter(|it| it.is_element()).find_map(tells)
}
