//! The History view: which versions are compared, what is chosen in them, and a subscription in the making.

use wrapsmith_watch::{Destination, Interest, Row, Wish};

use super::command::guarded;
use super::{Command, Refusal, State};
use crate::timeline::{Deed, Request, Timeline};
use crate::typed::Slot;

pub enum WatchCommand {
    Open,
    Leave,
    Check,
    ShowSource(String),
    /// Compares two versions, by their numbers.
    Compare([u64; 2]),
    Choose {
        record: u64,
        column: usize,
    },
    /// Opens, changes or closes the form for a subscription.
    Wish(Option<Wish>),
    Subscribe,
    Read(u64, Result<Box<Timeline>, Refusal>),
}

impl From<WatchCommand> for Command {
    fn from(command: WatchCommand) -> Self {
        Self::Watch(command)
    }
}

#[derive(Default)]
pub struct Watching {
    pub timeline: Option<Timeline>,
    /// The id of a record, and a column of the table.
    pub chosen: Option<(u64, usize)>,
    pub wish: Option<Wish>,
    /// The job whose result is awaited.
    job: Option<u64>,
    /// Whether that job changes something, so that no other may take its place.
    pub is_acting: bool,
}

impl Watching {
    pub fn is_working(&self) -> bool {
        self.job.is_some()
    }

    pub fn chosen_row(&self) -> Option<&Row> {
        let (id, _) = self.chosen?;
        self.timeline.as_ref()?.table.rows.iter().find(|row| row.id == id)
    }

    /// The chosen field, or else the one in the plot.
    pub fn field(&self) -> Option<&String> {
        let timeline = self.timeline.as_ref()?;
        let chosen = self.chosen.and_then(|(_, column)| timeline.table.fields.get(column));
        chosen.or(timeline.plot.as_ref().map(|plot| &plot.field))
    }

    /// The field and the value that the chosen record is called by.
    pub fn chosen_title(&self) -> Option<(String, String)> {
        let table = &self.timeline.as_ref()?.table;
        let [old, new] = self.chosen_row()?.cells.get(table.title)?;
        Some((table.fields[table.title].clone(), new.as_ref().or(old.as_ref())?.clone()))
    }

    /// What the form first offers: the changes of what is chosen.
    pub fn first_wish(&self) -> Option<Wish> {
        let field = self.field().filter(|_| self.chosen.is_some());
        Some(Wish {
            source: self.timeline.as_ref()?.source.clone(),
            interest: field.cloned().map_or(Interest::Anything, Interest::Changes),
            only: self.chosen_title(),
            is_weekly: false,
            destination: Destination::Feed,
        })
    }
}

impl State {
    pub(super) fn watch(&mut self, command: WatchCommand) -> Result<(), Refusal> {
        let Some(watching) = &mut self.watching else {
            return if matches!(command, WatchCommand::Open) {
                self.open_history()
            } else {
                Ok(())
            };
        };
        match command {
            WatchCommand::Leave => self.watching = None,
            WatchCommand::Wish(mut wish) => {
                let opened = wish.as_mut().filter(|_| watching.wish.is_none());
                if let Some((wish, address)) = opened.zip(self.typed.get(Slot::Recipient)) {
                    wish.destination = destination_at(address);
                }
                self.typed.set(Slot::Recipient, wish.as_ref().map_or("", address_of), "");
                watching.wish = wish;
            }
            WatchCommand::Read(job, timeline) if watching.job == Some(job) => {
                (watching.job, watching.is_acting) = (None, false);
                self.take_timeline(*timeline?)?;
            }
            WatchCommand::Open | WatchCommand::Read(..) => {}
            _ if watching.is_acting => {}
            WatchCommand::Check => {
                self.read_history(|it| (it.deed, it.span) = (Some(Deed::Check), None))
            }
            WatchCommand::Subscribe => {
                let deed = watching.wish.clone().map(Deed::Subscribe);
                self.read_history(|it| it.deed = deed);
            }
            WatchCommand::ShowSource(source) => {
                (watching.chosen, watching.wish) = (None, None);
                self.read_history(|it| (it.source, it.span) = (Some(source), None));
            }
            WatchCommand::Compare(span) => self.read_history(|it| it.span = Some(span)),
            WatchCommand::Choose { record, column } => {
                watching.chosen = Some((record, column)).filter(|it| watching.chosen != Some(*it));
                let first = watching.first_wish();
                watching.wish = watching.wish.take().zip(first).map(|(wish, first)| Wish {
                    interest: first.interest,
                    only: first.only,
                    ..wish
                });
                self.read_history(|_| {});
            }
        }
        Ok(())
    }

    fn open_history(&mut self) -> Result<(), Refusal> {
        if self.folder.is_none() || self.is_unsaved() {
            return Err("save the project first: its history is kept in its folder".into());
        }
        self.watching = Some(Watching::default());
        self.read_history(|_| {});
        Ok(())
    }

    /// Reads what is shown again, but for what `change` says.
    fn read_history(&mut self, change: impl FnOnce(&mut Request)) {
        let (job, pages) = (self.next_serial(), self.sample_pages());
        let page = pages.lines().next().filter(|_| self.script().start_template().is_none());
        let Some((watching, folder)) = self.watching.as_mut().zip(self.folder.clone()) else {
            return;
        };
        let earlier = watching.timeline.clone();
        let mut request = Request {
            folder,
            page: page.map(Into::into),
            deed: None,
            source: earlier.as_ref().map(|it| it.source.clone()),
            span: earlier.as_ref().map(|it| it.span).filter(|[_, to]| *to > 0),
            column: watching.chosen.map(|(_, column)| column),
            earlier,
        };
        change(&mut request);
        (watching.job, watching.is_acting) = (Some(job), request.deed.is_some());
        self.start_job(move || {
            WatchCommand::Read(job, guarded(|| request.fulfil().map(Box::new))).into()
        });
    }

    fn take_timeline(&mut self, mut timeline: Timeline) -> Result<(), Refusal> {
        let news = timeline.news.take();
        if let Some(watching) = &mut self.watching {
            let count = |it: &Timeline| it.watch.subscriptions_to(&it.source).len();
            if watching.timeline.as_ref().is_some_and(|old| count(old) < count(&timeline)) {
                watching.wish = None;
                self.typed.clear(Slot::Recipient);
            }
            watching.timeline = Some(timeline);
        }
        news.transpose()?.into_iter().for_each(|news| self.tell(news));
        Ok(())
    }
}

fn address_of(wish: &Wish) -> &str {
    match &wish.destination {
        Destination::Feed => "",
        Destination::Mail(address) | Destination::Webhook(address) => address,
    }
}

fn destination_at(address: &str) -> Destination {
    let kind = if address.contains("://") { Destination::Webhook } else { Destination::Mail };
    kind(address.into())
}
