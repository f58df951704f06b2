use std::fs;

use wrapsmith_engine::{Error, Project, Wrapper};
use wrapsmith_schema::Occurs;

use crate::{append, edit_rule, path, records, taught};

#[test]
fn a_saved_project_opens_the_same_anywhere() {
    let (mut project, scratch) = taught();
    edit_rule(&mut project, "shop/item/price", "i => number");
    project.save(&scratch.path().join("shop")).unwrap();
    let elsewhere = tempfile::tempdir().unwrap();
    fs::rename(scratch.path().join("shop"), elsewhere.path().join("moved")).unwrap();
    drop(scratch);

    let opened = Project::open(&elsewhere.path().join("moved")).unwrap();
    let (before, after) = (&project.samples()[0], &opened.samples()[0]);
    assert_eq!(
        (after.name(), after.marks(), after.assets()),
        ("leeds-shop", before.marks(), before.assets())
    );
    assert_eq!(&**after.assets().for_link("look.css").unwrap().bytes, b"b { color: teal }");
    assert_eq!((opened.script(), records(&opened)), (project.script(), records(&project)));
    assert!(
        opened.is_hand_edited(&path("shop/item/price"))
            && !opened.is_hand_edited(&path("shop/item/name"))
    );
}

#[test]
fn an_edit_on_disk_is_never_overwritten() {
    let (mut project, scratch) = taught();
    let folder = scratch.path().join("shop");
    project.save(&folder).unwrap();
    let edited = append(&folder.join("wrapper.wrap"), "# Mine.\n");
    project.set_schema(
        project.schema().with_field(&path("shop/item"), "colour", Occurs::Optional).unwrap(),
    );
    project.save(&folder).unwrap();
    assert!(fs::read_to_string(folder.join("schema.dtd")).unwrap().contains("colour"));

    project.clear_field(&path("shop/item/price"));
    assert!(
        matches!(project.save(&folder), Err(Error::Conflict(file)) if file.ends_with("wrapper.wrap"))
    );
    assert_eq!(fs::read_to_string(folder.join("wrapper.wrap")).unwrap(), edited);
    assert_eq!(Project::open(&folder).unwrap().samples()[0].marks().len(), 2, "nothing was saved");
    project.save(&scratch.path().join("copy")).unwrap();
}

#[test]
fn undoing_past_a_save_can_be_saved() {
    let (earlier, scratch) = taught();
    let folder = scratch.path().join("shop");
    earlier.save(&folder).unwrap();
    let mut later = earlier.clone();
    later.remove_sample(0);
    later.relearn().unwrap();
    later.save(&folder).unwrap();
    assert!(
        !folder.join("samples/leeds-shop.html").exists()
            && !folder.join("samples/leeds-shop.files").exists()
    );
    earlier.save(&folder).unwrap();
    assert_eq!(records(&Project::open(&folder).unwrap()), records(&earlier));
}

#[test]
fn another_project_is_not_saved_over() {
    let (first, scratch) = taught();
    let folder = scratch.path().join("shop");
    first.save(&folder).unwrap();
    let mut other = taught().0;
    other.clear_field(&path("shop/item/name"));
    assert!(matches!(other.save(&folder), Err(Error::Conflict(_))));
    assert!(matches!(first.save(scratch.path()), Err(Error::Occupied { .. })));
}

#[test]
fn an_exported_file_opens_as_a_project_whose_dtd_can_grow() {
    let (project, scratch) = taught();
    let (file, folder) = (scratch.path().join("shop.wrap"), scratch.path().join("shop"));
    project.export(&file).unwrap();
    let mut opened = Project::open(&file).unwrap();
    opened.set_schema(
        opened.schema().with_field(&path("shop/item"), "colour", Occurs::Optional).unwrap(),
    );
    opened.save(&folder).unwrap();
    assert!(
        Wrapper::open(&folder).unwrap().exported().unwrap().contains("(name, price?, colour?)")
    );
}

#[test]
fn saved_elsewhere_a_project_starts_on_the_same_page_and_calls_the_same_wrapper() {
    let scratch = wrapsmith_tests::Scratch::default();
    let script = "start 'a.html'\ntown {\n  name = call '../names.wrap' on //a\n}\n";
    scratch.write("town/wrapper.wrap", script).write("town/a.html", "<a href=a.html>Leeds</a>");
    scratch
        .write("names.wrap", "names { name = //a }")
        .write("copies/names.wrap", "names { name = 'other' }");
    let project = Project::open(&scratch.path("town")).unwrap();
    project.save(&scratch.path("town")).unwrap();
    assert_eq!(scratch.read("town/wrapper.wrap"), script);
    project.save(&scratch.path("copies/town")).unwrap();
    let moved = script
        .replace("'a.html'", "\"../../town/a.html\"")
        .replace("'../names.wrap'", "\"../../names.wrap\"");
    assert_eq!(scratch.read("copies/town/wrapper.wrap"), moved);
}

#[test]
fn files_that_cannot_be_trusted_are_refused_with_the_reason() {
    for (file, from, to, message) in [
        ("project.json", "\"format\": 1", "\"format\": 2", "project.json has format 2"),
        ("project.json", "\"leeds-shop\"", "\"../leeds-shop\"", "is not the plain name of a file"),
        ("samples/leeds-shop.json", "li[1]/i", "li[2]/i", "the page no longer has \"4.00\""),
    ] {
        let (project, scratch) = taught();
        let folder = scratch.path().join("shop");
        project.save(&folder).unwrap();
        fs::write(
            folder.join(file),
            fs::read_to_string(folder.join(file)).unwrap().replace(from, to),
        )
        .unwrap();
        let error = Project::open(&folder).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
