use wrapsmith_engine::Finding;
use wrapsmith_learn::MarkKind;

use crate::{edit_rule, mark, path, project, records, taught};

#[test]
fn a_click_on_each_field_gives_all_records() {
    let expected = r#"{"name":"Café mug","price":"4.00"}
{"name":"Milk jug","price":"7.50"}
{"name":"Egg cup"}
"#;
    assert_eq!(records(&taught().0), expected);
    assert_eq!(
        project().0.preview(0).unwrap().extraction.findings,
        [Finding::NoRecord(path("shop/item"))]
    );
}

#[test]
fn a_rule_edited_by_hand_changes_only_by_an_accepted_proposal() {
    let (mut project, _scratch) = taught();
    let (learned, price) = (project.script().clone(), path("shop/item/price"));
    edit_rule(&mut project, "shop/item/price", "i => match('^\\d+')");
    let lesson = project.relearn().unwrap();
    assert!(records(&project).contains("\"price\":\"4\"") && project.is_hand_edited(&price));

    let [proposal] = &lesson.proposals[..] else { panic!("{lesson:?}") };
    project.accept(proposal).unwrap();
    assert_eq!(project.script(), &learned);
    assert!(!project.is_hand_edited(&price));
}

#[test]
fn a_rule_deleted_by_hand_stays_deleted() {
    let (mut project, _scratch) = taught();
    project.set_script(project.script().without_rule(&path("shop/item/price")));
    assert_eq!(project.relearn().unwrap().proposals[0].current, None);
    assert!(!records(&project).contains("price"));
}

#[test]
fn learned_rules_are_relative_to_records_selected_by_hand() {
    let (mut project, _scratch) = project();
    edit_rule(&mut project, "shop/item", "//li[i]");
    mark(&mut project, "name", "b", MarkKind::Value);
    project.relearn().unwrap();
    assert_eq!(records(&project), "{\"name\":\"Café mug\"}\n{\"name\":\"Milk jug\"}\n");
}

#[test]
fn a_learned_rule_goes_with_its_marks_or_its_field() {
    let (whole, _scratch) = taught();
    let price = path("shop/item/price");
    let (mut unmarked, mut narrowed, mut cleared) = (whole.clone(), whole.clone(), whole);
    unmarked.remove_marks(|_, mark| mark.field == price);
    unmarked.relearn().unwrap();
    narrowed.set_schema(narrowed.schema().without_field(&price).unwrap());
    edit_rule(&mut cleared, "shop/item/price", "i[1]");
    cleared.clear_field(&price);
    for project in [unmarked, narrowed, cleared] {
        assert_eq!((project.script().rule(&price), project.samples()[0].marks().len()), (None, 1));
        assert_eq!(records(&project).lines().count(), 3);
    }
}

#[test]
fn a_mark_replaces_the_one_that_it_contradicts() {
    let (mut project, _scratch) = project();
    mark(&mut project, "name", "b", MarkKind::Value);
    mark(&mut project, "name", "b", MarkKind::NotValue);
    let kinds: Vec<_> = project.samples()[0].marks().iter().map(|mark| mark.kind).collect();
    assert_eq!(kinds, [MarkKind::NotValue]);
}
