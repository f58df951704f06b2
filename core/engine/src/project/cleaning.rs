//! The filters that make a field's text a clean value. They are the author's choice, so they outlast relearning.

use std::collections::{HashMap, HashSet, VecDeque};

use wrapsmith_schema::FieldPath;
use wrapsmith_script::{Event, RuleParts, SourceParts, TraceStep};

use super::{Preview, Project};
use crate::{Error, Finding};

const PARAGRAPHS: &str = "paragraphs";
const NO_FOOTNOTES: &str = "no-footnotes";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cleaning {
    pub keeps_paragraphs: bool,
    pub drops_footnotes: bool,
    pub reading: Reading,
}

/// What a text is read as, and how it is spelt where the rule says so: a decimal mark, or an order such as `dmy`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reading {
    #[default]
    Text,
    Number(Option<&'static str>),
    Date(Option<&'static str>),
}

/// What a cleaning does to a field's values on the samples.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cleaned {
    pub cleaning: Cleaning,
    /// Each value as it stands on the page, and as it comes out; `None` if it cannot be read so.
    pub values: Vec<(String, Option<String>)>,
}

impl Reading {
    /// The same with each spelling named.
    fn spellings(self) -> Vec<Self> {
        match self {
            Self::Text => Vec::new(),
            Self::Number(_) => [".", ","].map(|mark| Self::Number(Some(mark))).into(),
            Self::Date(_) => {
                ["dmy", "mdy", "ymd", "dm", "md"].map(|order| Self::Date(Some(order))).into()
            }
        }
    }

    fn filter(self) -> Option<String> {
        let (name, spelling) = match self {
            Self::Text => return None,
            Self::Number(mark) => ("number", mark),
            Self::Date(order) => ("date", order),
        };
        Some(spelling.map_or(name.into(), |spelling| format!("{name}('{spelling}')")))
    }

    fn of(filter: &str) -> Option<Self> {
        let plain = filter.replace('"', "'").replace([' ', '\t'], "").replace("()", "");
        let kinds = [Self::Number(None), Self::Date(None)];
        let mut all = kinds.into_iter().chain(kinds.into_iter().flat_map(Self::spellings));
        all.find(|reading| reading.filter().as_ref() == Some(&plain))
    }
}

impl Cleaning {
    pub fn of(rule: &str) -> Self {
        let Some(source) = RuleParts::parse(rule).ok().and_then(|it| it.sources.into_iter().next())
        else {
            return Self::default();
        };
        let has = |name: &str| source.conversions.iter().any(|filter| filter == name);
        Self {
            keeps_paragraphs: has(PARAGRAPHS),
            drops_footnotes: has(NO_FOOTNOTES),
            reading: source.conversions.iter().find_map(|it| Reading::of(it)).unwrap_or_default(),
        }
    }

    /// The rule with this cleaning in place of its own. Its other filters stay.
    pub fn onto(self, rule: &str) -> String {
        let Some(mut parts) = RuleParts::parse(rule).ok().filter(|_| Self::of(rule) != self) else {
            return rule.into();
        };
        // A constant to fall back on is meant as it is written.
        let sources = parts.sources.iter_mut().enumerate();
        for (_, source) in sources.filter(|(at, it)| *at == 0 || !it.path.starts_with(['"', '\'']))
        {
            self.apply(source);
        }
        parts.to_string()
    }

    /// As [`Self::onto`], for a rule that was learned anew. One that the cleaning does not suit stays as it is.
    pub(super) fn carried_to(self, rule: &str) -> String {
        let is_valid = |it: &String| self != Self::default() && RuleParts::parse(it).is_ok();
        Some(self.onto(rule)).filter(is_valid).unwrap_or_else(|| rule.into())
    }

    fn apply(self, SourceParts { cuts, conversions, .. }: &mut SourceParts) {
        conversions
            .retain(|it| it != PARAGRAPHS && it != NO_FOOTNOTES && Reading::of(it).is_none());
        let is_on_all =
            |it: &String| ["join", "default", "unique"].iter().any(|name| it.starts_with(name));
        let per_value = conversions.iter().take_while(|it| !is_on_all(it)).count();
        let own = self.drops_footnotes.then(|| NO_FOOTNOTES.to_owned()).into_iter();
        conversions.splice(per_value..per_value, own.chain(self.reading.filter()));
        cuts.splice(..0, self.keeps_paragraphs.then(|| PARAGRAPHS.to_owned()));
    }
}

