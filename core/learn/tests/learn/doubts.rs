use serde_json::json;
use wrapsmith_learn::Confidence;

use crate::taught::{Taught, list_of};

fn taught(third_fare: &str) -> Taught {
    let html = format!(
        "<table><tr><th>Port<th>Fare<tr><td>Oban<td>£4.50<tr><td>Uig<td>£6.00<tr><td>Wick<td>{third_fare}<tr><td>Ayr<td>£5.20</table>"
    );
    Taught::from_json(
        &list_of("port, fare?"),
        &html,
        &json!([{"port": "Oban", "fare": "£4.50"}, {"port": "Uig", "fare": "£6.00"}]),
        None,
    )
}

#[test]
fn a_tidy_page_leaves_no_doubt() {
    let learned = taught("£3.10").learned;
    assert!(learned.rules.iter().all(|rule| rule.confidence == Confidence::Sure), "{learned:?}");
    assert_eq!(learned.question, None);
}

#[test]
fn the_question_is_about_the_record_that_stands_out() {
    let learned = taught("Ask at the desk").learned;
    let question = learned.question.unwrap();
    assert_eq!(
        (question.record, question.text.contains("Ask at the desk")),
        (2, true),
        "{question:?}"
    );
    assert!(learned.rules.iter().any(|rule| rule.confidence != Confidence::Sure));
}

#[test]
fn examples_that_contradict_each_other_are_named() {
    let html = "<li><b>Oban</b><i>£4</i><li><b>Uig</b><i>£6</i>";
    let example = json!([{"port": "Oban", "fare": "£4"}]);
    let learned = Taught::from_json(&list_of("port, fare"), html, &example, Some(&example)).learned;
    assert!(
        learned
            .rules
            .iter()
            .any(|rule| rule.confidence == Confidence::Unsure && !rule.unmet.is_empty()),
        "{learned:?}"
    );
}
