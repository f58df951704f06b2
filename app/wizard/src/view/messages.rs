//! What passes between the wizard and the view. The other side is `assets/view/messages.d.ts`.

use egui::{Color32, Vec2};
use serde::{Deserialize, Serialize, Serializer};
use wrapsmith_page::NodeId;

/// A position in a text node, in UTF-16 units.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Caret {
    pub node: NodeId,
    pub offset: usize,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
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
    Hover,
    /// Items that a repair has grouped.
    Block,
    /// A part that is on one of two pages only, or reads otherwise on the other.
    Tinted,
    Moved,
    /// An element whose name, class or id has changed.
    Renamed,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    pub place: Place,
    pub look: Look,
    pub colour: Color32,
    pub caption: Option<String>,
    /// Whether the view offers a cross that rejects it.
    pub is_guess: bool,
}

impl Outline {
    pub fn new(place: Place, look: Look, colour: Color32) -> Self {
        Self { place, look, colour, caption: None, is_guess: false }
    }
}

/// Outlines that look alike, which is how they go to the view.
#[derive(Debug, Serialize)]
pub struct Series<'a> {
    look: Look,
    #[serde(serialize_with = "as_css")]
    colour: Color32,
    caption: Option<&'a str>,
    is_guess: bool,
    /// For each its first node, the offset there, its last node and the offset there. Whole nodes have -1.
    places: Vec<i64>,
}

impl<'a> Series<'a> {
    pub fn of(outlines: &'a [Outline]) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for Outline { place, look, colour, caption, is_guess } in outlines {
            let style @ (look, colour, caption, is_guess) =
                (*look, *colour, caption.as_deref(), *is_guess);
            let known =
                all.iter().position(|it| (it.look, it.colour, it.caption, it.is_guess) == style);
            let index = known.unwrap_or_else(|| {
                all.push(Self { look, colour, caption, is_guess, places: Vec::new() });
                all.len() - 1
            });
            let ends = match place {
                Place::Nodes(nodes) => nodes.map(|node| [node.index() as i64, -1]),
                Place::Text(carets) => carets.map(|it| [it.node.index() as i64, it.offset as i64]),
            };
            all[index].places.extend(ends.as_flattened());
        }
        all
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
        series: Vec<Series<'a>>,
    },
    /// Replaces the outlines that draw the eye, and scrolls to the first unless one is in sight.
    Spotlight {
        series: Vec<Series<'a>>,
    },
    /// Outlines a node as if the pointer were on it.
    Point {
        series: Vec<Series<'a>>,
    },
    /// Acts as if the pointer were there, which is given as [`Pick::at`].
    Steer {
        at: [f32; 2],
        click: bool,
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
    /// What the node that was just picked covers.
    Beneath {
        nodes: Vec<NodeId>,
    },
    /// The cross of a guess was clicked.
    Crossed {
        place: Place,
        record: bool,
    },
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
