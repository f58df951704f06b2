use egui::Key;
use wrapsmith_script::Move;

use super::Tabs;
use crate::state::tests::{Session, field};
use crate::state::{Command, Inspect, Tab};
use crate::ui::rig::Rig;
use crate::ui::{path_bar, selection_menu};

const RULES: &str = "    title = h3\n    url   = h3/a/@href\n    price = after('Price:') => number";

fn tab(tab: Tab) -> Rig {
    let (mut session, mut inspector) = (Session::with_rules(RULES), Tabs::default());
    session.run(Command::ShowTab(tab));
    Rig::new(session, [360.0, 560.0], move |ui, state, out| inspector.show(ui, state, out))
}

impl Rig {
    fn inspect(&mut self, command: Inspect) -> &mut Self {
        self.harness.state_mut().inspect(command);
        self.harness.run();
        self
    }
}

#[test]
fn the_debugger_stops_at_an_empty_result_and_says_why() {
    let mut rig = tab(Tab::Steps);
    rig.click("Continue").snapshot("steps_empty").click("Previous record").click("Over");
    assert_eq!(rig.state().linked_record(), Some(2));
    rig.inspect(Inspect::Step(Move::Record(1))).inspect(Inspect::Step(Move::Rule(field("price"))));
    rig.click("In").snapshot("steps_filter");
}

#[test]
fn the_table_leads_to_its_empty_cell_and_the_xml_to_a_rule() {
    tab(Tab::Table).click("price: 1 empty").snapshot("table");
    tab(Tab::Xml).click("    <price>6</price>").snapshot("xml");
}

#[test]
fn the_editor_completes_indents_and_points_at_a_fault() {
    let mut rig = tab(Tab::Rules);
    rig.click("Break on url").inspect(Inspect::ShowRule(field("price")));
    assert!(rig.state().inspection.breaks.rules.contains(&field("url")));
    rig.harness.ctx.memory_mut(|memory| memory.request_focus(egui::Id::unique("script")));
    rig.harness.run();
    rig.key(Key::Enter).write("ta").snapshot("rules_completion").key(Key::Tab).write("ul/li");
    assert!(
        rig.state().script_text().contains("number\n    tag = ul/li\n"),
        "{}",
        rig.state().script_text()
    );
    assert_eq!(rig.harness.state().values("tag"), ["steel", "new", "clay"]);
    assert_eq!(rig.state().linked_field(), Some(&field("tag")));
    rig.write(" => uper").snapshot("rules_fault");
}

#[test]
fn the_editor_finds_text_and_lists_other_rules() {
    let mut rig = tab(Tab::Rules);
    rig.inspect(Inspect::ShowRule(field("price"))).click("Other rules");
    rig.inspect(Inspect::Find { may_be_script: true })
        .write("H3")
        .key(Key::Enter)
        .snapshot("rules_find");
}

#[test]
fn a_completion_may_move_what_was_found_across_wide_letters() {
    let mut rig = tab(Tab::Rules);
    let rules = format!("{RULES}\n    # {}", "é".repeat(30) + "¦");
    let script = format!("shop {{\n  item in //div {{\n{rules}\n  }}\n}}\n");
    rig.harness.state_mut().run(Command::EditScript(script));
    rig.inspect(Inspect::Find { may_be_script: true }).write("¦");
    rig.harness.ctx.memory_mut(|memory| memory.stop_text_input());
    rig.inspect(Inspect::ShowRule(field("price")));
    rig.harness.ctx.memory_mut(|memory| memory.request_focus(egui::Id::unique("script")));
    rig.harness.run();
    rig.write(" => upp").write("e").key(Key::Tab);
    assert!(rig.state().script_text().contains("=> upper\n"), "{}", rig.state().script_text());
}

#[test]
fn enter_in_the_empty_box_does_not_select_what_the_next_letter_finds() {
    let mut rig = tab(Tab::Inspect);
    rig.inspect(Inspect::Find { may_be_script: false }).key(Key::Enter).write("T").write("eapot");
    assert_eq!(rig.state().inspection.words, "Teapot");
    assert!(rig.state().selection.is_none());
}

#[test]
fn the_tree_and_the_source_follow_what_the_box_finds() {
    let mut rig = tab(Tab::Inspect);
    rig.inspect(Inspect::Find { may_be_script: false })
        .write("p > i")
        .key(Key::ArrowDown)
        .key(Key::Enter);
    assert_eq!(rig.state().path_node().unwrap().text(), "31");
    rig.snapshot("inspect_tree").click("Source").snapshot("inspect_source");
}

#[test]
fn two_pins_are_compared_and_generalised() {
    let mut session = Session::new(None);
    for text in ["Kettle", "Strainer"] {
        session.click(&[text]);
        session.run(Command::TogglePin(session.state.path_node().unwrap().id()));
    }
    let mut rig = Rig::new(session, [900.0, 130.0], path_bar::show);
    rig.snapshot("path_bar").click("Show all 3");
    assert_eq!(rig.state().matches().unwrap().found[1].text, "Teapot");
}

#[test]
fn the_menu_of_a_selection_offers_its_link_and_attributes() {
    let mut session = Session::with_rules(RULES);
    session.run(Command::Cancel);
    session.click(&["Teapot"]);
    let show = move |ui: &mut egui::Ui, state: &_, out: &mut _| {
        selection_menu::show(ui.ctx(), ui.max_rect(), state, out)
    };
    Rig::new(session, [600.0, 560.0], show).click("Attribute…").snapshot("selection_menu");
}
