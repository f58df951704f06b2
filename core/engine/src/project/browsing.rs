//! A page that the author browsed to, as a sample, and a script that gets there again.
//!
//! Plain requests are tried first. The browser is asked for only where they fail, or lack what the author clicks.

use std::{
    collections::{BTreeMap, HashSet},
    num::NonZeroUsize,
    sync::Arc,
};

use wrapsmith_fetch::{
    Document, FetchError, Fetcher, Secret, Source, Target, Veil, are_kin, without_secrets,
};
use wrapsmith_page::{Origin, Page, Url};
use wrapsmith_schema::FieldPath;
use wrapsmith_script::{Diagnostic, FollowId, Params, Program, Script, Steps, Visit};

use super::{FieldKind, Project, Recording, Sample};
use crate::{Error, access::Access};

/// What the browsing view shows.
pub struct Sight {
    pub address: Url,
    pub html: String,
    /// The values of the site's cookies, which must stay out of the project.
    pub cookies: Vec<String>,
}

/// A page that is ready to join a project.
pub struct Browsed {
    sample: Sample,
    way: Way,
    /// Held for this program. [`Secret::store`] lets the command line have them too.
    pub secrets: Vec<Secret>,
    /// Why a run could not get to the page.
    pub fault: Option<FetchError>,
}

/// What plain requests give in the place of a sample that a browser drew.
#[derive(Debug)]
pub(super) struct Undrawn {
    pub page: Arc<Page>,
    /// What a browser must do besides opening it.
    pub steps: Vec<String>,
}

#[derive(Clone)]
struct Way {
    recording: Recording,
    start: Url,
    login: Option<String>,
    /// The steps in the browser, if the page needs one.
    drawing: Option<Vec<String>>,
}

impl Project {
    /// Makes a sample of what the view shows, and goes the recorded way once more to prove it. This can take a
    /// minute. `follow` leads to such pages, unless the way has a search.
    pub fn replay(
        &self,
        fetcher: &Fetcher,
        recording: Recording,
        sight: Sight,
        follow: Option<FollowId>,
    ) -> Result<Browsed, Error> {
        let mut veil = Veil::default();
        sight.cookies.iter().for_each(|value| veil.add_cookie(value));
        let passwords = recording.login.iter().flat_map(|form| &form.fields);
        for field in passwords.filter(|it| it.kind == FieldKind::Password) {
            veil.add_secret(&Secret::new(&sight.address, "password", &field.values.concat()));
        }
        let clean = |address: &Url| without_secrets(&veil.cover_address(address));
        let (address, html) = (clean(&sight.address), veil.cover_text(&sight.html));
        let origin = Origin { address: Some(address.clone()), charset: Some("utf-8".into()) };
        let mut document = Document::new(html.into_bytes(), origin);
        let page =
            Page::parse(&document.bytes, &document.origin).map_err(Error::parsing(&address))?;

        let follow = follow.filter(|_| recording.forms.is_empty());
        let mut recording = recording;
        recording.login.iter_mut().for_each(|form| form.page = clean(&form.page));
        let start = recording.forms.first().map_or(address, |form| clean(&form.page));
        let mut trial = Trial {
            script: &self.script,
            page: &page,
            is_linked: follow.is_some(),
            to: recording.login_site(),
            draws_login: false,
            secrets: Vec::new(),
            way: Way { recording, start: start.clone(), login: None, drawing: None },
        };
        let reached = trial.find_way(fetcher)?;
        let plain = reached.as_ref().ok().filter(|_| trial.way.drawing.is_none());
        let plain = plain.and_then(|it| Page::parse(&it.bytes, &it.origin).ok());
        let steps = trial.way.recording.browser_steps(&page);
        if let Ok(reached) = &reached {
            // The page's pictures may be behind the login too.
            document.landing = reached.landing.clone();
        }
        let sample = Sample {
            undrawn: plain.map(|page| Undrawn { page: page.into(), steps }.into()),
            followed: follow,
            requested: None,
            ..Sample::of(fetcher, &Source::Address(start), document, None)?
        };
        Ok(Browsed { sample, way: trial.way, secrets: trial.secrets, fault: reached.err() })
    }

