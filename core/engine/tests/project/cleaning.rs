use wrapsmith_engine::{Cleaning, Reading, Sample, Source};
use wrapsmith_learn::MarkKind;

use crate::reshaping::written;
use crate::{mark, path, taught};

#[test]
fn a_cleaning_outlasts_relearning() {
    let (mut project, _scratch) = taught();
    let cleaning = Cleaning {
        keeps_paragraphs: true,
        drops_footnotes: true,
        reading: Reading::Number(Some(".")),
    };
    project.clean(&path("shop/item/price"), cleaning).unwrap();
    mark(&mut project, "price", "b", MarkKind::NotValue);
    assert_eq!(project.relearn().unwrap().proposals, []);
    let rule = project.script().rule(&path("shop/item/price")).unwrap();
    assert!(rule.ends_with("i => paragraphs => no-footnotes => number('.')"), "{rule}");
    project.clean(&path("shop/item/price"), Cleaning::default()).unwrap();
    assert_eq!(project.script(), taught().0.script());
}

#[test]
fn the_values_settle_their_spelling_or_leave_it_to_the_author() {
    let (number, date) = (Reading::Number, Reading::Date);
    for (texts, asked, expected) in [
        ("12|40", number(None), vec![(number(None), "12")]),
        ("1.299|4,50", number(None), vec![(number(Some(",")), "1299")]),
        ("$1,299.00|1.299,00 €", number(None), vec![(number(None), "1299.00")]),
        (
            "1.299|sold out",
            number(None),
            vec![(number(Some(".")), "1.299"), (number(Some(",")), "1299")],
        ),
        ("03/04/2024|23/04/2024", date(None), vec![(date(Some("dmy")), "2024-04-03")]),
        (
            "03/04/2024",
            date(None),
            vec![(date(Some("dmy")), "2024-04-03"), (date(Some("mdy")), "2024-03-04")],
        ),
        ("03/04", date(None), vec![(date(Some("dm")), "--04-03"), (date(Some("md")), "--03-04")]),
        ("03/04|23/04", date(None), vec![(date(Some("dm")), "--04-03")]),
        ("3 May 2024", date(None), vec![(date(None), "2024-05-03")]),
    ] {
        let scratch = tempfile::TempDir::new().unwrap();
        let file = scratch.path().join("page.html");
        std::fs::write(&file, format!("<meta charset=utf-8><li>{}", texts.replace('|', "<li>")))
            .unwrap();
        let mut project = written("shop { item in //li { price = . } }");
        project.add_sample(Sample::fetch(&Source::File(file)).unwrap());
        let tried = project
            .try_cleaning(
                &path("shop/item/price"),
                Cleaning { reading: asked, ..Cleaning::default() },
            )
            .unwrap();
        let firsts =
            tried.iter().map(|it| (it.cleaning.reading, it.values[0].1.as_deref().unwrap()));
        assert_eq!(firsts.collect::<Vec<_>>(), expected, "{texts}");
        assert_eq!(tried[0].unread().next(), texts.contains("sold").then_some("sold out"));
    }
}
