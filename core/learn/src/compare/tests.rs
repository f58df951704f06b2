use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};

use super::*;

/// Each change, with the text of its node on the new page or else on the old.
fn changes(old: &str, new: &str) -> Vec<String> {
    let (old, new) = (Page::from_html(old).unwrap(), Page::from_html(new).unwrap());
    let describe = |change: &Change| {
        let node = change.new.and_then(|id| new.node(id)).or_else(|| old.node(change.old?));
        format!("{} {}", change.kind.name(), node.unwrap().text())
    };
    compare(&old, &new).changes.iter().map(describe).collect()
}

#[test]
fn each_kind_of_change_is_found_at_its_outermost_node() {
    let old = "<h1>Crockery</h1><ul><li>Blue mug<li>Teapot<li>Egg cup</ul><p>Call <b>today</b></p><i>£4</i>";
    let new = "<h1>Crockery</h1><ul><li>Egg cup<li>Blue mug<li>Teapot</ul><i>£5</i><div>Free <b>post</b></div>";
    assert_eq!(
        changes(old, new),
        ["deleted Call today", "inserted Free post", "moved Egg cup", "changed £5"]
    );
}

#[test]
fn a_part_moves_to_another_parent() {
    let old = "<main><h1>Crockery</h1><p>Open daily</p></main><footer>Est. 1921</footer>";
    let new = "<main><h1>Crockery</h1></main><footer>Est. 1921<p>Open daily</p></footer>";
    assert_eq!(changes(old, new), ["moved Open daily"]);
}

#[test]
fn containers_scripts_and_white_space_change_nothing_but_a_class_does() {
    let old = "<h1>Crockery</h1><p class=lead>Open  daily</p><script>a()</script>";
    let new =
        "<title>New</title><div><div><h1>Crockery</h1>\n<p class=intro>Open\ndaily</p></div></div>";
    assert_eq!(changes(old, new), ["changed Open daily"]);
}

#[test]
fn deep_and_wide_pages_are_compared() {
    let deep = "<div>".repeat(3000);
    assert_eq!(changes(&format!("{deep}Teapot"), &format!("{deep}Kettle")), ["changed Kettle"]);
    let wide = "<p>Same</p>".repeat(20_000);
    assert_eq!(changes(&wide, &format!("{wide}<p>Other")), ["inserted Other"]);
}

fn markup() -> impl Strategy<Value = String> {
    let pieces =
        ["<div>", "</div>", "<p class=a>", "<b id=x>", "</b>", "<li>", "Teapot ", "Mug ", "7"];
    prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..30).prop_map(|it| it.concat())
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_page_equals_itself(page in markup()) {
        prop_assert_eq!(changes(&page, &page), [""; 0]);
    }

    #[test]
    fn every_new_text_is_paired_once_or_inserted(old in markup(), new in markup()) {
        let (old, new) = (Page::from_html(&old).unwrap(), Page::from_html(&new).unwrap());
        let Comparison { changes, pairs } = compare(&old, &new);
        let inserted = changes.iter().filter(|it| it.kind == ChangeKind::Inserted);
        let inserted: Vec<_> = inserted.filter_map(|it| new.node(it.new?)).collect();
        for text in new.root().region().visible_texts() {
            let paired = pairs.iter().filter(|(_, own)| *own == text.id()).count();
            prop_assert_eq!(paired + inserted.iter().filter(|it| it.contains(text)).count(), 1);
        }
    }
}
