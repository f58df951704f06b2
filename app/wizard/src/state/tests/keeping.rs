//! Runs, recovery, and files that change on the disk.

use std::fs;

use wrapsmith_schema::Format;
use wrapsmith_tests::hotels::HotelSite;

use super::*;
use crate::home::{Home, SAMPLES};
use crate::run::Form;

impl Session {
    fn home(&self) -> Home {
        Home::within(&self.folder.path().join("home"))
    }

    /// Leaves the state as a crash would, and starts anew.
    pub fn restart(&mut self) {
        self.state = State::default();
        self.state = State::at_home(Some(self.home()));
    }

    pub fn at_home() -> Self {
        let mut session = Self { state: State::default(), folder: TempDir::new().unwrap() };
        session.restart();
        session.open("page.html", PAGE);
        session.open("shop.dtd", DTD);
        session.click(&["Kettle", "Kettle"]);
        session
    }

    pub fn save_as(&mut self, name: &str) -> PathBuf {
        let folder = self.folder.path().join(name);
        self.run(Command::Ask(FileAction::SaveAs));
        self.run(Command::UsePath(folder.clone()));
        folder
    }

    pub fn ask_run(&mut self, file: &str, change: impl FnOnce(&mut Form)) -> PathBuf {
        let file = self.folder.path().join(file);
        self.run(Running::Ask.into());
        let mut form = self.state.runner.form.clone().unwrap();
        form.set_file(file.display().to_string());
        change(&mut form);
        self.run(Running::Edit(form).into());
        file
    }
}

