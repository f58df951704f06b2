//! The author's DTD: what fields it has, whether output follows it, and how that output is written.

mod automaton;
mod dtd;
mod edit;
mod element;
mod error;
mod field;
mod members;
mod model;
mod names;
mod path;
mod record;
mod reshape;
mod schema;
mod validate;
mod write;

pub use element::{Content, Element};
pub use error::{EditError, SchemaError};
pub use field::Field;
pub use model::Occurs;
pub use names::is_name;
pub use path::{FieldPath, InvalidPath};
pub use reshape::Reshaped;
pub use schema::Schema;
pub use validate::{Problem, Violation};
pub use write::{
    Column, Format, Layout, Output, Piece, Renderer, Table, TableOptions, ValueType, allowed_in_xml,
};
