//! Reads the paths of Norfolk and W4F, with their conditions and filters.

use super::Notation;
use super::route::{Step, Way, xpath};
use super::scanner::{Parsed, Scanner};
use crate::diagnostic::Diagnostic;
use crate::literal;

const WAYS: [(&str, Way); 4] =
    [("-/>", Way::Within), ("->", Way::Onward), ("..", Way::Within), (".", Way::Child)];
/// Norfolk's functions around a path, with our filters.
const WRAPPINGS: [(&str, &str); 3] = [("text(", ""), ("sgml(", OUTER_HTML), ("xml(", OUTER_HTML)];
const OUTER_HTML: &str = " => outer-html";
/// Norfolk's tree has attributes as children. No element has one of these names.
const ATTRIBUTES: [&str; 7] = ["href", "alt", "class", "id", "name", "value", "action"];

/// Whose dotted path `text` is, if it starts as one does.
pub(super) fn dialect(text: &str) -> Option<Notation> {
    let text = text.to_lowercase();
    let inner = WRAPPINGS
        .iter()
        .map(|(opening, _)| opening)
        .chain(&["select "])
        .find_map(|it| text.strip_prefix(it));
    let rest = inner.unwrap_or(&text).trim_start().strip_prefix("html")?;
    WAYS.iter().find(|(sign, _)| rest.starts_with(sign))?;
    let path = rest.split(['"', '\'']).next()?;
    let is_w4f = ["->", "-/>", ".txt", ".pcdata", ".getattr", ".numberof"]
        .iter()
        .any(|sign| path.contains(sign))
        || [".text", ".src"]
            .iter()
            .any(|ending| path.trim_end_matches([';', ' ']).ends_with(ending));
    Some(if is_w4f && inner.is_none() && !path.contains("..") {
        Notation::W4f
    } else {
        Notation::Norfolk
    })
}

pub(super) fn translate(text: &str, dialect: Notation) -> Parsed<String> {
    let mut reader = Reader { input: Scanner { text, at: 0 }, dialect, steps: Vec::new() };
    reader.input.eat_word("select");
    let ending = reader.selection()?;
    let mut filters = reader.filters()?;
    let mut word = "where";
    while reader.input.eat_word(word) {
        reader.condition()?;
        word = "and";
    }
    filters += &reader.filters()?;
    reader.input.eat(";");
    if !reader.input.rest().is_empty() {
        return Err(reader.input.expected("`.`, `..`, `->`, `-/>`, `where` or the end"));
    }
    Ok(ending.around(&xpath("/html", "html", &reader.steps)) + &filters)
}

/// What is taken of the nodes at a path's end.
enum Ending {
    Filter(&'static str),
    Count(String),
}

impl Ending {
    fn around(&self, path: &str) -> String {
        match self {
            Self::Filter(filter) => format!("{path}{filter}"),
            Self::Count(name) => {
                format!("count({path}{}/{name})", if name == "tr" { "/*" } else { "" })
            }
        }
    }
}

struct Path {
    /// How many of the selection's steps lead to the variable that this path starts at.
    from: usize,
    steps: Vec<Step>,
    ending: Ending,
}

struct Reader<'t> {
    input: Scanner<'t>,
    dialect: Notation,
    /// Of the selection.
    steps: Vec<Step>,
}

