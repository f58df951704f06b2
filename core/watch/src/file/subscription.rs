//! A `subscribe` block: on which events, when, with what query, and to where.

use wrapsmith_engine::Wrapper;
use wrapsmith_script::{Formula, Reader, Span};

use super::{
    Watch,
    grammar::{Given, Parsed, fault, parsed, read_bindings, read_schedule},
};
use crate::{
    Kind,
    history::{DELTA_NAMES, RECORD_NAMES},
    notice::{Channel, Secret, Webhook},
    schedule::Schedule,
    shape::Shape,
};

pub struct Subscription {
    pub name: String,
    pub span: Span,
    pub scope: usize,
    pub triggers: Vec<Trigger>,
    /// Whether it asks to hear of broken wrappers, which the others then need not.
    pub takes_trouble: bool,
    pub condition: Option<Formula>,
    /// Of its digest or its query. Without one, events go out at once.
    pub schedule: Option<Schedule>,
    pub errand: Option<Errand>,
    pub channels: Vec<Channel>,
}

/// A record that is new, gone or changed; or a field of one that stays.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Trigger {
    pub kind: Kind,
    pub field: Option<String>,
}

/// What to find out for each event, or else at each turn of the schedule.
pub struct Errand {
    pub action: Action,
    /// Read from the event's record.
    pub arguments: Vec<(String, Formula)>,
}

pub enum Action {
    Select { path: Formula, scope: usize, over_deltas: bool },
    Call { wrapper: Box<Wrapper>, link: Option<Formula> },
}

const LINES: [&str; 10] =
    ["on", "where", "every", "cron", "select", "call", "mail", "feed", "webhook", "command"];

impl Watch {
    pub(super) fn read_subscription(&mut self, reader: &mut Reader) -> Parsed<()> {
        let (name, span) = reader.name("the subscription's name")?;
        if self.named.insert(name.into(), self.subscriptions.len()).is_some() {
            return Err(fault(&span, format_args!("`{name}` is given twice")));
        }
        reader.expect("to")?;
        let mut new = Subscription {
            name: name.into(),
            span,
            scope: self.read_scope(reader)?,
            triggers: Vec::new(),
            takes_trouble: false,
            condition: None,
            schedule: None,
            errand: None,
            channels: Vec::new(),
        };
        let (shape, mut given) = (&self.scopes[new.scope].shape, Given::default());
        reader.block(|reader| {
            let (word, span) = reader.keyword("a line of a subscription", &LINES)?;
            given.note(word, span)?;
            match word {
                "on" => drop(reader.list(|reader| new.read_trigger(reader, shape))?),
                "where" => new.condition = Some(reader.formula()?),
                "every" | "cron" => new.schedule = Some(read_schedule(word, reader)?),
                "select" => new.errand = Some(self.read_select(reader, new.scope)?),
                "call" => new.errand = Some(self.read_call(reader)?),
                _ => new.channels.push(read_channel(word, reader)?),
            }
            Ok(())
        })?;
        let is_timed_query = new.errand.is_some() && new.schedule.is_some();
        if new.triggers.is_empty() && !new.takes_trouble && !is_timed_query {
            let all = [Kind::New, Kind::Gone, Kind::Changed];
            new.triggers = all.map(|kind| Trigger { kind, field: None }).into();
        }
        if new.channels.is_empty() {
            new.channels.push(Channel::Print);
        }
        new.check(shape)?;
        self.subscriptions.push(new);
        Ok(())
    }

    fn read_select(&self, reader: &mut Reader, own_scope: usize) -> Parsed<Errand> {
        let path = reader.formula()?;
        let over_deltas = reader.eat_word("over");
        if over_deltas {
            reader.expect("deltas")?;
        }
        let scope = if reader.eat_word("in") { self.read_scope(reader)? } else { own_scope };
        let more = if over_deltas { DELTA_NAMES } else { RECORD_NAMES };
        self.scopes[scope].shape.check_names(&path, more)?;
        let action = Action::Select { path, scope, over_deltas };
        Ok(Errand { action, arguments: read_arguments(reader)? })
    }

    fn read_call(&self, reader: &mut Reader) -> Parsed<Errand> {
        let (_, wrapper, span) = self.read_wrapper(reader)?;
        let link = reader.eat_word("on").then(|| reader.formula()).transpose()?;
        let arguments = read_arguments(reader)?;
        let trial = arguments.iter().map(|(name, _)| (name.clone(), "x".to_owned())).collect();
        wrapper.check_params(&trial).map_err(|cause| fault(&span, cause))?;
        if link.is_none() {
            wrapper.start(&trial).map_err(|cause| fault(&span, cause))?;
        }
        Ok(Errand { action: Action::Call { wrapper: wrapper.into(), link }, arguments })
    }
}

impl Subscription {
    fn read_trigger(&mut self, reader: &mut Reader, shape: &Shape) -> Parsed<()> {
        let kind = match reader.keyword("an event", &["new", "gone", "changed", "trouble"])?.0 {
            "new" => Kind::New,
            "gone" => Kind::Gone,
            "changed" => Kind::Changed,
            _ => {
                self.takes_trouble = true;
                return Ok(());
            }
        };
        let field = reader.field();
        field.iter().try_for_each(|field| shape.check_field(field))?;
        self.triggers.push(Trigger { kind, field: field.map(|(name, _)| name) });
        Ok(())
    }

    /// The formulas that read the event's record, the condition first.
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let of_errand = self.errand.iter().flat_map(|Errand { action, arguments }| {
            let link = if let Action::Call { link, .. } = action { link.as_ref() } else { None };
            link.into_iter().chain(arguments.iter().map(|(_, value)| value))
        });
        self.condition.iter().chain(of_errand)
    }

    fn check(&self, shape: &Shape) -> Parsed<()> {
        for formula in self.formulas() {
            if self.triggers.is_empty() {
                let message = format!("`{}` has no event's record to be read from", formula.text());
                return Err(fault(&self.span, message).hint("add a line such as `on new`"));
            }
            formula.check_variables(&["old", "source", "now", "zone"])?;
            shape.check_names(formula, &[])?;
        }
        if let Some(Errand { action: Action::Select { path, .. }, arguments }) = &self.errand {
            let own = arguments.iter().map(|(name, _)| name.as_str());
            let last = self.schedule.as_ref().map(|_| "last");
            path.check_variables(&own.chain(last).chain(["now", "zone"]).collect::<Vec<_>>())?;
        }
        Ok(())
    }
}

fn read_arguments(reader: &mut Reader) -> Parsed<Vec<(String, Formula)>> {
    if reader.eat_word("with") { read_bindings(reader, Reader::formula) } else { Ok(Vec::new()) }
}

fn read_channel(word: &str, reader: &mut Reader) -> Parsed<Channel> {
    let text = |reader: &mut Reader, what| reader.string(what).map(|(text, _)| text.to_owned());
    let variable = |reader: &mut Reader| text(reader, "a variable's name").map(Secret);
    Ok(match word {
        "mail" => Channel::Mail(reader.list(|it| parsed(it, "an e-mail address", str::parse))?),
        "feed" => Channel::Feed(text(reader, "the feed's file")?),
        "command" => Channel::Command(reader.list(|it| text(it, "a program or an argument"))?),
        _ => {
            let address = match reader.eat_word("env") {
                true => Err(variable(reader)?),
                false => Ok(parsed(reader, "a webhook's address", Webhook::public_address)?),
            };
            let has_token = reader.eat_word("token");
            let token = has_token.then(|| reader.expect("env").and_then(|()| variable(reader)));
            Channel::Webhook(Webhook { address, token: token.transpose()? })
        }
    })
}
