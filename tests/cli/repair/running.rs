//! `run --repair`.

use wrapsmith_tests::Scratch;

use super::shop::{Classes, DTD, Design, Shape};
use super::{learned, run};

fn shop() -> (Scratch, Design, Design) {
    let (old, new) =
        (Design::new(Shape::Table, Classes::Plain), Design::new(Shape::Cards, Classes::Reworded));
    let scratch = learned(DTD, &old.page(0..8), &old.records(0..2));
    scratch.write("new.html", new.page(8..15));
    (scratch, old, new)
}

#[test]
fn a_sure_repair_is_used_and_left_beside_the_original() {
    let (scratch, _, new) = shop();
    let script = scratch.read("old/wrapper.wrap");
    for _ in 0..2 {
        let finished =
            run(&scratch, "old --repair", "new.html").ends_with(0, "old.repaired for review");
        assert_eq!(finished.json(), new.records(8..15));
    }
    assert_eq!(scratch.read("old/wrapper.wrap"), script);
    assert_eq!(run(&scratch, "old.repaired", "new.html").done().json(), new.records(8..15));
}

#[test]
fn pages_of_both_layouts_give_all_their_records_once() {
    let (scratch, old, _) = shop();
    let finished = run(&scratch, "old --repair", "old.html new.html").ends_with(0, "going on");
    assert_eq!(finished.json(), old.records(0..15));
}

#[test]
fn without_a_break_or_a_sure_repair_it_is_a_plain_run() {
    let (scratch, old, new) = shop();
    assert_eq!(run(&scratch, "old --repair", "old.html").done().json(), old.records(0..8));
    scratch.write("new.html", Design { fields: vec![0, 1, 2, 5], ..new }.page(8..15));
    scratch.wrapsmith("run old new.html --repair -o out.json").ends_with(3, "no sure repair");
    assert!(scratch.path("out.partial.json").exists());
    assert!(!scratch.path("out.json").exists() && !scratch.path("old.repaired").exists());
}
