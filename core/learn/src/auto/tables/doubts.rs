//! The fields of which the pages do not show which record a value belongs to.

use wrapsmith_schema::FieldPath;

use super::{Column, Table, Value};
use crate::kinship::is_set_off;

impl<'p> Table<'p> {
    /// Each with the reason.
    pub fn doubts(&self) -> Vec<(FieldPath, &'static str)> {
        let own = self.columns.iter().filter_map(|it| it.field.clone().zip(self.doubt_about(it)));
        own.chain(self.lists.iter().flat_map(Self::doubts)).collect()
    }

    fn doubt_about(&self, column: &Column<'p>) -> Option<&'static str> {
        if column.is_shared {
            let groups = column.values.chunk_by(|a, b| a.item == b.item).count();
            let is_a_heading = column.is_of_dates() || column.share_within(is_set_off) > 0.5;
            return (!is_a_heading
                && groups < column.values.len()
                && groups * 2 > column.values.len())
            .then_some(
                "it is taken for all records up to the next one, but may belong to the first alone",
            );
        }
        let is_loose = |value: &Value<'p>| {
            self.records[value.record].loose_end.is_some_and(|end| value.item.first_node() >= end)
        };
        (column.values.iter().all(is_loose))
            .then_some("it is taken for the record before it, but may belong to the one after")
    }
}
