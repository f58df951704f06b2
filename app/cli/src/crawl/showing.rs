//! Writes what a crawl has found.

use std::{
    io::{BufWriter, ErrorKind, Write},
    path::PathBuf,
};

use wrapsmith_crawl::{Member, Plan, Stored};
use wrapsmith_engine::{Collection, Error, PageReport, Source};

use crate::{
    Failure, Status,
    run::{
        conclude,
        destination::{Destination, check_not_inputs, make_folder_for},
        writing::Writing,
    },
    terminal::{describe, tell},
};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Show {
    /// The last sound records of each page, by its address
    Records,
    /// Each address, with its importance and what was found there
    Pages,
    /// Each pattern of addresses, and how it has paid
    Patterns,
}

impl Show {
    /// Finds a fault of the arguments before the crawl, and not after it.
    pub fn check(
        self,
        plan: &Plan,
        writing: &Writing,
        inputs: Vec<PathBuf>,
    ) -> Result<(), Failure> {
        let mut files = Vec::new();
        for member in self.members(plan) {
            writing.format()?;
            writing.table(&member.wrapper()?)?;
            let file = file_for(member, writing)?;
            if files.contains(&file) {
                return Err(Failure::Usage(
                    "each wrapper needs a file of its own, as in --output '{wrapper}.csv'".into(),
                ));
            }
            files.push(file);
        }
        check_not_inputs(files.iter().flatten(), inputs.iter())?;
        let is_plain = |file: &&PathBuf| !crate::run::destination::is_stream(file);
        Ok(files
            .iter()
            .flatten()
            .filter(is_plain)
            .try_for_each(|file| Destination::open(Some(file)).map(drop))?)
    }

    fn members(self, plan: &Plan) -> impl Iterator<Item = &Member> {
        plan.members().iter().take(if self == Self::Records { usize::MAX } else { 1 })
    }

    pub fn write(
        self,
        stored: &Stored<'_>,
        writing: &Writing,
        mut status: Status,
    ) -> Result<Status, Failure> {
        for member in self.members(stored.plan()) {
            let destination = Destination::open(file_for(member, writing)?.as_deref())?;
            let mut writer = BufWriter::with_capacity(1 << 16, destination.writer());
            let mut line = |json: serde_json::Result<String>| {
                Ok(writeln!(writer, "{}", json.expect("every key is a string"))
                    .map_err(Error::Output)?)
            };
            let written = match self {
                Self::Records => write_records(stored, member, writing, &mut writer, &mut status),
                Self::Pages => stored.pages(|page| line(serde_json::to_string(&page))),
                Self::Patterns => {
                    stored.patterns().iter().try_for_each(|it| line(serde_json::to_string(it)))
                }
            };
            match written.and_then(|()| Ok(writer.flush().map_err(Error::Output)?)) {
                Err(Failure::Engine(Error::Output(error)))
                    if error.kind() == ErrorKind::BrokenPipe =>
                {
                    break;
                }
                other => other?,
            }
            drop(writer);
            // A list of pages or patterns is whole, whatever is wrong with them.
            conclude(if self == Self::Records { status } else { Status::Done }, destination)?;
        }
        Ok(status)
    }
}

fn file_for(member: &Member, writing: &Writing) -> Result<Option<PathBuf>, Failure> {
    let Some(name) = writing.name()? else { return Ok(None) };
    let mut params = member.params.clone();
    params.insert("wrapper".into(), member.name.clone());
    let file = name.fill(&params).map_err(|fault| Failure::Usage(fault.to_string()))?;
    if name.names_folders() {
        make_folder_for(&file)?;
    }
    Ok(Some(file))
}

fn write_records(
    stored: &Stored<'_>,
    member: &Member,
    writing: &Writing,
    writer: impl Write,
    status: &mut Status,
) -> Result<(), Failure> {
    let wrapper = member.wrapper()?;
    let collection = Collection {
        wrapper: &wrapper,
        format: writing.format()?,
        table: &writing.table(&wrapper)?,
    };
    let pages = stored.extracted(member).map(|page| {
        page.map(|it| (Source::Address(it.address.url().clone()), it.root)).map_err(Failure::from)
    });
    collection.write(pages, writer, |page, report| {
        if let PageReport::DoesNotFit(findings) = report {
            *status = Status::DoesNotFit;
            tell(format_args!("the wrapper does not fit {page}:{}", describe(&findings)));
        }
    })
}