impl Cleaned {
    pub fn unread(&self) -> impl Iterator<Item = &str> {
        self.values.iter().filter(|(_, after)| after.is_none()).map(|(before, _)| before.as_str())
    }
}

impl Project {
    pub fn cleaning(&self, field: &FieldPath) -> Cleaning {
        self.script.rule(field).map(Cleaning::of).unwrap_or_default()
    }

    /// Writes a cleaning into a field's rule. A rule that was learned still counts as learned.
    pub fn clean(&mut self, field: &FieldPath, cleaning: Cleaning) -> Result<(), Error> {
        let Some(rule) = self.script.rule(field) else { return Ok(()) };
        let (body, is_learned) = (cleaning.onto(rule), !self.is_hand_edited(field));
        self.script = self.script.with_rule(&self.schema, field, &body).map_err(Error::in_edit)?;
        if is_learned {
            self.learned.insert(field.clone(), body);
        }
        Ok(())
    }

    /// Tries a cleaning on the samples. It comes back with the spelling that the values prove, if they prove one, and
    /// once for each spelling if only the author can tell which is meant.
    pub fn try_cleaning(
        &self,
        field: &FieldPath,
        cleaning: Cleaning,
    ) -> Result<Vec<Cleaned>, Error> {
        let before = self.previews(field, Cleaning::default())?;
        let with = |reading| {
            let cleaning = Cleaning { reading, ..cleaning };
            let after = self.previews(field, cleaning)?;
            let pages = before.iter().zip(&after);
            let values = pages.flat_map(|(before, after)| paired(field, before, after)).collect();
            Ok::<_, Error>(Cleaned { cleaning, values })
        };
        let open = with(cleaning.reading)?;
        if !matches!(cleaning.reading, Reading::Number(None) | Reading::Date(None)) {
            return Ok(vec![open]);
        }
        let mut spelt: Vec<_> =
            cleaning.reading.spellings().into_iter().map(with).collect::<Result<_, _>>()?;
        let is_alike = spelt.iter().all(|it| it.values == open.values);
        let least = spelt.iter().chain([&open]).map(|it| it.unread().count()).min();
        spelt.retain(|it| Some(it.unread().count()) == least);
        let is_settled = Some(open.unread().count()) == least && spelt.len() != 1;
        if is_alike || is_settled {
            return Ok(vec![open]);
        }
        spelt.dedup_by(|one, other| one.values == other.values);
        Ok(spelt)
    }

    /// What the samples that a field is read on give with a cleaning.
    fn previews(&self, field: &FieldPath, cleaning: Cleaning) -> Result<Vec<Preview>, Error> {
        let mut trial = self.clone();
        trial.clean(field, cleaning)?;
        let page = self.script.page_of(field);
        let samples = (0..self.samples.len()).filter(|&at| self.samples[at].followed == page);
        samples.map(|at| trial.preview(at).map_err(Error::in_edit)).collect()
    }
}

fn paired(field: &FieldPath, before: &Preview, after: &Preview) -> Vec<(String, Option<String>)> {
    fn value(step: &TraceStep) -> Option<(impl std::hash::Hash + Eq, &String)> {
        let Event::Value { text, region, .. } = &step.event else { return None };
        Some(((&step.within, *region), text))
    }
    let mut results: HashMap<_, VecDeque<_>> = HashMap::new();
    for (place, text) in after.trace.values(field).filter_map(value) {
        results.entry(place).or_default().push_back(text);
    }
    // A filter's complaint opens with the start of the text that it could not read, in quotes.
    let start = |text: &str| text.chars().take(40).collect::<String>();
    let complaints = after.extraction.findings.iter().filter_map(|finding| match finding {
        Finding::Problem(it) if it.field == *field => {
            it.message.strip_prefix('"')?.rsplit_once("\" ")
        }
        _ => None,
    });
    let unread: HashSet<_> = complaints.map(|(text, _)| start(text)).collect();
    let pair = |(place, text): (_, &String)| {
        let result =
            results.get_mut(&place).and_then(VecDeque::pop_front).cloned().unwrap_or_default();
        (text.clone(), (!unread.contains(&start(&result))).then_some(result))
    };
    before.trace.values(field).filter_map(value).map(pair).collect()
}
