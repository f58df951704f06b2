//! What happens to the files of a folder, as the kernel reports it.

use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::path::Path;

pub use rustix::fs::inotify::WatchFlags as Happening;
use rustix::fs::inotify::{self, CreateFlags, Reader};

pub struct Watcher(OwnedFd);

impl Watcher {
    pub fn new(folders: &[impl AsRef<Path>], happenings: Happening) -> Self {
        let queue = inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC).unwrap();
        for folder in folders {
            inotify::add_watch(&queue, folder.as_ref(), happenings).unwrap();
        }
        Self(queue)
    }

    /// A file's name for each event since the last call.
    pub fn news(&self) -> Vec<String> {
        let mut buffer = [MaybeUninit::uninit(); 4096];
        let (mut reader, mut names) = (Reader::new(&self.0, &mut buffer), Vec::new());
        while let Ok(event) = reader.next() {
            names.extend(event.file_name().map(|name| name.to_string_lossy().into_owned()));
        }
        names
    }
}
