//! The state on its own, with its jobs run on the spot.

mod keeping;
mod navigating;
mod shaping;
mod typing;
mod undoing;

use tempfile::TempDir;

use super::*;
use crate::view::Pick;

pub const DTD: &str = "<!ELEMENT shop (item*)> <!ATTLIST shop town CDATA #IMPLIED>
    <!ELEMENT item (title, url, price?, tag*)>
    <!ELEMENT title (#PCDATA)> <!ELEMENT url (#PCDATA)> <!ELEMENT price (#PCDATA)> <!ELEMENT tag (#PCDATA)>";

pub const PAGE: &str = "<h1>Leeds</h1>
    <div class=item><h3><a href=/k>Kettle</a></h3><p><b>Price:</b> <i>24</i></p><ul><li>steel<li>new</ul></div>
    <div class=item><h3><a href=/t>Teapot</a></h3><p><b>Was:</b> <i>31</i></p><ul><li>clay</ul></div>
    <div class=item><h3><a href=/s>Strainer</a></h3><p><b>Price:</b> <i>6</i></p></div>";

pub struct Session {
    pub state: State,
    pub folder: TempDir,
}

impl Session {
    pub fn new(dtd: Option<&str>) -> Self {
        let mut session = Self { state: State::default(), folder: TempDir::new().unwrap() };
        session.open("page.html", PAGE);
        dtd.into_iter().for_each(|dtd| session.open("shop.dtd", dtd));
        session
    }

    pub fn open(&mut self, name: &str, content: &str) {
        let file = self.folder.path().join(name);
        std::fs::write(&file, content).unwrap();
        self.run(Command::Open(vec![Target::Any(file.into())]));
    }

    pub fn run(&mut self, command: Command) {
        self.state.apply(command);
        for effect in self.state.take_effects() {
            if let Effect::Run(job) = effect {
                self.run(job());
            }
        }
    }

    /// A click on the element that holds this text.
    pub fn pick(&self, text: &str) -> Command {
        let mut nodes = self.state.page().unwrap().root().descendants();
        let node = nodes.find(|node| node.value().trim() == text).unwrap().parent().unwrap().id();
        Command::Pick(Pick { node, caret: None, to: None, at: [0.0; 2], menu: false })
    }

    pub fn click(&mut self, texts: &[&str]) {
        for text in texts {
            self.run(self.pick(text));
        }
    }

    pub fn values(&self, name: &str) -> Vec<&str> {
        let (analysis, field) = (&self.state.analysis, field(name));
        let steps = analysis.trace.steps.iter().enumerate().filter(|(_, step)| step.field == field);
        steps.filter_map(|(index, _)| analysis.value_of(index)).collect()
    }

    pub fn files(&self) -> (String, String) {
        (self.state.script_text().into(), self.state.project().schema().source().into())
    }
}

impl State {
    /// Names a folder that is the same on every machine, for a snapshot.
    pub fn stand_in_folder(&mut self, folder: &str) {
        self.folder = Some(folder.into());
    }
}

pub fn field(name: &str) -> FieldPath {
    format!("shop/item/{name}").parse().unwrap()
}

#[test]
fn each_click_fills_the_next_field_and_a_url_takes_the_link() {
    let mut session = Session::new(Some(DTD));
    session.click(&["Kettle", "Teapot", "24", "steel", "Leeds"]);
    assert_eq!(session.values("url"), ["/k", "/t", "/s"]);
    assert_eq!(session.values("tag"), ["steel", "new", "clay"]);
    assert_eq!(session.state.summary().unwrap().text, "3 records, valid against the DTD.");
    assert_eq!(session.state.awaited(), None);
}

#[test]
fn the_xml_and_the_table_lead_back_to_each_value() {
    let mut session = Session::new(Some(DTD));
    session.click(&["Kettle", "Kettle", "24", "steel", "Leeds"]);
    let Analysis { xml, table, trace, .. } = &*session.state.analysis;
    let value_at = |text: &str| {
        let line = (0..xml.line_count()).find(|line| xml.line(*line).contains(text)).unwrap();
        session
            .state
            .analysis
            .value_of(xml.step_at(line, xml.line(line).find(text).unwrap()).unwrap())
    };
    for text in ["Leeds", "Teapot", "new", "clay", "/s"] {
        assert_eq!(value_at(text), Some(text));
    }
    let cell = |row, column| {
        table
            .cell(row, column, trace)
            .iter()
            .filter_map(|step| session.state.analysis.value_of(*step))
            .collect::<Vec<_>>()
    };
    assert_eq!([cell(0, 3), cell(2, 3), cell(2, 4)], [vec!["steel", "new"], vec![], vec!["Leeds"]]);
}

#[test]
fn a_click_on_a_lit_value_asks_and_can_reject_it() {
    let mut session = Session::new(Some(DTD));
    session.click(&["Kettle", "Kettle", "24", "steel"]);
    session.click(&["new"]);
    assert_eq!(session.state.analysis.count(&"shop/@town".parse().unwrap()), None);
    let step = session.state.selection.as_ref().unwrap().steps[0];
    session.run(Command::Reject(step));
    assert!(!session.values("tag").contains(&"new"));

    session.click(&["new"]);
    session.run(Command::Undo);
    session.run(Command::Undo);
    assert_eq!(session.values("tag"), ["steel", "new", "clay"]);
}

#[test]
fn a_picked_annotation_becomes_a_condition_of_the_rule() {
    let mut session = Session::new(Some(DTD));
    session.click(&["Kettle", "Kettle", "24"]);
    session.run(Command::Choose(field("price")));
    session.run(Command::PickLabel);
    session.click(&["Price:"]);
    assert_eq!(session.state.annotation(&field("price")).as_deref(), Some("Price:"));
    assert_eq!(session.values("price"), ["24", "6"]);
}

#[test]
fn selecting_more_of_a_clicked_text_replaces_the_click() {
    let mut session = Session::new(Some(DTD));
    session.click(&["Kettle", "Kettle", "24", "24"]);
    let wider = session.state.selection.as_ref().unwrap().wider(session.state.page().unwrap());
    session.run(Command::Select(wider.unwrap()));
    session.run(Command::Choose(field("price")));
    assert_eq!(session.state.value_marks(&field("price")).count(), 1);
    assert_eq!(session.values("price").first(), Some(&"Price: 24"));
}

#[test]
fn a_field_can_turn_from_text_to_link() {
    let mut session = Session::new(Some(DTD));
    session.click(&["Kettle"]);
    session.run(Command::Choose(field("title")));
    session.run(Command::SetTake(Take::Picture));
    assert_eq!(
        session.state.notice.as_ref().unwrap().text,
        "what you clicked for title has no picture"
    );
    session.run(Command::SetTake(Take::Link));
    assert_eq!(session.values("title"), ["/k", "/t", "/s"]);
}

#[test]
fn a_named_field_is_required_only_if_every_record_has_it() {
    let mut session = Session::new(None);
    for (text, name, repeats) in [("Kettle", "product name", false), ("steel", "tag", true)] {
        session.click(&[text]);
        session.run(Command::AddField { name: name.into(), repeats });
    }
    assert!(session.files().1.contains("(product_name, tag*)"), "{}", session.files().1);
}

#[test]
fn clicks_made_while_the_learner_works_are_all_learned_and_exported() {
    let mut session = Session::new(Some(DTD));
    for text in ["Kettle", "Kettle", "24"] {
        session.state.apply(session.pick(text));
    }
    let file = session.folder.path().join("shop.wrap");
    session.state.apply(Command::Ask(FileAction::Export));
    session.run(Command::UsePath(file.clone()));
    assert_eq!(session.values("price").first(), Some(&"24"));
    assert!(std::fs::read_to_string(&file).unwrap().contains("price ="));
}

#[test]
fn a_page_replaces_the_last_until_something_is_taught_and_then_joins_it() {
    let mut session = Session::new(Some(DTD));
    session.open("york.html", &PAGE.replace("Kettle", "Jug"));
    assert_eq!(session.state.sample_names().count(), 1);
    session.click(&["Jug"]);
    session.open("hull.html", &PAGE.replace("Kettle", "Urn"));
    assert_eq!(session.values("title"), ["Urn", "Teapot", "Strainer"]);
    session.run(Command::ShowSample(0));
    assert_eq!(session.values("title"), ["Jug", "Teapot", "Strainer"]);
}

#[test]
fn exporting_over_another_file_asks_first() {
    let mut session = Session::new(Some(DTD));
    session.click(&["Kettle"]);
    let file = session.folder.path().join("shop.dtd");
    session.run(Command::Ask(FileAction::Export));
    session.run(Command::UsePath(file.clone()));
    assert_eq!(std::fs::read_to_string(&file).unwrap(), DTD);
    session.run(Command::Proceed);
    assert!(std::fs::read_to_string(&file).unwrap().contains("title ="));
}

#[test]
fn a_script_that_is_being_typed_survives_a_click_and_holds_up_quitting() {
    let mut session = Session::new(Some(DTD));
    session.run(Command::EditScript("shop { item in //div { titel = h3 } }".into()));
    assert!(session.state.script_fault().unwrap().contains("did you mean `title`?"));
    session.click(&["Kettle"]);
    assert!(session.state.script_text().contains("titel"));
    session.run(Command::Quit);
    assert!(matches!(session.state.dialog, Some(Dialog::Unsaved(_))));
}
