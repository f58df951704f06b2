//! Runs the `console` blocks of each page in one shell, and compares what they print.

use std::{env, fs, process::Command, thread};

use wrapsmith_tests::{Finished, Scratch, Server, checkout, dead_address, program};

use crate::{
    assert_none,
    markdown::{Page, pages},
};

/// Where the manual has `sample-projects` served, and the port of `wrapsmith serve`.
const SITE: &str = "localhost:8000";
const PORT: &str = "8600";
const ANYTHING: &str = "...";
/// Stands on both sides of each command's status.
const MARK: char = '\u{1E}';

/// `curl` waits for a server that was just put into the background, and that ends with the shell.
const PRELUDE: &str = r#"exec 2>&1
curl() { command curl --silent --retry 60 --retry-delay 1 --retry-connrefused "$@"; }
trap '[ -z "$background" ] || kill $background 2>/dev/null' EXIT
"#;

struct Exchange<'p> {
    command: String,
    output: String,
    place: &'p str,
}

#[test]
fn every_session_gives_the_output_that_it_shows() {
    let site = Server::of_pages(|path| {
        let file = checkout().join("sample-projects").join(path.split('?').next()?.get(1..)?);
        let media_type = if path.contains(".html") { "text/html" } else { "text/plain" };
        Some((media_type, fs::read(file).ok()?))
    });
    let pages = pages();
    thread::scope(|scope| {
        let sessions: Vec<_> = pages.iter().map(|it| scope.spawn(|| faults(it, &site))).collect();
        assert_none(sessions.into_iter().flat_map(|session| session.join().unwrap()));
    });
}

fn faults(page: &Page, site: &Server) -> Vec<String> {
    let exchanges = exchanges(page);
    if exchanges.is_empty() {
        return Vec::new();
    }
    let free = dead_address();
    let port = free.rsplit(':').next().unwrap();
    let host = site.address.trim_start_matches("http://");
    let here = |text: &str| text.replace(PORT, port).replace(SITE, host);
    let scratch = Scratch::default();
    for (name, block) in page.blocks.iter().filter_map(|it| Some((it.file_name()?, it))) {
        scratch.write(name, here(&block.text));
    }
    let printed = run(&scratch, &here(&script(&exchanges)));
    let pieces: Vec<_> = printed.split(MARK).collect();
    assert_eq!(pieces.len(), 2 * exchanges.len() + 1, "{}: {printed}", exchanges[0].place);

    let fault = |(at, Exchange { command, output, place }): (usize, &Exchange)| {
        let (printed, status) = (pieces[2 * at], pieces[2 * at + 1]);
        let shows_status = exchanges.get(at + 1).is_some_and(|next| next.command == "echo $?");
        let is_right = is_like(printed, &here(output)) && (status == "0" || shows_status);
        (!is_right).then(|| format!("{place}: $ {command}\ngave status {status} and:\n{printed}"))
    };
    exchanges.iter().enumerate().filter_map(fault).collect()
}

fn exchanges(page: &Page) -> Vec<Exchange<'_>> {
    let mut exchanges = Vec::new();
    for block in page.blocks.iter().filter(|block| block.kind == "console") {
        for line in block.text.lines() {
            match (line.strip_prefix("$ "), exchanges.last_mut()) {
                (Some(command), _) => exchanges.push(Exchange {
                    command: command.into(),
                    output: String::new(),
                    place: &block.place,
                }),
                (None, Some(last)) if last.command.ends_with('\\') => {
                    last.command += &format!("\n{line}");
                }
                (None, Some(last)) => last.output += &format!("{line}\n"),
                (None, None) => panic!("{}: a session starts with `$ `", block.place),
            }
        }
    }
    exchanges
}

fn script(exchanges: &[Exchange]) -> String {
    let step = |Exchange { command, .. }: &Exchange| {
        let command = match command.strip_suffix(" &") {
            Some(command) => format!("{command} >/dev/null 2>&1 & background=\"$background $!\""),
            None => command.clone(),
        };
        format!("{command}\nstatus=$?; printf '{MARK}%s{MARK}' $status; (exit $status)\n")
    };
    format!("{PRELUDE}{}", exchanges.iter().map(step).collect::<String>())
}

fn run(scratch: &Scratch, script: &str) -> String {
    let mut copy = Command::new("cp");
    copy.arg("-R").arg(checkout().join("sample-projects")).arg(scratch.path(""));
    Finished::from(copy.output().unwrap()).done();
    let programs = program("wrapsmith").with_file_name("");
    let mut shell = Command::new("sh");
    shell.args(["-c", script]).current_dir(scratch.path(""));
    shell.env("PATH", format!("{}:{}", programs.display(), env::var("PATH").unwrap()));
    shell.env("NO_PROXY", "*").env("no_proxy", "*").env("TZ", "UTC");
    shell.env("WRAPSMITH_SECRETS", scratch.path(".secrets.json"));
    Finished::from(shell.output().unwrap()).stdout
}

/// `...` stands for any text, and on a line of its own for any lines or none.
fn is_like(printed: &str, shown: &str) -> bool {
    let line = |line: &str| match line.trim() {
        ANYTHING => ANYTHING.to_owned(),
        _ => format!("{}\n", line.trim_end()),
    };
    let [printed, shown] =
        [printed, shown].map(|text| text.trim_end().lines().map(line).collect::<String>());
    let pieces: Vec<_> = shown.split(ANYTHING).collect();
    let [first, middle @ .., last] = &pieces[..] else { return printed == shown };
    let rest = middle.iter().fold(printed.strip_prefix(first), |rest, piece| {
        rest?.split_once(piece).map(|(_, after)| after)
    });
    rest.is_some_and(|rest| rest.ends_with(last))
}

#[test]
fn only_what_is_left_out_may_differ() {
    assert!(is_like("a 1\nb\nc\nd\n", "a ...\n...\nc\n...\n"));
    assert!(!is_like("a\nb\n", "a\n") && !is_like("a\nb\n", "b\n...\na\n"));
    assert!(!is_like("a\nb\nc\n", "a\n...\nb\n"));
}
