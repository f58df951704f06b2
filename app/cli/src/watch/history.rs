use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};
use jiff::Timestamp;
use serde_json::{Value, json};
use wrapsmith_store::Location;
use wrapsmith_watch::{History, Moment, Question, Watch};

use super::{fill::Fill, tell_doubts};
use crate::{
    Failure, Status,
    terminal::{counted, print, printable},
};

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Asking {
    /// List a source's versions
    Versions(Subject),
    /// Show what changed between two versions
    Changes(Box<Changes>),
    /// Evaluate a path over the records of any date, or over the deltas
    Query(Box<Query>),
    /// Follow one field over time
    Track(Box<Track>),
    /// Propose a mapping from a source's fields onto a domain's DTD
    Map(Box<Map>),
    /// Enter the versions that a break kept out of history, from an archive of those visits
    Fill(Box<Fill>),
}

#[derive(Args)]
pub struct Subject {
    /// A .watch file, or a project's folder that holds wrapper.watch
    file: PathBuf,
    /// The name of a source; for `query` and `track`, that of a domain will do
    pub source: String,
    /// The store, in place of the file's
    #[arg(long)]
    store: Option<Location>,
}

#[derive(Args)]
pub struct Changes {
    #[command(flatten)]
    subject: Subject,
    /// A version's number or a time [default: the version before --to]
    #[arg(long, value_name = "WHEN")]
    from: Option<String>,
    /// A version's number or a time [default: the last version]
    #[arg(long, value_name = "WHEN")]
    to: Option<String>,
    /// Write a delta without the old values: enough to bring a copy up to date
    #[arg(long, conflicts_with = "format")]
    partial: bool,
    /// `xml` is the delta, and `json` the events
    #[arg(short, long, default_value = "text")]
    format: Format,
}

#[derive(Args)]
pub struct Query {
    #[command(flatten)]
    subject: Subject,
    /// As in "product[price < 20]/name"
    #[arg(default_value = "*")]
    path: String,
    /// A version's number or a time [default: the present]
    #[arg(long, value_name = "WHEN")]
    at: Option<String>,
    /// Only the records that were first seen, or the deltas that were made, from then on
    #[arg(long, value_name = "TIME")]
    since: Option<String>,
    /// Walk the deltas, not the records
    #[arg(long)]
    deltas: bool,
    #[arg(short, long, default_value = "text")]
    format: Format,
}

#[derive(Args)]
pub struct Track {
    #[command(flatten)]
    subject: Subject,
    field: String,
    /// Only the records that have ever met this condition, as in "name = 'Sencha'"
    #[arg(long = "where", value_name = "CONDITION")]
    condition: Option<String>,
    /// Write JSON
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
pub struct Map {
    #[command(flatten)]
    subject: Subject,
    domain: String,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Xml,
    Json,
}

/// What to print, and why it may be wrong.
type Reply = (String, Option<String>);

impl Asking {
    pub fn execute(self) -> Result<Status, Failure> {
        let subject = match &self {
            Self::Versions(subject) => subject,
            Self::Changes(changes) => &changes.subject,
            Self::Query(query) => &query.subject,
            Self::Track(track) => &track.subject,
            Self::Map(map) => &map.subject,
            Self::Fill(fill) => &fill.subject,
        };
        let watch = Watch::open(&subject.file)?.stored_in(subject.store.clone());
        let history = History::open(&watch)?;
        let (text, doubt) = match &self {
            Self::Versions(subject) => (versions(&watch, &history, &subject.source)?, None),
            Self::Changes(changes) => (changes.reply(&watch, &history)?, None),
            Self::Query(query) => query.reply(&watch, &history)?,
            Self::Track(track) => track.reply(&watch, &history)?,
            Self::Map(map) => (history.propose_mapping(&map.subject.source, &map.domain)?, None),
            Self::Fill(fill) => return fill.execute(&watch),
        };
        print(&text)?;
        Ok(tell_doubts(watch.doubts().chain(doubt.as_deref())))
    }
}

fn versions(watch: &Watch, history: &History, source: &str) -> Result<String, Failure> {
    let lines = history.versions(source)?.into_iter().map(|version| {
        let (time, records) =
            (watch.local(version.time), counted(version.records as usize, "record"));
        format!("{:>4}  {time}  {records}: {}\n", version.number, version.counts)
    });
    Ok(lines.collect())
}

impl Changes {
    fn reply(&self, watch: &Watch, history: &History) -> Result<String, Failure> {
        let (from, to) = (moment(watch, self.from.as_ref())?, moment(watch, self.to.as_ref())?);
        let changes = history.changes(&self.subject.source, from, to)?;
        Ok(match self.format {
            _ if self.partial => changes.xml(false),
            Format::Xml => changes.xml(true),
            Format::Json => pretty(&json!(changes.events())),
            Format::Text => {
                let events: String = changes.events().iter().map(|it| format!("{it}\n")).collect();
                printable(&format!("{events}{}\n", changes.delta.counts()))
            }
        })
    }
}

impl Query {
    fn reply(&self, watch: &Watch, history: &History) -> Result<Reply, Failure> {
        let question = Question {
            scope: &self.subject.source,
            path: &self.path,
            over_deltas: self.deltas,
            since: self.since.as_deref().map(|time| watch.time(time)).transpose()?,
            at: moment(watch, self.at.as_ref())?,
        };
        let answer = history.ask(&question, Timestamp::now())?;
        let text = match self.format {
            Format::Text => printable(&answer.text()),
            Format::Xml => answer.xml(),
            Format::Json => pretty(&answer.json().into()),
        };
        Ok((text, answer.doubt))
    }
}

impl Track {
    fn reply(&self, watch: &Watch, history: &History) -> Result<Reply, Failure> {
        let (source, condition) = (&self.subject.source, self.condition.as_deref());
        let (points, doubt) = history.track(source, &self.field, condition, Timestamp::now())?;
        let text = if self.json {
            let objects = points.iter().map(|it| {
                json!({
                    "time": it.time.to_string(), "source": it.source, "version": it.version,
                    "id": it.id, "title": it.title, "value": it.value,
                })
            });
            pretty(&objects.collect())
        } else {
            let lines = points.iter().map(|it| {
                let value = it.value.as_deref().unwrap_or("(none)");
                format!("{}\t{}\t{}\t{value}\n", watch.local(it.time), it.source, it.title)
            });
            printable(&lines.collect::<String>())
        };
        Ok((text, doubt))
    }
}

fn moment(watch: &Watch, text: Option<&String>) -> Result<Option<Moment>, Failure> {
    Ok(text.map(|text| watch.moment(text)).transpose()?)
}

fn pretty(value: &Value) -> String {
    format!("{value:#}\n")
}
