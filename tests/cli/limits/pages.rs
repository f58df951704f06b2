use wrapsmith_page::{MAX_ATTRIBUTES, MAX_BYTES, MAX_COLUMNS, MAX_DEPTH, MAX_NODES};

use super::{FIRST_PARAGRAPH, MIB, assert_read, numbered, run};

#[test]
fn nesting() {
    let nested = |depth| run(FIRST_PARAGRAPH, "<span>".repeat(depth) + "<p>end");
    assert_read(nested(MAX_DEPTH as usize - 4));
    nested(100_000).ends_with(4, "line 1: elements are nested deeper than the limit of 5000");
}

#[test]
fn nesting_in_json() {
    let nested = |depth| {
        run(FIRST_PARAGRAPH, format!("{}\"end\"{}", "{\"p\":".repeat(depth), "}".repeat(depth)))
    };
    assert_read(nested(500));
    nested(100_000).ends_with(4, "the JSON is nested deeper than the limit of 500");
}

#[test]
fn a_page_that_is_too_large() {
    run(FIRST_PARAGRAPH, "x".repeat(MAX_BYTES + 1)).ends_with(4, "64 MiB");
}

#[test]
fn attributes() {
    let wide = |count| run(FIRST_PARAGRAPH, format!("<p{}>end", numbered(" a#", count)));
    assert_read(wide(MAX_ATTRIBUTES));
    wide(MAX_ATTRIBUTES + 1).ends_with(4, "more attributes than the limit of 5000");
}

#[test]
fn nodes() {
    // The builder copies the open element, with its attributes, into each paragraph.
    let with_nodes = |count: usize| {
        let page = format!("<p>end<b{}>{}", numbered(" a#", 997), "<p>x".repeat(count / 1000 - 1));
        run(FIRST_PARAGRAPH, page)
    };
    assert_read(with_nodes(MAX_NODES - 2000));
    with_nodes(MAX_NODES + 1000).ends_with(4, "more nodes than the limit of 5000000");
}

#[test]
fn markup_that_multiplies_the_work() {
    let copied = format!("<p><b id={}>{}", "x".repeat(MIB), "<p>x".repeat(100_000));
    run(FIRST_PARAGRAPH, copied).ends_with(4, "more text than the limit of 256 MiB");
    let deep_and_long = "<span>".repeat(4900) + &"<wbr>".repeat(100_000);
    run(FIRST_PARAGRAPH, deep_and_long).ends_with(4, "past the limit of what can be untangled");
}

#[test]
fn wide_cells_take_no_more_room_than_others() {
    let rows = "<tr><th>a<th colspan=99999>b<tr><td>1<td>2".repeat(10_000);
    let finished = run("all { count = count(//table/column('b')) }", format!("<table>{rows}"));
    assert_eq!(finished.done().json()["count"], "10000");
}

#[test]
fn columns_of_a_table() {
    let wide = |count: usize| {
        let (heads, cells) = ("<th>a".repeat(count - 1), "<td>1".repeat(count - 1));
        run(
            "all { text = //tr[2]/column('b') }",
            format!("<table><tr>{heads}<th>b<tr>{cells}<td>end"),
        )
    };
    assert_read(wide(MAX_COLUMNS));
    wide(MAX_COLUMNS + 1).ends_with(3, "wider than the limit of 1000 columns");
}

#[test]
fn json_inside_a_page_is_refused_where_a_rule_asks_for_it() {
    let page =
        format!("<script>deep = {}</script><script>flat = {{p: 'end'}}</script>", "[".repeat(501));
    assert_read(run("all { text = json('flat')/p }", &page));
    for call in ["json()", "json('deep')", "json(//script)"] {
        run(&format!("all {{ text = {call}/p }}"), &page)
            .ends_with(3, "the JSON in the page is nested deeper than the limit of 500");
    }
}
