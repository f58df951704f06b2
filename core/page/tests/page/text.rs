use crate::{page, select, texts};

#[test]
fn text_is_what_a_person_sees() {
    let seen = |html: &str| page(html).root().text();
    assert_eq!(seen("<table><td>12 Mill Lane<br>Leeds</td></table>"), "12 Mill Lane Leeds");
    assert_eq!(
        seen("<p>Teapot<script>track(7)</script><style>p{}</style><!-- x --></p>"),
        "Teapot"
    );
    assert_eq!(seen("<div>Tea<b>pot</b><p>12&nbsp;kg</p>\n  blue </div>"), "Teapot 12 kg blue");
}

#[test]
fn a_script_that_is_asked_for_gives_its_content() {
    assert_eq!(texts(select(&page("<script> {\"a\": 1} </script>"), "script")), ["{\"a\": 1}"]);
}

#[test]
fn lines_end_at_breaks_and_blocks() {
    let page = page("<div>one <b>two</b><br><br>three<p>four</p><font>five<br>six</font></div>");
    assert_eq!(texts(select(&page, "div")[0].lines()), ["one two", "three", "four", "five", "six"]);
}

#[test]
fn paragraphs_end_at_blank_lines_and_rules() {
    let page = page("<div>one<br>two<br> <br><b>three</b><hr>four<br></div>");
    assert_eq!(texts(select(&page, "div")[0].paragraphs()), ["one two", "three", "four"]);
}

#[test]
fn runs_end_before_the_next_start_or_stop() {
    let page = page("<dl><dt>A<dd>1<dd>2<dt>B<dd>3</dd><hr><dd>footer</dl><dl><dt>C</dl>");
    let runs = page.root().region().runs(&select(&page, "dt"), &select(&page, "hr"));
    assert_eq!(texts(runs.clone()), ["A 1 2", "B 3", "C"]);
    assert_eq!(texts(runs[0].children()), ["A", "1", "2"]);
    assert_eq!(texts(runs[0].runs(&select(&page, "dd")[1..2], &[])), ["2"]);
}

#[test]
fn a_heading_covers_what_follows_but_not_the_next_record() {
    let page = page(
        "<div><h2>North</h2></div><ul><li><h3>Ash</h3>old<li><h3>Elm</h3>tall</ul>
         <table><tr><th>South<tr><td>Fir<td>green</table>",
    );
    let headings =
        select(&page, "li, td").into_iter().map(|region| region.heading().unwrap().region());
    assert_eq!(texts(headings), ["North", "North", "South", "South"]);
}
