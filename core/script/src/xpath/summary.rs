//! What a comparison or a sum needs to know of a set of nodes. A predicate that asks about the same set for each of
//! many nodes then costs a look-up each time, and not a pass over the set.

use std::borrow::Cow;
use std::collections::HashSet;

use wrapsmith_page::Region;

use super::Value;
use super::tree::Comparison;
use super::value::number_in;

pub(super) struct Summary<'p> {
    texts: HashSet<Cow<'p, str>>,
    /// Ascending, without those that are NaN.
    numbers: Vec<f64>,
    has_nan: bool,
    pub sum: f64,
}

impl<'p> Summary<'p> {
    pub fn of(nodes: &[Region<'p>]) -> Self {
        let texts: Vec<_> = nodes.iter().map(|node| node.string_value()).collect();
        let mut numbers: Vec<_> = texts.iter().map(|text| number_in(text)).collect();
        let sum = numbers.iter().fold(0.0, |sum, number| sum + number);
        numbers.retain(|number| !number.is_nan());
        numbers.sort_unstable_by(f64::total_cmp);
        Self {
            has_nan: numbers.len() < texts.len(),
            texts: texts.into_iter().collect(),
            numbers,
            sum,
        }
    }

    /// Whether `node OPERATOR value` holds for some node. `value` is a text or a number.
    pub fn has_any(&self, operator: Comparison, value: &Value<'_, '_>) -> bool {
        match (operator, value) {
            (Comparison::Equal, Value::Text(text)) => self.texts.contains(&**text),
            (Comparison::NotEqual, Value::Text(text)) => {
                self.texts.len() > usize::from(self.texts.contains(&**text))
            }
            (Comparison::Equal, _) => {
                let wanted = value.to_number();
                self.numbers.get(self.numbers.partition_point(|it| *it < wanted)) == Some(&wanted)
            }
            (Comparison::NotEqual, _) if self.has_nan => true,
            _ => {
                let mut extremes = self.numbers.first().into_iter().chain(self.numbers.last());
                extremes.any(|number| operator.holds(&Value::Number(*number), value))
            }
        }
    }
}
