//! The page as the engine has it, as a tree or as source, with a box that finds nodes in it.

mod rows;
mod search;

use std::collections::HashSet;
use std::sync::{Arc, Weak};

use egui::accesskit::Role;
use egui::{Align2, Key, Modifiers, Rect, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use wrapsmith_page::{Node, NodeId, Page};

use super::follower::Follower;
use crate::state::{Command, Direction, Inspect, State};
use crate::ui::{Commands, widgets};
use crate::{places, theme};
use rows::{Form, Row};
use search::Search;

const ROW_HEIGHT: f32 = 19.0;
const INDENT: f32 = 10.0;

#[derive(Default)]
pub struct InspectTab {
    search: Search,
    form: Form,
    /// The elements whose children the tree lists, besides those around the current node.
    opened: HashSet<NodeId>,
    /// What the author has closed, though it is around the current node.
    closed: Option<NodeId>,
    rows: Vec<Row>,
    /// The page that `rows` are for. While this is held, no other page can have its address.
    page: Weak<Page>,
    /// The form and the node that they are for.
    listed: Option<(Form, Option<NodeId>)>,
    current_row: Option<usize>,
    follower: Follower,
}

impl InspectTab {
    pub fn show(&mut self, ui: &mut Ui, state: &State, is_find: bool, out: &mut Commands) {
        let Some(page) = state.shared_page() else {
            return widgets::placeholder(ui, "The tree of the page shows here.");
        };
        self.search.show(ui, state, is_find, out);
        let forms = [(Form::Tree, "Tree"), (Form::Source, "Source")];
        self.form = widgets::segments(ui, self.form, forms).unwrap_or(self.form);
        let current = state.path_node().map(places::shown);
        self.list(page, current);

        let starts_walk =
            state.selection.is_none() && !ui.text_edit_focused() && state.dialog.is_none();
        if starts_walk && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::ArrowDown)) {
            out.push(Inspect::Walk(Direction::Next).into());
        }
        // Deep nodes would lie far to the right, so the tree slides left to keep the current one in sight.
        let depth = self.current_row.map_or(0, |row| self.rows[row].depth);
        let slid = depth.saturating_sub((ui.available_width() * 0.3 / INDENT) as usize);
        let (area, size) = (ScrollArea::both().id_salt("nodes"), (ROW_HEIGHT, self.rows.len()));
        let (mut pointed, mut toggled) = (None, None);
        self.follower.rows(ui, area, size, self.current_row, |ui, index| {
            let row = &self.rows[index];
            let Some(node) = page.node(row.node) else { return };
            let indent = INDENT * row.depth.saturating_sub(slid) as f32;
            let hit = show_row(ui, row, node, (self.form, indent), Some(index) == self.current_row);
            pointed = pointed.or(hit.is_some().then_some(row.node));
            match hit {
                Some(Hit::Arrow) => toggled = Some((row.node, row.is_open == Some(true))),
                Some(Hit::Text) => out.push(Command::Select(row.node)),
                _ => {}
            }
        });
        if let Some((node, was_open)) = toggled {
            _ = if was_open { self.opened.remove(&node) } else { self.opened.insert(node) };
            (self.closed, self.rows) = (was_open.then_some(node), Vec::new());
            ui.request_repaint();
        }
        if pointed != state.pointed() {
            out.push(Inspect::Point(pointed).into());
        }
    }

    fn list(&mut self, page: &Arc<Page>, current: Option<Node<'_>>) {
        if !self.page.ptr_eq(&Arc::downgrade(page)) {
            let tops = ["/html", "/html/body"].into_iter().filter_map(|it| page.locate(it));
            self.opened = tops.map(Node::id).collect();
            (self.page, self.listed) = (Arc::downgrade(page), None);
        }
        let key @ (form, _) = (self.form, current.map(Node::id));
        let before = self.listed.replace(key);
        if before == Some(key) && !self.rows.is_empty() {
            return;
        }
        self.closed = self.closed.filter(|_| before == Some(key));
        // The source is the same wherever the current node is.
        if form == Form::Tree || before.is_none_or(|it| it.0 != form) {
            let around = current.into_iter().flat_map(Node::ancestors).map(Node::id);
            let open: HashSet<_> = around.chain(self.opened.iter().copied()).collect();
            self.rows = rows::of(page, form, |id| open.contains(&id) && Some(id) != self.closed);
        }
        let row_of = |node: Node<'_>| self.rows.iter().position(|row| row.node == node.id());
        self.current_row = current.and_then(|it| it.self_and_ancestors().find_map(row_of));
    }
}

/// What the pointer does on a row.
enum Hit {
    Hover,
    Arrow,
    Text,
}

fn show_row(
    ui: &mut Ui,
    row: &Row,
    node: Node<'_>,
    (form, indent): (Form, f32),
    is_current: bool,
) -> Option<Hit> {
    let galley = ui.fonts_mut(|fonts| fonts.layout_job(row.text(node, form)));
    let left = indent + if form == Form::Tree { 16.0 } else { 2.0 };
    let width = (left + galley.size().x).max(ui.available_width());
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT), Sense::CLICK);
    response.widget_info(|| WidgetInfo::selected(Role::TreeItem, true, is_current, galley.text()));
    let painter = ui.painter();
    if is_current || response.hovered() {
        let fill = if is_current { ui.visuals().selection.bg_fill } else { theme::hover() };
        painter.rect_filled(
            Rect::from_x_y_ranges(ui.clip_rect().x_range(), rect.y_range()),
            0.0,
            fill,
        );
    }
    let text = Align2::LEFT_CENTER.anchor_size(rect.left_center() + vec2(left, 0.0), galley.size());
    if let Some(is_open) = row.is_open {
        let corners = if is_open {
            [(-4.0, -2.0), (4.0, -2.0), (0.0, 3.0)]
        } else {
            [(-2.0, -4.0), (3.0, 0.0), (-2.0, 4.0)]
        };
        let corners = corners.map(|(x, y)| text.left_center() + vec2(x - 8.0, y));
        painter.add(egui::Shape::convex_polygon(
            corners.into(),
            theme::muted(),
            egui::Stroke::NONE,
        ));
    }
    let is_on_arrow = row.is_open.is_some()
        && response.interact_pointer_pos().is_some_and(|at| at.x < text.left());
    painter.galley(text.min, galley, theme::ink());
    match response.clicked() {
        true if is_on_arrow => Some(Hit::Arrow),
        true => Some(Hit::Text),
        false => response.hovered().then_some(Hit::Hover),
    }
}
