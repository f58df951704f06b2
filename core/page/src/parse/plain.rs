//! A shortcut past the tokenizer, for the plain tags and text that are nearly all of a page. It reads only what has
//! one obvious reading, and stops before anything else, such as a comment, a rare reference or a malformed tag.

use html5ever::tokenizer::TagKind;
use html5gum::State;
use wide::u8x16;

use super::draft::Tree;
use super::feed::{Feed, Tag};
use super::source::Pieces;
use super::spellings::Spellings;
use crate::arena::{Attribute, Span};
use crate::names::NameId;
use crate::scan::{any_of, blanks, first_of, first_where};

/// A tag with more is left to the tokenizer, which knows the limit.
const MOST_ATTRIBUTES: usize = 64;

impl Feed<'_> {
    /// Reads on after a tag that left the tokenizer in `state`, and returns the state to go on in.
    pub(super) fn read_plain(&mut self, mut state: State) -> State {
        let (text, bytes) = (self.source.text, self.source.text.as_bytes());
        let mut at = self.source.at.get();
        while self.event.is_none() {
            if matches!(state, State::RawText | State::ScriptData) {
                let (end, is_whole) = raw_text(bytes, at, &self.last_start_tag());
                if is_whole {
                    self.builder.sink.tree.borrow_mut().fill_newest((at..end).into());
                    state = State::Data;
                } else {
                    self.text.push(text, &bytes[at..end]);
                }
                at = end;
            }
            if state != State::Data {
                break;
            }
            if bytes.get(at) != Some(&b'<') {
                at = decode(text, at, b'<', &mut self.text);
            }
            let Some((tag, end)) = self.read_tag(at) else { break };
            at = end;
            self.source.at.set(at);
            state = self.send_tag(tag);
        }
        self.source.at.set(at);
        state
    }

    #[inline]
    fn read_tag(&mut self, at: usize) -> Option<(Tag, usize)> {
        let tree = &mut *self.builder.sink.tree.borrow_mut();
        let first_attribute = tree.attributes.len();
        let (text, spellings, value) = (self.source.text, &mut self.spellings, &mut self.value);
        let tag = TagReader { text, at, tree, spellings, value }.tag();
        if tag.is_none() {
            tree.attributes.truncate(first_attribute);
            self.value.clear();
        }
        tag
    }
}

/// Where the text of a script or a style ends, and whether its end tag stands there. It may also stop at a `<!--`,
/// after which a script can hide an end tag, or at a NUL or a CR.
fn raw_text(bytes: &[u8], mut at: usize, tag: &str) -> (usize, bool) {
    let initial = tag.as_bytes()[0];
    loop {
        at += first_where(&bytes[at..], |[first, second, third]| {
            let closes = any_of(b"/", second) & any_of(&[initial], third | u8x16::splat(0x20));
            any_of(b"<", first) & (closes | any_of(b"!", second)) | any_of(b"\r\0", first)
        });
        match &bytes[at..] {
            [b'<', b'/', rest @ ..] => match rest.split_at_checked(tag.len()) {
                Some((name, rest)) if name.eq_ignore_ascii_case(tag.as_bytes()) => {
                    return (at, rest.starts_with(b">"));
                }
                _ => at += 1,
            },
            [b'<', rest @ ..] if !rest.starts_with(b"!--") => at += 1,
            _ => return (at, false),
        }
    }
}

/// Adds the text up to `end`, which is `<` or a quote, or up to something that is not plain. Returns where it stopped.
#[inline(always)]
fn decode(text: &str, mut at: usize, end: u8, pieces: &mut Pieces) -> usize {
    let bytes = text.as_bytes();
    loop {
        let length = first_of(&[end, b'&', b'\r', 0], &bytes[at..]);
        pieces.push(text, &bytes[at..at + length]);
        at += length;
        let (character, length) = match &bytes[at..] {
            [b'\r', b'\n', ..] => ('\n', 2),
            [b'&', rest @ ..] => match reference(rest, end != b'<') {
                Some((character, length)) => (character, 1 + length),
                None => return at,
            },
            _ => return at,
        };
        pieces.push(text, character.encode_utf8(&mut [0; 4]).as_bytes());
        at += length;
    }
}