    /// Adds the sample, and returns its index. The script gains the login, and the way to the page unless it has one.
    /// If it `starts_over`, the samples and the way so far go.
    pub fn add_browsed(&mut self, browsed: &Browsed, starts_over: bool) -> Result<usize, Error> {
        let (way, mut sample) = (&browsed.way, browsed.sample.clone());
        if starts_over {
            self.script = without_way(&self.script).map_err(Error::in_edit)?;
            self.samples.clear();
        }
        sample.followed.take_if(|id| !self.script.follows().contains(id));
        let is_news = starts_over || !way.recording.forms.is_empty() && !self.script.submits();
        let sets_start =
            sample.followed.is_none() && (is_news || self.script.start_template().is_none());
        let mut script = way.with_login(&self.script).map_err(Error::in_edit)?;
        if sets_start {
            script = way.with_start(&script).map_err(Error::in_edit)?;
        }
        if let Some(steps) = &way.drawing {
            script = drawn(&script, sample.followed(), steps).map_err(Error::in_edit)?;
        }
        self.script = script;
        Ok(self.add_sample(sample))
    }

    /// Turns `render` on for each kind of page where the rules find other data without it.
    pub(super) fn render_where_needed(&mut self) {
        for at in 0..self.samples.len() {
            let sample = &self.samples[at];
            let needed = sample.undrawn.as_ref().filter(|it| self.differs(sample, it));
            if let Some(Ok(script)) =
                needed.map(|it| drawn(&self.script, sample.followed(), &it.steps))
            {
                // Once only, so that the author can take it out again.
                (self.script, self.samples[at].undrawn) = (script, None);
            }
        }
    }

    /// Values change by the minute, so a field differs only with another number of them, or with none in common.
    fn differs(&self, sample: &Sample, plain: &Undrawn) -> bool {
        let Ok(program) = Program::compile(&self.script, &self.schema) else { return false };
        let errand = sample.followed().and_then(|id| program.errand_of(id));
        let is_value =
            |field: &FieldPath| self.schema.field(field).is_some_and(|it| !it.is_block());
        let read = |page: &Page| {
            let outcome = program.read(page, &Params::new(), &Visit { errand, ..Visit::default() });
            let mut values: BTreeMap<FieldPath, Vec<String>> = BTreeMap::new();
            for taken in outcome.taken.into_iter().filter(|it| is_value(&it.field)) {
                let value = taken.region.and_then(|it| page.region(it)).map(|it| it.value());
                values.entry(taken.field).or_default().push(value.unwrap_or_default());
            }
            (values, outcome.requests.len())
        };
        let ((drawn, links), (undrawn, plain_links)) = (read(&sample.page), read(&plain.page));
        let is_alike = |(field, values): (&FieldPath, &Vec<String>)| {
            let others = undrawn.get(field).map_or(&[][..], Vec::as_slice);
            let known: HashSet<_> = others.iter().collect();
            others.len() == values.len() && values.iter().any(|it| known.contains(it))
        };
        let has_more = plain.steps.iter().any(|it| it.starts_with("more "));
        let is_list = sample.followed.is_none() && drawn.values().any(|values| values.len() > 1);
        links != plain_links || !drawn.iter().all(is_alike) || has_more && is_list
    }
}

/// Without its steps, and the parameters that only those read.
fn without_way(script: &Script) -> Result<Script, Diagnostic> {
    let way = script.way_by(Steps::PLAIN);
    let read = script.params().iter().filter(|param| way.contains(&format!("${}", param.name)));
    Ok(read
        .fold(script.without_steps(None)?, |it, param| it.without_param(&param.name).unwrap_or(it)))
}

fn drawn(script: &Script, page: Option<&FollowId>, steps: &[String]) -> Result<Script, Diagnostic> {
    if script.steps(page).is_rendered() {
        return Ok(script.clone());
    }
    let script = script.with_step(page, "render")?;
    steps.iter().try_fold(script, |script, step| script.with_step(page, step))
}

impl Way {
    /// A login that the script has for another site gives way.
    fn with_login(&self, script: &Script) -> Result<Script, Diagnostic> {
        let is_known = |text: &&String| {
            let own = script
                .login()
                .map(|login| format!("login \"{}", login.address.origin().ascii_serialization()));
            own.is_some_and(|own| text.starts_with(&format!("{own}/")))
        };
        let new = self.login.as_ref().filter(|text| !is_known(text));
        new.map_or_else(|| Ok(script.clone()), |text| script.with_login(text))
    }

