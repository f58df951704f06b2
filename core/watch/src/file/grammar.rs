//! Settings, sources and domains. A name is declared above its first use.

use std::{fmt::Display, path::PathBuf};

use jiff::{Timestamp, tz::TimeZone};
use wrapsmith_engine::{Wrapper, read_schema};
use wrapsmith_script::{Diagnostic, Params, Reader, Span};
use wrapsmith_store::Location;

use super::{Index, Mapping, Member, Scope, Source, Watch};
use crate::{schedule::Schedule, shape::Shape, versions::Identity};

const FORMAT: f64 = 1.0;

pub type Parsed<T> = Result<T, Diagnostic>;

impl Watch {
    pub(super) fn read(&mut self, text: &str) -> Parsed<()> {
        const SETTINGS: [&str; 4] = ["format", "store", "zone", "sender"];
        let words = [&SETTINGS[..], &["source", "domain", "subscribe"]].concat();
        let mut given = Given::default();
        Reader::read_lines(text, |reader| {
            let (word, span) = reader.keyword("a setting or a block", &words)?;
            if SETTINGS.contains(&word) {
                given.note(word, span)?;
            }
            match word {
                "format" => read_format(reader)?,
                "store" => self.store = self.read_store(reader)?,
                "zone" => self.zone = parsed(reader, "a time zone", TimeZone::get)?,
                "sender" => self.sender = Some(parsed(reader, "an e-mail address", str::parse)?),
                "source" => self.read_source(reader)?,
                "domain" => self.read_domain(reader)?,
                _ => self.read_subscription(reader)?,
            }
            Ok(())
        })?;
        if self.sources.is_empty() {
            let hint = "add a line such as `source shop = \"shop.wrap\"`";
            return Err(Diagnostic::new(0..0, "this file has no source to watch").hint(hint));
        }
        self.link()
    }

    /// Gives each domain the sources that share its DTD, and each scope its subscriptions.
    fn link(&mut self) -> Parsed<()> {
        for scope in self.scopes.iter_mut().filter(|scope| scope.is_domain) {
            for (at, source) in self.sources.iter().enumerate() {
                let is_mapped = scope.members.iter().any(|member| member.source == at);
                if !is_mapped && source.shape.is_like(&scope.shape) {
                    scope.members.push(Member { source: at, mapping: None });
                }
            }
            scope.members.sort_by_key(|member| member.source);
        }
        for (at, subscription) in self.subscriptions.iter().enumerate() {
            let scope = &mut self.scopes[subscription.scope];
            if scope.members.is_empty() {
                let message = format!("no source has the DTD of `{}`", scope.name);
                return Err(Diagnostic::new(subscription.span.clone(), message)
                    .hint("`wrapsmith history map` proposes a mapping for a source with another"));
            }
            scope.index.add(at, subscription);
        }
        self.scopes.iter_mut().for_each(|scope| scope.index.sort());
        Ok(())
    }

    fn read_source(&mut self, reader: &mut Reader) -> Parsed<()> {
        let name = self.read_new_scope(reader)?;
        let (file, wrapper, file_span) = self.read_wrapper(reader)?;
        let (shape, script) = (Shape::of(wrapper.schema()), wrapper.script());
        let key = script.key(&shape.schema.record());
        let mut key: Vec<String> = key.iter().map(|field| field.name().into()).collect();
        // Such a field would make every record a changed one at every visit.
        let is_clock = |field| script.rule(field).is_some_and(|rule| rule.contains("fetch-time("));
        let clocks = shape.fields.iter().filter(|(_, field)| is_clock(&field.path));
        let mut ignored: Vec<String> = clocks.map(|(name, _)| name.clone()).collect();

        let (mut page, mut params, mut schedule) = (None, Params::new(), None);
        let (mut given, mut crawl) = (Given::default(), None);
        reader.block(|reader| {
            let words = ["on", "crawl", "with", "key", "ignore", "every", "cron", "adaptive"];
            let (word, span) = reader.keyword("a line of a source", &words)?;
            given.note(word, span)?;
            match word {
                "on" => page = Some(self.read_page(reader)?),
                "crawl" => crawl = Some(reader.string("the crawl's name")?.0.to_owned()),
                "with" => params.extend(read_bindings(reader, Reader::text_or_number)?),
                "key" => key = reader.list(|reader| read_field(reader, &shape))?,
                "ignore" => ignored.extend(reader.list(|reader| read_field(reader, &shape))?),
                _ => schedule = Some(read_schedule(word, reader)?),
            }
            Ok(())
        })?;
        let unusable = |cause: wrapsmith_engine::Error| match cause {
            wrapsmith_engine::Error::NoStart => {
                fault(&file_span, cause).hint("name the page with `on \"https://…\"`")
            }
            _ => fault(&file_span, cause).hint("parameters are set as in `with city = \"York\"`"),
        };
        wrapper.check_params(&params).map_err(unusable)?;
        let start = page.map_or_else(|| wrapper.start(&params), Ok).map_err(unusable)?;
        let identity = match key.is_empty() {
            false => Identity::Key(key),
            true if shape.is_single() && crawl.is_none() => Identity::Page,
            true => Identity::Inferred,
        };
        self.scopes.push(Scope {
            name: name.clone(),
            shape: shape.clone(),
            is_domain: false,
            members: vec![Member { source: self.sources.len(), mapping: None }],
            index: Index::default(),
        });
        let source = Source {
            name,
            file,
            wrapper,
            shape,
            start,
            crawl,
            params,
            identity,
            ignored,
            schedule,
        };
        self.sources.push(source);
        Ok(())
    }

