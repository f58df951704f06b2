mod browsing;
mod cleaning;
mod navigating;
mod reshaping;
mod saving;
mod teaching;

use std::{fs, path::Path};

use tempfile::TempDir;
use wrapsmith_engine::{Project, Sample, Source};
use wrapsmith_learn::{Mark, MarkKind, Spot};
use wrapsmith_schema::{FieldPath, Format, Schema};
use wrapsmith_script::Script;

const DTD: &str = "<!ELEMENT shop (item*)>\n<!ELEMENT item (name, price?)>\n<!ELEMENT name (#PCDATA)>\n<!ELEMENT price (#PCDATA)>\n";
const PAGE: &[u8] = b"<meta charset=windows-1252><link rel=stylesheet href=look.css><ul>\
    <li class=item><b>Caf\xE9 mug</b> <i>4.00</i><li class=item><b>Milk jug</b> <i>7.50</i><li class=item><b>Egg cup</b></ul>";

fn path(text: &str) -> FieldPath {
    text.parse().unwrap()
}

/// A project with one sample and no marks, and the folder that the sample came from.
fn project() -> (Project, TempDir) {
    let scratch = TempDir::new().unwrap();
    fs::write(scratch.path().join("Leeds shop.html"), PAGE).unwrap();
    fs::write(scratch.path().join("look.css"), "b { color: teal }").unwrap();
    let mut project = Project::new(Schema::parse(DTD).unwrap());
    project
        .add_sample(Sample::fetch(&Source::File(scratch.path().join("Leeds shop.html"))).unwrap());
    (project, scratch)
}

/// Clicks an element of the first item.
fn mark(project: &mut Project, field: &str, element: &str, kind: MarkKind) {
    let node =
        project.samples()[0].page().locate(&format!("/html/body/ul/li[1]/{element}")).unwrap().id();
    let field = path("shop/item").child(field);
    project.add_mark(0, Mark { field, kind, spot: Spot { node, span: None }, example: Vec::new() });
}

fn taught() -> (Project, TempDir) {
    let (mut project, scratch) = project();
    mark(&mut project, "name", "b", MarkKind::Value);
    mark(&mut project, "price", "i", MarkKind::Value);
    project.relearn().unwrap();
    (project, scratch)
}

fn edit_rule(project: &mut Project, field: &str, body: &str) {
    let edited = project.script().with_rule(project.schema(), &path(field), body).unwrap();
    project.set_script(Script::parse(edited.source()).unwrap());
}

fn records(project: &Project) -> String {
    project.schema().render(&project.preview(0).unwrap().extraction.root, Format::JsonLines)
}

fn append(file: &Path, text: &str) -> String {
    let longer = fs::read_to_string(file).unwrap() + text;
    fs::write(file, &longer).unwrap();
    longer
}
