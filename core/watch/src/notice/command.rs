//! A notice as JSON on a program's standard input. No shell reads any of it.

use std::{
    io::{self, Seek, Write},
    path::Path,
    process::Command,
    thread::sleep,
    time::{Duration, Instant},
};

use super::Notice;

const TIMEOUT: Duration = Duration::from_secs(60);

pub fn run(notice: &Notice, words: &[String], folder: &Path) -> Result<(), String> {
    try_run(notice, words, folder).map_err(|cause| format!("{}: {cause}", words[0]))
}

fn try_run(notice: &Notice, words: &[String], folder: &Path) -> io::Result<()> {
    // Through a pipe, the program would get half a notice if this process were killed.
    let mut input = tempfile::tempfile()?;
    input.write_all(&notice.json())?;
    input.rewind()?;
    let (folder, program) = (folder.canonicalize()?, Path::new(&words[0]));
    let is_path = program.components().count() > 1;
    let mut child = Command::new(if is_path { folder.join(program) } else { program.into() })
        .args(&words[1..])
        .current_dir(&folder)
        .env("WRAPSMITH_NOTICE", &notice.id)
        .stdin(input)
        .spawn()?;
    let start = Instant::now();
    while start.elapsed() < TIMEOUT {
        match child.try_wait()? {
            Some(status) if status.success() => return Ok(()),
            Some(status) => return Err(io::Error::other(format!("it ended with {status}"))),
            None => sleep((start.elapsed() / 10).max(Duration::from_millis(1))),
        }
    }
    child.kill().and_then(|()| child.wait())?;
    Err(io::Error::other(format!("it did not end within {} seconds", TIMEOUT.as_secs())))
}
