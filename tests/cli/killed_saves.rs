//! A command that is killed while it saves leaves the whole old project or the whole new one.
//!
//! `WRAPSMITH_KILLS` says how many kills must land inside a save. The default is a few.

use std::{
    collections::BTreeMap,
    env, fs,
    path::{Path, PathBuf},
    process::Stdio,
};

use wrapsmith_tests::Scratch;

use crate::SHOP_DTD;

const SAVING: &str = "shop/.wrapsmith-saving";
const PICTURES: usize = 40;
const COMMANDS: [&str; 3] = [
    "learn --schema wider.dtd --page other.html --examples other.json -o shop",
    "repair shop redesigned.html -o shop",
    "check shop other.html --approve",
];

type Files = BTreeMap<PathBuf, Vec<u8>>;

/// The files of the project, which are those outside the folder of a save.
fn files(scratch: &Scratch) -> Files {
    let (mut files, mut folders) = (Files::new(), vec![scratch.path("shop")]);
    while let Some(folder) = folders.pop() {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_file() {
                files.insert(path.clone(), fs::read(path).unwrap());
            } else if path != scratch.path(SAVING) {
                folders.push(path);
            }
        }
    }
    files
}

fn restore(scratch: &Scratch, files: &Files) {
    fs::remove_dir_all(scratch.path("shop")).unwrap();
    files.iter().for_each(|(path, bytes)| _ = scratch.write(path.to_str().unwrap(), bytes));
}

/// A sample's pictures are saved with it, which gives a kill many moments to choose from.
fn taught() -> Scratch {
    let scratch = Scratch::default();
    let mut pictures = String::new();
    for number in 0..PICTURES {
        scratch.write(&format!("{number}.svg"), format!("<svg id='{number}'/>"));
        pictures += &format!("<img src={number}.svg>");
    }
    let page = |item: &str, names: [&str; 3]| {
        let items = names.iter().zip(4..).map(|(name, price)| {
            item.replace("NAME", name).replace("PRICE", &format!("{price}.00"))
        });
        format!("<div>{pictures}</div><ul>{}</ul>", items.collect::<String>())
    };
    let (old, new) =
        ("<li><b>NAME</b> <i>PRICE</i>", "<div class=card><h3>NAME</h3><p>PRICE</div>");
    scratch
        .write("schema.dtd", SHOP_DTD)
        .write("wider.dtd", format!("{SHOP_DTD}<!ATTLIST item kind CDATA #IMPLIED>"))
        .write("first.html", page(old, ["Mug", "Jug", "Pot"]))
        .write("other.html", page(old, ["Cup", "Pan", "Urn"]))
        .write("redesigned.html", page(new, ["Mug", "Jug", "Pot"]))
        .write("first.json", r#"[{"name": "Mug", "price": "4.00"}]"#)
        .write("other.json", r#"[{"name": "Cup"}]"#);
    scratch
        .wrapsmith("learn --schema schema.dtd --page first.html --examples first.json -o shop")
        .done();
    scratch
}

/// Kills the command as soon as the moment has come. True if that was inside the save.
fn kill_when(scratch: &Scratch, command: &str, has_come: impl Fn() -> bool) -> bool {
    let mut child = scratch.command(command).stdout(Stdio::null()).spawn().unwrap();
    while !has_come() && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    scratch.path(SAVING).exists()
}

#[test]
fn a_killed_save_leaves_the_old_project_or_the_new_one() {
    let wanted = env::var("WRAPSMITH_KILLS").map_or(6, |count| count.parse().unwrap());
    let scratch = taught();
    let old = files(&scratch);
    let news = COMMANDS.map(|command| {
        assert_eq!(scratch.wrapsmith(command).status, Some(0), "{command}");
        let new = files(&scratch);
        restore(&scratch, &old);
        new
    });
    let (mut kills, mut left_old, mut cut_in_two) = (0, 0, 0);
    for round in 0..20 * wanted {
        let (command, new) = (COMMANDS[round % 3], &news[round % 3]);
        let added = new.keys().filter(|path| !old.contains_key(*path));
        let added: Vec<&Path> = added.map(PathBuf::as_path).collect();
        let moment = match round / 3 % 4 {
            0 => scratch.path(SAVING).join((round % added.len()).to_string()),
            2 => scratch.path(SAVING).join("plan.json"),
            _ => added[round * 7 % added.len()].into(),
        };
        if kill_when(&scratch, command, || moment.exists()) {
            kills += 1;
            let as_killed = files(&scratch);
            scratch.wrapsmith("export shop").done();
            let opened = files(&scratch);
            assert!(opened == old || opened == *new, "round {round} left a mixture: {command}");
            assert!(!scratch.path(SAVING).exists());
            left_old += usize::from(opened == old);
            cut_in_two += usize::from(as_killed != old && as_killed != *new);
        }
        restore(&scratch, &old);
        if kills == wanted {
            break;
        }
    }
    assert_eq!(kills, wanted, "too few kills landed inside a save");
    println!(
        "{kills} kills: {left_old} left the old project; {cut_in_two} came between two files' turns"
    );
}

/// A project with a save that was cut short, which has one file to put at `path`.
fn cut_short(path: &str) -> Scratch {
    let scratch = crate::shop();
    let plan = serde_json::json!({"format": 1, "changes": [{"path": path, "old": null, "is_removal": false}]});
    scratch
        .write(&format!("{SAVING}/plan.json"), plan.to_string())
        .write(&format!("{SAVING}/0"), "new");
    scratch
}

#[test]
fn a_save_is_completed_by_the_next_reader_but_never_over_a_later_edit() {
    let scratch = cut_short("samples/page.html");
    scratch.wrapsmith("export shop").done();
    assert_eq!(scratch.read("shop/samples/page.html"), "new");

    let scratch = cut_short("samples/page.html");
    scratch.write("shop/samples/page.html", "edited").wrapsmith("export shop").done();
    assert_eq!(scratch.read("shop/samples/page.html"), "edited");
}

#[test]
fn a_strangers_plan_reaches_nothing_outside_the_project() {
    for path in ["../stray", ".git/hooks/stray", "link/stray"] {
        let scratch = cut_short(path);
        std::os::unix::fs::symlink(scratch.path(""), scratch.path("shop/link")).unwrap();
        scratch.wrapsmith("export shop").ends_with(1, "hidden or outside the project");
        assert!(!scratch.path("shop").join(path).exists());
    }
}
