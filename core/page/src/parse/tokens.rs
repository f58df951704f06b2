//! Hands html5gum's tokens to html5ever's tree builder: the faster tokenizer, and the standard's tree.

use html5ever::tendril::StrTendril;
use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{Doctype, Tag, TagKind, Token, TokenSink, TokenSinkResult};
use html5ever::tree_builder::TreeBuilder;
use html5ever::{Attribute, LocalName, QualName, local_name, ns};
use html5gum::{Emitter, State};

use super::draft::{Draft, Handle};
use super::source::{Pieces, Source};
use crate::{MAX_ATTRIBUTES, PageError};

/// What the caller must hear of before parsing goes on.
pub(super) enum Event {
    /// A `<meta>` names an encoding.
    Declared(StrTendril),
    Refused(PageError),
}

/// Names seen lately. Making one hashes it, and takes a lock if it is not one of HTML's own.
struct Names([LocalName; 256]);

impl Names {
    #[inline]
    fn get(&mut self, name: &[u8]) -> LocalName {
        let hash = name
            .iter()
            .fold(0_u32, |hash, byte| (hash ^ u32::from(*byte)).wrapping_mul(0x9e37_79b1));
        let known = &mut self.0[(hash >> 24) as usize];
        if known.as_bytes() != name {
            *known = LocalName::from(String::from_utf8_lossy(name));
        }
        known.clone()
    }
}

pub(super) struct Tokens<'a> {
    source: &'a Source<'a>,
    builder: &'a TreeBuilder<Handle, Draft>,
    event: Option<Event>,
    names: Names,
    text: Pieces,
    /// Of the attribute or comment being read.
    value: Pieces,
    tag_start: usize,
    tag_kind: TagKind,
    tag_name: Vec<u8>,
    self_closing: bool,
    attribute_name: Vec<u8>,
    attributes: Vec<Attribute>,
    last_start_tag: LocalName,
    /// Its name, public identifier and system identifier.
    doctype: [Option<Vec<u8>>; 3],
    force_quirks: bool,
    /// The tokenizer gives a NUL alone, except in a CDATA section.
    has_cdata: bool,
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a Source<'a>, builder: &'a TreeBuilder<Handle, Draft>) -> Self {
        Self {
            source,
            builder,
            event: None,
            names: Names([const { local_name!("") }; 256]),
            text: Pieces::default(),
            value: Pieces::default(),
            tag_start: 0,
            tag_kind: TagKind::StartTag,
            tag_name: Vec::new(),
            self_closing: false,
            attribute_name: Vec::new(),
            attributes: Vec::new(),
            last_start_tag: local_name!(""),
            doctype: Default::default(),
            force_quirks: false,
            has_cdata: false,
        }
    }

    /// Sends the text that came before the token, then the token.
    fn send(&mut self, token: Token) -> TokenSinkResult<Handle> {
        self.send_text();
        self.builder.process_token(token, 1)
    }

    fn send_text(&mut self) {
        if !self.text.is_empty() {
            let _ =
                self.builder.process_token(Token::CharacterTokens(self.text.take(self.source)), 1);
        }
    }

    /// Of two attributes with one name, the first counts.
    #[inline]
    fn finish_attribute(&mut self) {
        if self.attribute_name.is_empty() {
            return;
        }
        let (name, value) = (self.names.get(&self.attribute_name), self.value.take(self.source));
        self.attribute_name.clear();
        if self.attributes.len() == MAX_ATTRIBUTES {
            self.event =
                Some(Event::Refused(PageError::TooManyAttributes { line: self.source.line() }));
        } else if self.attributes.iter().all(|earlier| earlier.name.local != name) {
            self.attributes.push(Attribute { name: QualName::new(None, ns!(), name), value });
        }
    }

    fn init_tag(&mut self, kind: TagKind) {
        (self.tag_kind, self.self_closing) = (kind, false);
        self.tag_name.clear();
    }

    fn push_doctype_part(&mut self, part: usize, bytes: &[u8]) {
        self.doctype[part].get_or_insert_default().extend_from_slice(bytes);
    }
}

