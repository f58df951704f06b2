//! `next` and `follow` as the wizard builds them.

use std::num::NonZeroUsize;

use serde_json::Value;
use tempfile::TempDir;
use wrapsmith_engine::{
    Batch, Error, Fetcher, Mark, MarkKind, OldRules, PageReport, Pages, Project, Sample, Source,
    Spot, Wrapper,
};
use wrapsmith_page::NodeId;
use wrapsmith_schema::{Format, Schema};
use wrapsmith_script::XPath;
use wrapsmith_tests::hotels::{DTD, HotelSite};

use crate::path;

fn node(project: &Project, sample: usize, xpath: &str) -> NodeId {
    let root = project.samples()[sample].page().root().region();
    XPath::parse(xpath).unwrap().select(root).unwrap()[0].first().id()
}

fn click(project: &mut Project, sample: usize, field: &str, xpath: &str) {
    let spot = Spot { node: node(project, sample, xpath), span: None };
    let field = path("hotels/hotel").child(field);
    project.add_mark(sample, Mark { field, kind: MarkKind::Value, spot, example: Vec::new() });
    project.relearn().unwrap();
}

fn follow(project: &mut Project, sample: usize, block: &str, xpath: &str) -> usize {
    let link = node(project, sample, xpath);
    let page = project.fetch_linked(sample, link).unwrap();
    let added = project.follow(sample, &path(block), link, page).unwrap();
    project.relearn().unwrap();
    added
}

fn opened(address: &str) -> Project {
    let mut project = Project::new(Schema::parse(DTD).unwrap());
    project.add_sample(Sample::fetch(&Source::parse(address).unwrap()).unwrap());
    project
}

/// Teaches a city's list, its pager and a hotel's page, and returns the index of that page.
fn teach_list(project: &mut Project, list: usize) -> usize {
    click(project, list, "name", "//h3");
    click(project, list, "price", "//div/p/b");
    project.set_next(list, node(project, list, "//a[. = 'Next']/text()")).unwrap();
    let hotel = follow(project, list, "hotels/hotel", "//a[. = 'Details']");
    click(project, hotel, "description", "//main/p");
    click(project, hotel, "city", "//address");
    click(project, hotel, "amenity", "//li");
    hotel
}

fn taught(site: &HotelSite) -> Project {
    let mut project = opened(&site.city(0));
    teach_list(&mut project, 0);
    project
}

fn site_records(project: &Project, max_pages: usize) -> Value {
    let preview = project
        .preview_site(&Fetcher::default(), NonZeroUsize::new(max_pages).unwrap(), None)
        .unwrap();
    let extraction = preview.extraction.unwrap();
    assert!(
        extraction.findings.is_empty() && preview.unread.is_empty(),
        "{:?}\n{}",
        extraction.findings,
        project.script().source()
    );
    project.schema().render(&extraction.root, Format::Json).parse().unwrap()
}

#[test]
fn clicks_give_next_and_follow_and_the_project_keeps_them() {
    let site = HotelSite::default();
    let folder = TempDir::new().unwrap();
    taught(&site).save(folder.path()).unwrap();
    let mut project = Project::open(folder.path()).unwrap();
    let script = project.script().clone();
    project.relearn().unwrap();
    assert_eq!(project.script(), &script);
    assert!(script.source().contains("\nnext //a[has-class('next')]\n"), "{}", script.source());
    assert_eq!(site_records(&project, 3), site.records([0]));
    assert_eq!(site_records(&project, 2).as_array().unwrap().len(), 12);
    for sample in 0..2 {
        assert_eq!(project.preview(sample).unwrap().extraction.findings, []);
    }
    let preview = project.preview(1).unwrap();
    let (description, amenity) = (path("hotels/hotel/description"), path("hotels/hotel/amenity"));
    assert_eq!(preview.extraction.root.count(&description), 1);
    assert_eq!(preview.trace.values(&amenity).next().unwrap().within, [0]);
}

#[test]
fn a_list_of_cities_leads_to_lists_that_lead_on() {
    let site = HotelSite::default();
    let mut project = opened(&site.server.address);
    let list = follow(&mut project, 0, "hotels", "//li/a");
    teach_list(&mut project, list);
    assert_eq!(site_records(&project, 4), site.records(0..25));
}

#[test]
fn a_field_moves_to_the_page_on_which_it_was_last_clicked() {
    let site = HotelSite::default();
    let mut project = taught(&site);
    click(&mut project, 1, "name", "//h1");
    assert_eq!(
        project.script().page_of(&path("hotels/hotel/name")).as_ref(),
        project.samples()[1].followed()
    );
    assert_eq!(site_records(&project, 3), site.records([0]));
    click(&mut project, 0, "name", "//h3");
    assert_eq!(project.script().page_of(&path("hotels/hotel/name")), None);
}

#[test]
fn removing_a_follow_leaves_the_others_with_their_samples() {
    let site = HotelSite::default();
    let mut project = opened(&site.city(0));
    click(&mut project, 0, "name", "//h3");
    let unwanted = follow(&mut project, 0, "hotels/hotel", "(//a[. = 'Details'])[2]");
    teach_list(&mut project, 0);
    project.remove_follow(&project.samples()[unwanted].followed().unwrap().clone());
    project.relearn().unwrap();
    assert_eq!((project.samples().len(), project.script().follows().len()), (2, 1));
    assert_eq!(site_records(&project, 3), site.records([0]));
}

#[test]
fn what_is_no_link_is_refused() {
    let site = HotelSite::default();
    let mut project = opened(&site.city(0));
    assert!(matches!(project.set_next(0, node(&project, 0, "//h1")), Err(Error::NoLink)));
}

/// Every finding of a run of the saved project over these cities.
fn findings(project: &Project, site: &HotelSite, cities: &[usize]) -> String {
    let folder = TempDir::new().unwrap();
    project.save(folder.path()).unwrap();
    let sources = cities.iter().map(|&city| Source::parse(site.city(city)).unwrap());
    let batch = Batch {
        wrapper: &Wrapper::open(folder.path()).unwrap(),
        fetcher: &Fetcher::default(),
        pages: &Pages::list(sources.collect()).unwrap(),
        params: &Default::default(),
        base: None,
        format: Format::Json,
        table: &Default::default(),
        max_pages: None,
        journal: None,
    };
    let mut told = String::new();
    let report = |_: &Source, report| {
        if let PageReport::DoesNotFit(findings) = report {
            told.extend(findings.iter().map(ToString::to_string));
        }
    };
    batch.run(std::io::sink(), report).unwrap();
    told
}

#[test]
fn followed_pages_are_held_against_their_own_profile_and_mended() {
    let site = HotelSite::default();
    let mut project = taught(&site);
    let follow = project.script().follows().remove(0);
    for city in 1..=8 {
        let page = Source::parse(format!("{}/hotel/{city}-1", site.server.address)).unwrap();
        let added = project.add_followed_sample(&follow, Sample::fetch(&page).unwrap());
        project.approve(added);
    }
    assert_eq!(findings(&project, &site, &[0, 7, 19]), "");

    site.redesign(|design| design.about = ("<p id='about'>5</p><p class='story'>", "</p>"));
    let told = findings(&project, &site, &[0]);
    assert!(told.contains("description: ") && told.contains("15 of 15 linked pages"), "{told}");

    let list = Sample::fetch(&Source::parse(site.city(0)).unwrap()).unwrap();
    let mut repair = project.repair(vec![list], OldRules::Replace).unwrap();
    assert!(repair.follow_links(&Fetcher::default()).unwrap().is_empty());
    assert_eq!(site_records(repair.project(), 3), site.records([0]));
}
