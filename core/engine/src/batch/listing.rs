//! What the user named as pages, with the folders opened.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use wrapsmith_fetch::{Recorder, Source, WebArchive};

use super::captures::{CaptureChoice, Reader, Selection};
use crate::{Error, Pages};

const PAGE_EXTENSIONS: [&str; 11] =
    ["html", "htm", "xhtml", "shtml", "php", "asp", "aspx", "jsp", "cfm", "mhtml", "mht"];

#[derive(Default)]
pub(crate) struct Listing {
    sources: Vec<Source>,
    skipped: Vec<PathBuf>,
    is_several: bool,
    archive_files: Vec<PathBuf>,
    /// Where among the sources the first of those stood.
    archive_place: usize,
    pub archive: Option<Arc<WebArchive>>,
}

impl Listing {
    pub fn of(sources: Vec<Source>) -> Result<Self, Error> {
        let mut listing = Self { is_several: sources.len() > 1, ..Self::default() };
        let count = |it: &Self| it.sources.len() + it.archive_files.len();
        for source in sources {
            match source {
                Source::File(folder) if folder.is_dir() => {
                    let before = count(&listing);
                    listing.add_folder(&folder)?;
                    listing.is_several = true;
                    if count(&listing) == before {
                        return Err(Error::NoPages(folder));
                    }
                }
                Source::File(file) if WebArchive::is_named(&file) => listing.add_archive(file),
                source => listing.sources.push(source),
            }
        }
        let files = Some(&listing.archive_files[..]).filter(|it| !it.is_empty());
        Ok(Self { archive: files.map(WebArchive::open), ..listing })
    }

    pub fn pages(&self, choice: &CaptureChoice, reader: Option<Reader>) -> Result<Pages, Error> {
        let (sources, skipped) = (self.sources.clone(), self.skipped.clone());
        let mut pages = Pages { sources, skipped, is_several: self.is_several, ..Pages::default() };
        match &self.archive {
            Some(archive) => {
                let (selection, captures) = Selection::make(archive, choice, reader)?;
                pages.sources.splice(self.archive_place..self.archive_place, captures);
                pages.selections.push(selection);
            }
            None if *choice != CaptureChoice::default() => return Err(Error::NoArchive),
            None => {}
        }
        Ok(pages)
    }

    fn add_archive(&mut self, file: PathBuf) {
        if self.archive_files.is_empty() {
            (self.archive_place, self.is_several) = (self.sources.len(), true);
        }
        self.archive_files.push(file);
    }

    fn add_folder(&mut self, folder: &Path) -> Result<(), Error> {
        let describe = |entry: std::io::Result<fs::DirEntry>| {
            let entry = entry?;
            Ok((entry.file_name(), entry.file_type()?.is_dir()))
        };
        let listing = fs::read_dir(folder).and_then(|entries| entries.map(describe).collect());
        let mut entries: Vec<_> = listing.map_err(Error::reading(folder))?;
        entries.retain(|(name, _)| !name.as_encoded_bytes().starts_with(b"."));
        entries.sort_by(|(a, _), (b, _)| alphanumeric_sort::compare_os_str(a, b));

        let pages = entries.iter().filter(|(_, is_folder)| !is_folder);
        let stems: HashSet<_> = pages.filter_map(|(name, _)| page_stem(name.to_str()?)).collect();
        for (name, is_folder) in &entries {
            let (path, name) = (folder.join(name), name.to_string_lossy());
            match is_folder {
                // The frames and adverts that a browser saved along with a page.
                true if companion_stem(&name).is_some_and(|stem| stems.contains(stem)) => {}
                true => self.add_folder(&path)?,
                false if WebArchive::is_named(&path) => self.add_archive(path),
                false if Recorder::is_list(&path) => {}
                false if page_stem(&name).is_some() => self.sources.push(Source::File(path)),
                false => self.skipped.push(path),
            }
        }
        Ok(())
    }
}

/// The name without its extension, if that is a page's. Downloaders keep the query, as in `list.php?page=2`.
pub(crate) fn page_stem(name: &str) -> Option<&str> {
    let name = name.strip_suffix(".gz").or(name.strip_suffix(".GZ")).unwrap_or(name);
    [name, name.split('?').next()?].into_iter().find_map(|name| {
        let (stem, extension) = name.rsplit_once('.')?;
        PAGE_EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension)).then_some(stem)
    })
}

/// Browsers name the folder in their user's language.
fn companion_stem(name: &str) -> Option<&str> {
    let suffixes = [
        "_files",
        ".files",
        "-Dateien",
        "_fichiers",
        "_archivos",
        "_arquivos",
        "_bestanden",
        "_file",
        "_pliki",
        "-filer",
    ];
    suffixes.into_iter().find_map(|suffix| name.strip_suffix(suffix))
}