impl Emitter for Tokens<'_> {
    type Token = Event;

    #[inline]
    fn pop_token(&mut self) -> Option<Event> {
        if self.event.is_some() { self.event.take() } else { None }
    }

    #[inline]
    fn should_emit_errors(&mut self) -> bool {
        false
    }

    fn emit_error(&mut self, _: html5gum::Error) {}

    fn emit_eof(&mut self) {
        let _ = self.send(Token::EOFToken);
        self.builder.end();
    }

    #[inline]
    fn emit_string(&mut self, text: &[u8]) {
        if text != [0] && !self.has_cdata {
            return self.text.push(self.source, text);
        }
        // The builder wants each NUL as a token of its own.
        for (index, part) in text.split(|byte| *byte == 0).enumerate() {
            if index > 0 {
                let _ = self.send(Token::NullCharacterToken);
            }
            self.text.push(self.source, part);
        }
    }

    fn start_open_tag(&mut self) {
        self.tag_start = self.source.position();
    }

    fn init_start_tag(&mut self) {
        self.init_tag(TagKind::StartTag);
    }

    fn init_end_tag(&mut self) {
        self.init_tag(TagKind::EndTag);
    }

    #[inline]
    fn push_tag_name(&mut self, name: &[u8]) {
        self.tag_name.extend_from_slice(name);
    }

    fn set_self_closing(&mut self) {
        self.self_closing = true;
    }

    #[inline]
    fn init_attribute(&mut self) {
        self.finish_attribute();
    }

    #[inline]
    fn push_attribute_name(&mut self, name: &[u8]) {
        self.attribute_name.extend_from_slice(name);
    }

    #[inline]
    fn push_attribute_value(&mut self, value: &[u8]) {
        self.value.push(self.source, value);
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        self.finish_attribute();
        let (name, attrs) = (self.names.get(&self.tag_name), std::mem::take(&mut self.attributes));
        if self.tag_kind == TagKind::StartTag {
            self.last_start_tag = name.clone();
        }
        let tag = Tag {
            kind: self.tag_kind,
            name,
            self_closing: self.self_closing,
            attrs,
            had_duplicate_attributes: false,
        };
        let result = self.send(Token::TagToken(tag));
        if let Some(error) = self.builder.sink.refusal(|| self.source.line()) {
            self.event = Some(Event::Refused(error));
        }
        match result {
            TokenSinkResult::RawData(RawKind::Rcdata) => Some(State::RcData),
            TokenSinkResult::RawData(kind) => {
                self.text.push(self.source, self.source.take_raw_text(&self.last_start_tag));
                Some(if kind == RawKind::Rawtext { State::RawText } else { State::ScriptData })
            }
            TokenSinkResult::Plaintext => Some(State::PlainText),
            // html5ever also reports the charset of a `<link>`, which says nothing of the page.
            TokenSinkResult::EncodingIndicator(label)
                if self.last_start_tag == local_name!("meta") =>
            {
                self.event.get_or_insert(Event::Declared(label));
                None
            }
            _ => None,
        }
    }

    fn set_last_start_tag(&mut self, name: Option<&[u8]>) {
        self.last_start_tag = self.names.get(name.unwrap_or_default());
    }

    fn current_is_appropriate_end_tag_token(&mut self) -> bool {
        self.tag_kind == TagKind::EndTag && self.tag_name == self.last_start_tag.as_bytes()
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&mut self) -> bool {
        self.has_cdata = true;
        self.send_text();
        self.builder.adjusted_current_node_present_but_not_in_html_namespace()
    }

    fn init_comment(&mut self) {}

    fn push_comment(&mut self, text: &[u8]) {
        self.value.push(self.source, text);
    }

    fn emit_current_comment(&mut self) {
        let text = self.value.take(self.source);
        let _ = self.send(Token::CommentToken(text));
    }

    fn init_processing_instruction(&mut self) {}

    fn push_processing_instruction_target(&mut self, _: &[u8]) {}

    fn push_processing_instruction_data(&mut self, _: &[u8]) {}

    /// The tree builder knows `<?php … ?>` only as a comment, with the text as written.
    fn emit_current_processing_instruction(&mut self) {
        let written = self.source.since(self.tag_start).trim_start_matches('<');
        let text =
            written.strip_suffix('>').unwrap_or(written).replace("\r\n", "\n").replace('\r', "\n");
        let _ = self.send(Token::CommentToken(text.replace('\0', "\u{fffd}").into()));
    }

    fn init_doctype(&mut self) {
        (self.doctype, self.force_quirks) = Default::default();
    }

    fn push_doctype_name(&mut self, name: &[u8]) {
        self.push_doctype_part(0, name);
    }

    fn set_doctype_public_identifier(&mut self, identifier: &[u8]) {
        self.doctype[1] = Some(identifier.to_vec());
    }

    fn push_doctype_public_identifier(&mut self, identifier: &[u8]) {
        self.push_doctype_part(1, identifier);
    }

    fn set_doctype_system_identifier(&mut self, identifier: &[u8]) {
        self.doctype[2] = Some(identifier.to_vec());
    }

    fn push_doctype_system_identifier(&mut self, identifier: &[u8]) {
        self.push_doctype_part(2, identifier);
    }

    fn set_force_quirks(&mut self) {
        self.force_quirks = true;
    }

    fn emit_current_doctype(&mut self) {
        let text = |part: Option<Vec<u8>>| {
            part.map(|bytes| StrTendril::from_slice(&String::from_utf8_lossy(&bytes)))
        };
        let [name, public_id, system_id] = std::mem::take(&mut self.doctype).map(text);
        let _ = self.send(Token::DoctypeToken(Doctype {
            name,
            public_id,
            system_id,
            force_quirks: self.force_quirks,
        }));
    }
}
