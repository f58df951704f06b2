//! The XML preview: the writer's own text, with each element tied to the step that gave it.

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
    /// The steps in `dropped`, which are in order, left nothing in the text.
    pub fn new(text: String, trace: &Trace, dropped: &[Range<usize>]) -> Self {
        let mut start = 0;
        let line = |line: &str| {
            start += line.len();
            start - line.len()..start - usize::from(line.ends_with('\n'))
        };
        Self {
            lines: text.split_inclusive('\n').map(line).collect(),
            origins: origins(&text, Unused::of(trace, dropped)),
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

    /// The steps that gave the text of a line.
    pub fn steps_on(&self, index: usize) -> impl Iterator<Item = usize> {
        let Range { start, end } = self.lines[index];
        let first = self.origins.partition_point(|(from, _)| *from < start);
        self.origins[first..].iter().take_while(move |(from, _)| *from < end).filter_map(|it| it.1)
    }

    /// The line of a step's output or, if it gave none, of the last output before it.
    pub fn line_near(&self, step: usize) -> Option<usize> {
        let earlier = self.origins.iter().filter(|(_, own)| own.is_some_and(|own| own <= step));
        let (byte, _) = earlier.rev().max_by_key(|(_, own)| *own)?;
        Some(self.lines.partition_point(|line| line.end <= *byte))
    }
}

/// The steps that gave output and are yet to be met in it, by field.
#[derive(Default)]
struct Unused<'t>(Vec<Namesakes<'t>>);

struct Namesakes<'t> {
    field: &'t FieldPath,
    parent: Option<FieldPath>,
    /// The last first.
    steps: Vec<usize>,
}

impl<'t> Unused<'t> {
    fn of(trace: &'t Trace, dropped: &[Range<usize>]) -> Self {
        let is_dropped = |step: usize| {
            dropped
                .get(dropped.partition_point(|it| it.end <= step))
                .is_some_and(|it| it.contains(&step))
        };
        let mut unused = Self::default();
        for (index, step) in trace.steps.iter().enumerate().rev() {
            let field = &step.field;
            match unused.0.iter_mut().find(|it| it.field == field) {
                _ if !super::gives_output(step) || is_dropped(index) => {}
                Some(known) => known.steps.push(index),
                None => {
                    unused.0.push(Namesakes { field, parent: field.parent(), steps: vec![index] })
                }
            }
        }
        unused
    }

    /// Namesakes come in the same order in the trace as in the output, so the nth takes the nth step.
    fn take(&mut self, parent: Option<&FieldPath>, name: &str) -> (FieldPath, Option<usize>) {
        let is_own = |it: &&mut Namesakes| it.field.name() == name && it.parent.as_ref() == parent;
        match self.0.iter_mut().find(is_own) {
            Some(own) => (own.field.clone(), own.steps.pop()),
            None => (parent.map_or_else(|| FieldPath::root(name), |it| it.child(name)), None),
        }
    }
}

fn origins(text: &str, mut unused: Unused) -> Vec<(usize, Option<usize>)> {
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
        let (path, step) =
            unused.take(open.last().map(|(parent, _)| parent), tag.name().into_inner());
        origins.push((start, step));
        for (offset, name) in attribute_names(&tag) {
            origins.push((start + offset, unused.take(Some(&path), &format!("@{name}")).1));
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
