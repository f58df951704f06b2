//! What is wrong with a script, where, and what to try.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// A range of bytes in the text that was parsed.
pub type Span = Range<usize>;

/// A fault in a script or a path. It displays as its message alone; [`Self::render`] adds the place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub span: Span,
    pub message: String,
    pub hint: Option<String>,
}

impl Diagnostic {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), hint: None }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// A name that is not among the `known` ones, with the nearest of them as the hint.
    pub fn unknown<'a>(
        span: Span,
        message: impl Into<String>,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        Self { span, message: message.into(), hint: suggestion(name, known) }
    }

    /// The line of `source` on which the fault starts, counted from 1.
    pub fn line(&self, source: &str) -> usize {
        with_line_feeds(source).bytes().take(self.span.start).filter(|&byte| byte == b'\n').count()
            + 1
    }

    /// The message, the line of `source` with a caret under the fault, and the hint.
    pub fn render(&self, source: &str, file_name: &str) -> String {
        let source = &*with_line_feeds(source);
        let span =
            source.floor_char_boundary(self.span.start)..source.floor_char_boundary(self.span.end);
        let snippet =
            Snippet::source(source).path(file_name).annotation(AnnotationKind::Primary.span(span));
        let hint = self.hint.as_deref().map(|hint| Level::HELP.message(hint));
        let report = Level::ERROR.primary_title(&self.message).element(snippet).elements(hint);
        Renderer::plain().render(&[report])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Diagnostic {}

/// Makes a line feed of each carriage return that ends a line alone. Every byte keeps its place.
pub fn with_line_feeds(source: &str) -> String {
    source.split("\r\n").map(|part| part.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n")
}

/// "Did you mean" where one name is close, or else all of them.
pub(crate) fn suggestion<'a>(
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    let known: Vec<&str> = known.into_iter().collect();
    let name = name.to_lowercase();
    let distance = |other: &str| strsim::osa_distance(&name, &other.to_lowercase());
    let nearest = known.iter().min_by_key(|other| distance(other))?;
    Some(if distance(nearest) <= name.chars().count().div_ceil(3) {
        format!("did you mean `{nearest}`?")
    } else {
        format!("there are: {}", known.join(", "))
    })
}
