//! Parsers for the values of arguments.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use clap::builder::{OsStringValueParser, PathBufValueParser, TypedValueParser};
use wrapsmith_engine::{Error, Pages, Source};
use wrapsmith_page::Url;
use wrapsmith_schema::FieldPath;

use crate::Failure;

pub fn source() -> impl TypedValueParser<Value = Source> {
    OsStringValueParser::new().try_map(|text| match text.to_str().and_then(archived) {
        Some(capture) => capture,
        None if text.to_str().is_some_and(is_bare_address) => {
            Err("there is no such file, and an address starts with https:// or http://".into())
        }
        None => Ok(Source::parse(text)?),
    })
}

/// `www.example.org/list` or `localhost:8000`, unless a file has that name.
fn is_bare_address(text: &str) -> bool {
    let first = text.split('/').next().unwrap_or_default();
    let has_port = first.split_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    (first.starts_with("www.") || first == "localhost" || has_port) && !Path::new(first).exists()
}

/// The folder for a project.
pub fn project_folder() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| {
        match path.extension().is_some_and(|it| it == "wrap") && !path.is_dir() {
            true => Err("a project is a folder, of which `wrapsmith export` makes a .wrap file"),
            false => Ok(path),
        }
    })
}

/// The latest capture of a page, for `ARCHIVE#ADDRESS`.
fn archived(text: &str) -> Option<Result<Source, Box<dyn std::error::Error + Send + Sync>>> {
    let (path, rest) = text.split_at(text.find("#http")?);
    let address = Url::parse(&rest[1..]).ok().filter(|_| Path::new(path).exists())?;
    let latest = Pages::archive_of(&[path.into()]).and_then(|archive| {
        let visit = archive.visits(&address).pop();
        visit.ok_or_else(|| Error::Archive(Source::Address(address).to_string()))
    });
    Some(latest.map(Source::Capture).map_err(Into::into))
}

pub fn web_address(text: &str) -> Result<Url, String> {
    match Source::parse(text).map_err(|error| error.to_string())? {
        Source::Address(address) => Ok(address),
        _ => Err("an address starts with http:// or https://".into()),
    }
}

pub fn parameter(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(name, value)| (name.into(), value.into()))
        .ok_or("write it as NAME=VALUE")
}

/// A field by its name, or by as much of its path as tells it from the other `fields`.
pub fn field(name: &str, fields: &[FieldPath]) -> Result<FieldPath, Failure> {
    let ending_so = |spelt: fn(&str) -> String| -> Vec<&FieldPath> {
        let ends_so =
            |field: &&FieldPath| spelt(&format!("/{field}")).ends_with(&spelt(&format!("/{name}")));
        fields.iter().filter(ends_so).collect()
    };
    let list =
        |fields: &[&FieldPath]| fields.iter().map(|it| it.as_str()).collect::<Vec<_>>().join(", ");
    // An attribute needs its `@` only beside an element of that name.
    let found = Some(ending_so(str::to_owned)).filter(|it| !it.is_empty());
    Err(Failure::Usage(
        match &found.unwrap_or_else(|| ending_so(|path| path.replace('@', "")))[..] {
            &[field] => return Ok(field.clone()),
            [] => format!("no rule is for `{name}`; there are: {}", list(&Vec::from_iter(fields))),
            found => format!("`{name}` may be any of {}", list(found)),
        },
    ))
}

/// Seconds, or a number with a unit.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    const UNITS: [(&str, f64); 6] =
        [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0), ("d", 86_400.0), ("", 1.0)];
    const MAX_SECONDS: f64 = 10.0 * 365.0 * 86_400.0;
    let in_seconds =
        |(unit, seconds)| Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * seconds);
    let seconds = UNITS
        .into_iter()
        .find_map(in_seconds)
        .filter(|seconds| (0.0..=MAX_SECONDS).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("write it as in 1.5, 500ms, 30s, 10m, 2h or 7d")
}
