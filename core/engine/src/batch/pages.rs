use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use wrapsmith_fetch::{Fetcher, Source, Target};
use wrapsmith_script::Params;

use crate::Error;

const PAGE_EXTENSIONS: [&str; 11] =
    ["html", "htm", "xhtml", "shtml", "php", "asp", "aspx", "jsp", "cfm", "mhtml", "mht"];

/// The pages of a run, in order.
#[derive(Debug, Default)]
pub struct Pages {
    pub sources: Vec<Source>,
    /// Files in the folders that are not named as pages are.
    pub skipped: Vec<PathBuf>,
    /// Whether several pages were asked for. A folder always counts as several, so that the output has the same
    /// shape however many it holds today.
    pub(crate) is_several: bool,
    /// In a run for each row of a table, all the parameters of each source. Otherwise empty.
    pub(crate) own_params: Vec<Arc<Params>>,
    /// Set if the one page was not named by the user, but stood in a link.
    pub(crate) linked: Option<Target>,
}

impl Pages {
    /// Puts the pages of each folder and its subfolders in its place, with `2.html` before `10.html`.
    pub fn list(sources: Vec<Source>) -> Result<Self, Error> {
        let mut pages = Self { is_several: sources.len() > 1, ..Self::default() };
        for source in sources {
            match source {
                Source::File(folder) if folder.is_dir() => {
                    let before = pages.sources.len();
                    pages.add_folder(&folder)?;
                    pages.is_several = true;
                    if pages.sources.len() == before {
                        return Err(Error::NoPages(folder));
                    }
                }
                source => pages.sources.push(source),
            }
        }
        Ok(pages)
    }

    /// The page that a link from `start` leads to, within the bounds of a `follow`. This reads `start` to find them.
    pub fn behind(start: &Source, link: &str, fetcher: &Fetcher) -> Result<Self, Error> {
        let from = Target::named(start.clone(), None);
        let landing = fetcher.get(&from).map_err(Error::fetching(start))?.landing;
        let refused = |cause| Error::Fetch { page: link.into(), cause };
        let target = from.follow(&landing, link).map_err(refused)?;
        Ok(Self { sources: vec![target.source().clone()], linked: Some(target), ..Self::default() })
    }

    pub(crate) fn append(&mut self, mut pages: Self, params: Params) {
        self.is_several |= pages.is_several || !self.sources.is_empty();
        self.sources.append(&mut pages.sources);
        self.skipped.append(&mut pages.skipped);
        self.own_params.resize(self.sources.len(), params.into());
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