/// What follows an `&`, if it is one of the common references or plainly none, and its length.
fn reference(rest: &[u8], is_in_attribute: bool) -> Option<(char, usize)> {
    let start = usize::from(rest.starts_with(b"#"));
    let length =
        start + rest[start..].iter().take(32).position(|it| !it.is_ascii_alphanumeric())?;
    let character = match (&rest[..length], rest[length]) {
        (b"amp", b';') => '&',
        (b"nbsp", b';') => '\u{a0}',
        (b"quot", b';') => '"',
        (b"lt", b';') => '<',
        (b"gt", b';') => '>',
        ([b'#', digits @ ..], b';') => {
            let code = str::from_utf8(digits).ok()?.parse().ok()?;
            char::from_u32(code).filter(|it| !it.is_control())?
        }
        ([], _) => return Some(('&', 0)),
        (_, b'=') if is_in_attribute && start == 0 => return Some(('&', 0)),
        _ => return None,
    };
    Some((character, length + 1))
}

struct TagReader<'r> {
    text: &'r str,
    at: usize,
    tree: &'r mut Tree,
    spellings: &'r mut Spellings,
    value: &'r mut Pieces,
}

impl<'r> TagReader<'r> {
    #[inline(always)]
    fn rest(&self) -> &'r [u8] {
        &self.text.as_bytes()[self.at..]
    }

    /// The tag, and where it ends. Its attributes are added to the tree's.
    #[inline(always)]
    fn tag(mut self) -> Option<(Tag, usize)> {
        let &[b'<', second, third, ..] = self.rest() else { return None };
        let is_end = second == b'/';
        if !(if is_end { third } else { second }).is_ascii_alphabetic() {
            return None;
        }
        self.at += 1 + usize::from(is_end);
        let kind = if is_end { TagKind::EndTag } else { TagKind::StartTag };
        let (name, first_attribute) = (self.name()?, self.tree.attributes.len());
        let tag = |self_closing| Tag { kind, name, self_closing, first_attribute };
        loop {
            match self.rest() {
                [b'>', ..] => return Some((tag(false), self.at + 1)),
                [b' ' | b'\n' | b'\t' | b'\r', ..] => self.at += 1,
                [b'/', b'>', ..] => return Some((tag(true), self.at + 2)),
                _ if self.tree.attributes.len() - first_attribute == MOST_ATTRIBUTES => {
                    return None;
                }
                _ => {
                    let attribute = Attribute { name: self.name()?, value: self.value()? };
                    self.tree.add_attribute(first_attribute, attribute);
                }
            }
        }
    }

    #[inline(always)]
    fn name(&mut self) -> Option<NameId> {
        let rest = self.rest();
        let length = first_where(rest, |[block]| blanks(block) | any_of(b"/>=", block));
        self.at += length;
        (length > 0).then(|| self.spellings.id_at(rest, length, &mut self.tree.names))
    }

    #[inline(always)]
    fn value(&mut self) -> Option<Span> {
        match *self.rest() {
            [b'=', quote @ (b'"' | b'\''), ..] => {
                let start = self.at + 2;
                let end = start + first_of(&[quote, b'&', b'\r', 0], &self.rest()[2..]);
                if self.text.as_bytes().get(end) == Some(&quote) {
                    self.at = end + 1;
                    return Some((start..end).into());
                }
                let end = decode(self.text, start, quote, self.value);
                self.at = end + 1;
                let is_closed = self.text.as_bytes().get(end) == Some(&quote);
                is_closed.then(|| self.value.store(&mut self.tree.values))
            }
            [b'=', ..] => {
                let start = self.at + 1;
                self.at = start;
                self.at += first_where(self.rest(), |[block]| blanks(block) | any_of(b">&", block));
                let is_closed = matches!(self.rest(), [b'>' | b' ' | b'\n' | b'\t' | b'\r', ..]);
                (is_closed && self.at > start).then(|| (start..self.at).into())
            }
            _ => Some(Span::default()),
        }
    }
}
