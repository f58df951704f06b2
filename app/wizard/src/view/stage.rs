//! Keeps a view in step with what it should show, sending only what has changed.

use std::sync::Arc;

use wrapsmith_page::NodeId;

use super::{Aim, Document, Instruction, Look, Outline, Place, Position, Report, Series, WebView};
use crate::theme;

/// What the view should show.
#[derive(Clone)]
pub struct Scene {
    pub document: Arc<Document>,
    pub outlines: Arc<[Outline]>,
    /// A new allocation scrolls to the first of them again.
    pub spotlight: Arc<[Outline]>,
    /// What ties the page to the other view's, if there is one.
    pub anchors: Arc<[NodeId]>,
    pub aim: Aim,
    pub hidden: Vec<NodeId>,
    pub shaded: bool,
}

pub struct Stage {
    pub view: WebView,
    document: Option<Arc<Document>>,
    is_loading: bool,
    sent: Option<Scene>,
    pointed: Option<NodeId>,
}

impl Stage {
    pub fn new(view: WebView) -> Self {
        Self { view, document: None, is_loading: false, sent: None, pointed: None }
    }

    pub fn is_loading(&self) -> bool {
        self.is_loading
    }

    pub fn reports(&mut self) -> Vec<Report> {
        let reports = self.view.reports();
        if reports.iter().any(|report| matches!(report, Report::Shown)) {
            (self.is_loading, self.sent) = (false, None);
        }
        reports
    }

    pub fn follow(&mut self, position: &Position) {
        if !self.is_loading {
            self.view.send(&Instruction::Follow(position));
        }
    }

    /// Outlines the node that the pointer is on in a panel.
    pub fn point(&mut self, node: Option<NodeId>) {
        if std::mem::replace(&mut self.pointed, node) != node && !self.is_loading {
            let outline =
                |node| Outline::new(Place::Nodes([node; 2]), Look::Hover, theme::page::ACCENT);
            self.view
                .send(&Instruction::Point { series: Series::of(node.map(outline).as_slice()) });
        }
    }

    pub fn present(&mut self, scene: Scene) {
        if !self.document.as_ref().is_some_and(|shown| Arc::ptr_eq(shown, &scene.document)) {
            self.view.show(Arc::clone(&scene.document));
            self.document = Some(Arc::clone(&scene.document));
            self.is_loading = true;
        }
        if self.is_loading {
            return;
        }
        let sent = self.sent.as_ref();
        if sent.is_none_or(|sent| sent.hidden != scene.hidden) {
            self.view.send(&Instruction::Hide { nodes: &scene.hidden });
        }
        if sent.is_none_or(|sent| !Arc::ptr_eq(&sent.outlines, &scene.outlines)) {
            self.view.send(&Instruction::Outline { series: Series::of(&scene.outlines) });
        }
        if sent.is_none_or(|sent| sent.anchors != scene.anchors) {
            self.view.send(&Instruction::Anchor { nodes: &scene.anchors });
        }
        if sent.is_none_or(|sent| !Arc::ptr_eq(&sent.spotlight, &scene.spotlight)) {
            self.view.send(&Instruction::Spotlight { series: Series::of(&scene.spotlight) });
        }
        if sent.is_none_or(|sent| sent.aim != scene.aim) {
            self.view.send(&Instruction::Aim(&scene.aim));
        }
        if sent.is_none_or(|sent| sent.shaded != scene.shaded) {
            self.view.send(&Instruction::Shade { on: scene.shaded });
        }
        self.sent = Some(scene);
    }
}
