//! What a browser leaves behind.

use std::{
    fs,
    process::Command,
    thread,
    time::{Duration, Instant},
};

use crate::Scratch;

const TMP: &str = ".tmp";

impl Scratch {
    /// Gives a command a temporary folder by which its browser can be told from all others.
    pub fn with_own_tmp(&self, mut command: Command) -> Command {
        fs::create_dir_all(self.path(TMP)).unwrap();
        command.env("TMPDIR", self.path(TMP));
        command
    }

    /// The command line of each process that has that folder's path in its arguments or its environment.
    pub fn browser_processes(&self) -> Vec<String> {
        let mark = self.path(TMP).join("wrapsmith-").to_string_lossy().into_owned();
        let own = |process: fs::DirEntry| {
            let read = |name| {
                Some(
                    String::from_utf8_lossy(&fs::read(process.path().join(name)).ok()?)
                        .into_owned(),
                )
            };
            let line = read("cmdline")?;
            (line.contains(&mark) || read("environ")?.contains(&mark)).then_some(line)
        };
        fs::read_dir("/proc").unwrap().flatten().filter_map(own).collect()
    }

    /// Killed processes take a moment to go.
    #[track_caller]
    pub fn assert_no_browser(&self) {
        let deadline = Instant::now() + Duration::from_secs(10);
        loop {
            let left = (self.browser_processes(), self.list(TMP));
            if left.0.is_empty() && left.1.is_empty() {
                return;
            }
            assert!(Instant::now() < deadline, "left behind: {left:#?}");
            thread::sleep(Duration::from_millis(20));
        }
    }
}
