use wrapsmith_script::Move;

use super::{Direction, Inspect};
use crate::analysis::Flaw;
use crate::state::tests::{DTD, Session, field};
use crate::state::{Command, Effect, Tab, Take};

impl Session {
    /// The shop, with these rules for its items typed in.
    pub fn with_rules(rules: &str) -> Self {
        let mut session = Self::new(Some(DTD));
        session
            .run(Command::EditScript(format!("shop {{\n  item in //div {{\n{rules}\n  }}\n}}\n")));
        session
    }

    pub fn inspect(&mut self, command: Inspect) -> &mut Self {
        self.run(command.into());
        self
    }

    fn select_by(&mut self, words: &str, part: bool) {
        self.inspect(Inspect::Try(words.into())).inspect(Inspect::SelectMatch { index: 0, part });
    }

    fn selected(&self) -> String {
        self.state.selection.as_ref().unwrap().value(self.state.page().unwrap())
    }
}

#[test]
fn the_debugger_keeps_its_place_while_the_rule_is_mended() {
    let mut session = Session::with_rules("title = h3\nurl = h3/a/@href\nprice = i");
    session.inspect(Inspect::Step(Move::Record(2))).inspect(Inspect::Step(Move::Continue));
    assert_eq!(session.state.tab, Tab::Steps);
    let cause = session.state.inspection.diagnosis.clone().unwrap().causes.remove(0);
    session.inspect(Inspect::UseRule(field("price"), cause.nearest.unwrap().fix.unwrap().rule));
    assert_eq!(session.state.analysis.value_of(session.state.step.unwrap()), Some("31"));
    assert!(session.state.inspection.diagnosis.is_none());
}

#[test]
fn a_node_a_rule_and_a_field_each_lead_to_the_others() {
    let mut session = Session::with_rules("title = h3\nurl = h3/a/@href\nprice = p/i");
    let linked = |session: &Session| {
        let (state, step) = (&session.state, session.state.linked_step().unwrap());
        let line = state.analysis.xml.line(state.analysis.xml.line_near(step).unwrap());
        (
            state.linked_field().unwrap().name().to_owned(),
            line.trim().to_owned(),
            state.spotlight.len(),
        )
    };
    session.click(&["31"]);
    assert_eq!(linked(&session), ("price".into(), "<price>31</price>".into(), 1));
    session.inspect(Inspect::ShowRule(field("title")));
    assert_eq!(linked(&session), ("title".into(), "<title>Teapot</title>".into(), 3));
    session.run(Command::Choose(field("url")));
    assert_eq!(linked(&session), ("url".into(), "<url>/t</url>".into(), 3));
}

#[test]
fn the_xml_leads_past_a_record_that_the_key_drops() {
    let session = Session::with_rules("key url\ntitle = h3\nurl = count(ul)");
    let analysis = &session.state.analysis;
    let line =
        (0..analysis.xml.line_count()).find(|it| analysis.xml.line(*it).contains("Strainer"));
    assert_eq!(
        analysis.value_of(analysis.xml.step_at(line.unwrap(), 12).unwrap()),
        Some("Strainer")
    );
    assert_eq!([0, 1, 2].map(|row| analysis.table.is_repeat(row)), [false, true, false]);
}

#[test]
fn the_table_tells_a_lack_from_a_failed_check() {
    let session = Session::with_rules(
        "title = h3[a != 'Teapot']\nurl = h3/a/@href\nprice = p/b => number\ntag = ul/li",
    );
    let table = &session.state.analysis.table;
    assert_eq!(table.flaws(0), [(1, Flaw::Failed)]);
    assert_eq!((table.flaws(1).len(), table.flaws(2).len()), (0, 3));
    assert_eq!(table.flaws(3), [(2, Flaw::Empty)]);
}

