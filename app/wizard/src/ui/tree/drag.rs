//! Dragging a field: to another place in the tree, or onto its value on the page.

use egui::{
    Area, Context, DragAndDrop, Frame, Id, Order, Rect, Response, Stroke, StrokeKind, Ui, vec2,
};
use wrapsmith_schema::FieldPath;

use super::row;
use crate::fields::Row;
use crate::state::{Seat, Shaping, State};
use crate::theme;
use crate::ui::{Commands, widgets};

pub fn on_row(ui: &Ui, response: &Response, row: &Row, state: &State, out: &mut Commands) {
    let (path, rect) = (&row.field.path, response.rect);
    if path.parent().is_some() {
        response.dnd_set_drag_payload(path.clone());
    }
    let dragged = response.dnd_hover_payload::<FieldPath>().filter(|it| !path.starts_with(it));
    let Some((dragged, pointer)) = dragged.zip(ui.input(|input| input.pointer.latest_pos())) else {
        return;
    };
    let (share, stroke) =
        ((pointer.y - rect.top()) / rect.height(), Stroke::new(2.0, theme::accent()));
    let line = |y| _ = ui.painter().hline(rect.left() + row::indent(row)..=rect.right(), y, stroke);
    let seat = match path.parent() {
        Some(parent) if share < if row.takes_value() { 0.5 } else { 0.3 } => {
            line(rect.top());
            Some(Seat { parent, before: Some(path.name().into()) })
        }
        _ if row.takes_value() => {
            line(rect.bottom());
            state.seat_after(path)
        }
        _ => {
            ui.painter().rect_stroke(rect, 6.0, stroke, StrokeKind::Inside);
            Some(Seat { parent: path.clone(), before: None })
        }
    };
    if response.dnd_release_payload::<FieldPath>().is_some() {
        out.extend(seat.map(|seat| Shaping::Move((*dragged).clone(), seat).into()));
    }
}

/// Over the page the view outlines what the field would take, and elsewhere its name goes with the pointer.
pub fn follow_pointer(context: &Context, page: Rect, state: &State, out: &mut Commands) {
    // The view takes the pointer over in the very frame of the release, which leaves no latest position.
    let dragged = DragAndDrop::payload::<FieldPath>(context);
    let Some((field, pointer)) = dragged.zip(context.pointer_interact_pos()) else { return };
    let takes_value = state.fields.row(&field).is_some_and(Row::takes_value);
    if page.contains(pointer) && takes_value && state.page().is_some() {
        let (is_dropped, has_moved) =
            context.input(|it| (it.pointer.any_released(), it.pointer.delta() != egui::Vec2::ZERO));
        if is_dropped || has_moved {
            let at = ((pointer - page.min) / page.size()).into();
            out.push(Shaping::Drag { field: (*field).clone(), at, is_dropped }.into());
        }
        return;
    }
    let area = Area::new(Id::unique("dragged field")).order(Order::Tooltip).interactable(false);
    area.fixed_pos(pointer + vec2(14.0, 6.0)).show(context, |ui| {
        Frame::popup(ui.style())
            .show(ui, |ui| ui.add(egui::Label::new(widgets::bold(field.name())).extend()));
    });
}
