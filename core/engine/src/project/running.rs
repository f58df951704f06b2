//! Running a project as it stands, saved or not.

use std::path::{Component, Path, PathBuf};

use wrapsmith_fetch::Fetcher;
use wrapsmith_page::Page;
use wrapsmith_script::{FollowId, Params, Start};

use super::{Preview, Project, Sample};
use crate::{
    Error, Wrapper,
    access::Access,
    wrapper::{SCRIPT_FILE, beside},
};

impl Project {
    /// What `wrapsmith run` would open if the project were saved, profile and all.
    pub fn runnable(&self) -> Result<Wrapper, Error> {
        let file = self.script_file.clone().unwrap_or(SCRIPT_FILE.into());
        Wrapper::unlinked(self.script.clone(), self.schema.clone(), self.profile(), file)?.linked()
    }

    /// Makes the project one whose script is in `folder`, with a `start` that still leads to the same files.
    pub fn move_to(&mut self, folder: &Path) {
        self.aim_start_from(folder);
        self.script_file = Some(folder.join(SCRIPT_FILE));
    }

    /// Rewrites a relative `start` for a script in `folder`. One that leads to nothing from where the script is now is
    /// taken to be meant for there.
    pub fn aim_start_from(&mut self, folder: &Path) {
        let aimed =
            self.start_from(folder).and_then(|it| self.script.with_start_template(&it).ok());
        self.script = aimed.unwrap_or_else(|| self.script.clone());
    }

    fn start_from(&self, folder: &Path) -> Option<String> {
        let template = self.script.start_template().filter(|it| Path::new(it).is_relative())?;
        let file = Path::new(".").join(self.script_file.as_deref().unwrap_or(SCRIPT_FILE.as_ref()));
        match self.script.start(&Params::new()) {
            Ok(Some(Start::File(page))) if beside(&file, &page).exists() => {}
            Ok(_) => return None,
            // A parameter has no default.
            Err(_) => {}
        }
        // The part that no parameter changes.
        let fixed = template.split_once('{').map_or(template, |(before, _)| {
            before.rfind('/').map_or("", |slash| &before[..=slash])
        });
        let target = beside(&file, fixed).canonicalize().ok()?;
        let is_right = folder.join(fixed).canonicalize().is_ok_and(|it| it == target);
        let way = way_between(folder, &target).filter(|_| !is_right)?;
        let way = way.to_str()?.replace('{', "{{").replace('}', "}}");
        let pieces = [&way, &template[fixed.len()..]].into_iter().filter(|it| !it.is_empty());
        Some(pieces.collect::<Vec<_>>().join("/")).filter(|it| !it.is_empty())
    }

    /// The first page that a remembering fetcher has got whose output, as a page of this kind, is `wanted`.
    pub fn page_giving(
        &self,
        fetcher: &Fetcher,
        kind: Option<&FollowId>,
        wanted: impl Fn(&Preview) -> bool,
    ) -> Result<Option<Sample>, Error> {
        let Some(at) = self.samples.iter().position(|it| it.followed() == kind) else {
            return Ok(None);
        };
        let (mut trial, params) = (self.clone(), Params::new());
        let access = Access::new(fetcher, &self.script, &params);
        let access = kind.map_or(access, |_| access.linked(self.script.steps(kind)));
        let found = fetcher.remembered().into_iter().find(|target| {
            let page = access
                .get(target, true)
                .ok()
                .and_then(|it| Page::parse(&it.bytes, &it.origin).ok());
            page.is_some_and(|page| {
                trial.samples[at].page = page.into();
                trial.preview(at).is_ok_and(|preview| wanted(&preview))
            })
        });
        found.map(|target| Sample::reach(access, &target, None)).transpose()
    }
}

/// The relative path from a folder, which need not exist yet, to a canonical path.
fn way_between(folder: &Path, target: &Path) -> Option<PathBuf> {
    let folder = std::path::absolute(folder).ok()?;
    let real = |part: &Path| Some(part.canonicalize().ok()?.join(folder.strip_prefix(part).ok()?));
    let folder = folder.ancestors().find_map(real)?;
    let shared = folder.components().zip(target.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    Some(up.chain(target.components().skip(shared)).collect())
}
