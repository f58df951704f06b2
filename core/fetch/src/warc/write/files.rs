//! The files of one recorder, in a folder that others may write to as well.
//!
//! Beside each file stands a list of the pages that it holds in full, so that a later run finds them without
//! unpacking it. A list is only a shortcut: without it, a page is stored once more.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::{self, BufRead, BufReader, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use jiff::Timestamp;
use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::{
    Original, Recorder,
    record::{Record, new_id},
};

pub(super) const LIST_EXTENSION: &str = "seen";
const LIST_FORMAT: &str = "wrapsmith-seen 1";

/// Stands for an address with a payload.
pub(super) type Key = u128;

pub(super) fn key(address: &str, digest: &str) -> Key {
    let hash = Sha256::new().chain_update(digest).chain_update(address).finalize();
    Key::from_be_bytes(std::array::from_fn(|index| hash[index]))
}

#[derive(Default)]
pub(super) struct Files {
    open: Option<Open>,
    /// Read from the lists when it is first needed.
    listed: Option<HashMap<Key, Listed>>,
}

struct Open {
    path: Arc<Path>,
    file: File,
    size: u64,
    list: Option<File>,
}

struct Listed {
    id: Uuid,
    microseconds: i64,
    file: Arc<Path>,
}

impl Files {
    /// A file that has been deleted or moved away holds no original.
    pub fn original(&mut self, folder: &Path, key: Key, digest: &str) -> Option<Original> {
        let listed = self.listed.get_or_insert_with(|| read_lists(folder)).get(&key)?;
        let Listed { id, microseconds, ref file } = *listed;
        file.exists().then(|| Original { id, microseconds, digest: digest.into() })
    }

    /// Writes whole records in one piece. After a failure, which may have left a part of them, another file begins.
    pub fn append(&mut self, folder: &Path, most: u64, records: &[u8]) -> io::Result<()> {
        let has_room = |open: &Open| open.size + records.len() as u64 <= most && open.path.exists();
        let mut open = self.open.take().filter(has_room).map_or_else(|| Open::new(folder), Ok)?;
        open.write(records)?;
        self.open = Some(open);
        Ok(())
    }

    /// Notes the record that was appended last.
    pub fn list(
        &mut self,
        key: Key,
        Original { id, microseconds, .. }: &Original,
    ) -> io::Result<()> {
        let Some(open) = &mut self.open else { return Ok(()) };
        let list = match &mut open.list {
            Some(list) => list,
            none => {
                let list =
                    none.insert(File::create(open.path.with_added_extension(LIST_EXTENSION))?);
                writeln!(list, "{LIST_FORMAT}")?;
                list
            }
        };
        list.write_all(format!("{key:032x} {microseconds} {} {id}\n", open.size).as_bytes())?;
        let listed = Listed { id: *id, microseconds: *microseconds, file: open.path.clone() };
        self.listed.get_or_insert_default().insert(key, listed);
        Ok(())
    }
}

impl Open {
    fn new(folder: &Path) -> io::Result<Self> {
        let now = Timestamp::now();
        let (chance, ..) = new_id()?.as_fields();
        let name = format!("wrapsmith-{}-{chance:08x}.warc.gz", now.strftime("%Y%m%dT%H%M%S%3fZ"));
        let about = concat!(
            "software: Wrapsmith/",
            env!("CARGO_PKG_VERSION"),
            "\r\nformat: WARC File Format 1.1\r\n"
        );
        let info = Record::new("warcinfo", now)?.with("WARC-Filename", &name);
        let info = info.pack("application/warc-fields", &[about.as_bytes()])?;
        let path = folder.join(name);
        fs::create_dir_all(folder)?;
        let mut open =
            Self { file: File::create_new(&path)?, path: path.into(), size: 0, list: None };
        open.write(&info).inspect_err(|_| drop(fs::remove_file(&open.path)))?;
        Ok(open)
    }

    /// A full disk takes a part of the bytes, which is taken back.
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all(bytes).inspect_err(|_| drop(self.file.set_len(self.size)))?;
        self.size += bytes.len() as u64;
        Ok(())
    }
}

fn read_lists(folder: &Path) -> HashMap<Key, Listed> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let lists = paths.filter(|path| Recorder::is_list(path));
    lists.filter_map(read_list).flatten().collect()
}

/// After a crash of the machine, a list may be longer than its file.
fn read_list(list: PathBuf) -> Option<impl Iterator<Item = (Key, Listed)>> {
    let file: Arc<Path> = list.with_extension("").into();
    let size = file.metadata().ok()?.len();
    let mut lines = BufReader::new(File::open(list).ok()?).lines().map_while(Result::ok);
    lines.next().filter(|format| format == LIST_FORMAT)?;
    Some(lines.filter_map(move |line| {
        let [key, microseconds, end, id] = line.split(' ').collect::<Vec<_>>().try_into().ok()?;
        let (id, microseconds) = (id.parse().ok()?, microseconds.parse().ok()?);
        let listed = Listed { id, microseconds, file: file.clone() };
        (end.parse::<u64>().ok()? <= size).then_some((Key::from_str_radix(key, 16).ok()?, listed))
    }))
}
