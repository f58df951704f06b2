//! What the History view shows, read from a project's store on another thread.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;
use wrapsmith_engine::Fetcher;
use wrapsmith_script::Reading;
use wrapsmith_watch::{
    Error, History, Moment, Pace, Report, Round, Status, Table, Version, Watch, Wish,
};

#[derive(Clone)]
pub struct Timeline {
    pub watch: Arc<Watch>,
    pub source: String,
    pub status: Option<Status>,
    pub versions: Arc<[Version]>,
    /// The numbers of the two versions that the table compares.
    pub span: [u64; 2],
    pub table: Arc<Table>,
    pub plot: Option<Arc<Plot>>,
    /// What came of the deed.
    pub news: Option<Result<String, String>>,
}

/// A numeric field over time.
pub struct Plot {
    pub field: String,
    /// By the record's id.
    pub lines: BTreeMap<u64, Line>,
}

#[derive(Default)]
pub struct Line {
    pub title: String,
    /// Each value holds until the next. `None` is a gap.
    pub steps: Vec<(Timestamp, Option<f64>)>,
}

/// What to do before the store is read.
pub enum Deed {
    Check,
    Subscribe(Wish),
}

pub struct Request {
    pub folder: PathBuf,
    /// For a wrapper that has no `start`.
    pub page: Option<String>,
    pub deed: Option<Deed>,
    pub source: Option<String>,
    /// `None` is the last change.
    pub span: Option<[u64; 2]>,
    pub column: Option<usize>,
    pub earlier: Option<Timeline>,
}

impl Request {
    pub fn fulfil(self) -> Result<Timeline, Error> {
        let open = || Watch::of_project(&self.folder, self.page.as_deref());
        let (watch, news) = match (&self.deed, &self.earlier) {
            (None, Some(earlier)) => (earlier.watch.clone(), None),
            (None, None) => (open()?.into(), None),
            (Some(Deed::Check), _) => {
                let watch = open()?;
                let news = check(&watch)?;
                (watch.into(), Some(news))
            }
            (Some(Deed::Subscribe(wish)), _) => {
                let watch = open()?;
                let news = "Subscribed. `wrapsmith watch` on the project's folder keeps watching.";
                match watch.subscribe(wish) {
                    Ok(grown) => (grown.into(), Some(Ok(news.into()))),
                    // The rest of the message points at a line that was never written.
                    Err(fault) => {
                        (watch.into(), fault.to_string().lines().next().map(|it| Err(it.into())))
                    }
                }
            }
        };
        let watch: Arc<Watch> = watch;
        let source = self.source.clone().or(watch.source_names().next().map(Into::into));
        let (versions, table) = Default::default();
        let (source, span) = (source.unwrap_or_default(), [0, 0]);
        let blank =
            Timeline { watch, source, status: None, versions, span, table, plot: None, news };
        match History::open(&blank.watch) {
            Err(Error::NoStore(_)) => Ok(blank.clone()),
            history => self.read(&history?, blank.clone()),
        }
    }

    fn read(&self, history: &History, mut timeline: Timeline) -> Result<Timeline, Error> {
        let source = &timeline.source;
        timeline.status = Some(history.status(source, Timestamp::now())?);
        timeline.versions = history.versions(source)?.into();
        let Some(last) = timeline.versions.last() else { return Ok(timeline) };
        timeline.span = self.span.unwrap_or([last.number - 1, last.number]);
        let earlier = self
            .earlier
            .as_ref()
            .filter(|it| it.source == *source && it.versions == timeline.versions);
        timeline.table = match earlier.filter(|it| it.span == timeline.span) {
            Some(earlier) => earlier.table.clone(),
            None => {
                let [from, to] = timeline.span.map(|number| Some(Moment::Version(number)));
                history.changes(source, from, to)?.table().into()
            }
        };
        let table = &timeline.table;
        let column = self.column.filter(|at| is_numeric(table, *at)).or_else(|| liveliest(table));
        let known = earlier.and_then(|it| it.plot.clone());
        timeline.plot = match column.map(|at| &table.fields[at]) {
            Some(field) if known.as_ref().is_none_or(|plot| plot.field != *field) => {
                Some(plot(history, source, field)?.into())
            }
            _ => known,
        };
        Ok(timeline)
    }
}

/// The inner error is a notice that could not be delivered.
fn check(watch: &Watch) -> Result<Result<String, String>, Error> {
    if !watch.file().exists() {
        watch.save()?;
    }
    let (fetcher, mut news, mut fault) = (Fetcher::default(), Vec::new(), None);
    let round =
        Round { watch, fetcher: &fetcher, jobs: 4, now: Timestamp::now(), pace: Pace::Forced };
    round.run(|report| match report {
        Report::Visited { source, version } => {
            news.push(format!("{source}: {}.", version.map(|it| it.counts).unwrap_or_default()));
        }
        Report::Broken { source, .. } => fault = Some(format!("Nothing was stored for {source}.")),
        Report::NoWorker => {}
        Report::Notice { notice, .. } => news.push(notice.subject()),
        Report::Undelivered { subscription, channel, cause, .. } => {
            fault = Some(format!("The {channel} of {subscription} failed, and is kept: {cause}"));
        }
    })?;
    Ok(fault.map_or_else(|| Ok(news.join(" ")), Err))
}

/// Whether most of a column's values are amounts. A code such as `T7` is none.
pub fn is_numeric(table: &Table, column: usize) -> bool {
    let is_amount = |text: &&String| {
        let is_code = text.starts_with(char::is_alphabetic) && !text.contains(['.', ',', ' ']);
        Reading::amount(text).is_some() && text.len() < 20 && !is_code
    };
    let values =
        table.rows.iter().take(50).filter_map(|row| row.cells.get(column)).flatten().flatten();
    2 * values.clone().filter(is_amount).count() > values.count()
}

/// The numeric column in which most values have changed.
fn liveliest(table: &Table) -> Option<usize> {
    let changes =
        |at: &usize| table.rows.iter().filter(|row| row.cells[*at][0] != row.cells[*at][1]).count();
    (0..table.fields.len()).filter(|at| is_numeric(table, *at)).max_by_key(changes)
}

fn plot(history: &History, source: &str, field: &str) -> Result<Plot, Error> {
    let mut lines = BTreeMap::<u64, Line>::new();
    for point in history.track(source, field, None, Timestamp::now())?.0 {
        let line = lines.entry(point.id).or_default();
        line.steps.push((point.time, point.value.as_deref().and_then(Reading::amount)));
        line.title = point.title;
    }
    Ok(Plot { field: field.into(), lines })
}
