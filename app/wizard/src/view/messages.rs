//! What passes between the wizard and the view. The other side is `assets/view/messages.d.ts`.

use egui::{Color32, Vec2};
use serde::{Deserialize, Serialize, Serializer};
use wrapsmith_page::NodeId;

/// A position in a text node, in UTF-16 units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Caret {
    pub node: NodeId,
    pub offset: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Place {
    /// The first and the last of some siblings.
    Nodes([NodeId; 2]),
    Text([Caret; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Look {
    Record,
    Inferred,
    Clicked,
    Rejected,
    Label,
    Spotlight,
    /// Items that a repair has grouped.
    Block,
    /// A part that is on one of two pages only, or reads otherwise on the other.
    Tinted,
    Moved,
    /// An element whose name, class or id has changed.
    Renamed,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Outline {
    pub place: Place,
    pub look: Look,
    #[serde(serialize_with = "as_css")]
    pub colour: Color32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caption: Option<String>,
}

impl Outline {
    pub fn new(place: Place, look: Look, colour: Color32) -> Self {
        Self { place, look, colour, caption: None }
    }
}

/// How the node under the pointer is outlined.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Aim {
    #[serde(serialize_with = "as_css")]
    pub colour: Color32,
    pub caption: Option<String>,
}

#[derive(Debug, Serialize)]
#[serde(tag = "do", rename_all = "lowercase")]
pub enum Instruction<'a> {
    /// Replaces the outlines of records and values.
    Outline {
        outlines: &'a [Outline],
    },
    /// Replaces the outlines that draw the eye, and scrolls to the first.
    Spotlight {
        outlines: &'a [Outline],
    },
    Aim(&'a Aim),
    Hide {
        nodes: &'a [NodeId],
    },
    Shade {
        on: bool,
    },
    Scroll {
        pages: f32,
    },
    /// Names the nodes that tie this page to another. With any, the view reports its scrolling.
    Anchor {
        nodes: &'a [NodeId],
    },
    /// Scrolls to where that other page is.
    Follow(&'a Position),
    /// Asks for a [`Report::Surveyed`], now and after each change.
    Survey,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "is", rename_all = "lowercase")]
pub enum Report {
    /// The document is built and takes instructions.
    Shown,
    Hovered {
        node: NodeId,
    },
    Left,
    Picked(Pick),
    Scrolled(Position),
    Surveyed(Survey),
}

/// How far a page is scrolled, how far it can be, and how far it would be to bring each anchor
/// into sight.
#[derive(Debug, Serialize, Deserialize)]
pub struct Position {
    at: f32,
    end: f32,
    stops: Vec<Option<f32>>,
}

/// A click on the page, or a drag over its text.
#[derive(Clone, Debug, Deserialize)]
pub struct Pick {
    pub node: NodeId,
    /// The text nearest to the click, or the start of the drag.
    pub caret: Option<Caret>,
    /// The end of the drag.
    pub to: Option<Caret>,
    /// As fractions of the view's width and height, since its pixels need not be egui's.
    pub at: [f32; 2],
    /// Made with the secondary button.
    pub menu: bool,
}

/// Left, top, right and bottom.
pub type Edges = [f32; 4];

/// The texts and the outlines, by their look, that the view shows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Survey {
    texts: Vec<(String, Edges)>,
    outlines: Vec<(String, Edges)>,
}

impl Survey {
    pub fn moved_by(mut self, Vec2 { x, y }: Vec2) -> Self {
        for (_, [left, top, right, bottom]) in self.texts.iter_mut().chain(&mut self.outlines) {
            (*left, *top, *right, *bottom) = (*left + x, *top + y, *right + x, *bottom + y);
        }
        self
    }
}

fn as_css<S: Serializer>(colour: &Color32, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&colour.to_hex())
}
