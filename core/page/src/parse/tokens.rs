//! Collects the tokens of html5gum, the standard's tokenizer.

use html5ever::tendril::StrTendril;
use html5ever::tokenizer::{Doctype, TagKind, Token, TokenSink};
use html5gum::{Emitter, State};

use super::feed::{Event, Feed, Tag};
use crate::arena::Attribute;
use crate::{MAX_ATTRIBUTES, PageError};

pub(super) struct Tokens<'a> {
    feed: Feed<'a>,
    tag_start: usize,
    tag_kind: TagKind,
    tag_name: Vec<u8>,
    self_closing: bool,
    attribute_name: Vec<u8>,
    first_attribute: usize,
    /// Its name, public identifier and system identifier.
    doctype: [Option<Vec<u8>>; 3],
    force_quirks: bool,
    /// The tokenizer gives a NUL alone, except in a CDATA section.
    has_cdata: bool,
}

impl<'a> Tokens<'a> {
    pub fn new(feed: Feed<'a>) -> Self {
        Self {
            feed,
            tag_start: 0,
            tag_kind: TagKind::StartTag,
            tag_name: Vec::new(),
            self_closing: false,
            attribute_name: Vec::new(),
            first_attribute: 0,
            doctype: Default::default(),
            force_quirks: false,
            has_cdata: false,
        }
    }

    fn finish_attribute(&mut self) {
        if self.attribute_name.is_empty() {
            return;
        }
        let feed = &mut self.feed;
        let tree = &mut *feed.builder.sink.tree.borrow_mut();
        let name = feed.spellings.id(&self.attribute_name, &mut tree.names);
        let value = feed.value.store(&mut tree.values);
        self.attribute_name.clear();
        if tree.attributes.len() - self.first_attribute == MAX_ATTRIBUTES {
            let line = feed.source.line();
            feed.event = Some(Event::Refused(PageError::TooManyAttributes { line }));
        } else {
            tree.add_attribute_among_many(self.first_attribute, Attribute { name, value });
        }
    }

    fn init_tag(&mut self, kind: TagKind) {
        (self.tag_kind, self.self_closing) = (kind, false);
        self.first_attribute = self.feed.builder.sink.tree.borrow().attributes.len();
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
        if self.feed.event.is_some() { self.feed.event.take() } else { None }
    }

    #[inline]
    fn should_emit_errors(&mut self) -> bool {
        false
    }

    fn emit_error(&mut self, _: html5gum::Error) {}

    fn emit_eof(&mut self) {
        self.feed.send(Token::EOFToken);
        self.feed.builder.end();
    }

    #[inline]
    fn emit_string(&mut self, text: &[u8]) {
        let source = self.feed.source.text;
        if text != [0] && !self.has_cdata {
            return self.feed.text.push(source, text);
        }
        // The builder wants each NUL as a token of its own.
        for (index, part) in text.split(|byte| *byte == 0).enumerate() {
            if index > 0 {
                self.feed.send(Token::NullCharacterToken);
            }
            self.feed.text.push(source, part);
        }
    }

    fn start_open_tag(&mut self) {
        self.tag_start = self.feed.source.at.get();
    }

    fn init_start_tag(&mut self) {
        self.init_tag(TagKind::StartTag);
    }

    fn init_end_tag(&mut self) {
        self.init_tag(TagKind::EndTag);
    }

    fn push_tag_name(&mut self, name: &[u8]) {
        self.tag_name.extend_from_slice(name);
    }

    fn set_self_closing(&mut self) {
        self.self_closing = true;
    }

    fn init_attribute(&mut self) {
        self.finish_attribute();
    }

    fn push_attribute_name(&mut self, name: &[u8]) {
        self.attribute_name.extend_from_slice(name);
    }

    #[inline]
    fn push_attribute_value(&mut self, value: &[u8]) {
        self.feed.value.push(self.feed.source.text, value);
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        self.finish_attribute();
        let Self { feed, tag_kind: kind, self_closing, first_attribute, .. } = self;
        let name =
            feed.spellings.id(&self.tag_name, &mut feed.builder.sink.tree.borrow_mut().names);
        let (kind, self_closing, first_attribute) = (*kind, *self_closing, *first_attribute);
        let state = feed.send_tag(Tag { kind, name, self_closing, first_attribute });
        Some(feed.read_plain(state))
    }

    /// Only the tokenizer's own tests call this.
    fn set_last_start_tag(&mut self, _: Option<&[u8]>) {}

    fn current_is_appropriate_end_tag_token(&mut self) -> bool {
        self.tag_kind == TagKind::EndTag && self.tag_name == self.feed.last_start_tag().as_bytes()
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&mut self) -> bool {
        self.has_cdata = true;
        self.feed.send_text();
        self.feed.builder.adjusted_current_node_present_but_not_in_html_namespace()
    }

    fn init_comment(&mut self) {}

    fn push_comment(&mut self, text: &[u8]) {
        self.feed.value.push(self.feed.source.text, text);
    }

    fn emit_current_comment(&mut self) {
        let text = self.feed.value.take(self.feed.source.text);
        self.feed.send(Token::CommentToken(text));
    }

    fn init_processing_instruction(&mut self) {}

    fn push_processing_instruction_target(&mut self, _: &[u8]) {}

    fn push_processing_instruction_data(&mut self, _: &[u8]) {}

    /// The tree builder knows `<?php … ?>` only as a comment, with the text as written.
    fn emit_current_processing_instruction(&mut self) {
        let written = self.feed.source.since(self.tag_start).trim_start_matches('<');
        let text =
            written.strip_suffix('>').unwrap_or(written).replace("\r\n", "\n").replace('\r', "\n");
        self.feed.send(Token::CommentToken(text.replace('\0', "\u{fffd}").into()));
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
        self.feed.send(Token::DoctypeToken(Doctype {
            name,
            public_id,
            system_id,
            force_quirks: self.force_quirks,
        }));
    }
}
