//! The DTD as an editor, clean values, and several samples.

use super::*;

impl Session {
    pub fn taught() -> Self {
        let mut session = Self::new(Some(DTD));
        session.click(&["Kettle", "Kettle", "24", "steel"]);
        session
    }

    pub fn act(&mut self, path: &str, action: FieldAction) {
        self.run(Shaping::Act(Some(field(path)), action).into());
    }

    /// Names each value as a field of its own.
    pub fn named(page: &str, fields: &[(&str, &str)]) -> Self {
        let mut session = Self { state: State::default(), folder: TempDir::new().unwrap() };
        session.open("page.html", &format!("<meta charset=utf-8>{page}"));
        for (text, name) in fields {
            session.click(&[text]);
            session.run(Command::AddField { name: (*name).into(), repeats: false });
        }
        session
    }

    fn names(&self) -> String {
        self.state.fields.rows().iter().map(|row| row.field.name()).collect::<Vec<_>>().join(" ")
    }
}

#[test]
fn a_field_keeps_its_values_and_stays_chosen_wherever_it_goes() {
    let mut session = Session::taught();
    let prices = session.values("price").join(" ");
    session.run(Command::Choose(field("price")));
    for action in [FieldAction::Up, FieldAction::Up, FieldAction::Nest] {
        session.run(Shaping::Act(None, action).into());
    }
    session.run(Shaping::Name(Some("best offer".into())).into());
    session.act("title", FieldAction::Nest);
    session.act("best_offer/price", FieldAction::Convert);
    assert_eq!(session.names(), "shop @town item best_offer @price title url tag");
    assert_eq!(session.state.chosen, Some(field("best_offer/@price")));
    assert_eq!(session.values("best_offer/@price").join(" "), prices);
    assert_eq!(session.values("best_offer/title"), ["Kettle", "Teapot", "Strainer"]);

    session.act("best_offer/title", FieldAction::Unnest);
    session.act("best_offer/@price", FieldAction::Unnest);
    assert_eq!(session.names(), "shop @town item @price title url tag");
    assert!(!session.files().0.contains("offer"));
    assert_eq!(session.state.proposal(), None);
}

#[test]
fn a_value_that_a_page_has_once_can_move_into_the_records() {
    let mut session = Session::taught();
    session.click(&["Leeds"]);
    session.click(&["Teapot"]);
    session.run(Command::Confirm(session.state.selection.as_ref().unwrap().steps[0]));
    let seat = Seat { parent: "shop/item".parse().unwrap(), before: None };
    session.run(Shaping::Move("shop/@town".parse().unwrap(), seat).into());
    assert_eq!(session.values("@town"), ["Leeds"; 3]);
}

#[test]
fn a_rename_in_the_text_keeps_the_rule() {
    let mut session = Session::taught();
    session.run(Shaping::Replace(Schema::parse(&DTD.replace("title", "name")).unwrap()).into());
    assert_eq!(session.values("name"), ["Kettle", "Teapot", "Strainer"]);
}

#[test]
fn one_item_of_a_list_offers_all_of_them() {
    let page = "<h1>Scones</h1><ul><li>flour<li>butter<li>milk</ul>";
    let session = Session::named(page, &[("Scones", "title"), ("butter", "ingredient")]);
    let like = |name| session.state.items_like(&session.state.fields.record.child(name));
    assert_eq!((like("title"), like("ingredient")), (None, Some(3)));
}

#[test]
fn an_ambiguous_number_is_asked_about_once() {
    let page = "<table><tr><td>Sofa<td>1.299 €<tr><td>Desk<td>849 €<tr><td>Bed<td>2.450 €</table>";
    let mut session = Session::named(page, &[("Sofa", "name"), ("1.299 €", "price")]);
    let price = session.state.fields.record.child("price");
    session.run(Clean::Survey(price.clone()).into());
    session.run(Clean::Choose(CleanWay::Number).into());
    let Some(Dialog::Spelling(_, answers)) = &session.state.dialog else { panic!("no question") };
    session.run(Clean::Apply(price.clone(), answers[1].cleaning).into());
    session.run(Clean::Survey(price.clone()).into());
    session.run(Clean::Choose(CleanWay::Footnotes).into());
    assert!(session.state.dialog.is_none());
    assert!(session.state.rule(&price).unwrap().contains("=> no-footnotes => number(',')"));
    assert!(
        session
            .state
            .analysis
            .trace
            .values(&price)
            .any(|it| format!("{it:?}").contains("\"2450\""))
    );
}

#[test]
fn each_sample_passes_or_fails_after_every_change() {
    let mut session = Session::taught();
    session.open("york.html", &PAGE.replace("Kettle", "Jug"));
    session.open("hull.html", &PAGE.replace("<h3><a href=/t>Teapot</a></h3>", ""));
    let marks = |session: &Session| {
        [0, 1, 2].map(|at| session.state.verdict(at).map(|it| it.faults.is_empty()))
    };
    assert_eq!(marks(&session), [Some(true), Some(true), Some(false)]);
    session.run(Command::ShowSample(1));
    session.run(Command::SkipField);
    assert_eq!(session.state.next_step().0, "The wrapper does not fit hull yet.");

    session.run(Command::RemoveSample(Some(0)));
    assert_eq!(session.state.sample_index(), 0);
    session.run(Command::Undo);
    session.run(Command::EditScript(session.files().0.replace("title =", "title = nav #")));
    assert_eq!(marks(&session), [Some(false); 3]);
}
