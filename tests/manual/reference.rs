//! Makes the command reference of what `--help` prints, and holds the other pages to it.

use std::{env, fs, sync::LazyLock};

use wrapsmith_tests::{Scratch, checkout};

use crate::{
    assert_none,
    markdown::{pages, shown},
};

const GENERATED: &str = "<!-- `make manual` writes the rest of this page from `--help`. -->\n";

static HELPS: LazyLock<Vec<Help>> = LazyLock::new(|| helps(&Scratch::default(), ""));

struct Help {
    /// As `history query`; empty for the program itself.
    command: String,
    about: String,
    usage: String,
    sections: Vec<Section>,
}

#[derive(PartialEq)]
struct Section {
    title: String,
    /// What is typed, and what it means.
    entries: Vec<(String, String)>,
}

#[test]
fn the_command_reference_is_what_help_prints() {
    let file = checkout().join("docs/commands.md");
    let present = fs::read_to_string(&file).unwrap();
    let wanted = format!("{}{GENERATED}{}", present.split_once(GENERATED).unwrap().0, reference());
    if env::var_os("WRAPSMITH_REWRITE").is_some() {
        return fs::write(file, wanted).unwrap();
    }
    assert!(present == wanted, "docs/commands.md is out of date; run `make manual`");
}

#[test]
fn every_command_and_option_that_is_named_exists() {
    assert_none(pages().iter().flat_map(|page| {
        let scripts = page.blocks.iter().filter(|block| block.kind == "sh");
        let lines = scripts.map(|block| block.text.replace("\\\n", " ")).collect::<String>();
        let named = lines.lines().chain(page.inline_code.iter().map(String::as_str));
        let faults = named.filter_map(|line| Some((line, unknown_word(line)?)));
        let fault = |(line, word)| format!("{}: no {word} in `{line}`", shown(&page.file));
        faults.map(fault).collect::<Vec<_>>()
    }));
}

/// In a line that starts with `wrapsmith`, one of its commands or an option.
fn unknown_word(line: &str) -> Option<&str> {
    let rest = line.strip_prefix("wrapsmith ").unwrap_or(line).split(['|', '#']).next()?;
    let is_named = |help: &&Help| format!("{rest} ").starts_with(&format!("{} ", help.command));
    let helps = match HELPS.iter().rfind(is_named) {
        Some(help) => std::slice::from_ref(help),
        None if rest.starts_with("--") => &HELPS[..],
        None if line.starts_with("wrapsmith ") && rest.starts_with(char::is_lowercase) => {
            return rest.split(' ').next();
        }
        None => return None,
    };
    let entries = || helps.iter().flat_map(|help| &help.sections).flat_map(|it| &it.entries);
    let is_known =
        |word: &str| entries().any(|it| it.0.split([' ', ',', '[']).any(|it| it == word));
    let is_option = |word: &&str| {
        word.strip_prefix("--")
            .is_some_and(|name| name.starts_with(char::is_alphabetic) && name != "help")
    };
    rest.split([' ', '=', '[', ']']).filter(is_option).find(|word| !is_known(word))
}

/// That of `command`, and then those of the commands within it.
fn helps(scratch: &Scratch, command: &str) -> Vec<Help> {
    let help = Help::parse(command, &scratch.wrapsmith(&format!("{command} --help")).done().stdout);
    let inner: Vec<_> = help.inner().map(|name| format!("{command} {name}")).collect();
    let inner = inner.iter().flat_map(|name| helps(scratch, name.trim()));
    [help].into_iter().chain(inner).collect()
}

impl Help {
    fn parse(command: &str, text: &str) -> Self {
        let (about, rest) = text.split_once("Usage: ").unwrap();
        let (usage, rest) = rest.split_once("\n\n").unwrap();
        let mut sections = Vec::<Section>::new();
        for line in rest.lines().filter(|line| !line.trim().is_empty()) {
            let indent = line.len() - line.trim_start().len();
            match (indent, sections.last_mut()) {
                (1..10, Some(section)) => {
                    let (name, meaning) = line.trim().split_once("  ").unwrap_or((line.trim(), ""));
                    section.entries.push((name.into(), meaning.trim().into()));
                }
                (10.., Some(section)) => {
                    let (_, meaning) = section.entries.last_mut().unwrap();
                    *meaning = continued(meaning, line.trim());
                }
                _ => sections.push(Section {
                    title: line.trim_end_matches(':').into(),
                    entries: Vec::new(),
                }),
            }
        }
        for section in &mut sections {
            section.entries.retain(|(name, _)| !matches!(name.as_str(), "-h, --help" | "help"));
        }
        Self { command: command.into(), about: about.trim().into(), usage: usage.into(), sections }
    }

    fn inner(&self) -> impl Iterator<Item = &str> {
        let lists = self.sections.iter().filter(|section| section.title == "Commands");
        lists.flat_map(|section| &section.entries).map(|(name, _)| name.as_str())
    }
}

/// Makes sentences of a list of possible values, since a table's cell holds no list.
fn continued(meaning: &str, line: &str) -> String {
    match line.strip_prefix("- ").and_then(|item| item.split_once(':')) {
        Some((value, text)) => format!("{meaning} `{value}`: {}.", text.trim()),
        None if line == "Possible values:" => format!("{meaning}."),
        None => format!("{meaning} {line}").trim().into(),
    }
}

fn reference() -> String {
    let (program, commands) = HELPS.split_first().unwrap();
    let is_own = |section: &Section| {
        let takers = commands.iter().filter(|help| help.sections.contains(section));
        ["Arguments", "Options"].contains(&section.title.as_str()) || takers.count() == 1
    };
    let (mut text, mut shared) = (String::new(), Vec::<&Section>::new());
    for Help { command, about, usage, sections } in commands {
        let level = "#".repeat(command.split(' ').count() + 1);
        text += &format!(
            "\n{level} {command}\n\n{}.\n\n```text\n{usage}\n```\n",
            escaped(about.trim_end_matches('.'))
        );
        // The page's own words cover the usual statuses, and inner commands follow.
        let sections =
            sections.iter().filter(|it| !program.sections.contains(it) && it.title != "Commands");
        let (own, common): (Vec<_>, Vec<_>) = sections.partition(|it| is_own(it));
        let (statuses, options): (Vec<_>, Vec<_>) =
            own.into_iter().partition(|it| it.title.starts_with("Exit status"));
        text += &(table("Argument", &options) + &table("Exit status", &statuses));
        for section in common {
            let anchor = section.title.to_lowercase().replace(' ', "-");
            text += &format!("\nSee also [{}](#{anchor}).\n", section.title);
            if !shared.contains(&section) {
                shared.push(section);
            }
        }
    }
    for section in shared {
        text += &format!("\n## {}\n{}", section.title, table("Option", &[section]));
    }
    text
}

fn table(heading: &str, sections: &[&Section]) -> String {
    let row = |(name, meaning): &(String, String)| {
        format!("| `{}` | {} |\n", name.replace('|', "\\|"), escaped(meaning))
    };
    let rows: String = sections.iter().flat_map(|section| &section.entries).map(row).collect();
    if rows.is_empty() { rows } else { format!("\n| {heading} | Meaning |\n|---|---|\n{rows}") }
}

/// Leaves what stands between backticks, which is code in Markdown too.
fn escaped(text: &str) -> String {
    let piece = |(at, piece): (usize, &str)| match at % 2 {
        0 => piece.replace('<', "\\<").replace('*', "\\*"),
        _ => piece.into(),
    };
    text.split('`').enumerate().map(piece).collect::<Vec<_>>().join("`").replace('|', "\\|")
}
