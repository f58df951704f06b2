//! The sample projects. They are part of the program, and are unpacked when one is first opened.

use std::io;
use std::path::PathBuf;

use include_dir::{Dir, include_dir};

use super::Home;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../sample-projects");

/// A folder, a title, and what there is to see.
pub const SAMPLES: [(&str, &str, &str); 3] = [
    ("hotel-guide", "Hotel guide", "A list with optional and repeating fields"),
    ("video-shop", "Video shop", "Nested fields, found by their labels"),
    ("price-table", "Price table", "Rules written by hand, with numbers"),
];

pub const PRACTICE_PAGE: &str = "hotel-guide/site/melbourne.html";

impl Home {
    /// Where a path among the sample projects is on the disk. A project that is there already is the author's to keep.
    pub fn unpack(&self, path: &str) -> io::Result<PathBuf> {
        let (folder, name) = (self.data.join("samples"), path.split('/').next().unwrap_or(path));
        if !folder.join(name).exists() {
            let project = FILES.get_dir(name).ok_or(io::ErrorKind::NotFound)?;
            std::fs::create_dir_all(&folder)?;
            let draft = tempfile::TempDir::new_in(&folder)?;
            std::fs::create_dir(draft.path().join(name))?;
            project.extract(draft.path())?;
            std::fs::rename(draft.path().join(name), folder.join(name))?;
        }
        Ok(folder.join(path))
    }
}