#[test]
fn a_run_asks_before_it_replaces_and_keeps_doubtful_output_apart() {
    let mut session = Session::taught();
    let file = session
        .ask_run("shop.csv", |form| form.set_format(Format::JsonLines))
        .with_extension("jsonl");
    fs::write(&file, "precious").unwrap();
    session.run(Running::Start.into());
    assert_eq!(fs::read_to_string(&file).unwrap(), "precious");
    session.run(Running::Start.into());
    let sound = fs::read_to_string(&file).unwrap();
    assert!(
        sound.starts_with(r#"{"title":"Kettle","url":"/k""#) && sound.lines().count() == 3,
        "{sound}"
    );

    fs::write(session.folder.path().join("page.html"), "<h1>Closed</h1>").unwrap();
    session.run(Running::Start.into());
    let Phase::Ended(report) = &session.state.runner.phase else { panic!("no report") };
    assert!(report.file.ends_with("shop.partial.jsonl") && !report.troubles.is_empty());
    assert_eq!(fs::read_to_string(&file).unwrap(), sound);
}

#[test]
fn a_run_tells_what_it_left_out_of_a_folder_and_of_an_archive() {
    let mut session = Session::taught();
    let pages = session.folder.path().join("pages");
    let capture = |day| {
        format!(
            "WARC/1.1\r\nWARC-Type: resource\r\nWARC-Target-URI: https://shop.example/\r\n\
             WARC-Date: 2024-05-0{day}T00:00:00Z\r\nContent-Type: text/html\r\nContent-Length: {}\r\n\r\n{PAGE}\r\n\r\n",
            PAGE.len()
        )
    };
    fs::create_dir(&pages).unwrap();
    fs::write(pages.join("shop.warc"), capture(1) + &capture(2)).unwrap();
    fs::write(pages.join("more.json"), "[]").unwrap();
    session.ask_run("shop.csv", |form| form.pages = pages.display().to_string());
    session.run(Running::Start.into());
    let Phase::Ended(report) = &session.state.runner.phase else { panic!("no report") };
    let [skipped, older] = &report.notes[..] else { panic!("{:?}", report.notes) };
    assert!(skipped.ends_with("more.json") && older.starts_with("left out 1 earlier capture"));
}

#[test]
fn a_run_that_is_stopped_fetches_and_writes_nothing_more() {
    let site = HotelSite::default();
    let mut session = Session::at(&site.city(0), None);
    session.name("The Red Lion", "name");
    session.ask_run("hotels.xlsx", |_| {});
    let requests = site.server.paths().len();
    session.state.apply(Running::Start.into());
    session.run(Running::Stop.into());
    assert!(matches!(session.state.runner.phase, Phase::Stopped));
    assert_eq!(site.server.paths().len(), requests);
    assert_eq!(fs::read_dir(session.folder.path()).unwrap().count(), 0);
}

#[test]
fn a_run_goes_on_while_the_author_works_and_holds_up_quitting() {
    let mut session = Session::taught();
    session.save_as("shop");
    let file = session.ask_run("shop.csv", |_| {});
    session.state.apply(Running::Start.into());
    session.state.apply(Command::Cancel);
    session.state.apply(Command::Quit);
    assert!(matches!(session.state.dialog, Some(Dialog::Unsaved(_))));
    session.state.apply(Command::Cancel);
    session.run(Command::Choose(field("price")));
    assert_eq!(session.state.notice.unwrap().text, "3 records from 1 page saved in shop.csv");
    assert!(fs::read_to_string(file).unwrap().contains("Strainer"));
}

#[test]
fn a_relative_start_leads_to_the_same_pages_from_wherever_the_wrapper_is_written() {
    use wrapsmith_engine::{Source, Wrapper};
    for start in ["../page.html", "../{name}.html"] {
        let mut session = Session::taught();
        let root = session.folder.path().canonicalize().unwrap();
        let script = format!(
            "param name = 'page'\nstart '{start}'\nshop {{ item in //div {{ title = h3 }} }}"
        );
        session.run(Command::EditScript(script));
        let first = session.save_as("shop");
        assert!(session.files().0.contains(&format!("'{start}'")));
        let second = session.save_as("far/away/shop");
        session.run(Command::Ask(FileAction::Export));
        session.run(Command::UsePath(root.join("shop.wrap")));
        for wrapper in [first, second, root.join("shop.wrap")] {
            let start = Wrapper::open(&wrapper).unwrap().start(&Default::default());
            let Ok(Source::File(page)) = start else { panic!("no file") };
            assert_eq!(page.canonicalize().unwrap(), root.join("page.html"), "{wrapper:?}");
        }
    }
}

#[test]
fn unsaved_work_comes_back_until_it_is_saved_or_given_up() {
    let mut session = Session::at_home();
    assert!(session.home().abandoned().is_empty(), "a running wizard's copy is its own");
    session.run(Command::EditScript("shop { item in".into()));
    let before = session.files();
    for _ in 0..2 {
        session.restart();
        assert_eq!(session.state.keeper.abandoned.len(), 1);
        session.run(Keeping::Recover.into());
        assert_eq!(session.files(), before);
    }
    session.run(Command::DiscardEdit);
    assert_eq!(session.values("url"), ["/k", "/t", "/s"]);
    session.run(Command::Quit);
    session.run(Command::Proceed);
    session.restart();
    assert!(session.state.keeper.abandoned.is_empty());

    let mut session = Session::at_home();
    session.save_as("shop");
    session.restart();
    assert!(session.state.keeper.abandoned.is_empty());
}

#[test]
fn recovered_work_is_saved_in_its_folder_unless_that_has_changed() {
    for has_changed in [false, true] {
        let mut session = Session::at_home();
        let script = session.save_as("shop").join("wrapper.wrap");
        session.click(&["24"]);
        if has_changed {
            fs::write(&script, fs::read_to_string(&script).unwrap() + "# mine\n").unwrap();
        }
        session.restart();
        session.run(Keeping::Recover.into());
        session.run(Command::Save);
        assert_eq!(session.state.dialog.is_some(), has_changed);
        assert_eq!(fs::read_to_string(&script).unwrap().contains("price ="), !has_changed);
    }
}

#[test]
fn a_file_that_changes_on_the_disk_can_be_reloaded_or_overruled() {
    let mut session = Session::taught();
    let script = session.save_as("shop").join("wrapper.wrap");
    let saved = session.files().0;
    for (remark, answer, expected) in
        [("# one\n", Keeping::KeepMine, ""), ("# two\n", Keeping::Reload, "# two\n")]
    {
        session.run(Keeping::LookAtDisk.into());
        assert!(session.state.keeper.changed.is_empty());
        fs::write(&script, saved.clone() + remark).unwrap();
        session.run(Keeping::LookAtDisk.into());
        assert_eq!(session.state.keeper.changed, [PathBuf::from("wrapper.wrap")]);
        session.run(answer.into());
        session.run(Command::Save);
        assert_eq!(session.files().0, saved.clone() + expected);
        assert_eq!(fs::read_to_string(&script).unwrap(), saved.clone() + expected);
    }
}

#[test]
fn each_sample_project_opens_and_runs_from_the_program_alone() {
    let mut session = Session::at_home();
    for (name, ..) in SAMPLES {
        session.restart();
        session.run(Keeping::OpenSample(name).into());
        assert!(
            session.state.keeper.settings.recent[0]
                .starts_with(session.folder.path().canonicalize().unwrap())
        );
        let file = session.ask_run(&format!("{name}.csv"), |_| {});
        session.run(Running::Start.into());
        assert!(fs::read_to_string(file).unwrap().lines().count() > 5);
    }
}
