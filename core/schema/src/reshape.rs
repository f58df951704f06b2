//! Changes to a DTD that give a field another name or place, and say where each field has gone.

use std::ops::Range;

use crate::{
    EditError, Field, FieldPath, Occurs, Schema,
    edit::{Splice, check_name, own_text, unsupported},
    model::{ContentModel, ElementType, Particle, Term},
};

/// A changed DTD, and the way from the old paths to the new.
#[derive(Clone, Debug)]
pub struct Reshaped {
    pub schema: Schema,
    shift: Shift,
}

#[derive(Clone, Debug)]
enum Shift {
    /// Wherever `old` stands directly in `holder`; without a holder, wherever it stands.
    Renamed {
        holder: Option<String>,
        old: String,
        new: String,
    },
    Moved {
        from: FieldPath,
        to: FieldPath,
    },
}

impl Reshaped {
    pub fn new_path(&self, path: &FieldPath) -> FieldPath {
        match &self.shift {
            Shift::Moved { from, to } if path.starts_with(from) => {
                let below = path.steps().skip(from.steps().count());
                below.fold(to.clone(), |path, step| path.child(step))
            }
            Shift::Moved { .. } => path.clone(),
            Shift::Renamed { holder, old, new } => {
                let parent = path.parent();
                let is_held =
                    |holder: &String| parent.as_ref().is_some_and(|it| it.name() == holder);
                let is_it = path.name() == old && holder.as_ref().is_none_or(is_held);
                let name = if is_it { new } else { path.name() };
                parent.map_or_else(|| FieldPath::root(name), |it| self.new_path(&it).child(name))
            }
        }
    }

    /// The field that has changed places, by its old path. `None` if only a name has changed.
    pub fn moved(&self) -> Option<&FieldPath> {
        match &self.shift {
            Shift::Moved { from, .. } => Some(from),
            Shift::Renamed { .. } => None,
        }
    }
}

impl Schema {
    /// Gives a field another name. With an `@` before it an element becomes an attribute, and without one an attribute
    /// becomes an element. An element that other parents hold too keeps its name in those.
    pub fn renamed(&self, path: &FieldPath, name: &str) -> Result<Reshaped, EditError> {
        let (field, bare) = (self.existing(path)?, name.strip_prefix('@').unwrap_or(name));
        check_name(bare)?;
        let sibling = path.parent().map(|parent| parent.child(name));
        if let Some(taken) = sibling.filter(|it| self.field(it).is_some()) {
            return Err(EditError::Exists(taken));
        }
        if field.is_text() || field.is_attribute() != name.starts_with('@') {
            return self.converted(&self.inner_field(path)?, name);
        }
        let mut holder = path.parent().map(|parent| parent.name().to_owned());
        let schema = match field.attribute() {
            Some(attribute) => {
                let start = own_text(&attribute.definition, path)?.start;
                self.spliced(vec![(start..start + attribute.name.len(), bare.into())])?
            }
            None if self.number_of(name).is_some() || self.is_held_elsewhere(&field) => {
                self.split_off(&field, name)?
            }
            None => {
                holder = None;
                self.spliced(self.mentions(&field, 0..usize::MAX, name)?)?
            }
        };
        let shift = Shift::Renamed { holder, old: field.name().into(), new: name.into() };
        Ok(Reshaped { schema, shift })
    }

    /// Puts a field into `parent`, in front of the field named `before`, or else last. A group that this leaves empty
    /// goes.
    pub fn moved(
        &self,
        path: &FieldPath,
        parent: &FieldPath,
        before: Option<&str>,
    ) -> Result<Reshaped, EditError> {
        let (field, to) = (self.inner_field(path)?, parent.child(path.name()));
        let schema = if to == *path { self.clone() } else { self.rehomed(&field, parent)? };
        let schema = match before {
            None if to != *path => schema,
            _ => schema.placed(&to, before)?,
        };
        let is_emptied = |old: &Field| !old.is_block() && !old.holds_text() && !old.repeats();
        let schema = match path.parent().and_then(|old| schema.field(&old)).filter(is_emptied) {
            Some(old) => schema.without_field(&old.path)?,
            None => schema,
        };
        Ok(Reshaped { schema, shift: Shift::Moved { from: path.clone(), to } })
    }

