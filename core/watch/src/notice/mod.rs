//! What a subscriber gets. The JSON of these types is what webhooks and commands receive.

pub mod command;
pub mod feed;
pub mod mail;
mod text;
mod webhook;

use jiff::Timestamp;
use lettre::message::Mailbox;
use serde::{Deserialize, Serialize};
use serde_json::Value;
pub use text::plain;
pub use webhook::Webhook;
use wrapsmith_schema::Element;
use wrapsmith_script::Params;

use crate::{Trouble, fields, shape::Shape};

const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Notice {
    format: u32,
    /// The same on every channel, and at every attempt.
    pub id: String,
    pub subscription: String,
    pub time: String,
    pub events: Vec<Event>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    New,
    Gone,
    Changed,
    /// Of a query on a schedule.
    Answer,
    /// A condition needs a number, and the field holds none.
    Doubt,
    Broken,
    Well,
    Flapping,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Event {
    pub kind: Kind,
    pub source: String,
    pub time: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<u64>,
    /// The record's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// As it is now, or as it last was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old: Option<Value>,
    /// Those that differ.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<String>,
    /// For the subscription's `select` or `call`.
    #[serde(skip_serializing_if = "Params::is_empty")]
    pub arguments: Params,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<Vec<Value>>,
    /// Why there is no answer, or why it may be wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trouble: Option<Trouble>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Channel {
    Print,
    Mail(Vec<Mailbox>),
    Feed(String),
    Webhook(Webhook),
    /// A program and its arguments.
    Command(Vec<String>),
}

/// The name of an environment variable. Its value is read at each use, and never kept or shown.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Secret(pub String);

impl Notice {
    pub(crate) fn new(id: String, subscription: &str, time: Timestamp, events: Vec<Event>) -> Self {
        Self {
            format: FORMAT,
            id,
            subscription: subscription.into(),
            time: time.to_string(),
            events,
        }
    }

    fn json(&self) -> Vec<u8> {
        let mut json = serde_json::to_vec(self).expect("every key is a string");
        json.push(b'\n');
        json
    }
}

impl Event {
    pub(crate) fn new(kind: Kind, source: &str, time: Timestamp) -> Self {
        Self { kind, source: source.into(), time: time.to_string(), ..Self::default() }
    }

    /// This event as one about a record, before and after. `None` if no field differs.
    pub(crate) fn about(self, [old, new]: &[Option<Element>; 2], shape: &Shape) -> Option<Self> {
        let record = new.as_ref().or(old.as_ref())?;
        let event =
            Self { title: Some(fields::title(record)), record: Some(shape.json(record)), ..self };
        let (Some(old), Some(new)) = (old, new) else {
            return Some(Self {
                kind: if old.is_none() { Kind::New } else { Kind::Gone },
                ..event
            });
        };
        let fields: Vec<_> = fields::differences(old, new).into_iter().map(|it| it.field).collect();
        let old = Some(shape.json(old));
        (!fields.is_empty()).then_some(Self { kind: Kind::Changed, old, fields, ..event })
    }
}

impl Channel {
    /// A subscription has one channel of each name at most.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Print => "print",
            Self::Mail(_) => "mail",
            Self::Feed(_) => "feed",
            Self::Webhook(_) => "webhook",
            Self::Command(_) => "command",
        }
    }
}

impl Secret {
    fn value(&self) -> Result<String, String> {
        let value = std::env::var(&self.0).ok().filter(|value| !value.trim().is_empty());
        value
            .map(|it| it.trim().into())
            .ok_or_else(|| format!("the variable {} is not set", self.0))
    }
}
