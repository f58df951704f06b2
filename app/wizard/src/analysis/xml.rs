//! The XML preview: the writer's own text, with each element tied to the step that gave it.

use std::collections::HashMap;
use std::ops::Range;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event as XmlEvent};
use wrapsmith_schema::FieldPath;
use wrapsmith_script::Trace;

#[derive(Default)]
pub struct Xml {
    text: String,
    lines: Vec<Range<usize>>,
    /// From which byte on the text stems from which step of the trace.
    origins: Vec<(usize, Option<usize>)>,
}

impl Xml {
    pub fn new(text: String, trace: &Trace) -> Self {
        let mut start = 0;
        let line = |line: &str| {
            start += line.len();
            start - line.len()..start - usize::from(line.ends_with('\n'))
        };
        Self {
            lines: text.split_inclusive('\n').map(line).collect(),
            origins: origins(&text, trace),
            text,
        }
    }

    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    pub fn line(&self, index: usize) -> &str {
        &self.text[self.lines[index].clone()]
    }

    /// The step that gave the text at this character of a line, or nearest to it.
    pub fn step_at(&self, index: usize, column: usize) -> Option<usize> {
        let line = self.line(index);
        let indent = line.len() - line.trim_start().len();
        let (byte, _) = line.char_indices().take(column.max(indent) + 1).last()?;
        let after =
            self.origins.partition_point(|(from, _)| *from <= self.lines[index].start + byte);
        self.origins[after.checked_sub(1)?].1
    }
}

/// Namesakes come in the same order in the trace as in the output, so the nth takes the nth step.
fn origins(text: &str, trace: &Trace) -> Vec<(usize, Option<usize>)> {
    let mut unused: HashMap<&FieldPath, Vec<usize>> = HashMap::new();
    for (index, step) in trace.steps.iter().enumerate().rev() {
        if super::gives_output(step) {
            unused.entry(&step.field).or_default().push(index);
        }
    }
    let mut take = |path: &FieldPath| unused.get_mut(path)?.pop();

    let mut reader = Reader::from_str(text);
    let mut open: Vec<(FieldPath, Option<usize>)> = Vec::new();
    let mut origins = Vec::new();
    loop {
        let start = reader.buffer_position() as usize;
        let (tag, is_open) = match reader.read_event() {
            Ok(XmlEvent::Start(tag)) => (tag, true),
            Ok(XmlEvent::Empty(tag)) => (tag, false),
            Ok(XmlEvent::End(_)) => {
                origins.push((start, open.pop().and_then(|(_, step)| step)));
                continue;
            }
            Ok(XmlEvent::Eof) | Err(_) => return origins,
            Ok(_) => continue,
        };
        let name = tag.name().into_inner();
        let path =
            open.last().map_or_else(|| FieldPath::root(name), |(parent, _)| parent.child(name));
        let step = take(&path);
        origins.push((start, step));
        for (offset, name) in attribute_names(&tag) {
            origins.push((start + offset, take(&path.child(&format!("@{name}")))));
        }
        origins.push((reader.buffer_position() as usize - 1, step));
        if is_open {
            open.push((path, step));
        }
    }
}

fn attribute_names<'t>(tag: &'t BytesStart<'_>) -> impl Iterator<Item = (usize, &'t str)> {
    tag.attributes().flatten().filter_map(|attribute| {
        let name = attribute.key.into_inner();
        Some((tag.find(&format!(" {name}=\""))? + 1, name))
    })
}
