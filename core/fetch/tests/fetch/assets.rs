use std::fs;

use wrapsmith_fetch::{Assets, Fetcher, Source};
use wrapsmith_page::Page;

use crate::server::{Server, answer};

fn gather(source: impl AsRef<std::ffi::OsStr>) -> Assets {
    let (fetcher, source) = (Fetcher::browsing(), Source::parse(source).unwrap());
    let document = fetcher.fetch(&source).unwrap();
    fetcher.gather_assets(
        &source,
        &document,
        &Page::parse(&document.bytes, &document.origin).unwrap(),
    )
}

fn content(assets: &Assets, name: &str) -> String {
    String::from_utf8(assets.named(name).unwrap().bytes.to_vec()).unwrap()
}

#[test]
fn a_page_opened_by_address_brings_its_stylesheets_and_pictures() {
    let local = tempfile::Builder::new().suffix(".png").tempfile().unwrap();
    let page = format!(
        "<link rel=Stylesheet href=css/site><style>p {{ background: URL( 'dot.gif' ) }}</style>\
         <img src='data:,' data-src=/mug><img srcset='s.png 1x, l.png 2x'><img src=gone.png><img src='file://{}'>",
        local.path().display()
    );
    let site = Server::new(move |visit| match visit.path.as_str() {
        "/" => answer(200, &[], page.as_str()),
        "/css/site" => answer(
            200,
            &[],
            "@import 'more.css'; a { background: url(../dot.gif), url(gone.png), url(data:,) }",
        ),
        "/css/more.css" => {
            answer(200, &[], "@import url(site); /* url(no.png) */ b { content: 'no.png' }")
        }
        "/mug" => answer(200, &["Content-Type: image/jpeg"], "mug"),
        "/dot.gif" | "/l.png" => answer(200, &[], &visit.path),
        _ => answer(404, &[], ""),
    });
    let assets = gather(&site.address);
    let links: Vec<_> =
        assets.links.iter().map(|(link, name)| format!("{link} = {name}")).collect();
    assert_eq!(
        links,
        ["/mug = 4.jpg", "css/site = 1.css", "dot.gif = 3.gif", "s.png 1x, l.png 2x = 5.png"]
    );
    assert_eq!(assets.for_link("/mug").unwrap().media_type, "image/jpeg");
    assert_eq!(
        content(&assets, "1.css"),
        r#"@import "2.css"; a { background: url("3.gif"), url("about:invalid"), url(data:,) }"#
    );
    assert_eq!(
        content(&assets, "2.css"),
        r#"@import url("1.css"); /* url(no.png) */ b { content: 'no.png' }"#
    );
    assert_eq!(
        assets.rewrite_css("background: url('dot.gif')", "/a/"),
        r#"background: url("/a/3.gif")"#
    );
    assert_eq!(site.paths().iter().filter(|path| *path == "/dot.gif").count(), 1);
}

#[test]
fn a_saved_page_reaches_its_own_folder_and_nothing_else() {
    let site = Server::new(|_| answer(200, &[], "remote"));
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("saved");
    fs::create_dir_all(folder.join("My shop_files")).unwrap();
    for file in ["../outside.png", "logo.png", "diary.txt", "My shop_files/photo"] {
        fs::write(folder.join(file), file).unwrap();
    }
    let outside = scratch.path().join("outside.png");
    #[cfg(unix)]
    std::os::unix::fs::symlink(&outside, folder.join("My shop_files/link.png")).unwrap();
    fs::write(folder.join("My shop_files/css"), "a { background: url(../../outside.png) }")
        .unwrap();
    let (address, outside) = (&site.address, outside.display());
    let page = format!(
        "<!-- saved from url=(0020){address}/ --><link rel=stylesheet href='My%20shop_files/css'>\
         <img src='logo.png?v=2'><img src='./My shop_files/photo'><img src=diary.txt><img src=../outside.png>\
         <img src=%2e%2e/outside.png><img src='{outside}'><img src='file://{outside}'>\
         <img src='My shop_files/link.png'><img src={address}/a.png><img src=missing.png>"
    );
    fs::write(folder.join("My shop.html"), page).unwrap();

    let assets = gather(folder.join("My shop.html"));
    let contents: Vec<_> = assets.files.keys().map(|name| content(&assets, name)).collect();
    assert_eq!(
        contents,
        ["a { background: url(\"about:invalid\") }", "logo.png", "My shop_files/photo"]
    );
    assert_eq!(site.paths(), [""; 0]);
}

#[test]
fn the_number_of_files_is_limited() {
    let scratch = tempfile::tempdir().unwrap();
    fs::write(scratch.path().join("a.png"), "").unwrap();
    fs::write(scratch.path().join("last.css"), "(".repeat(100_000)).unwrap();
    let pictures: String = (0..600).map(|number| format!("<img src=a.png?{number}>")).collect();
    fs::write(scratch.path().join("page.html"), pictures + "<link rel=stylesheet href=last.css>")
        .unwrap();
    let assets = gather(scratch.path().join("page.html"));
    assert_eq!(assets.files.len(), 500);
    assert!(assets.for_link("last.css").is_some());
}
