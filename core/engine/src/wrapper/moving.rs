//! Keeps the relative paths of a script true when it is written to another folder.

use std::path::{Component, Path};

use wrapsmith_script::{Params, Script, Start};

use super::beside;

/// The script of `file` as it must read in `folder`, for its `start` and its calls to lead to the same files. A path
/// that leads to nothing from where the script is now is taken to be meant for there.
pub(crate) fn moved(script: &Script, file: &Path, folder: &Path) -> Script {
    let [file, folder] = [file, folder].map(|path| Path::new(".").join(path));
    let start = start_from(script, &file, &folder);
    let script =
        start.and_then(|it| script.with_start_template(&it).ok()).unwrap_or(script.clone());
    let callee = |name: &str| way_from(&file, name, &folder).filter(|_| !name.starts_with('#'));
    script.with_callees(callee).unwrap_or(script)
}

fn start_from(script: &Script, file: &Path, folder: &Path) -> Option<String> {
    let template = script.start_template().filter(|it| !it.contains("://"))?;
    if matches!(script.start(&Params::new()), Ok(Some(Start::File(page))) if !beside(file, &page).exists())
    {
        return None;
    }
    // The part that no parameter changes.
    let fixed = template
        .split_once('{')
        .map_or(template, |(before, _)| before.rfind('/').map_or("", |slash| &before[..=slash]));
    let way = way_from(file, fixed, folder)?.replace('{', "{{").replace('}', "}}");
    Some(match (way.as_str(), &template[fixed.len()..]) {
        (way, "") => way.into(),
        (".", rest) => rest.into(),
        (way, rest) => format!("{way}/{rest}"),
    })
}

/// The way from `folder`, which need not exist yet, to what `name` means beside `file`, unless `name` leads there too.
fn way_from(file: &Path, name: &str, folder: &Path) -> Option<String> {
    let target = beside(file, name).canonicalize().ok()?;
    if folder.join(name).canonicalize().is_ok_and(|it| it == target) {
        return None;
    }
    let folder = std::path::absolute(folder).ok()?;
    let real = |part: &Path| Some(part.canonicalize().ok()?.join(folder.strip_prefix(part).ok()?));
    let folder = folder.ancestors().find_map(real)?;
    let shared = folder.components().zip(target.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        // They are on two drives.
        return target.into_os_string().into_string().ok();
    }
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let steps = up.chain(target.components().skip(shared)).map(|step| step.as_os_str().to_str());
    let way = steps.collect::<Option<Vec<_>>>()?.join("/");
    Some(if way.is_empty() { ".".into() } else { way })
}
