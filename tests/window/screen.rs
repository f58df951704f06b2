//! What the wizard's mirror says is on screen.

use serde::Deserialize;

/// Left, top, right and bottom, within the window.
pub type Edges = [f32; 4];

#[derive(Debug, Default, Deserialize)]
pub struct Screen {
    pub busy: bool,
    pub pointer: Pointer,
    pub widgets: Vec<Widget>,
    pub page: Page,
    pub old_page: Page,
}

#[derive(Debug, Default, Deserialize)]
pub struct Pointer {
    pub at: Option<(f32, f32)>,
    pub is_down: bool,
}

impl Pointer {
    pub fn is_near(&self, (x, y): (f32, f32)) -> bool {
        self.at.is_some_and(|at| (at.0 - x).abs() < 3.0 && (at.1 - y).abs() < 3.0)
    }
}

#[derive(Debug, Deserialize)]
pub struct Widget {
    pub name: String,
    pub value: String,
    pub enabled: bool,
    pub focused: bool,
    pub edges: Edges,
}

#[derive(Debug, Default, Deserialize)]
pub struct Page {
    pub texts: Vec<(String, Edges)>,
    pub outlines: Vec<(String, Edges)>,
}

impl Page {
    pub fn shows(&self, text: &str) -> bool {
        self.texts.iter().any(|(own, _)| own == text)
    }
}

impl Screen {
    pub fn widget(&self, name: &str) -> Option<&Widget> {
        self.widgets.iter().find(|widget| widget.name.trim() == name && widget.enabled)
    }

    /// Whether any widget shows this text.
    pub fn says(&self, text: &str) -> bool {
        self.widgets.iter().any(|widget| widget.name.contains(text) || widget.value.contains(text))
    }

    pub fn page_text(&self, text: &str) -> Option<Edges> {
        self.page.texts.iter().find(|(own, _)| own == text).map(|(_, edges)| *edges)
    }

    /// Whether an outline with this look lies over the middle of a text of the page.
    pub fn outlines(&self, text: &str, look: &str) -> bool {
        let Some((x, y)) = self.page_text(text).map(middle) else { return false };
        self.page.outlines.iter().any(|(own, [left, top, right, bottom])| {
            own == look && (*left..=*right).contains(&x) && (*top..=*bottom).contains(&y)
        })
    }
}

pub fn middle([left, top, right, bottom]: Edges) -> (f32, f32) {
    ((left + right) / 2.0, (top + bottom) / 2.0)
}