impl Reader<'_> {
    /// `PATH as $a, $a.PATH as $b`, in which each path goes on from the last.
    fn selection(&mut self) -> Parsed<Ending> {
        loop {
            let start = self.input.at;
            let Path { from, steps, ending } = self.path()?;
            if from != self.steps.len() {
                return Err(Diagnostic::new(
                    start..self.input.at,
                    "a path must go on from the variable before it",
                ));
            }
            self.steps.extend(steps);
            if !self.input.eat_word("as") {
                return Ok(ending);
            }
            self.input.require("$")?;
            let name = self.input.name()?;
            self.steps.last_mut().into_iter().for_each(|step| step.variable = Some(name.clone()));
            if !self
                .input
                .rest()
                .strip_prefix(',')
                .is_some_and(|rest| rest.trim_start().starts_with('$'))
            {
                return Ok(ending);
            }
            self.input.eat(",");
        }
    }

    fn path(&mut self) -> Parsed<Path> {
        if let Some((_, filter)) = WRAPPINGS.iter().find(|(opening, _)| self.input.eat(opening)) {
            let path = self.bare_path()?;
            return self
                .input
                .require(")")
                .map(|()| Path { ending: Ending::Filter(filter), ..path });
        }
        self.bare_path()
    }

    fn bare_path(&mut self) -> Parsed<Path> {
        let start = self.input.at;
        let from = if self.input.eat("$") {
            let name = self.input.name()?;
            let unknown = || {
                Diagnostic::new(
                    start..self.input.at,
                    format!("no path is named `${name}` with `as`"),
                )
            };
            self.bound(&name).ok_or_else(unknown)?
        } else {
            self.input.require("html").map(|()| 0)?
        };
        let mut path = Path { from, steps: Vec::new(), ending: Ending::Filter("") };
        while let Some(&(_, way)) = WAYS.iter().find(|(sign, _)| self.input.eat(sign)) {
            if self.input.eat("#value") {
                break;
            }
            let name = if self.input.eat("*") {
                "*".into()
            } else if self.input.eat("@") {
                format!("@{}", self.input.name()?)
            } else {
                self.input.name()?
            };
            let is_picture = path.steps.last().is_some_and(|step| step.test == "img");
            let test = match name.as_str() {
                "text" if self.input.rest().starts_with('[') => "text()".into(),
                "txt" | "text" => break,
                // Those tools saw no blank text between tags.
                "pcdata" => "text()[normalize-space()]".into(),
                "getattr" => format!("@{}", self.input.argument()?),
                "src" if is_picture && self.dialect == Notation::Norfolk => "@src".into(),
                "src" => return Ok(Path { ending: Ending::Filter(OUTER_HTML), ..path }),
                "numberof" => {
                    return Ok(Path { ending: Ending::Count(self.input.argument()?), ..path });
                }
                name if ATTRIBUTES.contains(&name) => format!("@{name}"),
                _ => name,
            };
            if way == Way::Onward && test.contains(['@', '(']) {
                return Err(Diagnostic::new(
                    start..self.input.at,
                    "`->` leads to elements only; use `-/>` or `.`",
                ));
            }
            let mut step =
                Step { way, test, positions: Vec::new(), variable: None, conditions: Vec::new() };
            if self.input.eat("[") {
                self.index(&mut step)?;
            } else if self.dialect == Notation::W4f && !step.test.starts_with('@') {
                step.positions.push((1, Some(1)));
            }
            path.steps.push(step);
        }
        Ok(path)
    }

    /// As in `[0]`, `[*]`, `[1-]`, `[0,2-4]`, `[i]` and `[i:1-]`.
    fn index(&mut self, step: &mut Step) -> Parsed<()> {
        if self.input.rest().starts_with(char::is_alphabetic) {
            step.variable = Some(self.input.name()?);
            if !self.input.eat(":") {
                return self.input.require("]");
            }
        }
        while !self.input.eat("*") {
            let first = self
                .input
                .position()
                .ok_or_else(|| self.input.expected("an index, counted from 0"))?;
            step.positions.push((
                first,
                if self.input.eat("-") { self.input.position() } else { Some(first) },
            ));
            if !self.input.eat(",") {
                break;
            }
        }
        self.input.require("]")
    }

    /// Puts the test on the step of the last variable that its path names.
    fn condition(&mut self) -> Parsed<()> {
        let start = self.input.at;
        let Path { mut from, mut steps, ending } = self.path()?;
        let last_bound = steps
            .iter()
            .enumerate()
            .rev()
            .find_map(|(at, step)| Some((at, self.bound(step.variable.as_ref()?)?)));
        if let Some((at, bound)) = last_bound {
            (from, steps) = (bound, steps.split_off(at + 1));
        }
        let holder = from.checked_sub(1).ok_or_else(|| {
            Diagnostic::new(
                start..self.input.at,
                "a condition must name a variable of the path, as in `tr[i]` or `$table`",
            )
        })?;
        let nodes = xpath(".", &self.steps[holder].test, &steps);
        let signs = ["contains", "=~", "!~", "==", "!=", "="];
        let sign = signs
            .into_iter()
            .find(|sign| self.input.eat(sign))
            .ok_or_else(|| self.input.expected("`contains`, `=~`, `!~`, `==` or `!=`"))?;
        let value = literal(self.input.value()?);
        let test = match (sign, &ending) {
            ("==" | "=" | "!=", Ending::Count(_)) => format!("{} = {value}", ending.around(&nodes)),
            (_, Ending::Count(_)) => {
                return Err(Diagnostic::new(
                    start..self.input.at,
                    "a count is compared with `==` or `!=`",
                ));
            }
            _ => {
                let test = match sign {
                    "contains" => format!("contains(visible-text(), {value})"),
                    "=~" | "!~" => format!("matches(., {value})"),
                    _ => format!("visible-text() = {value}"),
                };
                if steps.is_empty() { test } else { format!("{nodes}[{test}]") }
            }
        };
        self.steps[holder].conditions.push(if sign.starts_with('!') {
            format!("not({test})")
        } else {
            test
        });
        Ok(())
    }

    fn filters(&mut self) -> Parsed<String> {
        let mut filters = String::new();
        while self.input.eat(",") {
            let names = ["match", "split", "default"];
            let name = names
                .into_iter()
                .find(|name| self.input.eat(name))
                .ok_or_else(|| self.input.expected("`match`, `split` or `default`"))?;
            self.input.require("(")?;
            filters += &format!(" => {name}({})", literal(self.input.value()?));
            self.input.require(")")?;
        }
        Ok(filters)
    }

    /// How many of the selection's steps lead to this variable.
    fn bound(&self, name: &str) -> Option<usize> {
        self.steps.iter().position(|step| step.variable.as_deref() == Some(name)).map(|at| at + 1)
    }
}
