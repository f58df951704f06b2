//! One field over time. Only the deltas are read, so it costs what has changed and not what has stayed.

use std::collections::HashMap;

use jiff::Timestamp;
use wrapsmith_script::Context;

use super::{History, formula, query::doubt_about};
use crate::{Error, fields, xml};

/// A record's field takes a value, which it keeps until the record's next point.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Point {
    pub time: Timestamp,
    pub source: String,
    pub version: u64,
    pub id: u64,
    pub title: String,
    /// `None` where the field or the whole record is gone.
    pub value: Option<String>,
}

impl History<'_> {
    /// Of each record that has ever met the `condition`, in the order of time; and why they may be the wrong ones.
    pub fn track(
        &self,
        scope: &str,
        field: &str,
        condition: Option<&str>,
        now: Timestamp,
    ) -> Result<(Vec<Point>, Option<String>), Error> {
        let scope = self.watch.scope(scope)?;
        if scope.shape.field_names().all(|name| name != field) {
            return Err(Error::unknown("field", field, scope.shape.field_names()));
        }
        let condition = condition.map(|text| formula(text, scope, &[])).transpose()?;
        let _snapshot = self.store.snapshot()?;
        let (mut all, mut doubt) = (Vec::new(), None);
        for member in &scope.members {
            let source = &self.watch.sources[member.source].name;
            // For each record, its last value and whether it has met the condition.
            let (mut points, mut seen) =
                (Vec::new(), HashMap::<u64, (Option<String>, bool)>::new());
            for version in self.store.versions(source)? {
                for change in
                    self.store.delta(source, version.number)?.mapped(|it| member.view(it)).changes
                {
                    let [old, new] = change.elements();
                    let Some(record) = new.as_ref().or(old.as_ref()) else { continue };
                    let (last, is_met) =
                        seen.entry(change.id()).or_insert((None, condition.is_none()));
                    if let Some(condition) = condition.as_ref().filter(|_| !*is_met) {
                        let tree = xml::tree([record])?;
                        let region = tree.root().first_child().unwrap_or(tree.root()).region();
                        *is_met =
                            Context::new(region, None, self.watch.variables(now)).holds(condition);
                        doubt = doubt.or_else(|| doubt_about(condition, &tree));
                    }
                    let value =
                        new.as_ref().and_then(|it| fields::value(it, field)).map(String::from);
                    if std::mem::replace(last, value.clone()) != value {
                        let (time, version, id) = (version.time, version.number, change.id());
                        let (source, title) = (source.clone(), fields::title(record));
                        points.push(Point { time, source, version, id, title, value });
                    }
                }
            }
            all.extend(points.into_iter().filter(|point| seen[&point.id].1));
        }
        all.sort_by_key(|point| point.time);
        Ok((all, doubt))
    }
}