    fn read_domain(&mut self, reader: &mut Reader) -> Parsed<()> {
        let name = self.read_new_scope(reader)?;
        let (file, span) = self.read_path(reader, "the DTD's file")?;
        let shape = Shape::of(&read_schema(&file).map_err(|cause| fault(&span, cause))?);
        let (mut members, mut given) = (Vec::new(), Given::default());
        reader.block(|reader| {
            let (source, span) = read_known(reader, "source", self.source_names())?;
            given.note(&self.sources[source].name, span)?;
            reader.expect("by")?;
            let (file, span) = self.read_path(reader, "the mapping's file")?;
            let mapping = Mapping::open(&file, &shape).map_err(|cause| unusable(span, cause))?;
            members.push(Member { source, mapping: Some(mapping) });
            Ok(())
        })?;
        self.scopes.push(Scope { name, shape, is_domain: true, members, index: Index::default() });
        Ok(())
    }

    fn read_new_scope(&self, reader: &mut Reader) -> Parsed<String> {
        let (name, span) = reader.name("a name")?;
        if self.scope(name).is_ok() {
            return Err(fault(&span, format_args!("`{name}` is given twice")));
        }
        reader.expect("=").map(|()| name.into())
    }

    pub(super) fn read_scope(&self, reader: &mut Reader) -> Parsed<usize> {
        let names = self.scopes.iter().map(|scope| scope.name.as_str());
        read_known(reader, "source or domain", names).map(|(at, _)| at)
    }

    fn read_store(&self, reader: &mut Reader) -> Parsed<Location> {
        Ok(match parsed(reader, "the store's file or address", str::parse)? {
            Location::File(path) => self.beside(path).into(),
            server => server,
        })
    }

    pub(super) fn read_path(&self, reader: &mut Reader, what: &str) -> Parsed<(PathBuf, Span)> {
        reader.string(what).map(|(path, span)| (self.beside(path), span))
    }

    pub(super) fn read_wrapper(&self, reader: &mut Reader) -> Parsed<(PathBuf, Wrapper, Span)> {
        let (file, span) = self.read_path(reader, "the wrapper's file or folder")?;
        let wrapper = Wrapper::open(&file).map_err(|cause| unusable(span.clone(), cause))?;
        Ok((file, wrapper, span))
    }

    fn read_page(&self, reader: &mut Reader) -> Parsed<wrapsmith_engine::Source> {
        use wrapsmith_engine::Source;
        Ok(match parsed(reader, "an address or a file", Source::parse)? {
            Source::File(path) => Source::File(self.beside(path)),
            Source::Stdin => Source::File(self.beside("-")),
            address => address,
        })
    }
}

/// The lines of a block so far. Each may stand once.
#[derive(Default)]
pub struct Given(Vec<String>);

impl Given {
    pub fn note(&mut self, word: &str, span: Span) -> Parsed<()> {
        let what = match word {
            "every" | "cron" | "adaptive" => "a schedule".into(),
            "select" | "call" => "`select` or `call`".into(),
            _ => format!("`{word}`"),
        };
        if self.0.contains(&what) {
            return Err(fault(&span, format_args!("{what} is given twice")));
        }
        self.0.push(what);
        Ok(())
    }
}

