use crate::{page, select, texts};

fn after(html: &str, label: &str) -> Vec<String> {
    texts(page(html).root().region().after(label))
}

#[test]
fn the_value_is_found_beside_its_label_in_any_markup() {
    for html in [
        "<p>Phone: 555 <i>0100</i><br>Fax: 1",
        "<p><b>Phone:</b> 555 0100 <b>Fax:</b> 1",
        "<p><b>PHONE</b>: 555 0100<p>Fax: 1",
        "<p><b>Phone:</b><br>555 0100<br>open late",
        "<dl><dt>Phone:<dd>555 0100<dt>Fax:<dd>1</dl>",
        "<table><tr><td><b>Phone&nbsp;:</b><td>555 0100<tr><td>Fax:<td>1</table>",
    ] {
        assert_eq!(after(html, "Phone:"), ["555 0100"], "{html}");
    }
    assert_eq!(after("<p>Directed by Ida Lind", "Directed by"), ["Ida Lind"]);
}

#[test]
fn an_empty_value_never_takes_its_neighbours() {
    for html in [
        "<p>Fax:<br>Phone: 555",
        "<p><b>Fax:</b> <b>Phone:</b> 555",
        "<p><b>Fax:</b></p><p><b>Phone:</b> 555",
        "<dl><dt>Fax:<dt>Phone:<dd>555</dl>",
        "<table><tr><td>Fax:<td><tr><td>Phone:<td>555</table>",
        "<ul><li>Fax:<li>555</ul>",
    ] {
        assert_eq!(after(html, "Fax:").concat(), "", "{html}");
    }
}

#[test]
fn part_of_a_longer_label_is_not_the_label() {
    assert!(after("<p>List price: 9", "Price:").is_empty());
    assert!(after("<p>Prices vary", "Price").is_empty());
    assert_eq!(after("<p>Price per night: 9<p>Price: 7", "Price"), ["7"]);
    assert_eq!(after("<p>Town: Leeds Price: 7", "Price:"), ["7"]);
}

#[test]
fn a_label_names_only_the_value_that_it_leads_to() {
    let page = page("<p>Directed by <i>Ida</i> Featuring: <i>Bo</i> <i>Fax 12</i>");
    let labelled =
        |label| select(&page, "i").iter().map(|value| value.is_labelled(label)).collect::<Vec<_>>();
    assert_eq!(labelled("Directed by"), [true, false, false]);
    assert_eq!(labelled("Featuring"), [false, true, false]);
    assert_eq!(labelled("Fax"), [false, false, true]);
}
