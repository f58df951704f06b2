//! Parsers for the values of arguments.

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
