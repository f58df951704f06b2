//! The flags that say what a run writes.

use std::{
    io::{self, IsTerminal},
    path::{Path, PathBuf},
};

use wrapsmith_engine::{OutputName, Wrapper};
use wrapsmith_schema::{Format, TableOptions};

use crate::Failure;

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormatName {
    Xml,
    Json,
    Jsonl,
    Csv,
    Xlsx,
}

#[derive(clap::Args)]
pub struct Writing {
    /// The output's format [default: by the output's extension, or else xml]
    #[arg(short, long, ignore_case = true)]
    format: Option<FormatName>,
    /// Write to NAME.EXT, which may hold {date}, {time} and {PARAMETER}; with status 3 or 4, leave it alone and write NAME.partial.EXT
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// In CSV and XLSX, a row for each item of this repeating field [default: for each record]
    #[arg(long, value_name = "FIELD")]
    rows: Option<String>,
    /// What parts the cells of CSV: a character, or "tab" [default: a comma; a tab for .tsv]
    #[arg(long, value_name = "CHAR", value_parser = delimiter)]
    delimiter: Option<u8>,
}

impl Writing {
    pub fn format(&self) -> Result<Format, Failure> {
        let format = match (self.format, self.extension().as_str()) {
            (Some(FormatName::Json), _) | (None, "json") => Format::Json,
            (Some(FormatName::Jsonl), _) | (None, "jsonl" | "ndjson") => Format::JsonLines,
            (Some(FormatName::Csv), _) | (None, "csv" | "tsv") => Format::Csv,
            (Some(FormatName::Xlsx), _) | (None, "xlsx") => Format::Xlsx,
            (None, other @ ("xls" | "ods" | "parquet" | "gz" | "zip")) => {
                return Err(Failure::Usage(format!(
                    "cannot write .{other} files; the formats are xml, json, jsonl, csv and xlsx"
                )));
            }
            (Some(FormatName::Xml) | None, _) => Format::Xml,
        };
        let misuse = match format {
            Format::Csv => return Ok(format),
            _ if self.delimiter.is_some() => "--delimiter is for CSV",
            Format::Xlsx if self.name()?.is_none() && io::stdout().is_terminal() => {
                "XLSX cannot be shown on a terminal; name a file with --output"
            }
            Format::Xml | Format::Json | Format::JsonLines if self.rows.is_some() => {
                "--rows is for CSV and XLSX"
            }
            _ => return Ok(format),
        };
        Err(Failure::Usage(misuse.into()))
    }

    /// None for standard output.
    pub fn name(&self) -> Result<Option<OutputName>, Failure> {
        let name = self.output.as_deref().filter(|&path| path != "-").map(OutputName::parse);
        name.transpose().map_err(|fault| Failure::Usage(fault.to_string()))
    }

    pub fn table(&self, wrapper: &Wrapper) -> Result<TableOptions, Failure> {
        Ok(TableOptions {
            delimiter: self.delimiter.or((self.extension() == "tsv").then_some(b'\t')),
            // A file may be opened in Excel, where a pipe leads to a program.
            marked: self.name()?.is_some(),
            ..wrapper.table_options(self.rows.as_deref())?
        })
    }

    fn extension(&self) -> String {
        self.output
            .as_deref()
            .and_then(Path::extension)
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
    }
}

fn delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" | b"\t" => Ok(b'\t'),
        &[byte] if byte.is_ascii_punctuation() && byte != b'"' => Ok(byte),
        _ => Err("give one character such as ; or |, or \"tab\""),
    }
}
