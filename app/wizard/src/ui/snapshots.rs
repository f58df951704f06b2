//! The panels around the page, and the dialogs.

use egui::{Key, Modifiers, Ui};
use egui_kittest::kittest::Queryable;
use wrapsmith_schema::Format;
use wrapsmith_script::Move;

use super::dialogs::Dialogs;
use super::rig::Rig;
use super::tree::{FieldTree, dtd_text, pages};
use super::{Commands, banners, shortcuts, welcome};
use crate::run::Form;
use crate::state::tests::{DTD, PAGE, Session, field};
use crate::state::{Command, Inspect, Running, State};

/// The rules are written out, so that no snapshot depends on what the learner prefers.
fn written(page: &str) -> Session {
    let mut session = Session::new(Some(DTD));
    session.open("page.html", page);
    let rules = "title = h3\n url = .//a/@href\n price = .//i\n tag = .//li";
    session.run(Command::EditScript(format!("shop {{ item in //div {{ {rules} }} }}")));
    session
}

/// The tree, with its keys and the dialogs that it leads to.
fn tree(session: Session) -> Rig {
    let (mut tree, mut dialogs) = (FieldTree::default(), Dialogs::default());
    Rig::new(session, [700.0, 640.0], move |ui, state, out| {
        out.extend(shortcuts::pressed(ui.ctx(), state));
        egui::Panel::left("tree").exact_size(256.0).show(ui, |ui| tree.show(ui, state, out));
        dialogs.show(ui.ctx(), state, out);
    })
}

fn dialog(session: Session) -> Rig {
    let mut dialogs = Dialogs::default();
    let show =
        move |ui: &mut Ui, state: &State, out: &mut Commands| dialogs.show(ui.ctx(), state, out);
    Rig::new(session, [960.0, 700.0], show)
}

impl Rig {
    fn press(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        self.harness.key_press_modifiers(modifiers, key);
        self.harness.run();
        self
    }

    fn type_text(&mut self, text: &str) -> &mut Self {
        self.press(Modifiers::COMMAND, Key::A).harness.event(egui::Event::Text(text.into()));
        self.harness.run();
        self
    }
}

#[test]
fn the_tree_renames_by_its_menu_and_moves_by_keys() {
    let mut rig = tree(written(PAGE));
    rig.click("shop/item/price").click("Field settings").snapshot("field_menu").click("Rename");
    rig.type_text("lost").press(Modifiers::NONE, Key::Escape);
    rig.press(Modifiers::NONE, Key::F2).type_text("cost").press(Modifiers::NONE, Key::Enter);
    rig.press(Modifiers::ALT, Key::ArrowUp);
    assert!(rig.state().schema().source().contains("(title, cost?, url, tag*)"));
}

#[test]
fn a_field_is_dragged_to_another_place() {
    let mut rig = tree(written(PAGE));
    let [from, to] =
        ["shop/item/tag", "shop/item/title"].map(|it| rig.harness.get_by_label(it).rect());
    let above = to.center_top() + egui::vec2(0.0, 3.0);
    rig.harness.hover_at(from.center());
    rig.harness.drag_at(from.center());
    for at in [to.center(), above] {
        rig.harness.hover_at(at);
        rig.harness.run();
    }
    rig.harness.drop_at(above);
    rig.harness.run();
    assert!(rig.state().schema().source().contains("(tag*, title, url, price?)"));
}

#[test]
fn the_clean_menu_shows_before_and_after_and_asks_what_is_meant() {
    let mut rig = tree(written(&PAGE.replace("24", "1.299[1]").replace("31", "sold out")));
    rig.click("shop/item/price")
        .click("Clean the values")
        .snapshot("clean_menu")
        .click("Clean: Drop footnote marks");
    rig.click("Clean the values").click("Clean: Number").snapshot("spelling");
    rig.click("A comma marks the decimals");
    assert!(rig.state().script_text().contains("=> no-footnotes => number(',')"));
}

