//! Sends what is in the outbox. A letter stays there until it has arrived, so it may arrive twice, with the same id.

use std::collections::{BTreeSet, HashSet};

use jiff::Timestamp;

use super::{Pace, Report, Reporter, Work};
use crate::{
    Error,
    notice::{Channel, command, feed, mail},
    schedule::later,
    store::Letter,
};

/// The letters of a channel go in order, but do not wait for one that has failed so often: it may never be taken.
const PATIENCE: u64 = 5;
const LONGEST_PAUSE: i64 = 60 * 60;

impl Work<'_> {
    /// Returns the time of the next retry.
    pub(super) fn deliver(&self, report: Reporter) -> Result<Timestamp, Error> {
        self.start_feeds()?;
        let (mut held_up, mut next) = (HashSet::new(), Timestamp::MAX);
        for letter in &self.store.letters()? {
            // One whose channel is no longer in the file waits for it to come back.
            let channels = self.watch.subscription(&letter.subscription).map(|it| &it.channels);
            let channel = channels.into_iter().flatten().find(|it| it.name() == letter.channel);
            let queue = (&letter.subscription, &letter.channel);
            let Some(channel) = channel.filter(|_| !held_up.contains(&queue)) else { continue };
            let mut retry = letter.due;
            if retry <= self.now
                || retry > later(self.now, LONGEST_PAUSE)
                || self.pace == Pace::Forced
            {
                let Err(cause) = self.send(letter, channel, report)? else {
                    self.store.arrived(letter)?;
                    continue;
                };
                retry = later(self.now, (60 << letter.failures.min(6)).min(LONGEST_PAUSE));
                self.store.failed(letter, retry)?;
                let (subscription, channel) = queue;
                report(Report::Undelivered { subscription, channel, cause: &cause, retry });
            }
            next = next.min(retry);
            if letter.failures < PATIENCE {
                held_up.insert(queue);
            }
        }
        Ok(next)
    }

    /// The outer error is the store's, and the inner the channel's.
    fn send(
        &self,
        letter: &Letter,
        channel: &Channel,
        report: Reporter,
    ) -> Result<Result<(), String>, Error> {
        let notice = self.store.notice(letter)?;
        Ok(match channel {
            Channel::Print => {
                let mut arrival = Ok(());
                report(Report::Notice { notice: &notice, arrival: &mut arrival });
                arrival
            }
            Channel::Mail(recipients) => {
                mail::send(&notice, self.watch.sender.as_ref(), recipients)
            }
            Channel::Webhook(webhook) => webhook.send(&notice),
            Channel::Command(words) => command::run(&notice, words, &self.watch.beside(".")),
            Channel::Feed(file) => {
                self.store.add_entry(file, letter)?;
                self.write_feed(file)?
            }
        })
    }

    /// A feed can be subscribed to before its first notice. If it cannot be written, that notice will say so.
    fn start_feeds(&self) -> Result<(), Error> {
        let channels = self.watch.subscriptions.iter().flat_map(|it| &it.channels);
        let feeds =
            channels.filter_map(|it| if let Channel::Feed(file) = it { Some(file) } else { None });
        let mut missing = feeds.collect::<BTreeSet<_>>();
        missing.retain(|file| !self.watch.beside(file).exists());
        missing.into_iter().try_for_each(|file| self.write_feed(file).map(drop))
    }

    fn write_feed(&self, file: &str) -> Result<Result<(), String>, Error> {
        let text = feed::document(&self.store.name()?, file, &self.store.entries(file)?, self.now);
        Ok(feed::write(&self.watch.beside(file), &text))
    }
}
