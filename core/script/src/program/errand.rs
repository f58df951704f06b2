//! The parts of a script that ask for other pages.

use std::sync::Arc;

use wrapsmith_schema::FieldPath;

use super::plan::Plan;
use crate::diagnostic::Span;
use crate::rule::Pager;
use crate::script::FollowId;
use crate::script::tree::Callee;

/// A `follow` or a `call`.
#[derive(Debug)]
pub struct Errand {
    pub kind: ErrandKind,
    /// The block whose element it fills.
    pub block: FieldPath,
    /// The fields of that block which it gives.
    pub fields: Vec<FieldPath>,
    pub span: Span,
    /// For a `follow`: the block's part on the other page, and the `next` inside it.
    pub(super) there: Option<(Plan, Option<Arc<Pager>>)>,
}

#[derive(Debug)]
pub enum ErrandKind {
    Follow(FollowId),
    Call { callee: Callee, parameters: Vec<String>, has_link: bool },
}