    /// Each value that was typed or chosen becomes a parameter's default.
    fn with_start(&self, script: &Script) -> Result<Script, Diagnostic> {
        let mut script = script.with_start(self.start.as_str())?;
        if self.recording.forms.is_empty() {
            return Ok(script);
        }
        let old = script.steps(None);
        let is_form = |text: &String| text.starts_with("submit");
        let texts = old.list().iter().map(|step| script.source()[step.span.clone()].to_owned());
        let kept: Option<Vec<_>> =
            old.is_rendered().then(|| texts.filter(|it| !is_form(it)).collect());
        script = script.without_steps(None)?;
        for form in &self.recording.forms {
            let line = form.line(|field| {
                let stem = field.parameter();
                let is_free = |name: &String| script.params().iter().all(|it| it.name != *name);
                let names = [stem.clone()].into_iter().chain((2..).map(|it| format!("{stem}{it}")));
                let name = names.into_iter().find(is_free).unwrap_or_default();
                let [value] = &field.values[..] else { return field.literal() };
                script.with_param(&name, value).map_or(field.literal(), |edited| {
                    script = edited;
                    format!("${name}")
                })
            });
            script = script.with_step(None, &line)?;
        }
        kept.map_or(Ok(script.clone()), |steps| drawn(&script, None, &steps))
    }
}

struct Trial<'a> {
    script: &'a Script,
    /// As the author saw it.
    page: &'a Page,
    is_linked: bool,
    to: Option<Url>,
    draws_login: bool,
    secrets: Vec<Secret>,
    way: Way,
}

impl Trial<'_> {
    /// Tries each heavier way in turn. If the browser is of no help, the way stays the one that needs it.
    fn find_way(&mut self, fetcher: &Fetcher) -> Result<Result<Document, FetchError>, Error> {
        loop {
            let script = self.script().map_err(Error::in_edit)?;
            let params = Params::new();
            let mut access = Access::new(fetcher, &script, &params).up_to(Some(NonZeroUsize::MIN));
            if self.is_linked {
                access = access.linked(if self.way.drawing.is_some() {
                    Steps::RENDERED
                } else {
                    Steps::PLAIN
                });
            }
            match access.get(&Target::named(Source::Address(self.way.start.clone()), None), true) {
                Err(fault) if self.try_harder(&fault) => {}
                result => return Ok(result),
            }
        }
    }

    fn script(&mut self) -> Result<Script, Diagnostic> {
        let recording = &self.way.recording;
        let login = recording.written_login(self.to.as_ref(), self.draws_login, self.page);
        (self.way.login, self.secrets) =
            login.map_or_else(Default::default, |it| (Some(it.text), it.secrets));
        self.secrets.iter().for_each(Secret::hold);
        let script = self.way.with_start(&self.script.without_steps(None)?)?;
        let script = self.way.with_login(&script)?;
        self.way.drawing.as_ref().map_or(Ok(script.clone()), |steps| drawn(&script, None, steps))
    }

    fn try_harder(&mut self, fault: &FetchError) -> bool {
        let (cause, is_of_login) = match fault {
            FetchError::Login(_, cause) => (&**cause, true),
            other => (other, matches!(other, FetchError::LoginRefused(_))),
        };
        let login_page = self.way.recording.login.first().map(|form| &form.page);
        if let (FetchError::Leak { other, .. }, Some(page), None) = (cause, login_page, &self.to) {
            self.to = other.parse().ok().filter(|site| are_kin(site, page));
            return self.to.is_some();
        }
        let may_be_scripted = matches!(
            cause,
            FetchError::Misfit(_) | FetchError::LoginRefused(_) | FetchError::Status(_)
        );
        if !may_be_scripted {
            return false;
        }
        if is_of_login && login_page.is_some() && !self.draws_login {
            self.draws_login = true;
            return true;
        }
        // A login by script may leave its proof where only scripts read it.
        let may_help = self.way.drawing.is_none() && (!is_of_login || self.draws_login);
        if may_help {
            self.way.drawing = Some(self.way.recording.browser_steps(self.page));
        }
        may_help
    }
}
