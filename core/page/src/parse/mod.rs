//! Parses a page's bytes, in the encoding that the HTML standard picks.

mod draft;
mod effort;
mod feed;
mod plain;
mod sink;
mod source;
mod spellings;
mod tokens;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252, X_USER_DEFINED};
use html5ever::tree_builder::TreeBuilder;
use html5gum::Tokenizer;

use crate::arena::Arena;
use crate::{MAX_BYTES, PageError};
use feed::{Event, Feed};
use sink::Sink;
use source::Source;
use tokens::Tokens;

/// The standard's order: byte order mark, HTTP header, `<meta>`, then detection.
pub(crate) fn parse(
    bytes: &[u8],
    charset: Option<&str>,
) -> Result<(Arena, &'static Encoding), PageError> {
    if bytes.len() > MAX_BYTES {
        return Err(PageError::TooLarge);
    }
    let mut certain = Encoding::for_bom(bytes)
        .map(|(encoding, _)| encoding)
        .or_else(|| Encoding::for_label(charset?.as_bytes()));
    loop {
        let encoding = certain.unwrap_or(UTF_8);
        let (text, malformed) = encoding.decode_with_bom_removal(bytes);
        refuse_binary(&text)?;
        let built = match crate::json::reply(&text) {
            Some(arena) => Built::Tree { arena: arena?, tentative: certain.is_none() },
            None => build(&text, certain.is_none(), false)?,
        };
        match built {
            Built::Declares(other) => certain = Some(other),
            Built::Tree { tentative: true, .. } if malformed => certain = Some(detect(bytes)),
            Built::Tree { arena, .. } => return Ok((arena, encoding)),
        }
    }
}

fn detect(bytes: &[u8]) -> &'static Encoding {
    /// Detection is slow, and so much from the first byte that is not ASCII settles it.
    const DETECTED_BYTES: usize = 4 << 20;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let enough = Encoding::ascii_valid_up_to(bytes) + DETECTED_BYTES;
    // Not "last": a download that was cut inside a character is still in its encoding.
    detector.feed(&bytes[..bytes.len().min(enough)], false);
    detector.guess(None, Utf8Detection::Allow)
}

/// Real pages hold a stray control character now and then; binary files are full of them.
fn refuse_binary(text: &str) -> Result<(), PageError> {
    if text.starts_with("%PDF-") {
        return Err(PageError::Pdf);
    }
    let head = &text.as_bytes()[..text.len().min(1024)];
    let controls =
        head.iter().filter(|byte| matches!(byte, 0..=8 | 0x0e..=0x1a | 0x1c..=0x1f)).count();
    let allowed = if text.trim_start().starts_with('<') { head.len() / 4 } else { head.len() / 64 };
    if controls > allowed { Err(PageError::Binary) } else { Ok(()) }
}

enum Built {
    Tree {
        arena: Arena,
        tentative: bool,
    },
    /// A `<meta>` names an encoding other than the tentative UTF-8.
    Declares(&'static Encoding),
}

fn build(text: &str, mut tentative: bool, shows_links: bool) -> Result<Built, PageError> {
    let builder = TreeBuilder::new(Sink::new(text), Default::default());
    let source = Source::new(text);
    let tokens = Tokens::new(Feed::new(&source, &builder, shows_links));
    for Ok(event) in Tokenizer::new_with_emitter(&source, tokens) {
        match event {
            Event::Refused(error) => return Err(error),
            Event::CopiedLink => return build(text, tentative, true),
            Event::Declared(label) if tentative => {
                match Encoding::for_label(label.as_bytes()).map(declarable) {
                    Some(encoding) if encoding == UTF_8 => tentative = false,
                    Some(encoding) => return Ok(Built::Declares(encoding)),
                    None => {}
                }
            }
            Event::Declared(_) => {}
        }
    }
    Ok(Built::Tree { arena: builder.sink.into_arena()?, tentative })
}

/// What the standard makes of an encoding that a page names in its own markup.
fn declarable(encoding: &'static Encoding) -> &'static Encoding {
    if encoding == X_USER_DEFINED { WINDOWS_1252 } else { encoding.output_encoding() }
}
