//! The DTD's tree as an editor.

use wrapsmith_page::Node;
use wrapsmith_schema::{EditError, Field, FieldPath, Reshaped, Schema};
use wrapsmith_script::Event;

use super::{Command, Effect, Notice, Refusal, State, Tone};
use crate::fields;

pub enum Shaping {
    /// Acts on a field, or else on the chosen one.
    Act(Option<FieldPath>, FieldAction),
    /// Ends the typing of a name, with the name unless it was given up.
    Name(Option<String>),
    Move(FieldPath, Seat),
    /// A field is held over the page, at shares of its width and height.
    Drag {
        field: FieldPath,
        at: [f32; 2],
        is_dropped: bool,
    },
    /// Takes the DTD's text as the author has edited it.
    Replace(Schema),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FieldAction {
    Rename,
    Up,
    Down,
    /// Into the group above it, or into a new one.
    Nest,
    Unnest,
    /// From an element to an attribute, or back.
    Convert,
    Remove,
}

/// A place in the tree.
#[derive(Clone, Debug, PartialEq)]
pub struct Seat {
    pub parent: FieldPath,
    /// The name of the field that comes after it.
    pub before: Option<String>,
}

/// Spaces cannot stand in a name.
pub(super) fn as_name(typed: &str) -> String {
    typed.split_whitespace().collect::<Vec<_>>().join("_")
}

impl State {
    pub(super) fn shape(&mut self, shaping: Shaping) -> Result<(), Refusal> {
        match shaping {
            Shaping::Act(field, action) => match field.or(self.chosen.clone()) {
                Some(field) if self.can_act(&field, action) => self.act(field, action),
                _ => Ok(()),
            },
            Shaping::Name(name) => match self.renaming.take().zip(name.as_deref().map(as_name)) {
                Some((field, name)) if name != field.name() && !name.is_empty() => {
                    self.reshape(|schema| schema.renamed(&field, &name)).map(drop)
                }
                _ => Ok(()),
            },
            Shaping::Move(field, seat) => self.move_to(&field, &seat),
            Shaping::Drag { field, at, is_dropped } => {
                self.deselect();
                self.await_field(field);
                self.effects.push(Effect::Steer { at, click: is_dropped });
                Ok(())
            }
            Shaping::Replace(schema) => {
                self.edit(|work| work.project.set_edited_schema(schema))?;
                self.await_next_field();
                Ok(())
            }
        }
    }

    pub fn can_act(&self, path: &FieldPath, action: FieldAction) -> bool {
        let Some(field) = self.fields.row(path).map(|row| &row.field) else { return false };
        match action {
            _ if field.is_text() => false,
            FieldAction::Rename => true,
            _ if path.parent().is_none() => false,
            FieldAction::Up | FieldAction::Down | FieldAction::Unnest => {
                self.seat(path, action).is_some()
            }
            FieldAction::Convert => !field.is_block() && !field.repeats(),
            FieldAction::Nest | FieldAction::Remove => true,
        }
    }

    fn act(&mut self, field: FieldPath, action: FieldAction) -> Result<(), Refusal> {
        match (action, self.seat(&field, action)) {
            (_, Some(seat)) => self.move_to(&field, &seat)?,
            (FieldAction::Rename, _) => self.renaming = Some(field),
            (FieldAction::Remove, _) => self.remove_field(&field)?,
            (FieldAction::Convert, _) => {
                let name =
                    field.name().strip_prefix('@').map_or(format!("@{}", field.name()), Into::into);
                self.reshape(|schema| schema.renamed(&field, &name))?;
            }
            (FieldAction::Nest, _) => {
                let grouped = self.reshape(|schema| in_new_group(schema, &field))?;
                self.renaming = grouped.new_path(&field).parent();
            }
            (FieldAction::Up | FieldAction::Down | FieldAction::Unnest, None) => {}
        }
        Ok(())
    }

    /// Where an action takes a field.
    fn seat(&self, path: &FieldPath, action: FieldAction) -> Option<Seat> {
        let (parent, mut siblings) = (path.parent()?, self.siblings(path));
        siblings.retain(|it| !it.is_text() && it.is_attribute() == path.name().starts_with('@'));
        let at = siblings.iter().position(|it| it.path == *path)?;
        let name = |at: usize| siblings.get(at).map(|it| it.name().to_owned());
        match action {
            FieldAction::Up => Some(Seat { parent, before: name(at.checked_sub(1)?) }),
            FieldAction::Down => name(at + 1).map(|_| Seat { parent, before: name(at + 2) }),
            FieldAction::Nest => {
                let above = &siblings[at.checked_sub(1)?];
                (above.is_block() && !above.holds_text())
                    .then(|| Seat { parent: above.path.clone(), before: None })
            }
            FieldAction::Unnest => self.seat_after(&parent),
            _ => None,
        }
    }

