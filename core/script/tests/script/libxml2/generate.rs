//! Random pages, and random well-typed expressions that often find something in them.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

pub const TAGS: [&str; 5] = ["div", "span", "p", "li", "b"];
const TEXTS: [&str; 11] =
    ["1", "2", " 3 ", "4.", "2.5", "10", "a", "a b", " Ab\n c ", "né日", "i2 i3"];
const DOWNWARD_AXES: [&str; 7] =
    ["", "", "", "child::", "descendant::", "descendant-or-self::", "self::"];
const OTHER_AXES: [&str; 7] = [
    "parent::",
    "ancestor::",
    "ancestor-or-self::",
    "following::",
    "following-sibling::",
    "preceding::",
    "preceding-sibling::",
];

/// Each `N`, `S`, `X`, `B` and `A` is replaced by nodes, a string, a number, a boolean or anything.
const NODES: &[&str] =
    &["N | N", "(N)[P]", "(N | N)[P]", "(N)/R", "(N)[P]//R", "id(normalize-space(S))", "id(N)"];
const STRINGS: &[&str] = &[
    "string(N)",
    "string(B)",
    "string(round((X) * 4) div 4 mod 1000)",
    "string()",
    "name(N)",
    "name()",
    "local-name(N)",
    "concat(S, N)",
    "concat(S, S, B)",
    "substring(S, X)",
    "substring(S, X, X)",
    "substring-before(S, S)",
    "substring-after(N, S)",
    "normalize-space(N)",
    "normalize-space()",
    "translate(S, S, S)",
];
const NUMBERS: &[&str] = &[
    "count(N)",
    "count(N)",
    "sum(N)",
    "number(A)",
    "number()",
    "string-length(S)",
    "string-length()",
    "floor(X)",
    "ceiling(X)",
    "round(X)",
    "X + X",
    "X - X",
    "X * X",
    "X div X",
    "X mod X",
    "-X",
    "(X)",
    "(A) + (A)",
];
const BOOLEANS: &[&str] = &[
    "A = A",
    "A != A",
    "A < A",
    "A <= A",
    "A > A",
    "A >= A",
    "N = N",
    "N != N",
    "N < N",
    "N = S",
    "X >= N",
    "A and A",
    "A or A",
    "not(A)",
    "boolean(A)",
    "(B)",
    "true()",
    "false()",
    "contains(S, S)",
    "starts-with(N, S)",
    "lang('en')",
];
const PREDICATES: &[&str] = &[
    "1",
    "1",
    "2",
    "3",
    "last()",
    "last() - 1",
    "position() < 3",
    "position() > 1",
    "position() = 2",
    "position() mod 2 = 1",
    "position() != last()",
    "position() = X",
    "@class",
    "@class = 'a'",
    "R",
    "R",
    "B",
    "B",
    "A",
];

pub struct Generator {
    random: TestRng,
    ids: usize,
}

impl Generator {
    pub fn seeded() -> Self {
        Self { random: TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]), ids: 0 }
    }

    fn below(&mut self, bound: usize) -> usize {
        self.random.next_u32() as usize % bound
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn page(&mut self) -> String {
        self.ids = 0;
        (0..2).map(|_| self.element(3)).collect()
    }

    fn element(&mut self, depth: usize) -> String {
        let tag = self.pick(&TAGS);
        let mut html = format!("<{tag}");
        for (name, values) in
            [("class", &TEXTS[..8]), ("title", &TEXTS), ("xml:lang", &["en", "EN-gb", "eng", "de"])]
        {
            if self.below(3) == 0 {
                html += &format!(" {name}='{}'", self.pick(values));
            }
        }
        // The parser may copy a `b`, and an id must not come twice.
        if tag != "b" && self.below(2) == 0 {
            self.ids += 1;
            html += &format!(" id=i{}", self.ids);
        }
        html.push('>');
        for _ in 0..depth.min(2) + self.below(4) {
            html += &match self.below(8) {
                0 => format!("<!--{}-->", self.pick(&TEXTS)),
                1..5 if depth > 0 => self.element(depth - 1),
                _ => self.pick(&TEXTS).to_owned(),
            };
        }
        html + &format!("</{tag}>")
    }

    pub fn expression(&mut self) -> String {
        let kind = self.pick(&['N', 'N', 'N', 'S', 'X', 'B']);
        let expression = self.expand(kind, 3);
        let reaches_attributes = expression.contains("/@") || expression.contains("attribute::");
        if reaches_attributes && expression.contains("following::") {
            self.expression()
        } else {
            expression
        }
    }

    fn expand(&mut self, symbol: char, depth: usize) -> String {
        let is_leaf = depth == 0 || self.below(4) == 0;
        let forms = match symbol {
            'A' => &["N", "N", "S", "X", "B"],
            'R' => return self.relative_path(depth),
            'P' if depth == 0 => &PREDICATES[..11],
            'P' => PREDICATES,
            'N' if is_leaf || self.below(2) == 0 => return self.path(depth),
            'N' => NODES,
            'S' if is_leaf => {
                return format!("'{}'", self.pick(&[TEXTS.as_slice(), &["", " ", "b"]].concat()));
            }
            'S' => STRINGS,
            'X' if is_leaf => &["0", "1", "2", "3", "1.5", ".5", "10."],
            'X' => NUMBERS,
            'B' if depth == 0 => &["true()", "false()"],
            'B' => BOOLEANS,
            other => return other.to_string(),
        };
        let depth = if symbol == 'A' { depth } else { depth.saturating_sub(1) };
        self.pick(forms).chars().map(|symbol| self.expand(symbol, depth)).collect()
    }

    fn path(&mut self, depth: usize) -> String {
        let start = self.pick(&["", "", "//", "//", "//", "//", "//", ".//", "/*/*/", "../"]);
        let end =
            self.pick(&["", "", "", "", "", "", "/@*", "/@class", "//@title", "/attribute::*[2]"]);
        let path = format!("{start}{}{end}", self.relative_path(depth));
        if end.is_empty() || self.below(2) == 0 {
            return path;
        }
        format!(
            "{path}/{}",
            self.pick(&["..", "ancestor::*[2]", "preceding::*[1]", "following-sibling::node()"])
        )
    }

    fn relative_path(&mut self, depth: usize) -> String {
        let mut path = self.step(depth);
        for _ in 0..self.pick(&[0, 0, 0, 0, 1, 1, 2]) {
            path = format!("{path}{}{}", self.pick(&["/", "/", "/", "//"]), self.step(depth));
        }
        path
    }

    fn step(&mut self, depth: usize) -> String {
        if self.below(10) == 0 {
            return self.pick(&[".", ".."]).to_owned();
        }
        let axes = self.pick(&[DOWNWARD_AXES, OTHER_AXES]);
        let tag = self.pick(&TAGS);
        let rare = self.pick(&["comment()", "comment()", "processing-instruction()"]);
        let test = self
            .pick(&[tag, tag, "*", "*", "*", "*", "node()", "node()", "node()", "text()", rare]);
        let mut step = format!("{}{test}", self.pick(&axes));
        for _ in 0..self.pick(&[0, 0, 0, 0, 1, 1, 1, 2]) {
            step += &format!("[{}]", self.expand('P', depth));
        }
        step
    }
}
