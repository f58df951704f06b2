//! Reads JSON, and the object literals that scripts write in its place. Numbers stay as they are
//! spelt, so `12.50` keeps its zero and a long id its last digits.

use std::borrow::Cow;

use crate::MAX_NODES;

/// The deepest nesting of objects and arrays that is read.
const MAX_DEPTH: usize = 500;

pub(super) enum Value<'s> {
    /// Also what only running the script could tell.
    Null,
    /// A string, a number, `true` or `false`.
    Text(Cow<'s, str>),
    Array(Vec<Value<'s>>),
    Object(Vec<(Cow<'s, str>, Value<'s>)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum JsonFault {
    #[error("is cut short")]
    CutShort,
    #[error("has a sign that does not belong there")]
    Stray,
    #[error("is nested deeper than the limit of {MAX_DEPTH}")]
    TooDeep,
    #[error("has more nodes than the limit of {MAX_NODES}")]
    TooLarge,
    #[error("has more names, attributes or text than the limits of a page")]
    TooVaried,
}

pub(super) type Read<T> = Result<T, JsonFault>;

pub(super) struct Reader<'s> {
    pub rest: &'s str,
    /// Expressions may stand among the values.
    is_code: bool,
    /// About as many as its tree will have.
    pub nodes: usize,
}

pub(super) fn is_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$')
}

impl<'s> Reader<'s> {
    pub fn of_data(text: &'s str) -> Self {
        Self { rest: text, is_code: false, nodes: 0 }
    }

    pub fn of_code(text: &'s str) -> Self {
        Self { is_code: true, ..Self::of_data(text) }
    }

    /// The next character after white space and comments.
    pub fn peek(&mut self) -> Option<char> {
        loop {
            self.rest = self.rest.trim_start();
            let end = match self.rest.as_bytes() {
                [b'/', b'/', ..] => "\n",
                [b'/', b'*', ..] => "*/",
                _ => return self.rest.chars().next(),
            };
            self.rest = self.rest[2..].split_once(end).map_or("", |(_, rest)| rest);
        }
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.peek();
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    pub fn take(&mut self, is_part: impl Fn(char) -> bool) -> &'s str {
        let taken;
        (taken, self.rest) =
            self.rest.split_at(self.rest.find(|c| !is_part(c)).unwrap_or(self.rest.len()));
        taken
    }

    pub fn value(&mut self) -> Read<Value<'s>> {
        self.nested(0)
    }

    fn fault(&mut self) -> JsonFault {
        if self.peek().is_some() { JsonFault::Stray } else { JsonFault::CutShort }
    }

    fn nested(&mut self, depth: usize) -> Read<Value<'s>> {
        let next = self.peek();
        // A plain value is an element and its text.
        self.nodes += if matches!(next, Some('{' | '[')) { 1 } else { 2 };
        match next {
            _ if self.nodes > MAX_NODES => Err(JsonFault::TooLarge),
            Some('{' | '[') if depth == MAX_DEPTH => Err(JsonFault::TooDeep),
            Some('[') => self.list("]", |it| it.item(depth + 1)).map(Value::Array),
            Some('{') => {
                self.list("}", |it| Ok((it.key()?, it.item(depth + 1)?))).map(Value::Object)
            }
            Some('"' | '\'') => self.string().map(Value::Text),
            _ => self.bare(),
        }
    }

    fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Read<T>) -> Read<Vec<T>> {
        self.rest = &self.rest[1..];
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") && !self.rest.starts_with(close) {
                return Err(self.fault());
            }
        }
        Ok(items)
    }

    fn key(&mut self) -> Read<Cow<'s, str>> {
        let key = match self.peek() {
            Some('"' | '\'') => self.string()?,
            _ => self.take(is_word).into(),
        };
        // In code, a member may also be a method or a bare name.
        if self.eat(":") || self.is_code { Ok(key) } else { Err(self.fault()) }
    }

    /// In code, `"a" + b` is not the value `"a"`.
    fn item(&mut self, depth: usize) -> Read<Value<'s>> {
        let value = self.nested(depth)?;
        if !self.is_code || matches!(self.peek(), Some(',' | ']' | '}')) {
            return Ok(value);
        }
        let mut open = 0_usize;
        loop {
            match self.peek().ok_or(JsonFault::CutShort)? {
                ',' | ']' | '}' | ')' if open == 0 => return Ok(Value::Null),
                '[' | '{' | '(' => open += 1,
                ']' | '}' | ')' => open -= 1,
                _ => {}
            }
            self.skip_token();
        }
    }

    fn bare(&mut self) -> Read<Value<'s>> {
        let word = self.take(|c| is_word(c) || matches!(c, '.' | '+' | '-' | '!'));
        let is_number = word.ends_with(|c: char| c.is_ascii_digit()) && word.parse::<f64>().is_ok();
        Ok(match word {
            "true" | "!0" => Value::Text("true".into()),
            "false" | "!1" => Value::Text("false".into()),
            _ if is_number => Value::Text(word.into()),
            "null" | "NaN" => Value::Null,
            _ if self.is_code => Value::Null,
            _ => return Err(self.fault()),
        })
    }

    /// Passes over one character, or a whole string. A quote that its line does not close is taken
    /// for part of a pattern.
    pub fn skip_token(&mut self) {
        let mut chars = self.rest.chars();
        match chars.next() {
            Some('\\') => _ = chars.next(),
            Some(quote @ ('"' | '\'' | '`')) => {
                let mut inside = chars.clone();
                while let Some(c) = inside.next().filter(|&c| c != '\n' || quote == '`') {
                    if c == '\\' {
                        inside.next();
                    } else if c == quote {
                        chars = inside;
                        break;
                    }
                }
            }
            _ => {}
        }
        self.rest = chars.as_str();
    }

    /// Starts at its quote. Pages often break lines within a string, which JSON forbids.
    pub fn string(&mut self) -> Read<Cow<'s, str>> {
        let (quote, mut text) = (self.rest.as_bytes()[0], Cow::Borrowed(""));
        self.rest = &self.rest[1..];
        while let Some(at) = memchr::memchr2(quote, b'\\', self.rest.as_bytes()) {
            let is_closed = self.rest.as_bytes()[at] == quote;
            text += &self.rest[..at];
            self.rest = &self.rest[at + 1..];
            if is_closed {
                return Ok(text);
            }
            text.to_mut().extend(self.escaped());
        }
        self.rest = "";
        Err(JsonFault::CutShort)
    }

    /// What follows a backslash.
    fn escaped(&mut self) -> Option<char> {
        let letter = self.rest.chars().next()?;
        self.rest = &self.rest[letter.len_utf8()..];
        let code = match letter {
            'n' => return Some('\n'),
            'r' => return Some('\r'),
            't' => return Some('\t'),
            'b' => return Some('\u{8}'),
            'f' => return Some('\u{c}'),
            '\n' => return None,
            'x' => self.hex("", 2),
            'u' => match self.hex("", 4) {
                Some(high @ 0xD800..0xDC00) => (self.hex("\\u", 4))
                    .filter(|low| (0xDC00..0xE000).contains(low))
                    .map(|low| 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00)),
                code => code,
            },
            itself => return Some(itself),
        };
        Some(code.and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    fn hex(&mut self, prefix: &str, length: usize) -> Option<u32> {
        let (digits, rest) = self.rest.strip_prefix(prefix)?.split_at_checked(length)?;
        u32::from_str_radix(digits, 16).ok().inspect(|_| self.rest = rest)
    }
}
