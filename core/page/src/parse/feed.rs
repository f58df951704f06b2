//! Hands tokens to html5ever's tree builder, but only the attributes that it looks at. The others go to their element
//! afterwards, as ranges of the source, which spares an allocation and a copy for each.

use html5ever::tendril::StrTendril;
use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{self, TagKind, Token, TokenSink, TokenSinkResult};
use html5ever::tree_builder::TreeBuilder;
use html5ever::{Attribute, LocalName, QualName, local_name, ns};
use html5gum::State;

use super::sink::{Handle, Sink};
use super::source::{Pieces, Source};
use super::spellings::Spellings;
use crate::PageError;
use crate::names::NameId;

/// What the caller must hear of before parsing goes on.
pub(super) enum Event {
    /// A `<meta>` names an encoding.
    Declared(StrTendril),
    /// The builder has copied a misnested link, whose attributes it was not given.
    CopiedLink,
    Refused(PageError),
}

pub(super) struct Tag {
    pub kind: TagKind,
    pub name: NameId,
    pub self_closing: bool,
    /// Its attributes are the tree's, from this one on.
    pub first_attribute: usize,
}

pub(super) struct Feed<'a> {
    pub source: &'a Source<'a>,
    pub builder: &'a TreeBuilder<Handle, Sink>,
    pub event: Option<Event>,
    pub spellings: Spellings,
    /// What is yet to be sent.
    pub text: Pieces,
    /// Of the attribute or comment being read.
    pub value: Pieces,
    last_start_tag: NameId,
    shows_links: bool,
}

impl<'a> Feed<'a> {
    pub fn new(
        source: &'a Source<'a>,
        builder: &'a TreeBuilder<Handle, Sink>,
        shows_links: bool,
    ) -> Self {
        let (event, spellings, text, value, last_start_tag) = Default::default();
        Self { source, builder, event, spellings, text, value, last_start_tag, shows_links }
    }

    pub fn last_start_tag(&self) -> LocalName {
        self.builder.sink.tree.borrow().names[self.last_start_tag].name.clone()
    }

    /// Sends the text that came before the token, then the token.
    pub fn send(&mut self, token: Token) {
        self.send_text();
        let _ = self.builder.process_token(token, 1);
        self.note_limits();
    }

    #[inline(always)]
    pub fn send_text(&mut self) {
        if !self.text.is_empty() {
            let text = self.text.take(self.source.text);
            let _ = self.builder.process_token(Token::CharacterTokens(text), 1);
        }
    }

    /// Returns the state in which to read what follows the tag.
    #[inline(always)]
    pub fn send_tag(
        &mut self,
        Tag { kind, name: id, self_closing, first_attribute }: Tag,
    ) -> State {
        let attributes = first_attribute..self.builder.sink.tree.borrow().attributes.len();
        self.send_text();
        let mut tree = self.builder.sink.tree.borrow_mut();
        let (name, nodes_before) = (tree.names[id].name.clone(), tree.node_count());
        tree.expected = id;
        drop(tree);

        let is_start = kind == TagKind::StartTag;
        let is_shown = is_start && !attributes.is_empty() && self.looks_at_attributes(&name);
        if is_start && is_formatting(&name) {
            self.builder.sink.tree.borrow_mut().effort.count_formatting(attributes.len());
        }
        let attrs = if is_shown { self.spelt_out(attributes.clone()) } else { Vec::new() };
        let tag =
            tokenizer::Tag { kind, name, self_closing, attrs, had_duplicate_attributes: false };
        let result = self.builder.process_token(Token::TagToken(tag), 1);
        if is_start {
            self.last_start_tag = id;
            if !is_shown {
                self.builder.sink.tree.borrow_mut().adorn_newest(
                    nodes_before,
                    id,
                    attributes.into(),
                );
            }
        }
        self.note_limits();
        match result {
            TokenSinkResult::Continue => State::Data,
            TokenSinkResult::RawData(RawKind::Rcdata) => State::RcData,
            TokenSinkResult::RawData(RawKind::Rawtext) => State::RawText,
            TokenSinkResult::RawData(_) => State::ScriptData,
            TokenSinkResult::Plaintext => State::PlainText,
            // html5ever also reports the charset of a `<link>`, which says nothing of the page.
            TokenSinkResult::EncodingIndicator(label)
                if self.last_start_tag() == local_name!("meta") =>
            {
                self.event.get_or_insert(Event::Declared(label));
                State::Data
            }
            _ => State::Data,
        }
    }

    /// Whether the standard's tree construction reads, compares, renames or copies this start tag's attributes.
    #[rustfmt::skip]
    #[inline]
    fn looks_at_attributes(&self, tag: &LocalName) -> bool {
        matches!(*tag,
            local_name!("html") | local_name!("body") | local_name!("meta") | local_name!("input")
            | local_name!("template") | local_name!("image") | local_name!("svg") | local_name!("math")
        ) || is_formatting(tag)
            || self.shows_links && *tag == local_name!("a")
            || self.builder.adjusted_current_node_present_but_not_in_html_namespace()
    }

    fn spelt_out(&self, attributes: std::ops::Range<usize>) -> Vec<Attribute> {
        let tree = self.builder.sink.tree.borrow();
        let spelt = |it: &crate::arena::Attribute| Attribute {
            name: QualName::new(None, ns!(), tree.names[it.name].name.clone()),
            value: tree.values.text[it.value.range()].into(),
        };
        tree.attributes[attributes].iter().map(spelt).collect()
    }

    /// A tree sink cannot refuse, so it is asked.
    #[inline(always)]
    fn note_limits(&mut self) {
        let mut tree = self.builder.sink.tree.borrow_mut();
        tree.effort.count_token();
        if tree.is_past_a_limit() {
            self.event = Some(Event::Refused(tree.refusal(self.source.line())));
        } else if tree.bare_links > 0 && !self.shows_links {
            self.event = Some(Event::CopiedLink);
        }
    }
}

/// The standard's formatting elements but `a`, of which only one is open at a time.
#[rustfmt::skip]
#[inline(always)]
fn is_formatting(tag: &LocalName) -> bool {
    matches!(*tag,
        local_name!("b") | local_name!("big") | local_name!("code") | local_name!("em") | local_name!("font")
        | local_name!("i") | local_name!("nobr") | local_name!("s") | local_name!("small") | local_name!("strike")
        | local_name!("strong") | local_name!("tt") | local_name!("u")
    )
}
