//! The stylesheets, pictures and fonts that display a page offline.

mod css;
mod gather;
mod inline;
mod place;

use std::{collections::BTreeMap, sync::Arc};

pub use inline::Inliner;

/// Extensions with their media types. Of two for one type, the first names the files that we store.
const MEDIA_TYPES: [(&str, &str); 14] = [
    ("css", "text/css"),
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("avif", "image/avif"),
    ("svg", "image/svg+xml"),
    ("ico", "image/x-icon"),
    ("bmp", "image/bmp"),
    ("woff", "font/woff"),
    ("woff2", "font/woff2"),
    ("ttf", "font/ttf"),
    ("otf", "font/otf"),
];

/// The row of [`MEDIA_TYPES`] for a file's name.
fn media_of(name: &str) -> Option<(&'static str, &'static str)> {
    let (_, extension) = name.rsplit_once('.')?;
    MEDIA_TYPES.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(extension))
}

/// A page's assets, as one flat folder of files. The stylesheets among them refer to the others by their bare names,
/// and to nothing outside.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Assets {
    /// The name of the file for each link, as the page writes the link.
    pub links: BTreeMap<String, String>,
    /// Each file's content, by its name.
    pub files: BTreeMap<String, Arc<[u8]>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Asset<'a> {
    pub name: &'a str,
    pub media_type: &'static str,
    pub bytes: &'a Arc<[u8]>,
}

impl Assets {
    /// What the page means by `link`: the value of a stylesheet's `href`, or of the attribute that `Node::picture` gives.
    pub fn for_link(&self, link: &str) -> Option<Asset<'_>> {
        self.named(self.links.get(link)?)
    }

    pub fn named(&self, name: &str) -> Option<Asset<'_>> {
        let (name, bytes) = self.files.get_key_value(name)?;
        Some(Asset {
            name,
            bytes,
            media_type: media_of(name).map_or("application/octet-stream", |(_, media)| media),
        })
    }

    /// The page's own `<style>` text or `style` attribute, with each link turned into `prefix` and a file's name.
    /// A link without a file is blanked.
    pub fn rewrite_css(&self, css: &str, prefix: &str) -> String {
        css::rewrite(css, |link| Some(format!("{prefix}{}", self.links.get(link)?)))
    }
}
