//! One file of an archive: read through once, and then at the places of its records.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::Mutex,
};

use flate2::bufread::{GzDecoder, MultiGzDecoder};

use super::record::{Record, invalid};
use crate::{FetchError, saved::GZIP_START, threads::lock};

const BUFFER_BYTES: usize = 32 << 10;

pub(super) struct WarcFile {
    pub path: PathBuf,
    form: Form,
}

enum Form {
    Plain,
    /// Each record is a gzip member.
    Packed,
    /// It was packed in one piece, in which no record can be reached but through all before it. This is a temporary copy.
    Unpacked(Mutex<File>),
}

pub(super) type AnyRecord<'r> = Record<&'r mut dyn BufRead>;

/// What a file's records gave, each with its place, up to any damage.
pub(super) struct Scan<T> {
    pub found: Vec<(u64, T)>,
    pub damage: Option<FetchError>,
}

impl WarcFile {
    pub fn scan<T>(
        path: &Path,
        describe: impl Fn(&mut AnyRecord) -> T,
    ) -> io::Result<(Self, Scan<T>)> {
        let (mut reader, mut found) = (buffered(File::open(path)?), Vec::new());
        let (form, ending) = if !reader.fill_buf()?.starts_with(GZIP_START) {
            (Form::Plain, scan_plain(&mut reader, &describe, &mut found))
        } else if let Some(ending) = scan_members(&mut reader, &describe, &mut found).transpose() {
            (Form::Packed, ending)
        } else {
            found.clear();
            reader.rewind()?;
            let mut copy = tempfile::tempfile()?;
            let copying = Copying { from: MultiGzDecoder::new(reader), to: &mut copy };
            let ending = scan_plain(&mut buffered(copying), &describe, &mut found);
            (Form::Unpacked(copy.into()), ending)
        };
        let damage = ending.err().map(|cause| {
            let cause = match cause.kind() {
                io::ErrorKind::UnexpectedEof => "it is cut short".into(),
                _ => cause.to_string(),
            };
            FetchError::Damaged {
                kind: "WARC",
                cause: format!("in record {}, {cause}", found.len() + 1),
            }
        });
        Ok((Self { path: path.into(), form }, Scan { found, damage }))
    }

    pub fn read_at<T>(
        &self,
        place: u64,
        read: impl FnOnce(AnyRecord) -> Result<T, FetchError>,
    ) -> Result<T, FetchError> {
        let from = |mut file: &File| {
            file.seek(SeekFrom::Start(place))?;
            let reader: &mut dyn BufRead = match self.form {
                Form::Packed => &mut buffered(GzDecoder::new(buffered(file))),
                _ => &mut buffered(file),
            };
            read(Record::read(reader)?.ok_or_else(|| invalid("the file has changed"))?)
        };
        match &self.form {
            Form::Unpacked(copy) => from(&lock(copy)),
            _ => from(&File::open(&self.path)?),
        }
    }
}

fn buffered<R: Read>(reader: R) -> BufReader<R> {
    BufReader::with_capacity(BUFFER_BYTES, reader)
}

/// None at the end.
fn next<T>(
    reader: &mut dyn BufRead,
    describe: &impl Fn(&mut AnyRecord) -> T,
) -> io::Result<Option<T>> {
    let Some(mut record) = Record::read(reader)? else { return Ok(None) };
    let description = describe(&mut record);
    record.finish().map(|()| Some(description))
}

fn scan_plain<T>(
    reader: &mut (impl BufRead + Seek),
    describe: &impl Fn(&mut AnyRecord) -> T,
    found: &mut Vec<(u64, T)>,
) -> io::Result<()> {
    loop {
        let place = reader.stream_position()?;
        let Some(description) = next(reader, describe)? else { return Ok(()) };
        found.push((place, description));
    }
}

/// None if the members are not the records.
fn scan_members<T>(
    reader: &mut BufReader<File>,
    describe: &impl Fn(&mut AnyRecord) -> T,
    found: &mut Vec<(u64, T)>,
) -> io::Result<Option<()>> {
    while !reader.fill_buf()?.is_empty() {
        let place = reader.stream_position()?;
        let mut member = buffered(GzDecoder::new(&mut *reader));
        let description = match next(&mut member, describe) {
            Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => {
                let goes_on = !reader.fill_buf()?.is_empty();
                return if goes_on { Ok(None) } else { Err(cause) };
            }
            other => other?,
        };
        // Reading to the member's end also checks its checksum.
        let mut rest = Vec::new();
        member.take(BUFFER_BYTES as u64).read_to_end(&mut rest)?;
        if !rest.trim_ascii().is_empty() {
            return Ok(None);
        }
        found.extend(description.map(|it| (place, it)));
    }
    Ok(Some(()))
}

/// Keeps a copy of what is read.
struct Copying<'f, R> {
    from: R,
    to: &'f mut File,
}

impl<R: Read> Read for Copying<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.from.read(buffer)?;
        self.to.write_all(&buffer[..count]).map(|()| count)
    }
}

/// The copy's end is as far as has been read.
impl<R> Seek for Copying<'_, R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.to.seek(to)
    }
}
