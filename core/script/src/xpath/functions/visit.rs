//! Functions that tell of the visit to a page, not of what stands on it.

use super::Function;
use crate::xpath::Value;
use crate::xpath::tree::Type;

pub(super) static FUNCTIONS: &[Function] = &[
    Function::new("address", &[], Type::Text, |call| {
        Value::Text(call.focus.region.page().address().map_or("", url::Url::as_str).into())
    }),
    Function::new("fetch-time", &[], Type::Text, |call| {
        Value::Text(call.focus.session.fetch_time.as_str().into())
    }),
    Function::new("page-number", &[], Type::Number, |call| {
        Value::Number(call.focus.session.pages_before as f64 + 1.0)
    }),
];
