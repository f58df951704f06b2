//! What the wizard keeps between starts, in the platform's folders.

mod recovery;
mod samples;
mod settings;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

pub use recovery::{Abandoned, Autosave, Note};
pub use samples::{PRACTICE_PAGE, SAMPLES};
pub use settings::{Appearance, Settings};

#[derive(Clone)]
pub struct Home {
    config: PathBuf,
    data: PathBuf,
}

impl Home {
    /// `WRAPSMITH_WIZARD_HOME` names one folder to use in place of the platform's.
    pub fn find() -> Option<Self> {
        if let Some(folder) = std::env::var_os("WRAPSMITH_WIZARD_HOME") {
            return Some(Self::within(Path::new(&folder)));
        }
        let folders = directories::ProjectDirs::from("", "", "Wrapsmith")?;
        Some(Self { config: folders.config_dir().into(), data: folders.data_local_dir().into() })
    }

    pub fn within(folder: &Path) -> Self {
        Self { config: folder.into(), data: folder.into() }
    }
}

/// Replaces a file in one step.
fn write_json(folder: &Path, name: &str, value: &impl Serialize) -> io::Result<()> {
    std::fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(&serde_json::to_vec_pretty(value)?)?;
    draft.persist(folder.join(name))?;
    Ok(())
}
