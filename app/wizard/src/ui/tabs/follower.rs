//! Keeps the current row of a long list in sight, and leaves the scrolling alone otherwise.

use std::ops::Range;

use egui::{ScrollArea, Ui};

#[derive(Default)]
pub struct Follower {
    row: Option<usize>,
    shown: Range<usize>,
    has_shrunk: bool,
}

impl Follower {
    /// The row to scroll to, if it is out of sight and either new or just covered by a panel.
    pub fn due(&mut self, row: Option<usize>) -> Option<usize> {
        let is_new = std::mem::replace(&mut self.row, row) != row;
        // The first and the last rows may be cut off.
        let whole =
            self.shown.start + usize::from(self.shown.start > 0)..self.shown.end.saturating_sub(2);
        let has_shrunk = std::mem::take(&mut self.has_shrunk);
        row.filter(|row| (is_new || has_shrunk) && !whole.contains(row))
    }

    pub fn saw(&mut self, ui: &Ui, rows: Range<usize>) {
        let was_in_sight = self.row.is_some_and(|row| self.shown.contains(&row));
        self.has_shrunk =
            was_in_sight && rows.start == self.shown.start && rows.end + 1 < self.shown.end;
        self.shown = rows;
        if self.has_shrunk {
            ui.request_repaint();
        }
    }

    /// Shows those of `count` rows that are in sight.
    pub fn rows(
        &mut self,
        ui: &mut Ui,
        mut area: ScrollArea,
        (height, count): (f32, usize),
        current: Option<usize>,
        mut row: impl FnMut(&mut Ui, usize),
    ) {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = height;
        ui.spacing_mut().button_padding.y = 0.0;
        if let Some(index) = self.due(current) {
            let offset = index as f32 * height - ui.available_height() / 3.0;
            let end = count as f32 * height - ui.available_height();
            area = area.vertical_scroll_offset(offset.min(end).max(0.0));
        }
        area.auto_shrink(false).show_rows(ui, height, count, |ui, rows| {
            self.saw(ui, rows.clone());
            rows.for_each(|index| row(ui, index));
        });
    }
}
