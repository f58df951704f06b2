//! `wrapsmith` while a test goes on.

use std::{
    fs::File,
    process::{Child, Command},
    sync::atomic::{AtomicUsize, Ordering},
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;

use crate::{Finished, Scratch};

/// Is killed when it is dropped.
pub struct Background<'s> {
    scratch: &'s Scratch,
    child: Child,
    /// The files of its output and its messages.
    files: [String; 2],
}

/// Fails only after a time that nothing takes on a busy machine.
#[track_caller]
pub fn wait_until(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(120), "it never came to pass");
        thread::sleep(Duration::from_millis(20));
    }
}

impl Scratch {
    pub fn start(&self, mut command: Command) -> Background<'_> {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let number = COUNT.fetch_add(1, Ordering::Relaxed);
        let files = ["out", "err"].map(|kind| format!(".{number}.{kind}"));
        let [out, err] = files.each_ref().map(|name| File::create(self.path(name)).unwrap());
        Background { scratch: self, child: command.stdout(out).stderr(err).spawn().unwrap(), files }
    }

    /// Starts `wrapsmith worker`, and waits until it has reached the store.
    pub fn worker(&self, store: &str, flags: &str) -> Background<'_> {
        let worker = self.start(self.command(&format!("worker --store {store} {flags}")));
        wait_until(|| !worker.messages().is_empty());
        assert!(worker.messages().starts_with("working for"), "{}", worker.messages());
        worker
    }

    /// What `wrapsmith status` says.
    pub fn status(&self, store: &str) -> Value {
        self.wrapsmith(&format!("status --store {store} --json")).done().json()
    }
}

impl Background<'_> {
    /// So far.
    pub fn messages(&self) -> String {
        self.scratch.read(&self.files[1])
    }

    pub fn has_ended(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    #[track_caller]
    pub fn finish(mut self) -> Finished {
        wait_until(|| self.has_ended());
        let [stdout, stderr] = self.files.each_ref().map(|name| self.scratch.read(name));
        Finished { status: self.child.wait().unwrap().code(), stdout, stderr }
    }
}

impl Drop for Background<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