    /// Puts a new element, `group`, around a field.
    pub fn grouped(&self, path: &FieldPath, group: &str) -> Result<Reshaped, EditError> {
        let (field, parent) = (self.inner_field(path)?, holder_of(path));
        check_name(group)?;
        if self.number_of(group).is_some() {
            return Err(EditError::Exists(FieldPath::root(group)));
        }
        let inside = parent.child(group);
        let mut schema =
            self.with_field(&parent, group, Occurs::new(field.is_optional(), false))?;
        if !field.is_attribute() {
            schema = schema.placed(&inside, Some(field.name()))?;
        }
        let content = &schema.declared(&schema.existing(&inside)?)?.content_span;
        schema
            .spliced(vec![(own_text(content, &inside)?, "EMPTY".into())])?
            .moved(path, &inside, None)
    }

    /// The fields that `edited` has under another name in the same place, as each old path with its new name. Children
    /// come before their parents, so that the names can be changed in this order.
    pub fn renames_in(&self, edited: &Self) -> Vec<(FieldPath, String)> {
        const MOST_FIELDS: usize = 10_000;
        let (mut renames, mut pending) = (Vec::new(), vec![(self.root(), edited.root())]);
        for _ in 0..MOST_FIELDS {
            let Some((old, new)) = pending.pop() else { break };
            if old.name() != new.name() {
                renames.push((old.path.clone(), new.name().to_owned()));
            }
            let (olds, news) = (old.children(), new.children());
            for (at, child) in olds.iter().enumerate().filter(|(_, it)| !it.is_recursive()) {
                let stands_in = |it: &&Field| {
                    olds.len() == news.len()
                        && old.child(it.name()).is_none()
                        && it.is_block() == child.is_block()
                };
                let heir = new.child(child.name()).or(news.get(at).filter(stands_in).cloned());
                pending.extend(heir.map(|heir| (child.clone(), heir)));
            }
        }
        renames.reverse();
        renames
    }

    fn converted(&self, field: &Field, name: &str) -> Result<Reshaped, EditError> {
        let (path, parent) = (&field.path, holder_of(&field.path));
        if field.is_block() || !field.holds_text() {
            return Err(unsupported(path, "an attribute holds only text"));
        }
        if field.is_attribute() && self.existing(&parent)?.holds_text() {
            return Err(unsupported(path, "its element holds text, so it can hold no element"));
        }
        self.check_plain_or_new(name)?;
        let schema = self.without_field(path)?.with_field(&parent, name, field.occurs())?;
        let (holder, old) = (Some(parent.name().into()), field.name().into());
        Ok(Reshaped { schema, shift: Shift::Renamed { holder, old, new: name.into() } })
    }

    /// Renames an element within its parent alone, which takes a declaration of its own.
    fn split_off(&self, field: &Field, name: &str) -> Result<Self, EditError> {
        let (path, element) = (&field.path, self.declared(field)?);
        let model = own_text(&self.element_type(field.owner).content_span, path)?;
        let mut splices = self.mentions(field, model, name)?;
        if self.number_of(name).is_some() {
            if field.is_block() || !field.holds_text() {
                return Err(EditError::Exists(FieldPath::root(name)));
            }
            self.check_plain_or_new(name)?;
        } else {
            let own = own_text(&element.span, path)?;
            let copy = |text: String| self.declaration_after(own.clone(), &text);
            splices.push(copy(format!("<!ELEMENT {name} {}>", element.content)));
            for attribute in &element.attributes {
                let definition = &self.source()[own_text(&attribute.definition, path)?];
                splices.push(copy(format!("<!ATTLIST {name} {definition}>")));
            }
        }
        self.spliced(splices)?.without_unused(field.name())
    }

    fn rehomed(&self, field: &Field, parent: &FieldPath) -> Result<Self, EditError> {
        let (path, target) = (&field.path, self.existing(parent)?);
        if parent.starts_with(path) {
            return Err(unsupported(path, "it cannot go inside itself"));
        }
        if target.holds_text() && !target.is_block() {
            return Err(unsupported(parent, "it holds a value, not other fields"));
        }
        if self.stands_twice(parent) || self.stands_twice(&holder_of(path)) {
            return Err(unsupported(
                path,
                "its parent stands in several places; edit the DTD's text",
            ));
        }
        let added = match field.attribute() {
            Some(attribute) if target.child(field.name()).is_none() => {
                let definition = &self.source()[own_text(&attribute.definition, path)?];
                let list = format!("<!ATTLIST {} {definition}>", target.name());
                let after = own_text(&self.declared(&target)?.span, parent)?;
                self.spliced(vec![self.declaration_after(after, &list)])?
            }
            _ => self.with_field(parent, field.name(), field.occurs())?,
        };
        added.without_field(path)
    }

