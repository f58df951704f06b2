//! Carries out the tree builder's edits on a [`Tree`].

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use html5ever::tendril::StrTendril;
use html5ever::tree_builder::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::{ExpandedName, QualName, local_name, ns};

use super::draft::Tree;
use crate::arena::{Arena, Attribute, NONE, Span};
use crate::names::NameId;
use crate::{Namespace, NodeKind, PageError};

/// A node with its name, which the builder asks for several times for each token.
#[derive(Clone)]
pub(super) struct Handle {
    node: u32,
    name: Rc<QualName>,
}

pub(super) struct Sink {
    pub tree: RefCell<Tree>,
    /// The names of HTML elements, by their number.
    names: RefCell<Vec<Option<Rc<QualName>>>>,
    no_name: Rc<QualName>,
    quirks: Cell<bool>,
}

impl Sink {
    pub fn new(source: &str) -> Self {
        Self {
            tree: Tree::new(source).into(),
            names: RefCell::default(),
            no_name: QualName::new(None, ns!(), local_name!("")).into(),
            quirks: Cell::new(false),
        }
    }

    pub fn into_arena(self) -> Result<Arena, PageError> {
        self.tree.into_inner().into_arena(self.quirks.get())
    }

    fn nameless(&self, node: u32) -> Handle {
        Handle { node, name: self.no_name.clone() }
    }

    #[inline]
    fn shared(&self, id: NameId, name: QualName) -> Rc<QualName> {
        let mut names = self.names.borrow_mut();
        if names.len() <= id.index() {
            names.resize(id.index() + 32, None);
        }
        names[id.index()].get_or_insert_with(|| name.into()).clone()
    }

    #[inline(always)]
    fn insert(&self, parent: u32, next: u32, child: NodeOrText<Handle>) {
        let mut tree = self.tree.borrow_mut();
        let node = match child {
            NodeOrText::AppendNode(handle) => handle.node,
            NodeOrText::AppendText(text) => {
                let text = tree.values.add(&text);
                tree.create(NodeKind::Text, text)
            }
        };
        tree.insert(parent, next, node);
    }
}

/// Adds to the tree's attributes from `first` on, and returns those.
fn store(tree: &mut Tree, first: usize, attributes: Vec<html5ever::Attribute>) -> Span {
    for html5ever::Attribute { name, value } in attributes {
        let name = match &name.prefix {
            Some(prefix) if !prefix.is_empty() => format!("{prefix}:{}", name.local).into(),
            _ => name.local,
        };
        let attribute = Attribute { name: tree.names.add(&name), value: tree.values.add(&value) };
        tree.attributes.push(attribute);
    }
    (first..tree.attributes.len()).into()
}

impl TreeSink for Sink {
    type Handle = Handle;
    type Output = Self;
    type ElemName<'a> = ExpandedName<'a>;

    fn finish(self) -> Self {
        self
    }

    #[inline]
    fn parse_error(&self, _: Cow<'static, str>) {}

    fn get_document(&self) -> Handle {
        self.nameless(0)
    }

    #[inline]
    fn elem_name<'a>(&'a self, target: &'a Handle) -> ExpandedName<'a> {
        target.name.expanded()
    }

    #[inline]
    fn create_element(
        &self,
        name: QualName,
        attributes: Vec<html5ever::Attribute>,
        flags: ElementFlags,
    ) -> Handle {
        let tree = &mut *self.tree.borrow_mut();
        let own = if attributes.is_empty() {
            tree.bare_links += usize::from(name.local == local_name!("a"));
            Span::default()
        } else {
            store(tree, tree.attributes.len(), attributes)
        };
        let is_expected = tree.names[tree.expected].name == name.local;
        let id = if is_expected { tree.expected } else { tree.names.add(&name.local) };
        let (namespace, name) = match name.ns {
            ns!(svg) => (Namespace::Svg, name.into()),
            ns!(mathml) => (Namespace::MathMl, name.into()),
            _ => (Namespace::Html, self.shared(id, name)),
        };
        let node = tree.create(NodeKind::Element, own);
        let linked = tree.at(node);
        (linked.namespace, linked.name) = (namespace, id);
        linked.holds_html = flags.mathml_annotation_xml_integration_point;
        if flags.template {
            tree.create(NodeKind::Document, Span::default());
        }
        Handle { node, name }
    }

    /// As in a browser, a template's contents are a document of their own, outside the tree.
    fn get_template_contents(&self, template: &Handle) -> Handle {
        let mut tree = self.tree.borrow_mut();
        tree.at(template.node + 1).depth = tree.at(template.node).depth;
        self.nameless(template.node + 1)
    }

    fn create_comment(&self, text: StrTendril) -> Handle {
        let mut tree = self.tree.borrow_mut();
        let text = tree.values.add(&text);
        self.nameless(tree.create(NodeKind::Comment, text))
    }

    fn create_pi(&self, _target: StrTendril, data: StrTendril) -> Handle {
        self.create_comment(data)
    }

    #[inline]
    fn append(&self, parent: &Handle, child: NodeOrText<Handle>) {
        self.insert(parent.node, NONE, child);
    }

    fn append_before_sibling(&self, sibling: &Handle, child: NodeOrText<Handle>) {
        let parent = self.tree.borrow_mut().at(sibling.node).parent;
        if parent != NONE {
            self.insert(parent, sibling.node, child);
        }
    }

    fn append_based_on_parent_node(
        &self,
        element: &Handle,
        previous: &Handle,
        child: NodeOrText<Handle>,
    ) {
        if self.tree.borrow_mut().at(element.node).parent == NONE {
            self.append(previous, child);
        } else {
            self.append_before_sibling(element, child);
        }
    }

    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}

    #[inline]
    fn same_node(&self, a: &Handle, b: &Handle) -> bool {
        a.node == b.node
    }

    fn set_quirks_mode(&self, mode: QuirksMode) {
        self.quirks.set(mode == QuirksMode::Quirks);
    }

    fn add_attrs_if_missing(&self, target: &Handle, mut attributes: Vec<html5ever::Attribute>) {
        let tree = &mut *self.tree.borrow_mut();
        let (first, present) = (tree.attributes.len(), tree.at(target.node).own.range());
        tree.effort.count_comparisons(present.len() * attributes.len());
        let own = &tree.attributes[present.clone()];
        attributes.retain(|new| own.iter().all(|old| tree.names[old.name].name != new.name.local));
        if !attributes.is_empty() {
            tree.attributes.extend_from_within(present);
            tree.at(target.node).own = store(tree, first, attributes);
        }
    }

    fn remove_from_parent(&self, target: &Handle) {
        self.tree.borrow_mut().detach(target.node);
    }

    fn reparent_children(&self, node: &Handle, new_parent: &Handle) {
        let mut tree = self.tree.borrow_mut();
        while tree.at(node.node).first_child != NONE {
            let child = tree.at(node.node).first_child;
            tree.insert(new_parent.node, NONE, child);
        }
    }

    fn is_mathml_annotation_xml_integration_point(&self, handle: &Handle) -> bool {
        self.tree.borrow_mut().at(handle.node).holds_html
    }
}
