//! What a wrapper gave on the pages that its author approved: all that checking and repair need.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use wrapsmith_page::Page;
use wrapsmith_schema::{FieldPath, Schema};
use wrapsmith_script::{Diagnostic, FollowId, Outcome, Params, Program, Script, View, Visit};

use crate::check::{Health, Symptom};
use crate::repair::Features;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    format: u32,
    /// The rules that it was taken with. It says nothing of any other rule.
    rules: BTreeMap<FieldPath, String>,
    pub(crate) health: Health,
    pub(crate) features: Features,
    /// That of the pages behind each `follow`. Every profile is taken with its page's [`View`] of the script.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    followed: Vec<(FollowId, Profile)>,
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
        let mut profiles = pages.iter().map(|page| Self::of(script, schema, page));
        let Some(mut profile) = earlier.map(Ok).or_else(|| profiles.next()).transpose()? else {
            return Ok(None);
        };
        profile.narrow_to(script);
        for later in profiles {
            profile.merge(later?);
        }
        let View { script, schema } = &script.view(schema, None, &[])?;
        let program = Program::compile(script, schema)?;
        for page in pages {
            profile.health.tolerate(
                schema,
                page,
                &program.read(page, &Params::new(), &Visit::default()),
            );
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

    /// Adds a profile that was taken later, with the same rules or after [`Self::narrow_to`].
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

    /// Forgets the fields that are [`outdated`](Self::outdated), or no longer in the script.
    pub fn narrow_to(&mut self, script: &Script) {
        self.followed.retain_mut(|(id, it)| {
            script.view_script(Some(id)).map(|view| it.narrow_to(&view)).is_ok()
        });
        let outdated = self.outdated(script);
        let script = &script.view_script(None).unwrap_or_else(|_| script.clone());
        let holds = |field: &FieldPath| script.span(field).is_some() && !outdated.contains(field);
        self.rules.retain(|field, _| holds(field));
        self.health.retain(holds);
        self.features.retain(holds);
    }

    /// Every sign that the outcome of a page is not what the author approved. None for an honest "no results".
    pub fn check(&self, schema: &Schema, page: &Page, outcome: &Outcome) -> Vec<Symptom> {
        self.health.check(schema, page, outcome)
    }
}

fn rules_of(script: &Script) -> BTreeMap<FieldPath, String> {
    let with_rule = |field| {
        let rule = script.rule(&field).unwrap_or_default().replace("\r\n", "\n");
        (field, rule)
    };
    script.fields().into_iter().map(with_rule).collect()
}
