//! Whatever is done can be undone, and saved.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use wrapsmith_engine::{Cleaning, Reading};
use wrapsmith_schema::Occurs;

use super::*;

const TEXTS: [&str; 8] = ["Kettle", "Teapot", "24", "31", "steel", "clay", "Leeds", "Was:"];
const KINDS: u8 = 24;

/// All that a project stores, and what it gives on each sample.
fn contents(project: &Project) -> String {
    let samples = project.samples().iter().enumerate().map(|(at, it)| {
        let output = project.preview(at).map(|preview| preview.extraction.root);
        format!("{} {:?} {output:?}\n", it.name(), it.marks())
    });
    let own: Vec<_> =
        project.script().fields().into_iter().filter(|it| project.is_hand_edited(it)).collect();
    let (script, dtd) = (project.script().source(), project.schema().source());
    format!("{script}\n{dtd}\n{own:?}\n{:?}\n{}", project.profile(), samples.collect::<String>())
}

impl Session {
    fn do_something(&mut self, kind: u8, one: Index, other: Index) {
        use FieldAction::*;
        let path = |index: Index| index.get(self.state.fields.rows()).field.path.clone();
        let (field, place) = (path(one), path(other));
        let step = self.state.selection.as_ref().and_then(|it| it.steps.first().copied());
        let name = (*other.get(&["extra", "price", "@note", "title"])).to_owned();
        let command = match (kind, step) {
            (0, _) => Command::Choose(field),
            (1, _) => Command::ClearField(field),
            (2, _) => Command::AddField { name, repeats: false },
            (3, _) => Command::SetOccurs(
                field,
                *other.get(&[Occurs::One, Occurs::Optional, Occurs::ZeroOrMore]),
            ),
            (4..=7, _) => {
                Shaping::Act(Some(field), *other.get(&[Up, Down, Nest, Unnest, Convert, Remove]))
                    .into()
            }
            (8, _) => {
                self.run(Shaping::Act(Some(field), Rename).into());
                Shaping::Name(Some(name)).into()
            }
            (9, _) => Shaping::Move(field, Seat { parent: place, before: None }).into(),
            (10, _) if self.state.fields.row(&field).is_some_and(|it| it.takes_value()) => {
                let reading = *other.get(&[Reading::Text, Reading::Number(Some(","))]);
                Clean::Apply(
                    field,
                    Cleaning { reading, drops_footnotes: true, keeps_paragraphs: false },
                )
                .into()
            }
            (11, _) => Command::EditScript(self.files().0 + "# a remark\n"),
            (12, _) => return self.open("york.html", &PAGE.replace("Strainer", "Sieve")),
            (13, _) if self.state.sample_names().count() > 1 => Command::RemoveSample(None),
            (14, _) => Command::ShowSample(0),
            (15..=17, Some(step)) => Command::Reject(step),
            _ => self.pick(one.get::<&str>(&TEXTS)),
        };
        self.run(command);
    }
}

proptest! {
    #![proptest_config(Config { cases: 32, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() })]

    #[test]
    fn undo_turns_back_whatever_was_done_and_every_state_reopens_the_same(
        moves in prop::collection::vec((0..KINDS, any::<Index>(), any::<Index>()), 1..14),
    ) {
        let mut session = Session::taught();
        let folder = session.save_as("project");
        let (first, first_revision) = (contents(session.state.project()), session.state.history.present().revision);
        for (kind, one, other) in moves {
            session.do_something(kind, one, other);
            prop_assert!(!session.state.notice.as_ref().is_some_and(|notice| notice.text.contains("a bug")));
            session.run(Command::DiscardEdit);
            session.run(Command::Save);
            prop_assert_eq!(contents(&Project::open(&folder).unwrap()), contents(session.state.project()));
        }
        let last = contents(session.state.project());
        while session.state.history.present().revision != first_revision {
            session.run(Command::Undo);
        }
        prop_assert_eq!(contents(session.state.project()), first);
        while session.state.can_redo() {
            session.run(Command::Redo);
        }
        prop_assert_eq!(contents(session.state.project()), last);
    }
}
