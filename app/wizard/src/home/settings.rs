//! How the author left the window, and the projects that were open last.

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Home, write_json};

const FILE: &str = "wizard.json";
const FORMAT: u32 = 1;
const MOST_RECENT: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    format: u32,
    pub appearance: Appearance,
    pub zoom: f32,
    pub window: [f32; 2],
    pub is_maximised: bool,
    pub fields_width: f32,
    /// Until it is set, a share of the window.
    pub output_width: Option<f32>,
    pub shows_dtd: bool,
    /// Whether the output was last looked at as a table, and not as XML.
    pub prefers_table: bool,
    /// The latest first.
    pub recent: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Appearance {
    System,
    Light,
    Dark,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            format: FORMAT,
            appearance: Appearance::System,
            zoom: 1.0,
            window: [1440.0, 860.0],
            is_maximised: false,
            fields_width: 256.0,
            output_width: None,
            shows_dtd: false,
            prefers_table: false,
            recent: Vec::new(),
        }
    }
}

impl Settings {
    pub fn note_recent(&mut self, project: &Path) {
        self.recent.retain(|other| other != project);
        self.recent.insert(0, project.into());
        self.recent.truncate(MOST_RECENT);
    }

    pub fn set_zoom(&mut self, zoom: f32) {
        self.zoom = (zoom.clamp(0.7, 2.0) * 10.0).round() / 10.0;
    }
}

impl Home {
    /// Settings that cannot be read are no reason not to start.
    pub fn settings(&self) -> Settings {
        let stored = std::fs::read(self.config.join(FILE)).ok();
        let stored = stored.and_then(|json| serde_json::from_slice::<Settings>(&json).ok());
        let mut settings = stored.filter(|it| it.format == FORMAT).unwrap_or_default();
        settings.recent.retain(|project| project.exists());
        settings.window = settings.window.map(|side| side.clamp(300.0, 8000.0));
        settings.set_zoom(settings.zoom);
        settings
    }

    /// The projects that another window has opened meanwhile stay in the list.
    pub fn store(&self, settings: &Settings) -> io::Result<()> {
        let mut merged = Settings { recent: self.settings().recent, ..settings.clone() };
        merged.recent.retain(|project| !settings.recent.contains(project));
        merged.recent.splice(..0, settings.recent.iter().cloned());
        merged.recent.truncate(MOST_RECENT);
        write_json(&self.config, FILE, &merged)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_windows_share_the_recent_projects_and_a_damaged_file_gives_the_defaults() {
        let folder = tempfile::TempDir::new().unwrap();
        let home = Home::within(folder.path());
        let projects = ["one", "gone", "two"].map(|name| folder.path().join(name));
        for project in &projects {
            std::fs::create_dir(project).unwrap();
            let mut settings = Settings::default();
            settings.note_recent(project);
            home.store(&settings).unwrap();
        }
        std::fs::remove_dir(&projects[1]).unwrap();
        assert_eq!(home.settings().recent, [projects[2].clone(), projects[0].clone()]);
        std::fs::write(folder.path().join(FILE), "{\"zoom\": ").unwrap();
        assert_eq!(home.settings(), Settings::default());
    }
}
