//! The linked tree that html5ever edits while it parses. It ends as an [`Arena`].

use std::borrow::Cow;
use std::cell::{Cell, Ref, RefCell};

use html5ever::tendril::StrTendril;
use html5ever::tree_builder::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::{Attribute, QualName, local_name, ns};

use crate::arena::{Arena, ArenaWriter};
use crate::{MAX_DEPTH, MAX_NODES, NodeKind, PageError};

pub(crate) type Handle = u32;
const NONE: Handle = Handle::MAX;

struct Linked {
    kind: NodeKind,
    name: QualName,
    attributes: Vec<Attribute>,
    text: StrTendril,
    holds_html: bool,
    depth: u32,
    parent: Handle,
    previous: Handle,
    next: Handle,
    first_child: Handle,
    last_child: Handle,
}

#[derive(Default)]
struct Tree {
    nodes: Vec<Linked>,
    attribute_count: usize,
    deepest: u32,
}

impl Tree {
    fn at(&mut self, handle: Handle) -> &mut Linked {
        &mut self.nodes[handle as usize]
    }

    fn create(&mut self, kind: NodeKind, text: StrTendril) -> Handle {
        self.nodes.push(Linked {
            kind,
            name: QualName::new(None, ns!(), local_name!("")),
            attributes: Vec::new(),
            text,
            holds_html: false,
            depth: 0,
            parent: NONE,
            previous: NONE,
            next: NONE,
            first_child: NONE,
            last_child: NONE,
        });
        (self.nodes.len() - 1) as Handle
    }

    /// Makes two children of `parent` neighbours; `NONE` stands for either end.
    fn join(&mut self, parent: Handle, previous: Handle, next: Handle) {
        match previous {
            NONE => self.at(parent).first_child = next,
            _ => self.at(previous).next = next,
        }
        match next {
            NONE => self.at(parent).last_child = previous,
            _ => self.at(next).previous = previous,
        }
    }

    fn detach(&mut self, handle: Handle) {
        let Linked { parent, previous, next, .. } = *self.at(handle);
        if parent != NONE {
            self.join(parent, previous, next);
            self.at(handle).parent = NONE;
        }
    }

    /// Inserts before `next`, or last if that is `NONE`. Text joins the text before it.
    fn insert(&mut self, parent: Handle, next: Handle, child: NodeOrText<Handle>) {
        if let NodeOrText::AppendNode(handle) = child {
            self.detach(handle);
        }
        let previous =
            if next == NONE { self.at(parent).last_child } else { self.at(next).previous };
        let handle = match child {
            NodeOrText::AppendNode(handle) => handle,
            NodeOrText::AppendText(text)
                if previous != NONE && self.at(previous).kind == NodeKind::Text =>
            {
                return self.at(previous).text.push_tendril(&text);
            }
            NodeOrText::AppendText(text) => self.create(NodeKind::Text, text),
        };
        let depth = self.at(parent).depth + 1;
        self.deepest = self.deepest.max(depth);
        let node = self.at(handle);
        (node.parent, node.depth) = (parent, depth);
        self.join(parent, previous, handle);
        self.join(parent, handle, next);
    }

    fn write_to(&self, writer: &mut ArenaWriter) {
        let mut handle = 0;
        loop {
            let node = &self.nodes[handle as usize];
            writer.open(node.kind, &node.name, &node.attributes, &node.text);
            if node.first_child != NONE {
                handle = node.first_child;
                continue;
            }
            loop {
                writer.close();
                match &self.nodes[handle as usize] {
                    Linked { parent: NONE, .. } => return,
                    Linked { next: NONE, parent, .. } => handle = *parent,
                    Linked { next, .. } => break handle = *next,
                }
            }
        }
    }
}

pub(crate) struct Draft {
    tree: RefCell<Tree>,
    quirks: Cell<bool>,

    source_len: usize,
}

impl Draft {
    pub(crate) fn new(source_len: usize) -> Self {
        let mut tree =
            Tree { nodes: Vec::with_capacity((source_len / 48).min(1 << 16)), ..Tree::default() };
        tree.create(NodeKind::Document, StrTendril::new());
        Self { tree: RefCell::new(tree), quirks: Cell::new(false), source_len }
    }

