//! Mends the rules for each kind of page on its view, and puts them into the whole script.

use wrapsmith_learn::{
    Confidence, FieldRepair, FieldState, MarkedPage, Mending, Profile, RepairError, Spot, Steps,
    next_rule, repair, with_old_rules,
};
use wrapsmith_page::Page;
use wrapsmith_schema::{FieldPath, Schema};
use wrapsmith_script::{Diagnostic, FollowId, Params, Program, RuleBody, Script, View};

use super::OldRules;
use crate::{Project, Sample, symptoms::onward};

pub(super) fn mend(
    project: &Project,
    profile: &Profile,
    pages: &[Sample],
    old_rules: OldRules,
) -> Result<Mending, RepairError> {
    let mut whole = Mending {
        script: project.script.clone(),
        fields: Vec::new(),
        marks: vec![Vec::new(); pages.len()],
        learned: Default::default(),
        steps: Steps::default(),
    };
    for kind in project.script.pages() {
        let kind = kind.as_ref();
        let own: Vec<usize> = (0..pages.len()).filter(|&at| pages[at].followed() == kind).collect();
        let Some(profile) = profile.of_page(kind).filter(|_| !own.is_empty()) else { continue };
        let View { script, schema } = project.script.view(&project.schema, kind, &[])?;
        let marked: Vec<_> = own
            .iter()
            .map(|&at| MarkedPage { page: &pages[at].page, marks: &pages[at].marks })
            .collect();
        let pages_of_kind: Vec<&Page> = marked.iter().map(|it| it.page).collect();
        let mut part = repair(&script, &schema, profile, &marked)?;
        if old_rules == OldRules::Keep {
            part.script = with_old_rules(&script, &part.script, &schema, &pages_of_kind)?;
        }
        whole.script = transplanted(&whole.script, &project.schema, kind, (&script, &part.script))?;
        whole.script = with_variables_kept(project, whole.script, kind, &pages_of_kind)?;
        add(&mut whole, part, &own);
        mend_next(&mut whole, kind, pages, old_rules)?;
    }
    whole.fields.iter_mut().for_each(|field| settle(field, &project.script));
    // The profile of an earlier attempt vouches for that attempt, which proves nothing.
    for field in &mut whole.fields {
        let is_corrected = pages.iter().flat_map(Sample::marks).any(|it| it.field == field.field);
        if let Some(reason) = profile.doubt_about(&field.field).filter(|_| !is_corrected)
            && field.state != FieldState::Gone
        {
            (field.state, field.reason) = (FieldState::Unsure, reason.into());
        }
    }
    Ok(whole)
}

/// The script with the changes that were made to one of its views.
fn transplanted(
    script: &Script,
    schema: &Schema,
    kind: Option<&FollowId>,
    (old, new): (&Script, &Script),
) -> Result<Script, Diagnostic> {
    let mut script = script.clone();
    for field in old.fields().iter().filter(|field| old.rule(field) != new.rule(field)) {
        script = match new.rule(field) {
            Some(body) => match script.with_rule_on(schema, kind, field, body) {
                Err(_) if script.is_operand(field) => script,
                edited => edited?,
            },
            None => script.without_rule(field),
        };
    }
    Ok(script)
}

/// A rule that reads a variable works again once the `let` is mended, and then stays as written.
fn with_variables_kept(
    project: &Project,
    mut script: Script,
    kind: Option<&FollowId>,
    pages: &[&Page],
) -> Result<Script, Diagnostic> {
    let output = |script: &Script| -> Result<Vec<_>, Diagnostic> {
        let view = script.view(&project.schema, kind, &[])?;
        let program = Program::compile(&view.script, &view.schema)?;
        Ok(pages.iter().map(|page| program.run(page, &Params::new()).root).collect())
    };
    for field in
        project.script.fields().iter().filter(|it| project.script.page_of(it).as_ref() == kind)
    {
        let old = project.script.rule(field).filter(|old| old.contains('$'));
        if let Some(old) = old.filter(|old| script.rule(field) != Some(old)) {
            let restored = script.with_rule_on(&project.schema, kind, field, old)?;
            if output(&restored)? == output(&script)? {
                script = restored;
            }
        }
    }
    Ok(script)
}

