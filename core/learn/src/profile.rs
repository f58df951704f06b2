//! What a wrapper gave on the pages that its author approved: all that checking and repair need.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use wrapsmith_page::Page;
use wrapsmith_schema::{FieldPath, Schema};
use wrapsmith_script::{
    Diagnostic, FollowId, Outcome, Params, Program, RuleParts, Script, View, Visit,
};

use crate::check::{Examination, Health, Symptom, SymptomKind};
use crate::repair::Features;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    format: u32,
    /// The rules that it was taken with.
    rules: BTreeMap<FieldPath, String>,
    pub(crate) health: Health,
    pub(crate) features: Features,
    /// That of the pages behind each `follow`. Every profile is taken with its page's [`View`] of the script.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    followed: Vec<(FollowId, Profile)>,
    /// The fields that a repair or an inference left open, on any kind of page. The rest was taken from that attempt, so it cannot tell.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    unconfirmed: BTreeMap<FieldPath, Unconfirmed>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Unconfirmed {
    /// A rule that the author has changed since is the author's own.
    rule: String,
    by: Doubter,
    reason: String,
}

/// What wrote a rule that it was unsure of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Doubter {
    Repair,
    Inference,
}

impl Profile {
    pub const FORMAT: u32 = 1;

    /// Runs the script on a page where it is right, with its parameters at their defaults.
    pub fn of(script: &Script, schema: &Schema, page: &Page) -> Result<Self, Diagnostic> {
        let View { script, schema } = &script.view(schema, None, &[])?;
        let outcome =
            Program::compile(script, schema)?.read(page, &Params::new(), &Visit::default());
        Ok(Self {
            format: Self::FORMAT,
            followed: Vec::new(),
            unconfirmed: BTreeMap::new(),
            rules: rules_of(script),
            health: Health::of(script, schema, page, &outcome),
            features: Features::of(script, schema, page)?,
        })
    }

    /// Adds pages to an `earlier` profile, if any, so that each of them passes [`Self::check`].
    pub fn approving(
        earlier: Option<Self>,
        script: &Script,
        schema: &Schema,
        pages: &[&Page],
    ) -> Result<Option<Self>, Diagnostic> {
        let profiles: Vec<_> =
            pages.par_iter().map(|page| Self::of(script, schema, page)).collect();
        let mut profiles = profiles.into_iter();
        let Some(mut profile) = earlier.map(Ok).or_else(|| profiles.next()).transpose()? else {
            return Ok(None);
        };
        profile.carry_over_to(script);
        if !pages.is_empty() {
            let outdated = profile.outdated(script);
            profile.retain(|field| !outdated.contains(field));
        }
        for later in profiles {
            profile.merge(later?);
        }
        let View { script, schema } = &script.view(schema, None, &[])?;
        let program = Program::compile(script, schema)?;
        let read = |page: &&Page| program.read(page, &Params::new(), &Visit::default());
        let outcomes: Vec<_> = pages.par_iter().map(read).collect();
        for (page, outcome) in pages.iter().zip(&outcomes) {
            profile.health.tolerate(schema, page, outcome);
        }
        Ok(Some(profile))
    }

    /// The part for the pages that a `follow` leads to; given none, the profile itself.
    pub fn of_page(&self, follow: Option<&FollowId>) -> Option<&Self> {
        let part = |follow| self.followed.iter().find(|(id, _)| id == follow).map(|(_, it)| it);
        follow.map_or(Some(self), part)
    }

    pub fn set_followed(&mut self, follow: FollowId, profile: Self) {
        self.followed.retain(|(id, _)| *id != follow);
        self.followed.push((follow, profile));
    }

    /// Adds a profile that was taken later, with the same rules.
    pub fn merge(&mut self, later: Self) {
        self.rules = later.rules;
        self.health.merge(later.health);
        self.features.merge(later.features);
    }

    /// The fields whose rule, or that of a block around them, is not the one that the profile was taken with.
    pub fn outdated(&self, script: &Script) -> Vec<FieldPath> {
        let followed = self
            .followed
            .iter()
            .filter_map(|(id, it)| Some(it.outdated(&script.view_script(Some(id)).ok()?)));
        let followed: Vec<FieldPath> = followed.flatten().collect();
        let script = &script.view_script(None).unwrap_or_else(|_| script.clone());
        let mut changed = rules_of(script);
        changed.retain(|field, rule| self.rules.get(field) != Some(rule));
        let mut fields = script.fields();
        fields.retain(|field| changed.keys().any(|other| field.starts_with(other)));
        fields.extend(followed);
        fields
    }

