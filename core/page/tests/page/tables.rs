use crate::{page, select, texts};

fn column(html: &str, heading: &str) -> Vec<String> {
    let page = page(html);
    select(&page, "tr").into_iter().map(|row| texts(row.column(heading)).join("|")).collect()
}

const SPANS: &str = "<table><tr><th>City<th colspan=2>Hotel<th>Price
    <tr><td rowspan=2>Leeds<td>Ash<td>3 stars<td>70<tr><td>Elm<td>2 stars<td>55</table>";

#[test]
fn columns_are_those_of_the_grid_and_a_spanning_cell_is_in_each_row() {
    assert_eq!(column(SPANS, "City"), ["", "Leeds", "Leeds"]);
    assert_eq!(column(SPANS, "hotel"), ["", "Ash|3 stars", "Elm|2 stars"]);
    assert_eq!(column(SPANS, "Price"), ["", "70", "55"]);
}

#[test]
fn a_cell_tells_whether_it_is_in_the_column() {
    let page = page(SPANS);
    assert_eq!(
        texts(select(&page, "td").into_iter().flat_map(|cell| cell.column("Price"))),
        ["70", "55"]
    );
}

#[test]
fn headings_may_be_plain_cells_below_a_title() {
    let html = "<table><tr><td colspan=2>Rooms<tr><td>Name<td>Price:<tr><td>Ash<td>70</table>";
    assert_eq!(column(html, "Price"), ["", "", "70"]);
}

#[test]
fn a_cell_that_fills_its_row_is_in_no_column() {
    let html =
        "<table><tr><th>Name<th>Price<tr><td>Ash<td>70<tr><td colspan=2>Closed in May</table>";
    assert_eq!(column(html, "Name"), ["", "Ash", ""]);
}

#[test]
fn later_headings_replace_earlier_ones() {
    let html = "<table><tr><th>Name<th>Price<tr><td>Ash<td>70<tr><th>Price<th>Name<tr><td>55<td>Elm</table>";
    assert_eq!(column(html, "Price"), ["", "70", "", "55"]);
}
