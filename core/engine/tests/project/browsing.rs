//! From what was done in Browse mode to a script, without the window.

use wrapsmith_engine::{
    Button, Fetcher, FieldKind, FilledField, FilledForm, Gesture, MarkKind, Project, Recording,
    Sight,
};
use wrapsmith_page::Url;
use wrapsmith_schema::Schema;
use wrapsmith_tests::{Server, members::html};

use crate::{DTD, mark};

const LIST: &str = "<ul><li><b>Kettle</b> <i>£20</i><li><b>Pan</b> <i>£9</i></ul>";

/// The project after the author saw `seen` at a site that serves `served`.
fn browsed(
    served: String,
    seen: &str,
    recording: impl FnOnce(&Url) -> Recording,
) -> (Project, Server) {
    let server = Server::new(move |_| html(&[], &served));
    let address: Url = server.address.parse().unwrap();
    let mut project = Project::new(Schema::parse(DTD).unwrap());
    let (recording, cookies) = (recording(&address), Vec::new());
    let sight = Sight { address, html: seen.into(), cookies };
    let browsed = project.replay(&Fetcher::browsing(), recording, sight, None).unwrap();
    assert!(browsed.fault.is_none(), "{:?}", browsed.fault);
    project.add_browsed(&browsed, true).unwrap();
    (project, server)
}

fn steps(project: &Project) -> String {
    project.script().way_by(wrapsmith_script::Steps::PLAIN)
}

#[test]
fn render_comes_with_the_first_field_that_the_plain_page_lacks() {
    let served = LIST.replace("£20", "…").replace("£9", "…") + "<p>From £20";
    let (mut project, _server) = browsed(served, LIST, |_| Recording::default());
    mark(&mut project, "name", "b", MarkKind::Value);
    project.relearn().unwrap();
    assert_eq!(steps(&project), "");
    mark(&mut project, "price", "i", MarkKind::Value);
    project.relearn().unwrap();
    assert_eq!(steps(&project), "render\n");

    project.set_script(project.script().without_steps(None).unwrap());
    project.relearn().unwrap();
    assert_eq!(steps(&project), "", "the author has the last word");
}

#[test]
fn a_list_with_load_more_is_rendered_though_its_start_is_plain() {
    let page = format!("{LIST}<button>Load more (12 left)</button>");
    let tab = Button { tag: "a b]".into(), text: "Tea's \"list\"".into(), attribute: None };
    let gestures = vec![Gesture::Pressed(tab), Gesture::Scrolled, Gesture::Scrolled];
    let (mut project, _server) =
        browsed(page.clone(), &page, |_| Recording { gestures, ..Recording::default() });
    mark(&mut project, "name", "b", MarkKind::Value);
    project.relearn().unwrap();
    let click = r#"click //*[visible-text() = concat('Tea', "'", 's "list"')]"#;
    let more = "more //button[contains(visible-text(), 'Load more (')]";
    assert_eq!(steps(&project), format!("render\n{click}\nscroll\n{more}\n"));
}

#[test]
fn names_and_values_from_a_page_stay_text() {
    let odd = ["a = secret password", "x'\nrender\n#", "q[\"a\"]", "9", "with", "$town", "Straße"];
    let inputs =
        odd.map(|name| format!("<input name=\"{}\">", name.replace('"', "&quot;"))).concat();
    let field = |(name, value): (&&str, &&str)| FilledField {
        name: (*name).into(),
        kind: FieldKind::Text,
        values: vec![value.replace('\n', " ")],
    };
    let fields: Vec<_> = odd.iter().zip(odd.iter().rev()).map(field).collect();
    let typed: Vec<_> = fields.iter().map(|it| Some(it.values.concat())).collect();
    let (project, server) = browsed(format!("<form method=post>{inputs}</form>"), LIST, |page| {
        let form =
            FilledForm { page: page.clone(), action: None, position: None, button: None, fields };
        Recording { forms: vec![form], ..Recording::default() }
    });
    let steps = project.script().steps(None);
    assert!(
        !steps.is_rendered()
            && steps.list().len() == 1
            && project.script().params().len() == odd.len()
    );
    let fixed = project.script().without_param("with").unwrap();
    assert!(fixed.source().contains(r#"with = 'q["a"]'"#), "{}", fixed.source());
    let posted = server.visits().into_iter().find(|visit| visit.method == "POST").unwrap();
    assert_eq!(odd.map(|name| posted.field(&name.replace('\n', "\r\n")))[..], typed);
}
