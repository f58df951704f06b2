//! From page to page, on the hotel site.

use wrapsmith_engine::Way;
use wrapsmith_tests::hotels::{DTD, HotelSite};

use super::*;
use crate::analysis::SiteTable;

const ABOUT: &str = "A house of 8 rooms, 2 minutes from the station of Ashford.";

impl Session {
    pub fn at(address: &str, dtd: Option<&str>) -> Self {
        let mut session = Self { state: State::default(), folder: TempDir::new().unwrap() };
        session.run(Command::Open(vec![Target::Any(address.into())]));
        dtd.into_iter().for_each(|dtd| session.open("hotels.dtd", dtd));
        session
    }

    fn go(&mut self, navigation: Navigation) {
        self.run(navigation.into());
        assert_eq!(self.fault(), None);
    }

    fn fault(&self) -> Option<&str> {
        let notice = self.state.notice.as_ref().filter(|notice| notice.tone == Tone::Error);
        notice.map(|notice| notice.text.as_str())
    }

    pub fn name(&mut self, text: &str, name: &str) {
        self.click(&[text]);
        self.run(Command::AddField { name: name.into(), repeats: false });
    }

    fn map(&mut self, field: &str, text: &str) {
        self.run(Command::Choose(hotel().child(field)));
        self.click(&[text]);
    }

    fn follow(&mut self, text: &str) {
        self.go(Navigation::AwaitFollow);
        self.click(&[text]);
    }

    fn site(&mut self) -> &SiteTable {
        self.run(Command::ShowTab(Tab::Site));
        let table = self.state.site.preview.as_ref().unwrap().as_ref().unwrap();
        assert_eq!(table.troubles, [""; 0], "{}", self.state.script_text());
        table
    }
}

fn hotel() -> FieldPath {
    "hotels/hotel".parse().unwrap()
}

#[test]
fn without_a_dtd_a_page_number_and_a_link_lead_on_and_all_can_be_undone() {
    let site = HotelSite::default();
    let mut session = Session::at(&site.city(0), None);
    session.name("The Red Lion", "name");
    let before = session.files();
    session.click(&["2"]);
    session.go(Navigation::UseAsNext);
    session.follow("Details");
    session.name(ABOUT, "about");
    let rows = &session.site().rows;
    assert_eq!((rows.len(), &rows[0][..]), (15, &["The Red Lion".to_owned(), ABOUT.into()][..]));

    (0..3).for_each(|_| session.run(Command::Undo));
    assert_eq!((session.files(), session.state.followed()), (before, None));
    assert_ne!(session.state.tab, Tab::Site);
}

#[test]
fn a_page_of_cities_leads_to_lists_of_which_the_preview_reads_three() {
    let site = HotelSite::default();
    let mut session = Session::at(&site.server.address, Some(DTD));
    session.follow("Ashford");
    session.go(Navigation::Follow(FieldPath::root("hotels")));
    session.map("name", "The Red Lion");
    session.click(&["Next"]);
    session.go(Navigation::UseAsNext);
    session.follow("Details");
    session.map("description", ABOUT);
    assert_eq!(session.site().rows.len(), site.records(0..3).as_array().unwrap().len());
    assert!(!site.server.paths().contains(&"/city/3".into()));
    let route = session.state.route();
    assert_eq!(route.iter().map(|stop| stop.depth).collect::<Vec<_>>(), [0, 1, 2]);

    session.go(Navigation::RemoveFollow(route[2].follow.clone().unwrap()));
    assert_eq!(session.state.followed(), route[1].follow.as_ref());
    assert_eq!(session.site().columns, [hotel().child("name")]);
}

#[test]
fn a_followed_link_opens_a_further_sample() {
    let site = HotelSite::default();
    let mut session = Session::at(&site.city(0), Some(DTD));
    session.follow("Details");
    session.go(Navigation::Follow(hotel()));
    session.map("description", ABOUT);
    assert_eq!(session.site().rows.len(), 6);
    let follow = session.state.followed().unwrap().clone();
    session.run(Command::ShowSample(0));
    assert_eq!(session.state.link_count(&Way::Follow(follow.clone())), 6);
    session.run(Command::Select(session.state.analysis.links[3].0));
    session.go(Navigation::OpenLinked(follow.clone()));
    assert_eq!((session.state.sample_index(), session.state.followed()), (2, Some(&follow)));
}

