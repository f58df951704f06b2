//! A run as the author fills it in, and as it is once that has been checked.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use wrapsmith_engine::Source;
use wrapsmith_schema::Format;
use wrapsmith_script::Params;

use crate::locations::{from_home, source_of};

/// Each with its name in the window, and its name for the command line, which is its extension too.
pub const FORMATS: [(Format, &str, &str); 5] = [
    (Format::Csv, "CSV", "csv"),
    (Format::Xlsx, "Excel", "xlsx"),
    (Format::Json, "JSON", "json"),
    (Format::JsonLines, "JSON Lines", "jsonl"),
    (Format::Xml, "XML", "xml"),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Form {
    /// An address, a file or a folder on each line. With none, the script's `start`.
    pub pages: String,
    /// Each parameter, and its value unless that is the default.
    pub params: Vec<(String, String)>,
    pub max_pages: String,
    pub format: Format,
    /// The repeating field that gives a table its rows, in place of the record.
    pub rows: Option<String>,
    pub file: String,
}

pub struct Order {
    pub pages: Vec<Source>,
    pub params: Params,
    pub max_pages: Option<NonZeroUsize>,
    pub format: Format,
    pub rows: Option<String>,
    pub file: PathBuf,
}

fn extension(format: Format) -> &'static str {
    FORMATS.iter().find(|it| it.0 == format).map_or("", |it| it.2)
}

fn format_of(file: &Path) -> Option<Format> {
    let own = file.extension()?.to_ascii_lowercase();
    FORMATS.iter().find(|it| own == it.2 || (own == "tsv" && it.0 == Format::Csv)).map(|it| it.0)
}

impl Form {
    /// The file's extension follows.
    pub fn set_format(&mut self, format: Format) {
        let file = Path::new(self.file.trim());
        let stem = if format_of(file).is_some() { file.with_extension("") } else { file.into() };
        self.file = stem.with_added_extension(extension(format)).display().to_string();
        self.format = format;
    }

    /// The format follows the file's extension.
    pub fn set_file(&mut self, file: String) {
        self.format = format_of(Path::new(file.trim())).unwrap_or(self.format);
        self.file = file;
    }

    pub fn is_table(&self) -> bool {
        matches!(self.format, Format::Csv | Format::Xlsx)
    }

    pub fn order(&self) -> Result<Order, String> {
        let lines = self.pages.lines().map(str::trim).filter(|line| !line.is_empty());
        let pages = lines.map(|line| match source_of(line.as_ref())? {
            Source::File(file) => {
                std::path::absolute(&file).map(Source::File).map_err(|it| it.to_string())
            }
            Source::Stdin => Err("the wizard has no standard input to read".into()),
            address => Ok(address),
        });
        let max_pages = Some(self.max_pages.trim()).filter(|it| !it.is_empty()).map(str::parse);
        let file = std::path::absolute(from_home(Path::new(self.file.trim())));
        let file =
            file.ok().filter(|it| !it.is_dir()).ok_or("name a file to save the records in")?;
        if self.file.contains(['{', '}']) {
            return Err("braces in a file's name, as in {date}, are for the command line".into());
        }
        Ok(Order {
            pages: pages.collect::<Result<_, _>>()?,
            params: self.params.iter().filter(|it| !it.1.is_empty()).cloned().collect(),
            max_pages: max_pages
                .transpose()
                .map_err(|_| "the most pages is a whole number above 0")?,
            format: self.format,
            rows: self.rows.clone().filter(|_| self.is_table()),
            file: if file.extension().is_some() {
                file
            } else {
                file.with_extension(extension(self.format))
            },
        })
    }
}

impl Order {
    /// The same run for a shell, given where the wrapper is.
    pub fn command(&self, wrapper: &Path) -> String {
        let mut words = vec!["wrapsmith".into(), "run".into(), wrapper.display().to_string()];
        words.extend(self.pages.iter().map(|page| match page {
            Source::Address(address) => address.to_string(),
            other => other.to_string(),
        }));
        let params =
            self.params.iter().map(|(name, value)| ("--param", Some(format!("{name}={value}"))));
        let is_implied = format_of(&self.file) == Some(self.format);
        let options = [
            ("--max-pages", self.max_pages.map(|it| it.to_string())),
            ("--rows", self.rows.clone()),
            ("--format", (!is_implied).then(|| extension(self.format).into())),
            ("--output", Some(self.file.display().to_string())),
        ];
        for (option, value) in params.chain(options) {
            words.extend(value.into_iter().flat_map(|value| [option.into(), value]));
        }
        shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
    }
}