#[test]
fn other_rules_come_with_their_counts_and_keep_the_conversion() {
    let mut session = Session::with_rules("title = h3\nprice = p/i => number");
    session.inspect(Inspect::ShowRule(field("price"))).inspect(Inspect::ListRules(true));
    let rules = session.state.other_rules().unwrap().to_vec();
    assert!(rules.iter().all(|other| other.rule.contains("=> number")), "{rules:?}");
    let labelled = rules.iter().find(|other| other.rule.contains("Price")).unwrap();
    assert_eq!((labelled.count, labelled.differing), (2, 1));
    session.inspect(Inspect::UseRule(field("price"), labelled.rule.clone()));
    assert_eq!(session.values("price"), ["24", "6"]);
}

#[test]
fn no_suggestion_replaces_what_is_being_typed() {
    let mut session = Session::with_rules("title = h3");
    session.run(Command::EditScript("shop { item in //div { title = h3[ } }".into()));
    session.inspect(Inspect::UseRule(field("title"), ".//a".into()));
    assert!(session.state.script_text().contains("h3[ }"));
    assert_eq!(session.state.script_diagnostic().unwrap().span.start, 35);
}

#[test]
fn the_keys_walk_to_parent_child_and_sibling() {
    let mut session = Session::new(None);
    session.select_by("steel", false);
    let mut walk = |direction| session.inspect(Inspect::Walk(direction)).selected();
    assert_eq!(
        [Direction::Next, Direction::Parent, Direction::Previous, Direction::Child].map(&mut walk),
        ["new", "steel new", "Price: 24", "Price:"]
    );
    session.select_by("rain", true);
    assert_eq!(session.selected(), "rain");
}

#[test]
fn an_attribute_is_picked_and_a_later_click_takes_its_namesake() {
    let mut session = Session::new(None);
    session.open(
        "page.html",
        "<li data-id=7><b>Ash</b><li data-id=8><b>Elm</b><li data-id=9><b>Oak</b>",
    );
    session.select_by("//li/@data-id", false);
    session.run(Command::AddField { name: "id".into(), repeats: false });
    let id = session.state.field_named("id").unwrap().clone();
    assert_eq!(
        (session.state.analysis.count(&id), session.state.take_of(&id)),
        (Some(3), Take::Attribute)
    );
    session.select_by("Oak", false);
    session.run(Command::Choose(id.clone()));
    let marked: Vec<_> = session.state.value_marks(&id).map(|(_, node)| node.value()).collect();
    assert_eq!(marked, ["7", "9"]);
}

#[test]
fn a_selected_text_becomes_an_annotation_and_a_cross_rejects_a_guess() {
    let mut session = Session::new(Some(DTD));
    session.click(&["Kettle", "Kettle", "24", "steel"]);
    session.select_by("Price:", false);
    session.inspect(Inspect::Annotate(field("price")));
    assert_eq!(session.values("price"), ["24", "6"]);
    let clay = session
        .state
        .analysis
        .outlines
        .iter()
        .rfind(|it| it.is_guess && it.colour == session.state.fields.colour(&field("tag")));
    let place = clay.unwrap().place.clone();
    session.inspect(Inspect::Cross { place, record: false });
    assert!(!session.values("tag").contains(&"clay"));
}

#[test]
fn a_very_long_page_shows_its_first_records_before_all_are_learned() {
    let mut session = Session::new(Some(DTD));
    let item = |number| format!("<li><b>Pot {number}</b>{}", "<i></i>".repeat(60));
    session.open("long.html", &(1..=600).map(item).collect::<String>());
    session.state.apply(session.pick("Pot 2"));
    let jobs = session.state.take_effects().into_iter().filter_map(|effect| match effect {
        Effect::Run(job) => Some(job()),
        _ => None,
    });
    let (sketches, others): (Vec<_>, Vec<_>) =
        jobs.partition(|it| matches!(it, Command::Inspect(_)));
    sketches.into_iter().for_each(|sketch| session.state.apply(sketch));
    assert!((2..100).contains(&session.values("title").len()) && session.state.summary().is_none());
    assert_eq!(session.state.rule(&field("title")), None);
    others.into_iter().for_each(|result| session.run(result));
    assert_eq!(session.state.analysis.count(&field("title")), Some(600));
}
