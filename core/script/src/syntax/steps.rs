//! `login`, and the steps that lead to a page.

use url::Url;

use super::cursor::{Cursor, Parsed, unclosed};
use super::expression::require_nodes;
use super::script::given_twice;
use crate::diagnostic::{Diagnostic, Span};
use crate::script::steps::{Filling, Login, Probe, Step, StepKind, Steps, Submit};

pub(super) const STEPS: [&str; 6] = ["submit", "render", "wait", "click", "more", "scroll"];

/// Where steps stand.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Among {
    Settings,
    Login,
    Follow,
}

impl Cursor<'_> {
    /// What follows one of [`STEPS`], which stands at `word`.
    pub(super) fn page_step(&mut self, word: Span, steps: &mut Steps, among: Among) -> Parsed<()> {
        self.has_steps = true;
        let kind = match self.text(word.clone()) {
            "render" if steps.render.is_some() => return Err(given_twice("render", word)),
            "render" => {
                steps.render = Some(word);
                return Ok(());
            }
            "submit" if among == Among::Follow => {
                return Err(Diagnostic::new(word, "`submit` cannot stand in a `follow`")
                    .hint("put it into a wrapper of its own, and `call` that"));
            }
            "submit" => StepKind::Submit(self.submit(among)?),
            "wait" => StepKind::Wait(self.probe()?),
            "click" => StepKind::Click(self.elements("`click`")?),
            "more" => StepKind::More(self.elements("`more`")?),
            _ => StepKind::Scroll,
        };
        steps.list.push(Step { kind, span: self.span_from(word.start) });
        Ok(())
    }

    pub(super) fn login(&mut self, word: Span) -> Parsed<Login> {
        let address = self.web_address("the login page's address")?;
        let to = self.eat_word("to").then(|| self.web_address("a site's address")).transpose()?;
        let open = self.start();
        if !self.eat("{") {
            return Err(self.expected("`{`").hint(LOGIN_FORM));
        }
        let (mut steps, mut sign) = (Steps::default(), None);
        self.skip_lines();
        while !self.eat("}") {
            if self.rest().is_empty() {
                return Err(unclosed(open, "{", "}"));
            }
            match self.name("a step")? {
                ("expect", span) if sign.is_some() => return Err(given_twice("expect", span)),
                ("expect", _) => sign = Some(self.probe()?),
                (name, span) if STEPS.contains(&name) => {
                    self.page_step(span, &mut steps, Among::Login)?
                }
                (name, span) => {
                    let message = format!("`{name}` is no step of a login");
                    let mut fault = Diagnostic::unknown(span, message, name, STEPS);
                    fault.hint.get_or_insert_with(|| LOGIN_FORM.into());
                    return Err(fault);
                }
            }
            if !self.rest().starts_with('}') {
                self.end_of_line()?;
            }
        }
        if steps.submits().next().is_none() {
            return Err(Diagnostic::new(word, "this login submits no form").hint(LOGIN_FORM));
        }
        check_steps(&steps)?;
        Ok(Login { address, to, steps, sign, span: self.span_from(word.start) })
    }

    fn submit(&mut self, among: Among) -> Parsed<Submit> {
        let mut has_more = self.continues_with("with");
        let place = (!has_more).then(|| self.elements("`submit`")).transpose()?;
        has_more = has_more || self.continues_with("with");
        let mut fields: Vec<(String, Filling)> = Vec::new();
        while has_more {
            self.skip_lines();
            let what = "the name of a form's field";
            let (name, span) = if self.at_string() { self.string(what)? } else { self.name(what)? };
            if fields.iter().any(|(earlier, _)| earlier == name) {
                return Err(given_twice(name, span));
            }
            if !self.eat("=") {
                return Err(self.expected("`=`").hint("put a name such as `user[mail]` in quotes"));
            }
            fields.push((name.to_owned(), self.filling(among)?));
            has_more = self.eat(",");
        }
        Ok(Submit { place, fields })
    }

    fn filling(&mut self, among: Among) -> Parsed<Filling> {
        if self.rest().starts_with('(') {
            return self.arguments(Self::probe).map(Filling::Values);
        }
        let start = self.start();
        if !self.eat_word("secret") {
            return Ok(Filling::Values(vec![self.probe()?]));
        }
        let (name, span) = self.name("the secret's name")?;
        if among != Among::Login {
            return Err(Diagnostic::new(self.span_from(start), "only a `login` can use a secret"));
        }
        // The name becomes part of an environment variable's, next to the host's.
        if !name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) {
            return Err(Diagnostic::new(span, "a secret's name has only a to z and digits"));
        }
        Ok(Filling::Secret(name.to_owned()))
    }

    fn probe(&mut self) -> Parsed<Probe> {
        let expr = self.expression()?;
        Ok(Probe { text: self.text(expr.span.clone()).to_owned(), expr })
    }

    fn elements(&mut self, user: &str) -> Parsed<Probe> {
        let probe = self.probe()?;
        require_nodes(&probe.expr, user).map(|()| probe)
    }

    fn web_address(&mut self, what: &str) -> Parsed<Url> {
        let (text, span) = self.string(what)?;
        let is_plain =
            |it: &Url| matches!(it.scheme(), "http" | "https") && it.password().is_none();
        Url::parse(text).ok().filter(|it| is_plain(it) && !text.contains('{')).ok_or_else(|| {
            let message = "expected an http or https address, without parameters or a password";
            Diagnostic::new(span, message)
        })
    }
}

const LOGIN_FORM: &str =
    "write `login \"address\" { submit with user = secret user, pass = secret password }`";

/// Only a browser can wait, click and scroll.
pub(super) fn check_steps(steps: &Steps) -> Parsed<()> {
    let needs_browser = |step: &&Step| !matches!(step.kind, StepKind::Submit(_));
    match steps.list.iter().find(needs_browser).filter(|_| !steps.is_rendered()) {
        Some(step) => Err(Diagnostic::new(step.span.clone(), "this step needs a browser")
            .hint("add a line `render` above it")),
        None => Ok(()),
    }
}
