//! Drives html5ever over a page's bytes, in the encoding that the HTML standard picks.

use std::cell::Cell;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252, X_USER_DEFINED};
use html5ever::TokenizerResult;
use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{
    BufferQueue, Token, TokenSink, TokenSinkResult, Tokenizer, TokenizerOpts,
};
use html5ever::tree_builder::TreeBuilder;
use memchr::memchr_iter;

use crate::arena::Arena;
use crate::draft::{Draft, Handle};
use crate::raw_text::take_plain_start;
use crate::{MAX_BYTES, PageError};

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
        match build(&text, certain.is_none())? {
            Built::Declares(other) => certain = Some(other),
            Built::Tree { tentative: true, .. } if malformed => certain = Some(detect(bytes)),
            Built::Tree { arena, .. } => return Ok((arena, encoding)),
        }
    }
}

fn detect(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // Not "last": a download that was cut inside a character is still in its encoding.
    detector.feed(bytes, false);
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

fn build(text: &str, mut tentative: bool) -> Result<Built, PageError> {
    let builder = TreeBuilder::new(Draft::new(text.len()), Default::default());
    let options = TokenizerOpts { discard_bom: false, ..Default::default() };
    let input = BufferQueue::default();
    input.push_back(text.into());
    let tokenizer =
        Tokenizer::new(Feeder { builder, input: &input, lines_skipped: Cell::new(0) }, options);
    loop {
        match tokenizer.feed(&input) {
            TokenizerResult::Done => break,
            // html5ever also reports the charset of a `<link>`, which says nothing of the page.
            TokenizerResult::EncodingIndicator(label)
                if tentative && tokenizer.sink.builder.sink.ends_with_meta() =>
            {
                match Encoding::for_label(label.as_bytes()).map(declarable) {
                    Some(encoding) if encoding == UTF_8 => tentative = false,
                    Some(encoding) => return Ok(Built::Declares(encoding)),
                    None => {}
                }
            }
            _ => {}
        }
    }
    tokenizer.end();
    Ok(Built::Tree { arena: tokenizer.sink.builder.sink.into_arena()?, tentative })
}

/// What the standard makes of an encoding that a page names in its own markup.
fn declarable(encoding: &'static Encoding) -> &'static Encoding {
    if encoding == X_USER_DEFINED { WINDOWS_1252 } else { encoding.output_encoding() }
}

/// Stands between the tokenizer and the tree builder. It stops building once the tree has passed a
/// limit, since a tree sink cannot refuse, and takes the shortcut through raw text.
struct Feeder<'i> {
    builder: TreeBuilder<Handle, Draft>,
    input: &'i BufferQueue,
    /// Line breaks in raw text, which the tokenizer did not get to count.
    lines_skipped: Cell<u64>,
}

impl TokenSink for Feeder<'_> {
    type Handle = Handle;

    fn process_token(&self, token: Token, line: u64) -> TokenSinkResult<Handle> {
        if self.builder.sink.is_refused(line + self.lines_skipped.get()) {
            return TokenSinkResult::Continue;
        }
        let Token::TagToken(tag) = &token else { return self.builder.process_token(token, line) };
        let name = tag.name.clone();
        let result = self.builder.process_token(token, line);
        if matches!(result, TokenSinkResult::RawData(RawKind::ScriptData | RawKind::Rawtext))
            && let Some(text) = take_plain_start(self.input, &name)
        {
            self.lines_skipped
                .update(|lines| lines + memchr_iter(b'\n', text.as_bytes()).count() as u64);
            let _ = self.builder.process_token(Token::CharacterTokens(text), line);
        }
        result
    }

    fn end(&self) {
        self.builder.end();
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&self) -> bool {
        self.builder.adjusted_current_node_present_but_not_in_html_namespace()
    }
}
