//! Where a page's assets may be taken from.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use url::Url;
use wrapsmith_page::Page;

use super::{MEDIA_TYPES, media_of};
use crate::{
    Session,
    fetcher::read_file,
    hosts::Reach,
    saved::Archive,
    web::{Errand, Purpose, Web},
};

const MAX_FILE_BYTES: usize = 8 << 20;

pub(super) enum Place<'a> {
    /// The page was opened by its address.
    Web {
        web: &'a Web,
        page: &'a Url,
        reach: Reach,
        session: Option<&'a Session>,
    },
    /// The page is a saved file. The folder's path is canonical.
    Folder {
        folder: PathBuf,
        page_stem: String,
    },
    Archive(Box<Archive<'a>>),
}

pub(super) struct Loaded {
    /// What a stylesheet's own links are relative to.
    pub address: Url,
    pub extension: Option<&'static str>,
    pub bytes: Vec<u8>,
}

impl<'a> Place<'a> {
    /// Also returns what the page's links are relative to.
    pub fn on_the_web(
        web: &'a Web,
        address: &'a Url,
        session: Option<&'a Session>,
        page: &Page,
    ) -> Option<(Self, Url)> {
        let reach = web.hosts.admit(address, Reach::Anywhere).ok()?;
        Some((Self::Web { web, page: address, reach, session }, page.base()?.clone()))
    }

    /// Browsers write the links of a saved page relative to its file, whatever address they record in it.
    pub fn beside(file: &Path) -> Option<(Self, Url)> {
        let file = file.canonicalize().ok()?;
        let is_packed = file.extension().is_some_and(|end| end.eq_ignore_ascii_case("gz"));
        let unpacked = if is_packed { file.with_extension("") } else { file.clone() };
        let page_stem = unpacked.file_stem()?.to_string_lossy().into_owned();
        Some((
            Self::Folder { folder: file.parent()?.into(), page_stem },
            Url::from_file_path(&file).ok()?,
        ))
    }

    pub fn in_archive(bytes: &'a [u8], page: &Page) -> Option<(Self, Url)> {
        let archive = Archive::open(bytes)?;
        // The parts keep their addresses, whatever base the user gives the page.
        let stated = page.base().filter(|_| page.address() == Some(&archive.address));
        let base = stated.unwrap_or(&archive.address).clone();
        Some((Self::Archive(archive.into()), base))
    }

    pub fn may_hold(&self, address: &Url) -> bool {
        match self {
            Self::Web { .. } => matches!(address.scheme(), "http" | "https"),
            Self::Folder { .. } => address.scheme() == "file",
            Self::Archive(archive) => archive.holds(address),
        }
    }

    pub fn load(&self, address: &Url, time: Duration) -> Option<Loaded> {
        let by_name = media_of(address.path()).map(|(extension, _)| extension);
        let typed = |address, media_type: &str, bytes| {
            let by_type = MEDIA_TYPES.into_iter().find(|&(_, known)| known == media_type);
            let extension = by_type.map(|(extension, _)| extension).or(by_name);
            // An error page or a login form, served with status 200.
            (media_type != "text/html").then_some(Loaded { address, extension, bytes })
        };
        match self {
            Self::Web { web, page, reach, session } => {
                let purpose = Purpose::Asset { max_bytes: MAX_FILE_BYTES, time };
                let errand = Errand { purpose, home: Some(page), reach: *reach, session: *session };
                let arrival = web.get(address, errand).ok()?;
                let media_type = arrival.reply.media_type();
                let media_type = media_type.as_ref().map_or("", |media| media.essence_str());
                typed(arrival.address, media_type, arrival.reply.body)
            }
            Self::Archive(archive) => {
                let (media_type, bytes) = archive.part(address)?;
                // A `cid:` stylesheet was a `<style>` of the page.
                let base = if address.cannot_be_a_base() { &archive.address } else { address };
                typed(base.clone(), &media_type, bytes)
            }
            Self::Folder { folder, page_stem } => {
                let file = address
                    .to_file_path()
                    .ok()?
                    .canonicalize()
                    .ok()
                    .filter(|file| file.is_file())?;
                // Browsers leave extensions off in the companion folder. Elsewhere the page's neighbours may be
                // private documents, which must not end up in a project.
                let subfolder = file.strip_prefix(folder).ok()?.parent()?.to_string_lossy();
                let is_companion = subfolder
                    .strip_prefix(page_stem)
                    .is_some_and(|end| end.starts_with(['_', '-', '.']));
                (is_companion || media_of(&file.to_string_lossy()).is_some()).then_some(())?;
                let bytes = read_file(&file, MAX_FILE_BYTES).ok()?;
                Some(Loaded { address: address.clone(), extension: by_name, bytes })
            }
        }
    }
}
