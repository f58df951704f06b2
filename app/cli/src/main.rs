//! `wrapsmith`: arguments in, text and an exit status out. The work is the engine's.

mod archives;
mod auto;
mod check;
mod crawl;
mod diff;
mod export;
mod fetching;
#[cfg(unix)]
mod interrupt;
mod learn;
mod outcome;
mod path;
mod reference;
mod repair;
mod run;
mod serve;
mod status;
mod storing;
mod terminal;
mod trace;
mod tree;
mod values;
mod watch;
mod wizard;
mod worker;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use outcome::{Failure, Status};

/// Parsing makes many small allocations, and this serves them faster than the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const EXIT_STATUSES: &str = "Exit status:
  0  done
  1  error
  2  wrong usage
  3  the wrapper does not fit a page; what was extracted is still written
  4  some pages could not be read";

#[derive(Parser)]
#[command(name = "wrapsmith", version, about, after_help = EXIT_STATUSES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

// Only the arguments of the command that is given are built.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Learn a wrapper from a page and a few of its records
    Learn(learn::Learn),
    /// Infer a wrapper and its DTD from pages alone
    Auto(Box<auto::Auto>),
    /// Extract the records of pages
    #[command(after_help = EXIT_STATUSES)]
    Run(Box<run::Run>),
    /// Say whether a wrapper still fits pages, or approve them
    #[command(after_help = EXIT_STATUSES)]
    Check(Box<check::Check>),
    /// Mend a wrapper whose site has changed
    Repair(Box<repair::Repair>),
    /// Show each step that a wrapper takes on a page, and why a field is empty
    Trace(Box<trace::Trace>),
    /// Try an XPath, a CSS selector or a dotted path on a page, and print it as a rule
    Path(path::Path),
    /// Show what changed between the old page and a new one
    Diff(diff::Diff),
    /// Write a project as one .wrap file with the DTD inside, or as XQuery
    Export(export::Export),
    /// Write the tree that paths see of a page as XML, which an exported query reads
    Tree(tree::Tree),
    /// Answer HTTP requests with the fresh output of wrappers
    Serve(Box<serve::Serve>),
    /// Find the pages of a site that a wrapper fits, and keep their records fresh
    #[command(after_help = EXIT_STATUSES)]
    Crawl(Box<crawl::Crawling>),
    /// Visit sites on a schedule, keep their history, and tell subscribers what changed
    #[command(after_help = watch::EXIT_STATUSES)]
    Watch(Box<watch::Watching>),
    /// Ask what watched sites held, and when it changed
    #[command(subcommand)]
    History(watch::Asking),
    /// Do the jobs of the crawls and watches that share a store
    Worker(Box<worker::Worker>),
    /// Show a store's backlog, workers, rates, broken wrappers and failing hosts
    Status(status::Inquiry),
    /// Open the wizard, to click a wrapper together
    Wizard(wizard::Wizard),
    /// Write manual pages, and completions for bash, fish and zsh
    Reference(reference::Reference),
}

fn main() -> ExitCode {
    let matches = Arguments::command().get_matches();
    let Arguments { command } =
        Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    // Without the watcher, an interrupted command only leaves a hidden file.
    #[cfg(unix)]
    let _ = interrupt::discard_drafts_on_signal();
    let result = match command {
        Command::Learn(learn) => {
            learn.execute(matches.subcommand().map_or(&matches, |(_, own)| own))
        }
        Command::Auto(auto) => auto.execute(),
        Command::Run(run) => run.execute(),
        Command::Check(check) => check.execute(),
        Command::Repair(repair) => repair.execute(),
        Command::Trace(trace) => trace.execute(),
        Command::Path(path) => path.execute(),
        Command::Diff(diff) => diff.execute(),
        Command::Export(export) => export.execute(),
        Command::Tree(tree) => tree.execute(),
        Command::Serve(serve) => serve.execute(),
        Command::Crawl(crawling) => crawling.execute(),
        Command::Watch(watching) => watching.execute(),
        Command::History(asking) => asking.execute(),
        Command::Worker(worker) => worker.execute(),
        Command::Status(inquiry) => inquiry.execute(),
        Command::Wizard(wizard) => wizard.execute(),
        Command::Reference(reference) => reference.execute(),
    };
    let status = result.unwrap_or_else(|failure| {
        terminal::tell(format_args!("error: {failure}"));
        if matches!(failure, Failure::Usage(_)) { Status::Usage } else { Status::Error }
    });
    ExitCode::from(status as u8)
}