    /// The limit that the tree has passed. A tree sink cannot refuse, so its caller asks.
    #[inline]
    pub(crate) fn refusal(&self, line: impl Fn() -> u64) -> Option<PageError> {
        let tree = self.tree.borrow();
        if tree.deepest > MAX_DEPTH {
            return Some(PageError::TooDeep { line: line() });
        }
        (tree.nodes.len() + tree.attribute_count > MAX_NODES)
            .then(|| PageError::TooManyNodes { line: line() })
    }

    pub(crate) fn into_arena(self) -> Result<Arena, PageError> {
        let tree = self.tree.into_inner();
        let mut writer = ArenaWriter::new(tree.nodes.len() + tree.attribute_count, self.source_len);
        tree.write_to(&mut writer);
        writer.finish(self.quirks.get())
    }
}

impl TreeSink for Draft {
    type Handle = Handle;
    type Output = Self;
    type ElemName<'a> = Ref<'a, QualName>;

    fn finish(self) -> Self {
        self
    }

    fn parse_error(&self, _: Cow<'static, str>) {}

    fn get_document(&self) -> Handle {
        0
    }

    fn elem_name<'a>(&'a self, target: &'a Handle) -> Ref<'a, QualName> {
        Ref::map(self.tree.borrow(), |tree| &tree.nodes[*target as usize].name)
    }

    fn create_element(
        &self,
        name: QualName,
        attributes: Vec<Attribute>,
        flags: ElementFlags,
    ) -> Handle {
        let mut tree = self.tree.borrow_mut();
        tree.attribute_count += attributes.len();
        let handle = tree.create(NodeKind::Element, StrTendril::new());
        let node = tree.at(handle);
        (node.name, node.attributes) = (name, attributes);
        node.holds_html = flags.mathml_annotation_xml_integration_point;
        if flags.template {
            tree.create(NodeKind::Document, StrTendril::new());
        }
        handle
    }

    /// As in a browser, a template's contents are a document of their own, outside the tree.
    fn get_template_contents(&self, template: &Handle) -> Handle {
        let mut tree = self.tree.borrow_mut();
        tree.at(template + 1).depth = tree.at(*template).depth;
        template + 1
    }

    fn create_comment(&self, text: StrTendril) -> Handle {
        self.tree.borrow_mut().create(NodeKind::Comment, text)
    }

    fn create_pi(&self, _target: StrTendril, data: StrTendril) -> Handle {
        self.create_comment(data)
    }

    fn append(&self, parent: &Handle, child: NodeOrText<Handle>) {
        self.tree.borrow_mut().insert(*parent, NONE, child);
    }

    fn append_before_sibling(&self, sibling: &Handle, child: NodeOrText<Handle>) {
        let mut tree = self.tree.borrow_mut();
        let parent = tree.at(*sibling).parent;
        if parent != NONE {
            tree.insert(parent, *sibling, child);
        }
    }

    fn append_based_on_parent_node(
        &self,
        element: &Handle,
        previous: &Handle,
        child: NodeOrText<Handle>,
    ) {
        if self.tree.borrow().nodes[*element as usize].parent == NONE {
            self.append(previous, child);
        } else {
            self.append_before_sibling(element, child);
        }
    }

    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}

    fn same_node(&self, a: &Handle, b: &Handle) -> bool {
        a == b
    }

    fn set_quirks_mode(&self, mode: QuirksMode) {
        self.quirks.set(mode == QuirksMode::Quirks);
    }

    fn add_attrs_if_missing(&self, target: &Handle, mut attributes: Vec<Attribute>) {
        let mut tree = self.tree.borrow_mut();
        let present = &mut tree.at(*target).attributes;
        attributes.retain(|new| present.iter().all(|old| old.name != new.name));
        let added = attributes.len();
        present.extend(attributes);
        tree.attribute_count += added;
    }

    fn remove_from_parent(&self, target: &Handle) {
        self.tree.borrow_mut().detach(*target);
    }

    fn reparent_children(&self, node: &Handle, new_parent: &Handle) {
        let mut tree = self.tree.borrow_mut();
        while tree.at(*node).first_child != NONE {
            let child = tree.at(*node).first_child;
            tree.insert(*new_parent, NONE, NodeOrText::AppendNode(child));
        }
    }

    fn is_mathml_annotation_xml_integration_point(&self, handle: &Handle) -> bool {
        self.tree.borrow().nodes[*handle as usize].holds_html
    }
}
