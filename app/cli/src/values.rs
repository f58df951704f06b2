//! Parsers for the values of arguments.

use std::time::Duration;

use clap::builder::{OsStringValueParser, TypedValueParser};
use wrapsmith_engine::Source;
use wrapsmith_page::Url;

pub fn source() -> impl TypedValueParser<Value = Source> {
    OsStringValueParser::new().try_map(Source::parse)
}

pub fn web_address(text: &str) -> Result<Url, String> {
    match Source::parse(text).map_err(|error| error.to_string())? {
        Source::Address(address) => Ok(address),
        Source::File(_) | Source::Stdin => Err("an address starts with http:// or https://".into()),
    }
}

pub fn parameter(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(name, value)| (name.into(), value.into()))
        .ok_or("write it as NAME=VALUE")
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
