use std::path::PathBuf;

use crate::{
    assert_none,
    markdown::{Page, files_in, pages, shown},
};

/// The file that a link within the project leads to, if there is one, and the anchor in it.
fn resolve<'t>(page: &Page, target: &'t str) -> (Option<PathBuf>, Option<&'t str>) {
    let (path, anchor) = target.split_once('#').map_or((target, None), |it| (it.0, Some(it.1)));
    let file = if path.is_empty() { page.file.clone() } else { page.file.with_file_name(path) };
    (file.canonicalize().ok(), anchor)
}

#[test]
fn every_link_and_picture_resolves() {
    let pages = pages();
    let has_anchor = |file: &PathBuf, anchor: &str| {
        let page = pages.iter().find(|it| it.file.canonicalize().unwrap() == *file);
        page.is_some_and(|page| page.anchors.iter().any(|it| it == anchor))
    };
    assert_none(pages.iter().flat_map(|page| {
        let is_broken = move |target: &&String| match resolve(page, target) {
            _ if target.starts_with("https://") => false,
            (Some(file), anchor) => anchor.is_some_and(|anchor| !has_anchor(&file, anchor)),
            (None, _) => true,
        };
        let broken = page.targets.iter().filter(is_broken);
        broken.map(|target| format!("{}: there is no {target}", shown(&page.file)))
    }));
}

#[test]
fn the_index_lists_every_page_and_every_picture_is_shown() {
    let pages = pages();
    let links = |page: &Page, file: &PathBuf| {
        page.targets.iter().any(|target| resolve(page, target).0 == file.canonicalize().ok())
    };
    let index = pages.iter().find(|page| page.file.ends_with("docs/README.md")).unwrap();
    let unlisted = files_in("docs").into_iter().filter(|it| *it != index.file && !links(index, it));
    let pictures = files_in("docs/images").into_iter();
    let unshown = pictures.filter(|it| !pages.iter().any(|page| links(page, it)));
    assert_none(unlisted.chain(unshown).map(|file| format!("nothing leads to {}", shown(&file))));
}