pub fn fault(span: &Span, cause: impl Display) -> Diagnostic {
    Diagnostic::new(span.clone(), cause.to_string())
}

/// The cause may have a line and a caret of its own.
fn unusable(span: Span, cause: impl Display) -> Diagnostic {
    Diagnostic::new(span, "this file cannot be used").hint(cause.to_string())
}

/// A string, and what `parse` makes of it.
pub fn parsed<'s, T, E: Display>(
    reader: &mut Reader<'_, 's>,
    what: &str,
    parse: impl FnOnce(&'s str) -> Result<T, E>,
) -> Parsed<T> {
    let (text, span) = reader.string(what)?;
    parse(text).map_err(|cause| fault(&span, format_args!("this is not {what}: {cause}")))
}

fn read_known<'k>(
    reader: &mut Reader,
    what: &str,
    known: impl Iterator<Item = &'k str>,
) -> Parsed<(usize, Span)> {
    let (known, (name, span)) = (known.collect::<Vec<_>>(), reader.name(&format!("a {what}"))?);
    match known.iter().position(|it| *it == name) {
        Some(at) => Ok((at, span)),
        None => {
            Err(Diagnostic::unknown(span, format!("no {what} `{name}` stands above"), name, known))
        }
    }
}

fn read_format(reader: &mut Reader) -> Parsed<()> {
    let start = reader.start();
    match reader.number().ok_or_else(|| reader.expected("a version number"))? {
        FORMAT => Ok(()),
        other => Err(fault(
            &reader.span_from(start),
            format_args!("this file has format {other}, and this Wrapsmith reads format {FORMAT}"),
        )),
    }
}

fn read_field(reader: &mut Reader, shape: &Shape) -> Parsed<String> {
    let field = reader.field().ok_or_else(|| reader.expected("a field"))?;
    shape.check_field(&field).map(|()| field.0)
}

/// `name = VALUE, ...`
pub fn read_bindings<'c, 's, T>(
    reader: &mut Reader<'c, 's>,
    value: fn(&mut Reader<'c, 's>) -> Parsed<T>,
) -> Parsed<Vec<(String, T)>> {
    reader.list(|reader| {
        let (name, _) = reader.name("a parameter's name")?;
        reader.expect("=")?;
        Ok((name.into(), value(reader)?))
    })
}

/// What follows the `word` `every`, `cron` or `adaptive`.
pub fn read_schedule(word: &str, reader: &mut Reader) -> Parsed<Schedule> {
    let start = reader.start();
    let schedule = match word {
        "every" => Schedule::Every(read_span(reader)?),
        "cron" => Schedule::Cron(Box::new(parsed(reader, "a cron line", str::parse)?)),
        _ if reader.eat_word("from") => {
            let least = read_span(reader)?;
            reader.expect("to")?;
            Schedule::Adaptive { least, most: read_span(reader)? }
        }
        _ => Schedule::ADAPTIVE,
    };
    let first = || schedule.next_after(Timestamp::UNIX_EPOCH, Default::default(), &TimeZone::UTC);
    match schedule {
        Schedule::Adaptive { least, most } if least > most => {
            Err(fault(&reader.span_from(start), "the shorter time comes first"))
        }
        _ if first() == Timestamp::MAX => {
            Err(fault(&reader.span_from(start), "this time never comes"))
        }
        _ => Ok(schedule),
    }
}

/// Such as `30 minutes` or `day`, in seconds.
fn read_span(reader: &mut Reader) -> Parsed<i64> {
    const UNITS: [&str; 10] =
        ["second", "seconds", "minute", "minutes", "hour", "hours", "day", "days", "week", "weeks"];
    const SECONDS: [f64; 5] = [1.0, 60.0, 3600.0, 86_400.0, 604_800.0];
    let (start, count) = (reader.start(), reader.number().unwrap_or(1.0));
    let (unit, _) = reader.keyword("a unit of time", &UNITS)?;
    let at = UNITS.iter().position(|known| *known == unit).unwrap_or_default();
    match (count * SECONDS[at / 2]) as i64 {
        0 => Err(fault(&reader.span_from(start), "this is less than a second")),
        seconds => Ok(seconds),
    }
}
