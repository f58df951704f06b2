//! Text that is typed and not yet applied.

use super::*;
use crate::typed::Slot;

impl Session {
    fn type_in(&mut self, slot: Slot, text: &str) {
        self.run(Typing::Set(slot, text.into()).into());
    }

    fn crash_and_recover(&mut self) {
        self.restart();
        self.run(Keeping::Recover.into());
    }

    fn is_asked_on_quitting(&mut self) -> bool {
        self.run(Command::Quit);
        matches!(self.state.dialog, Some(Dialog::Unsaved(_)))
    }
}

/// A saved project in which one box has been typed in, and the text. Its word "cost" belongs in the DTD.
fn typed_in(slot: Slot) -> (Session, PathBuf, String) {
    let mut session = Session::at_home();
    let folder = session.save_as("shop");
    match slot {
        Slot::NewName => {
            session.run(Shaping::Act(Some(field("price")), FieldAction::Rename).into())
        }
        Slot::ValueName => {
            session.run(Command::Cancel);
            session.click(&["31"]);
        }
        _ => {}
    }
    let text = if slot == Slot::Dtd { DTD.replace("price", "cost") } else { "cost".into() };
    session.type_in(slot, &text);
    (session, folder, text)
}

const SAVABLE: [Slot; 4] = [Slot::Dtd, Slot::NewName, Slot::NewField, Slot::ValueName];

#[test]
fn quitting_asks_about_it_and_saving_applies_it() {
    for slot in SAVABLE {
        let (mut session, folder, _) = typed_in(slot);
        assert!(session.is_asked_on_quitting(), "{slot:?}");
        session.run(Command::SaveAndProceed);
        assert!(Project::open(&folder).unwrap().schema().source().contains("cost"), "{slot:?}");
        assert!(session.state.dialog.is_none(), "{slot:?}");
    }
}

#[test]
fn it_outlives_a_crash() {
    for slot in SAVABLE.into_iter().chain([Slot::Parameter, Slot::Pages, Slot::Recipient]) {
        let (mut session, _, text) = typed_in(slot);
        session.crash_and_recover();
        let slot = if slot == Slot::ValueName { Slot::NewField } else { slot };
        assert_eq!(session.state.text_in(slot), text);
    }
}

#[test]
fn a_dtd_that_cannot_be_applied_holds_up_saving_and_is_shown() {
    let (mut faulty, ..) = typed_in(Slot::Dtd);
    faulty.type_in(Slot::Dtd, "<!ELEMENT shop (");
    let (mut behind, ..) = typed_in(Slot::Dtd);
    behind.run(Command::AddField { name: "colour".into(), repeats: false });
    behind.crash_and_recover();
    for (mut session, cause) in [(faulty, "has an error"), (behind, "both changed")] {
        let before = session.files();
        assert!(session.is_asked_on_quitting());
        session.run(Command::SaveAndProceed);
        assert!(session.state.notice.as_ref().unwrap().text.contains(cause));
        assert!(session.state.keeper.settings.shows_dtd && session.state.typed_dtd().is_some());
        assert_eq!(session.files(), before);
    }
}

#[test]
fn the_pages_of_a_run_are_kept_until_it_starts() {
    let mut session = Session::at_home();
    session.save_as("shop");
    let pages = format!("{0}\n{0}", session.folder.path().join("page.html").display());
    session.ask_run("shop.csv", |form| form.pages.clone_from(&pages));
    assert!(session.is_asked_on_quitting());
    session.crash_and_recover();
    session.ask_run("shop.csv", |form| assert_eq!(form.pages, pages));
    session.run(Running::Start.into());
    session.run(Command::Save);
    assert!(!session.is_asked_on_quitting());
}

#[test]
fn it_does_not_pass_into_another_project() {
    let (mut session, ..) = typed_in(Slot::Dtd);
    session.run(Command::New);
    session.run(Command::Proceed);
    assert!(!session.state.text_in(Slot::Dtd).contains("cost"));
}

#[test]
fn the_learner_waits_until_typing_in_the_script_rests() {
    let mut session = Session::taught();
    let lesson = |session: &Session| Arc::as_ptr(&session.state.history.present().lesson);
    let (before, script) = (lesson(&session), session.files().0);
    let mut results = Vec::new();
    for remark in ["#", "# a", "# ab"] {
        session.state.apply(Command::EditScript(format!("{script}{remark}")));
        for effect in session.state.take_effects() {
            let Effect::Run(job) = effect else { continue };
            match job() {
                rested @ Command::Assess(_) => results.push(rested),
                other => session.state.apply(other),
            }
        }
        assert!(!session.state.is_analysis_stale() && lesson(&session) == before);
    }
    results.into_iter().for_each(|rested| session.run(rested));
    assert!(lesson(&session) != before && !session.state.is_busy());
}
