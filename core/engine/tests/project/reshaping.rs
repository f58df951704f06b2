use wrapsmith_engine::Project;
use wrapsmith_schema::Schema;
use wrapsmith_script::Script;

use crate::{DTD, path, records, taught};

fn rename(project: &mut Project, field: &str, name: &str) {
    project.reshape(&project.schema().renamed(&path(field), name).unwrap()).unwrap();
}

pub fn written(script: &str) -> Project {
    let mut project = Project::new(Schema::parse(DTD).unwrap());
    project.set_script(Script::parse(script).unwrap());
    project
}

#[test]
fn rules_and_marks_follow_a_field_and_stay_learned() {
    let (mut project, _scratch) = taught();
    rename(&mut project, "shop", "store");
    rename(&mut project, "store/item", "ware");
    rename(&mut project, "store/ware/name", "@title");
    let grouped = project.schema().grouped(&path("store/ware/price"), "offer").unwrap();
    project.reshape(&grouped).unwrap();
    let before = records(&project);
    assert!(before.starts_with(r#"{"title":"Café mug","offer":{"price":"4.00"}}"#), "{before}");
    assert!(project.script().fields().iter().all(|field| !project.is_hand_edited(field)));
    assert_eq!(project.relearn().unwrap().proposals, []);
    assert_eq!(records(&project), before);
    assert_eq!(project.samples()[0].marks().len(), 2);
}

#[test]
fn comments_keys_and_expectations_follow_too() {
    let script = "shop {\n  item in //li {\n    key name\n    name  = b\n    follow a/@href {\n      \
                  # with tax\n      price = i # euros\n      expect price from 1\n    }\n  }\n}\n";
    let mut project = written(script);
    rename(&mut project, "shop/item/name", "title");
    rename(&mut project, "shop/item/price", "cost");
    assert_eq!(project.script().source(), script.replace("name", "title").replace("price", "cost"));
    project.reshape(&project.schema().grouped(&path("shop/item/cost"), "offer").unwrap()).unwrap();
    let moved = "      offer {\n        # with tax\n        cost = i # euros\n        expect cost from 1\n      }\n    }";
    assert!(project.script().source().contains(moved), "{}", project.script().source());

    for (field, reason) in [("title", "part of a key"), ("offer", "linked page")] {
        let out = project.schema().moved(&path("shop/item").child(field), &path("shop"), None);
        let refusal = project.reshape(&out.unwrap()).unwrap_err().to_string();
        assert!(refusal.contains(reason), "{refusal}");
    }
}

#[test]
fn the_profile_of_a_wrapper_without_samples_follows_a_rename() {
    let (project, scratch) = taught();
    let file = scratch.path().join("shop.wrap");
    project.export(&file).unwrap();
    let mut exported = Project::open(&file).unwrap();
    rename(&mut exported, "shop", "store");
    rename(&mut exported, "store/item", "ware");
    rename(&mut exported, "store/ware/price", "cost");
    assert_eq!(exported.check(project.samples()[0].page()).unwrap().findings, []);

    let mut renamed = project.clone();
    renamed.set_edited_schema(exported.schema().clone());
    assert_eq!(exported.profile(), renamed.profile());
    assert!(exported.profile().is_some());
}