    /// Holds edited rules to the approved output, as far as an edit cannot be meant to change it.
    pub fn carry_over_to(&mut self, script: &Script) {
        self.unconfirmed = self.standing(script);
        self.followed.retain_mut(|(id, it)| {
            script.view_script(Some(id)).map(|view| it.carry_over_to(&view)).is_ok()
        });
        let script = &script.view_script(None).unwrap_or_else(|_| script.clone());
        let mut edited = self.rules.clone();
        edited.retain(|field, rule| *rule != rule_of(script, field));
        // A constant has nothing to check.
        self.retain(|field| match edited.contains_key(field) {
            true => script.reads_page(field),
            false => script.span(field).is_some(),
        });
        for (field, old) in &edited {
            self.health
                .allow_for_edit(field, filters_of(old) != filters_of(&rule_of(script, field)));
        }
    }

    /// Whether a rule has been edited to read another part of the page.
    pub(crate) fn is_redirected(&self, script: &Script, field: &FieldPath) -> bool {
        let places = |rule: &str| {
            let sources = RuleParts::parse(rule).ok()?.sources.into_iter();
            Some(sources.map(|source| (source.path, source.cuts)).collect::<Vec<_>>())
        };
        self.rules.get(field).is_some_and(|old| places(old) != places(&rule_of(script, field)))
    }

    fn retain(&mut self, holds: impl Fn(&FieldPath) -> bool) {
        self.rules.retain(|field, _| holds(field));
        self.health.retain(&holds);
        self.features.retain(&holds);
    }

    /// Every sign that the outcome of a page is not what the author approved. None for an honest "no results".
    pub fn check(&self, schema: &Schema, page: &Page, outcome: &Outcome) -> Vec<Symptom> {
        self.examine(schema, page, outcome).symptoms
    }

    /// As [`Self::check`], with the hints that count only over many pages.
    pub fn examine(&self, schema: &Schema, page: &Page, outcome: &Outcome) -> Examination {
        self.health.examine(schema, page, outcome)
    }

    /// Notes that a field is left open, until the author confirms it or changes its rule.
    pub fn doubt(&mut self, script: &Script, field: &FieldPath, by: Doubter, reason: &str) {
        let doubt = Unconfirmed { rule: rule_of(script, field), by, reason: reason.into() };
        self.unconfirmed.insert(field.clone(), doubt);
    }

    /// Drops the doubts about the fields that the author has vouched for.
    pub fn confirm(&mut self, is_vouched_for: impl Fn(&FieldPath) -> bool) {
        self.unconfirmed.retain(|field, _| !is_vouched_for(field));
    }

    /// Takes over those doubts of an earlier profile whose rules still stand.
    pub fn keep_doubts_of(&mut self, earlier: &Self, script: &Script) {
        self.unconfirmed = earlier.standing(script);
    }

    /// Why a field was left open, if it still is.
    pub fn doubt_about(&self, field: &FieldPath) -> Option<&str> {
        self.unconfirmed.get(field).map(|it| &*it.reason)
    }

    /// What speaks against any output of the script, whatever the page.
    pub fn doubts(&self, script: &Script) -> Vec<Symptom> {
        let symptom = |(field, Unconfirmed { by, reason, .. })| {
            let by = match by {
                Doubter::Repair => "the repair",
                Doubter::Inference => "`auto`",
            };
            let text = format!(
                "{by} was unsure ({reason}); if the output is right, click a value in the wizard or run \
                 `wrapsmith check --approve`"
            );
            Symptom { field, kind: SymptomKind::Unconfirmed, text }
        };
        self.standing(script).into_iter().map(symptom).collect()
    }

    fn standing(&self, script: &Script) -> BTreeMap<FieldPath, Unconfirmed> {
        let mut doubts = self.unconfirmed.clone();
        doubts.retain(|field, it| it.rule == rule_of(script, field));
        doubts
    }
}

fn filters_of(rule: &str) -> Vec<String> {
    let sources = RuleParts::parse(rule).into_iter().flat_map(|parts| parts.sources);
    sources.flat_map(|source| [source.cuts, source.conversions].concat()).collect()
}

fn rules_of(script: &Script) -> BTreeMap<FieldPath, String> {
    script.fields().into_iter().map(|field| (field.clone(), rule_of(script, &field))).collect()
}

fn rule_of(script: &Script, field: &FieldPath) -> String {
    script.rule(field).unwrap_or_default().replace("\r\n", "\n")
}
