//! What an author expects of a field's values.

use regex::Regex;

use super::column::Column;
use super::notes::excerpt;
use super::number;

#[derive(Clone, Debug)]
pub(crate) enum Expected {
    AtLeast(usize),
    Range { least: Option<f64>, most: Option<f64> },
    Like(Regex),
    Among(Vec<String>),
}

impl Expected {
    /// What is wrong with the values that one element has for the field.
    pub fn unmet_by(&self, values: &[String]) -> Vec<String> {
        let each = |fault: &dyn Fn(&str) -> Option<String>| {
            let quoted = |value: &String| Some(format!("\"{}\" {}", excerpt(value), fault(value)?));
            values.iter().filter_map(quoted).collect()
        };
        match self {
            Self::AtLeast(least) => shortfall(values.len(), *least).into_iter().collect(),
            Self::Range { least, most } => each(&|value| out_of_range(value, *least, *most)),
            Self::Like(pattern) => each(&|value| {
                let fault = || format!("does not match the expected pattern '{pattern}'");
                (!pattern.is_match(value)).then(fault)
            }),
            Self::Among(words) => each(&|value| {
                let value = value.to_lowercase();
                let is_known = words.iter().any(|word| word.to_lowercase() == value);
                let fault = || format!("is not among the expected {}", excerpt(&words.join(", ")));
                (!is_known).then(fault)
            }),
        }
    }
}

pub(crate) fn shortfall(found: usize, least: usize) -> Option<String> {
    (found < least).then(|| format!("{found} found, but the script expects at least {least}"))
}

fn out_of_range(value: &str, least: Option<f64>, most: Option<f64>) -> Option<String> {
    let plain = value.parse().ok().filter(|number: &f64| number.is_finite());
    let spelt = || {
        number::read(value, None, &mut Column::default()).map(|it| it.parse().unwrap_or(f64::NAN))
    };
    let number = match plain.map_or_else(spelt, Ok) {
        Ok(number) => number,
        Err(fault) => return Some(format!("should be within a range, but it {fault}")),
    };
    let below = least.filter(|&least| number < least).map(|least| ("less", least));
    let (side, bound) = below.or(most.filter(|&most| number > most).map(|most| ("more", most)))?;
    Some(format!("is {side} than {bound}, the limit that the script expects"))
}
