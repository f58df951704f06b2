//! Writing to a terminal, or to a pipe that may close at any time.

use std::{
    fmt::Display,
    io::{self, ErrorKind, Write},
};

use wrapsmith_engine::{Error, Finding};
pub use wrapsmith_script::counted;

/// Writes to standard output. A reader that has left is no error.
pub fn print(text: &str) -> Result<(), Error> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::Output(error)),
        _ => Ok(()),
    }
}

/// Writes a line to standard error.
pub fn tell(message: impl Display) {
    // If this fails there is nowhere left to say so.
    let _ = io::stderr().write_all(format!("{}\n", printable(&message.to_string())).as_bytes());
}

/// Messages quote pages, whose control characters must not steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{FFFD}")
}

/// Lines of cells in columns. The second holds numbers, and so is set flush right.
pub fn columns<const COUNT: usize>(rows: &[[String; COUNT]]) -> String {
    let widths: [usize; COUNT] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
    let padded = |(at, cell): (usize, &String)| match widths[at] {
        _ if at == COUNT - 1 => cell.clone(),
        width if at == 1 => format!("{cell:>width$}"),
        width => format!("{cell:width$}"),
    };
    let line = |row: &[String; COUNT]| {
        row.iter().enumerate().map(padded).collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// An indented line for each of a field's first findings, and a count of its others.
pub fn describe(findings: &[Finding]) -> String {
    const SHOWN: usize = 3;
    let mut by_field: Vec<Vec<&Finding>> = Vec::new();
    for finding in findings {
        match by_field.iter_mut().find(|group| group[0].field() == finding.field()) {
            Some(group) => group.push(finding),
            None => by_field.push(vec![finding]),
        }
    }
    let lines = by_field.iter().flat_map(|group| {
        let more = (group.len() > SHOWN)
            .then(|| format!("and {} more for {}", group.len() - SHOWN, group[0].field()));
        group.iter().take(SHOWN).map(ToString::to_string).chain(more)
    });
    lines.map(|line| format!("\n  {line}")).collect()
}
