//! Text to syntax trees. One cursor serves paths, rules and scripts, since XPath's words (`div`,
//! `or`) and ours (`in`, `else`) are also element names, and only the grammar can tell which.

mod block;
mod cursor;
mod expression;
mod path;
mod reader;
mod rule;
mod script;
mod statement;
mod steps;

pub(crate) use cursor::Cursor;
pub(crate) use expression::require_nodes;
pub use reader::Reader;