    pub fn seat_after(&self, path: &FieldPath) -> Option<Seat> {
        let next = self.siblings(path).into_iter().skip_while(|it| it.path != *path).nth(1);
        Some(Seat { parent: path.parent()?, before: next.map(|it| it.name().into()) })
    }

    fn siblings(&self, path: &FieldPath) -> Vec<Field> {
        let parent = path.parent().and_then(|parent| self.project().schema().field(&parent));
        parent.map(|parent| parent.children()).unwrap_or_default()
    }

    fn move_to(
        &mut self,
        field: &FieldPath,
        Seat { parent, before }: &Seat,
    ) -> Result<(), Refusal> {
        let record_of = |block: FieldPath| {
            std::iter::successors(Some(block), FieldPath::parent).find(|it| self.rule(it).is_some())
        };
        let is_estranged = field.parent().and_then(record_of) != record_of(parent.clone())
            && self.rule(field).is_some()
            && (self.project().is_hand_edited(field) || self.value_marks(field).next().is_none());
        self.reshape(|schema| schema.moved(field, parent, before.as_deref()))?;
        if is_estranged {
            let text = format!(
                "The rule of {} now starts from another record: check it",
                fields::name(field)
            );
            self.notice = Some(Notice { tone: Tone::Warning, text });
        }
        Ok(())
    }

    fn reshape(
        &mut self,
        change: impl FnOnce(&Schema) -> Result<Reshaped, EditError>,
    ) -> Result<Reshaped, Refusal> {
        let reshaped = change(self.project().schema()).map_err(|error| error.to_string())?;
        if reshaped.schema == *self.project().schema() {
            return Ok(reshaped);
        }
        let (new_path, intent) = (|path: &FieldPath| reshaped.new_path(path), self.intent);
        let chosen = self.chosen.as_ref().map(new_path);
        self.try_edit(|project| project.reshape(&reshaped))?;
        let work = self.history.present_mut();
        work.unsettled.iter_mut().for_each(|path| *path = new_path(path));
        work.declined.iter_mut().for_each(|it| it.field = new_path(&it.field));
        self.skipped = self.skipped.iter().map(new_path).collect();
        self.takes = self.takes.iter().map(|(path, take)| (new_path(path), *take)).collect();
        if let Some(chosen) = chosen.filter(|path| self.fields.row(path).is_some()) {
            (self.chosen, self.intent) = (Some(chosen), intent);
        }
        Ok(reshaped)
    }

    /// How many items the list has of which a field, as it does not repeat, takes only the one that was clicked.
    pub fn items_like(&self, field: &FieldPath) -> Option<usize> {
        let own = &self.fields.row(field)?.field;
        if own.repeats() || own.is_attribute() || own.is_text() || self.annotation(field).is_some()
        {
            return None;
        }
        let (_, node) = self.value_marks(field).find(|(sample, _)| *sample == self.sample)?;
        let item = node.self_and_ancestors().take(3).find(|it| it.name() == "li")?;
        let list = item.parent()?;
        let is_a_record = |step: &wrapsmith_script::TraceStep| {
            let Event::Enter { region, .. } = step.event else { return false };
            region.first() == item.id()
        };
        let is_alike = |other: &Node<'_>| {
            other.name() == "li" && other.attribute("class") == item.attribute("class")
        };
        let count = list.children().filter(is_alike).count();
        (count > 1 && !self.analysis.trace.steps.iter().any(is_a_record)).then_some(count)
    }
}

fn in_new_group(schema: &Schema, field: &FieldPath) -> Result<Reshaped, EditError> {
    let mut grouped = schema.grouped(field, "group");
    for number in 2..100 {
        if matches!(grouped, Err(EditError::Exists(_))) {
            grouped = schema.grouped(field, &format!("group{number}"));
        }
    }
    grouped
}

impl From<Shaping> for Command {
    fn from(shaping: Shaping) -> Self {
        Self::Shape(shaping)
    }
}
