//! A shortcut through scripts and styles, which are most of many pages. html5ever reads them byte
//! by byte and makes a token of each line and each `<`; here they are searched, and become one token.

use html5ever::tendril::StrTendril;
use html5ever::tokenizer::BufferQueue;
use memchr::{memchr, memchr2_iter};

/// Takes, from the input after a start tag such as `<script>`, what can only be text. The tokenizer
/// then goes on from there, and judges the rest.
pub(crate) fn take_plain_start(input: &BufferQueue, tag: &str) -> Option<StrTendril> {
    let mut rest = input.pop_front()?;
    let length = plain_length(rest.as_bytes(), tag.as_bytes()) as u32;
    let mut plain = rest.subtendril(0, length);
    rest.pop_front(length);
    input.push_front(rest);
    if memchr(b'\r', plain.as_bytes()).is_some() {
        plain = plain.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    (length > 0).then_some(plain)
}

/// Up to what may be the end tag, a `<!--` (after which a script can hide one), or a NUL.
fn plain_length(text: &[u8], tag: &[u8]) -> usize {
    let matters = |&at: &usize| match &text[at..] {
        [b'<', b'/', name @ ..] => {
            name.get(..tag.len()).is_some_and(|name| name.eq_ignore_ascii_case(tag))
        }
        [b'<', b'!', b'-', b'-', ..] | [0, ..] => true,
        _ => false,
    };
    memchr2_iter(b'<', 0, text).find(matters).unwrap_or(text.len())
}