#[test]
fn a_key_drops_repeats_and_goes_with_its_field() {
    let site = HotelSite::default();
    let mut session = Session::at(&site.city(0), Some(DTD));
    session.map("name", "The Red Lion");
    session.follow("Details");
    session.map("city", "Ashford");
    session.go(Navigation::ToggleKey(hotel().child("city")));
    assert_eq!(session.site().rows.len(), 1);
    session.run(Shaping::Act(Some(hotel().child("city")), FieldAction::Remove).into());
    assert_eq!((session.site().rows.len(), session.state.script_fault()), (6, None));
}

#[test]
fn records_past_the_links_of_the_preview_stay_and_are_no_trouble() {
    let mut session = Session::new(None);
    let mut list = String::new();
    for n in 0..12 {
        let about = format!("<h1>Tea {n}</h1><p id=about>Grown on hill {n}.</p>");
        std::fs::write(session.folder.path().join(format!("{n}.html")), about).unwrap();
        list += &format!("<div class=tea><h3>Tea {n}</h3><a href={n}.html>More</a></div>");
    }
    session.open("teas.html", &list);
    session.name("Tea 0", "name");
    session.follow("More");
    session.name("Grown on hill 0.", "about");
    session.go(Navigation::ToggleKey(session.state.fields.record.child("about")));
    session.run(SiteCommand::Fetch.into());
    let about: Vec<_> = session.site().rows.iter().map(|row| &row[1]).collect();
    assert_eq!(about[9..], ["Grown on hill 9.", "", ""]);
}

#[test]
fn a_saved_project_fetches_nothing_until_the_author_asks() {
    let site = HotelSite::default();
    let mut session = Session::at(&site.city(0), Some(DTD));
    session.click(&["The Red Lion", "Next"]);
    session.go(Navigation::UseAsNext);
    let folder = session.folder.path().join("guide");
    session.run(Command::Save);
    session.run(Command::UsePath(folder.clone()));

    let requests = site.server.paths();
    let mut reopened = Session::at(folder.to_str().unwrap(), None);
    reopened.run(Command::ShowTab(Tab::Site));
    reopened.map("price", "£60");
    assert_eq!(site.server.paths(), requests);
    reopened.run(SiteCommand::Fetch.into());
    assert_eq!(reopened.site().rows.len(), 15);
}

#[test]
fn what_is_no_link_is_refused_and_the_wait_goes_on() {
    let mut session = Session::new(None);
    session.go(Navigation::AwaitNext);
    session.click(&["Leeds"]);
    assert_eq!(session.fault(), Some("that is no link to another page"));
    assert!(session.state.intent == Intent::Next && !session.state.navigates());
}

#[test]
fn a_page_in_an_archive_opens() {
    let mut session = Session::new(None);
    let head = "MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary=b\r\n\r\n--b\r\n\
                Content-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n";
    session.open("tea.mhtml", &format!("{head}<p>Te=\r\napot</p>\r\n--b--\r\n"));
    assert_eq!(session.state.page().unwrap().root().text(), "Teapot");
}

#[test]
fn a_cell_of_the_preview_leads_to_its_page() {
    let site = HotelSite::default();
    let mut session = Session::at(&site.city(0), None);
    session.name("The Red Lion", "name");
    session.click(&["2"]);
    session.go(Navigation::UseAsNext);
    session.follow("Details");
    session.name(ABOUT, "about");
    // The first is on a sample. The others are on pages that the project does not have yet.
    for (row, column, samples) in [(1, 0, 2), (12, 0, 3), (7, 1, 4)] {
        let cell = session.site().rows[row][column].clone();
        session.run(SiteCommand::Show(row, column).into());
        assert_eq!(session.state.analysis.value_of(session.state.step.unwrap()), Some(&*cell));
        assert_eq!(session.state.sample_names().count(), samples);
    }
}

#[test]
fn a_preview_that_is_stopped_waits_to_be_asked_again() {
    let site = HotelSite::default();
    let mut session = Session::at(&site.city(0), None);
    session.click(&["2"]);
    session.go(Navigation::UseAsNext);
    session.name("The Red Lion", "name");
    let requests = site.server.paths().len();
    session.state.apply(Command::ShowTab(Tab::Site));
    session.run(SiteCommand::Stop.into());
    assert_eq!((session.state.is_busy(), site.server.paths().len()), (false, requests));
    session.run(SiteCommand::Fetch.into());
    assert_eq!(session.site().rows.len(), 15);
}