    /// Lets a field change places with its siblings, and leaves all that stands between their names. Attributes always
    /// come before elements.
    fn placed(&self, path: &FieldPath, before: Option<&str>) -> Result<Self, EditError> {
        let field = self.existing(path)?;
        let slots = slots_of(self.element_type(field.owner), &field)?;
        let place = |name: &str| slots.iter().position(|slot| slot.0.iter().any(|it| it == name));
        let from = place(field.name()).filter(|from| slots[*from].0.len() == 1);
        let from =
            from.ok_or_else(|| unsupported(path, "it is in a group; edit the DTD's text"))?;
        let to = match before {
            Some(name) if name.starts_with('@') && !field.is_attribute() => 0,
            _ => before.and_then(place).unwrap_or(slots.len()),
        };
        let mut texts: Vec<_> = slots.iter().map(|slot| &self.source()[slot.1.clone()]).collect();
        let text = texts.remove(from);
        texts.insert(to - usize::from(to > from), text);
        self.spliced(
            slots.iter().zip(texts).map(|(slot, it)| (slot.1.clone(), it.into())).collect(),
        )
    }

    /// Puts `name` for each mention of an element `within` a part of the text.
    fn mentions(
        &self,
        field: &Field,
        within: Range<usize>,
        name: &str,
    ) -> Result<Vec<Splice>, EditError> {
        let mentions = self.dtd().mentions.iter();
        let own = mentions.filter(|(own, at)| &**own == field.name() && within.contains(at));
        own.map(|(own, at)| {
            let span = Some(*at..at + own.len());
            let written = span.filter(|span| self.source().get(span.clone()) == Some(own));
            Ok((own_text(&written, &field.path)?, name.to_owned()))
        })
        .collect()
    }

    fn declared(&self, field: &Field) -> Result<&ElementType, EditError> {
        let number = field.element().ok_or_else(|| unsupported(&field.path, "it is no element"))?;
        Ok(self.element_type(number))
    }

    /// A plain value can share its declaration with another, and with nothing else.
    fn check_plain_or_new(&self, name: &str) -> Result<(), EditError> {
        let is_plain = |it: &ElementType| {
            it.holds_text() && it.content.names().is_empty() && it.attributes.is_empty()
        };
        match self.number_of(name).map(|number| self.element_type(number)) {
            Some(other) if !is_plain(other) => Err(EditError::Exists(FieldPath::root(name))),
            _ => Ok(()),
        }
    }

    fn holders<'s>(&'s self, name: &'s str) -> impl Iterator<Item = &'s str> {
        let holds = move |it: &&ElementType| it.content.names().iter().any(|own| &***own == name);
        self.dtd().elements.iter().filter(holds).map(|it| &*it.name)
    }

    fn is_held_elsewhere(&self, field: &Field) -> bool {
        let is_other = |holder: &str, parent: &str| holder != parent && holder != field.name();
        let parent = field.path.parent();
        parent
            .is_some_and(|parent| self.holders(field.name()).any(|it| is_other(it, parent.name())))
    }

    fn stands_twice(&self, path: &FieldPath) -> bool {
        let mut steps = path.steps().enumerate();
        steps.any(|(depth, step)| self.holders(step).count() > usize::from(depth > 0))
    }
}

fn holder_of(path: &FieldPath) -> FieldPath {
    path.parent().unwrap_or_else(|| path.clone())
}

/// The names in one part of the DTD's text, and where that part is.
type Slot = (Vec<String>, Range<usize>);

/// The parts that a field can change places with: its owner's attributes, or the items of its content model.
fn slots_of(owner: &ElementType, field: &Field) -> Result<Vec<Slot>, EditError> {
    let slot = |names, span| Ok((names, own_text(span, &field.path)?));
    if field.is_attribute() {
        let attributes = owner.attributes.iter();
        return attributes.map(|it| slot(vec![format!("@{}", it.name)], &it.definition)).collect();
    }
    match &owner.content {
        ContentModel::Elements(model)
            if let Term::Sequence(items) | Term::Choice(items) = &model.term =>
        {
            let names = |item: &Particle| item.leaves().iter().map(|it| it.0.to_string()).collect();
            items.iter().map(|item| slot(names(item), &item.span)).collect()
        }
        _ => Err(unsupported(&field.path, "the page decides the order of mixed content")),
    }
}
