//! A dotted path's steps, and the XPath that goes the same way.

/// How a step goes on from the node before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Way {
    /// `.`
    Child,
    /// `..` and `-/>`
    Within,
    /// `->`, which searches on to the end of the page.
    Onward,
}

#[derive(Clone, Debug)]
pub(super) struct Step {
    pub way: Way,
    /// An element's name, `*`, `text()` or `@name`.
    pub test: String,
    /// The ranges of positions taken, from 1, with their ends if they have any. Empty for all.
    pub positions: Vec<(usize, Option<usize>)>,
    pub variable: Option<String>,
    /// In XPath, each relative to this step's node.
    pub conditions: Vec<String>,
}

impl Step {
    fn takes_one(&self) -> bool {
        matches!(self.positions[..], [(first, Some(last))] if first == last)
    }

    /// The predicate, given an expression for a node's `position`.
    fn index(&self, position: &str) -> String {
        let test = |&(first, last): &(usize, Option<usize>)| match last {
            Some(last) if last == first => format!("{position} = {first}"),
            Some(last) if first == 1 => format!("{position} <= {last}"),
            Some(last) => format!("{position} >= {first} and {position} <= {last}"),
            None => format!("{position} >= {first}"),
        };
        match self.positions[..] {
            [] => String::new(),
            [(first, _)] if self.takes_one() && position == "position()" => format!("[{first}]"),
            _ => format!("[{}]", self.positions.iter().map(test).collect::<Vec<_>>().join(" or ")),
        }
    }
}

/// The XPath of `steps`, taken from the one element at `start`, whose name is `from`.
pub(super) fn xpath(start: &str, from: &str, steps: &[Step]) -> String {
    let (mut path, mut from, mut is_one) = (start.to_owned(), from, true);
    for step in steps {
        let (test, index) = (&step.test, step.index("position()"));
        let is_top = matches!(from, "html" | "body");
        let index = if is_top && matches!(&**test, "head" | "body") && index == "[1]" {
            String::new()
        } else {
            index
        };
        path = match step.way {
            // Those tools saw no `tbody`, and counted the rows of a whole table.
            Way::Child if from == "table" && test == "tr" => match (index.is_empty(), is_one) {
                (true, _) => format!("{path}/*/tr"),
                (false, true) => format!("({path}/*/tr){index}"),
                (false, false) => {
                    format!(
                        "{path}/*/tr{}",
                        step.index("count(preceding-sibling::tr | ../preceding-sibling::*/tr) + 1")
                    )
                }
            },
            Way::Child => format!("{path}/{test}{index}"),
            Way::Onward if !is_top => format!("{path}/onward('{test}'){index}"),
            _ if index.is_empty() => format!("{path}//{test}"),
            _ => format!("{path}/descendant::{test}{index}"),
        };
        path.extend(step.conditions.iter().map(|condition| format!("[{condition}]")));
        is_one &= step.takes_one() || matches!(&**test, "head" | "body");
        from = test;
    }
    path.strip_prefix("./").filter(|rest| !rest.starts_with('/')).map_or(path.clone(), Into::into)
}