#[test]
fn the_text_of_the_dtd_counts_once_it_is_valid_and_applied() {
    let mut rig = Rig::new(written(PAGE), [320.0, 400.0], dtd_text::show);
    rig.click("DTD text").type_text("<!ELEMENT shop (item*)>").snapshot("dtd_text");
    rig.type_text(&DTD.replace("tag", "label"));
    assert!(rig.state().rule(&field("tag")).is_some());
    rig.click("Apply");
    assert!(rig.state().rule(&field("label")).is_some());
}

#[test]
fn samples_show_whether_they_pass() {
    let mut session = written(PAGE);
    session.open("closed.html", "<h1>Closed</h1>");
    session.open("york.html", &PAGE.replace("Kettle", "Jug"));
    let mut rig = Rig::new(session, [256.0, 240.0], pages::show);
    rig.snapshot("pages").click("Remove closed");
    assert_eq!(rig.state().sample_names().count(), 2);
}

#[test]
fn the_run_dialog_names_the_same_command() {
    let mut session = written(PAGE);
    session.state.stand_in_folder("/projects/tea shop");
    session.run(Running::Ask.into());
    let form = session.state.runner.form.clone().unwrap();
    let (pages, file) = ("https://shop.example/?a=1&b=2".into(), "/projects/tea.csv".into());
    session.run(Running::Edit(Form { pages, file, ..form }).into());
    let mut rig = dialog(session);
    rig.click("each tag").click("Excel").snapshot("run_dialog");
    assert_eq!(rig.state().runner.form.as_ref().unwrap().format, Format::Xlsx);
}

#[test]
fn the_start_screen_lists_projects_below_any_banner() {
    let mut session = Session::new(None);
    session.run(Command::New);
    session.state.keeper.settings.note_recent("/projects/tea shop".as_ref());
    session.state.keeper.changed = vec!["schema.dtd".into(), "wrapper.wrap".into()];
    let show = |ui: &mut Ui, state: &State, out: &mut Commands| {
        banners::show(ui, state, out);
        welcome::show(ui, state, out);
    };
    Rig::new(session, [1000.0, 600.0], show).snapshot("start_screen");
}

#[test]
fn no_two_actions_share_their_keys_and_the_list_of_them_is_named() {
    let keys: Vec<_> = shortcuts::all().filter_map(|action| action.keys).collect();
    assert!(keys.iter().enumerate().all(|(at, own)| !keys[..at].contains(own)));
    let mut session = Session::new(None);
    session.run(Command::ShowKeys);
    assert!(dialog(session).click("Close").state().dialog.is_none());
}

#[test]
fn keys_that_come_in_one_frame_count_in_their_order() {
    let (context, session) = (egui::Context::default(), written(PAGE));
    let presses =
        [(Modifiers::NONE, Key::F11), (Modifiers::SHIFT, Key::F11), (Modifiers::NONE, Key::F11)];
    let event = |(modifiers, key)| egui::Event::Key {
        key,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers,
    };
    context.input_mut(|input| input.events = presses.map(event).into());
    let is_out = |it: &Command| matches!(it, Command::Inspect(Inspect::Step(Move::Out)));
    let commands = shortcuts::pressed(&context, &session.state);
    assert_eq!(commands.iter().map(is_out).collect::<Vec<_>>(), [false, true, false]);
}

/// The rig fails on a widget that has no name.
#[test]
fn the_whole_window_is_named_and_fits_at_its_smallest() {
    const SMALLEST: [f32; 2] = [960.0, 560.0];
    let mut panels = super::Panels::default();
    let mut rig =
        Rig::new(written(PAGE), SMALLEST, move |ui, state, out| out.extend(panels.show(ui, state)));
    for name in
        ["shop/item/price", "Table", "Rules", "Steps", "Inspect", "XML", "The DTD's text", "Run…"]
    {
        rig.click(name).harness.check_accessibility();
        for edge in ["Run…", "Address", "Field settings"] {
            let rect = rig.harness.get_by_label(edge).rect();
            assert!(
                rect.width() > 40.0 && rect.right() <= SMALLEST[0] && rect.bottom() <= SMALLEST[1],
                "{edge}: {rect}"
            );
        }
    }
}
