//! A project as a folder.

use std::{borrow::Cow, path::Path, sync::Arc};

use serde::Serialize;
use wrapsmith_fetch::Assets;
use wrapsmith_learn::Profile;
use wrapsmith_page::{MAX_BYTES, Origin, Page};

use super::{
    Project, Sample,
    disk::{Disk, Files, is_inside},
    stored::{FORMAT, StoredMark, StoredProject, StoredSample},
};
use crate::{
    Error,
    profile::{PROFILE_FILE, Versioned, profile_json},
    read_schema,
    text::{Reader, parse_json, read_text},
    wrapper::{SCRIPT_FILE, moved, read_wrapper, schema_file, script_file},
};

const PROJECT_FILE: &str = "project.json";
pub(super) const SAMPLES: &str = "samples";

impl Project {
    /// Opens a project's folder or its `wrapper.wrap`. Any other `.wrap` file opens as a project without samples.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let file = script_file(path)?;
        let folder = file.with_file_name("");
        let real = folder.join(".").canonicalize().map_err(Error::reading(path))?;
        let disk = Disk::default();
        let read: Reader = &mut |path, limit| disk.read(&folder, &real, path, limit);

        let (script, schema, profile) = read_wrapper(read, &file)?;
        let stored_profile = profile.map(Arc::new);
        let mut project = Self { script, stored_profile, disk: disk.clone(), ..Self::new(schema) };
        project.script_file = file.clone();
        let listing = folder.join(PROJECT_FILE);
        if file.ends_with(SCRIPT_FILE) && listing.exists() {
            let text = read_text(read, &listing)?;
            let Versioned { format } = parse_json(&text, &listing)?;
            if format != FORMAT {
                return Err(Error::Format { path: listing, found: format });
            }
            let stored: StoredProject = parse_json(&text, &listing)?;
            for name in stored.samples {
                check_file_name(&name, &listing)?;
                project.samples.push(read_sample(read, &folder.join(SAMPLES), name)?);
            }
            (project.learned, project.copied_schema) = (stored.learned, stored.copied_schema);
        }
        disk.note_unchanged(&real, &project.files(project.stored_profile.as_deref()));
        Ok(project)
    }

    /// Saves into the folder that the project came from, or into a new or empty one.
    ///
    /// A file that was changed by something else since it was read is never overwritten: it is left alone if the
    /// project has no change to it, and otherwise nothing is saved.
    pub fn save(&self, folder: &Path) -> Result<(), Error> {
        if let Some(name) = schema_file(&self.script).filter(|name| !is_inside(Path::new(name)))
            && read_schema(&folder.join(name)).ok().as_ref() != Some(&self.schema)
        {
            return Err(Error::SchemaOutside(name.into()));
        }
        let mut saved = self.clone();
        saved.move_to(folder);
        self.disk.write(folder, &saved.files(self.profile().as_ref()))
    }

    /// Makes the project one whose script is in `folder`, with a `start` and calls that still lead to the same files.
    pub fn move_to(&mut self, folder: &Path) {
        self.script = moved(&self.script, &self.script_file, folder);
        self.script_file = folder.join(SCRIPT_FILE);
    }

    pub(super) fn files(&self, profile: Option<&Profile>) -> Files<'_> {
        let stored = StoredProject {
            format: FORMAT,
            samples: self.samples.iter().map(|sample| sample.name.clone()).collect(),
            learned: self.learned.clone(),
            copied_schema: self.copied_schema,
        };
        let mut files = Files::new();
        if let Some(name) = schema_file(&self.script).map(Path::new).filter(|name| is_inside(name))
        {
            files.insert(
                name.strip_prefix(".").unwrap_or(name).into(),
                self.schema.source().as_bytes().into(),
            );
        }
        files.insert(SCRIPT_FILE.into(), self.script.source().as_bytes().into());
        files.insert(PROJECT_FILE.into(), to_json(&stored));
        files.extend(profile.map(|it| (PROFILE_FILE.into(), profile_json(it).into_bytes().into())));
        files.extend(self.samples.iter().flat_map(sample_files));
        files
    }
}

fn to_json(value: &impl Serialize) -> Cow<'static, [u8]> {
    let text = serde_json::to_string_pretty(value).expect("every key is a string");
    (text + "\n").into_bytes().into()
}

fn sample_files(sample: &Sample) -> Files<'_> {
    let Sample { name, origin, assets, .. } = sample;
    let stored = StoredSample {
        address: origin.address.clone(),
        charset: origin.charset.clone(),
        followed: sample.followed.clone(),
        approved: sample.is_approved,
        marks: sample.marks.iter().filter_map(|mark| StoredMark::new(mark, &sample.page)).collect(),
        links: assets.links.clone(),
        files: assets.files.keys().cloned().collect(),
    };
    let own = [
        (format!("{name}.html"), Cow::from(&*sample.bytes)),
        (format!("{name}.json"), to_json(&stored)),
    ];
    let assets = assets
        .files
        .iter()
        .map(|(file, bytes)| (format!("{name}.files/{file}"), Cow::from(&**bytes)));
    own.into_iter()
        .chain(assets)
        .map(|(path, bytes)| (Path::new(SAMPLES).join(path), bytes))
        .collect()
}

fn read_sample(read: Reader, folder: &Path, name: String) -> Result<Sample, Error> {
    let (listing, page_file) =
        (folder.join(format!("{name}.json")), folder.join(format!("{name}.html")));
    let stored: StoredSample = parse_json(&read_text(read, &listing)?, &listing)?;
    let bytes = read(&page_file, MAX_BYTES)?;
    let origin = Origin { address: stored.address, charset: stored.charset };
    let page = Page::parse(&bytes, &origin).map_err(Error::parsing(&page_file.display()))?;
    let marks: Result<_, _> = stored.marks.into_iter().map(|mark| mark.on(&page)).collect();
    let marks = marks.map_err(|cause| Error::Damaged { path: listing.clone(), cause })?;
    let mut assets = Assets { links: stored.links, ..Assets::default() };
    for file in stored.files {
        check_file_name(&file, &listing)?;
        // A picture that was deleted, or kept out of version control, only changes how the page looks.
        if let Ok(bytes) = read(&folder.join(format!("{name}.files")).join(&file), MAX_BYTES) {
            assets.files.insert(file, bytes.into());
        }
    }
    Ok(Sample {
        name,
        bytes: bytes.into(),
        origin,
        page: page.into(),
        assets: assets.into(),
        marks,
        is_approved: stored.approved,
        requested: None,
        source: None,
        undrawn: None,
        followed: stored.followed,
    })
}

fn check_file_name(name: &str, listing: &Path) -> Result<(), Error> {
    if Path::new(name).file_name().is_some_and(|own| own == name) {
        return Ok(());
    }
    Err(Error::Damaged {
        path: listing.into(),
        cause: format!("{name:?} is not the plain name of a file"),
    })
}