/// Corrects the state of a field that moved in its view, but whose rule in the script is as it was.
fn settle(field: &mut FieldRepair, old: &Script) {
    if field.state != FieldState::Moved || field.new_rule.as_deref() != old.rule(&field.field) {
        return;
    }
    if old.is_operand(&field.field) {
        (field.state, field.confidence) = (FieldState::Unsure, Confidence::Unsure);
        field.reason =
            "it is now a part of a longer text, which takes a `let` with a filter".into();
    } else {
        field.state = FieldState::Kept;
    }
}

/// Adds the findings on some of the pages, whose indexes are `own`.
fn add(whole: &mut Mending, part: Mending, own: &[usize]) {
    let Mending {
        fields,
        mut marks,
        mut learned,
        steps: Steps { features, mut items, mut blocks, rules },
        ..
    } = part;
    // The author's own lines are not to be learned again.
    marks.iter_mut().for_each(|marks| marks.retain(|it| !whole.script.is_operand(&it.field)));
    learned.retain(|field, _| !whole.script.is_operand(field));
    for mut field in fields {
        let found = std::mem::replace(&mut field.spots, vec![Vec::new(); whole.marks.len()]);
        own.iter().zip(found).for_each(|(&at, spots)| field.spots[at] = spots);
        field.new_rule = whole.script.rule(&field.field).map(Into::into);
        whole.fields.push(field);
    }
    own.iter().zip(marks).for_each(|(&at, marks)| whole.marks[at] = marks);
    items.iter_mut().for_each(|it| it.page = own[it.page]);
    blocks.iter_mut().for_each(|it| it.page = own[it.page]);
    whole.learned.extend(learned);
    whole.steps.features.extend(features);
    whole.steps.items.extend(items);
    whole.steps.blocks.extend(blocks);
    whole.steps.rules.extend(rules);
}

/// Gives `next` a new rule if it finds no link on a page that plainly leads on.
fn mend_next(
    whole: &mut Mending,
    kind: Option<&FollowId>,
    pages: &[Sample],
    old_rules: OldRules,
) -> Result<(), Diagnostic> {
    let Some(old) = whole.script.next_rule(kind).map(str::to_owned) else { return Ok(()) };
    // A rule that reads variables cannot be tried alone; the mended wrapper's findings tell if it is lost.
    let Ok(rule) = RuleBody::parse(&old) else { return Ok(()) };
    let alike = || pages.iter().enumerate().filter(|(_, sample)| sample.followed() == kind);
    let mut lost =
        alike().filter(|(_, sample)| rule.links_in(sample.page.root().region()).is_empty());
    let Some((at, link)) =
        lost.find_map(|(at, it)| Some((at, onward(&it.page, it.source.as_ref())?)))
    else {
        return Ok(());
    };
    let evidence: Vec<&Page> = alike().map(|(_, sample)| &*sample.page).collect();
    let Some(new) = next_rule(link, &evidence) else { return Ok(()) };
    let new = if old_rules == OldRules::Keep { format!("{new} else {old}") } else { new };
    whole.script = whole.script.with_next(kind, &new)?;
    let mut spots = vec![Vec::new(); pages.len()];
    spots[at].push(Spot { node: link.id(), span: None });
    whole.fields.push(FieldRepair {
        field: kind.map_or_else(|| FieldPath::root("next"), |id| id.link_field().child("next")),
        state: FieldState::Moved,
        confidence: Confidence::Likely,
        old_rule: Some(old),
        new_rule: Some(new),
        reason: format!("the list goes on at {}", link.attribute("href").unwrap_or_default()),
        spots,
    });
    Ok(())
}
