//! Puts what other pages gave into the output of the page that asked for them.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use wrapsmith_schema::{Content, Element, Field};

use super::{Errand, ErrandKind, Outcome, Problem, Program, Request};

impl Program {
    /// Merges one reply for each of the outcome's requests, in their order. A request stays if it
    /// has no reply, or if its reply still has requests.
    pub fn merge(&self, outcome: &mut Outcome, replies: Vec<Option<Outcome>>) {
        let mut answered: Vec<_> = outcome.requests.drain(..).zip(replies).collect();
        // What is put into an element moves the elements inside it, so those are filled first.
        answered.sort_by_key(|(request, _)| Reverse(request.at.len()));
        let (record, mut refused) = (self.schema.record(), BTreeSet::new());
        for (request, reply) in answered {
            let errand = &self.errands[request.errand];
            let Some(reply) = reply else {
                outcome.requests.push(request);
                continue;
            };
            let in_record = |it: Problem| Problem { record: request.record.or(it.record), ..it };
            outcome.problems.extend(reply.problems.into_iter().map(in_record));
            outcome.refused += reply.refused;
            outcome.is_blank &= reply.is_blank;
            let Some((field, element)) =
                self.schema.field(&errand.block).zip(element_at(&mut outcome.root, &request.at))
            else {
                continue;
            };
            if reply.is_refused && errand.there.is_some() {
                refused.extend(request.record.filter(|_| errand.block == record));
                outcome.is_refused |= request.at.is_empty();
                element.name = REFUSED.into();
            } else if !reply.is_refused {
                absorb(&field, element, errand.share_of(reply.root));
            }
            if !reply.requests.is_empty() {
                outcome.requests.push(request);
            }
        }
        if outcome.is_refused {
            outcome.root = Element::new(self.root.name.clone());
        } else if outcome.refused > 0 {
            sweep(&mut outcome.root);
        }
        outcome.problems.retain_mut(|problem| renumber(&mut problem.record, &refused));
        outcome.requests.retain_mut(|request| renumber(&mut request.record, &refused));
        outcome.problems.sort_by_key(|problem| problem.record);
    }

    /// Adds a later page of a list to the earlier ones: of the run's own list, or of a `follow`'s.
    pub fn append(&self, errand: Option<usize>, list: &mut Outcome, page: Outcome) {
        let block = errand.map_or(&self.root.path, |errand| &self.errands[errand].block);
        let earlier = match errand {
            None => self.schema.records(&list.root).len(),
            Some(_) => {
                list.root.children().filter(|it| *it.name == *self.schema.record().name()).count()
            }
        };
        let shifted = |record: Option<usize>| record.map(|record| record + earlier);
        let problems = page.problems.into_iter();
        list.problems.extend(problems.map(|it| Problem { record: shifted(it.record), ..it }));
        let requests = page.requests.into_iter();
        list.requests.extend(requests.map(|it| Request { record: shifted(it.record), ..it }));
        list.refused += page.refused;
        list.is_blank &= page.is_blank;
        list.next = page.next;
        if let Some(field) = self.schema.field(block) {
            absorb(&field, &mut list.root, page.root);
        }
    }
}

/// Stands for the name of a refused element until the others have been filled.
const REFUSED: &str = "";

fn sweep(element: &mut Element) {
    element.content.retain_mut(|content| match content {
        Content::Element(child) if &*child.name == REFUSED => false,
        Content::Element(child) => {
            sweep(child);
            true
        }
        Content::Text(_) => true,
    });
}

/// False if the record is among those that are `gone`.
fn renumber(record: &mut Option<usize>, gone: &BTreeSet<usize>) -> bool {
    let Some(number) = record else { return true };
    let stays = !gone.contains(number);
    *number -= gone.range(..*number).count();
    stays
}

fn element_at<'e>(root: &'e mut Element, at: &[usize]) -> Option<&'e mut Element> {
    at.iter().rev().try_fold(root, |element, &index| match element.content.get_mut(index)? {
        Content::Element(child) => Some(child),
        Content::Text(_) => None,
    })
}

impl Errand {
    /// What the block takes of a reply: of a called wrapper, the outermost elements of the field's name.
    fn share_of(&self, reply: Element) -> Element {
        fn gather(element: Element, name: &str, found: &mut Vec<Content>) {
            if *element.name == *name {
                return found.push(Content::Element(element));
            }
            for content in element.content {
                if let Content::Element(child) = content {
                    gather(child, name, found);
                }
            }
        }
        let (ErrandKind::Call { .. }, [field]) = (&self.kind, &self.fields[..]) else {
            return reply;
        };
        let mut share = Element::new(self.block.name());
        gather(reply, field.name(), &mut share.content);
        share
    }
}

/// Adds to an element of `field` what it lacks, and all that may repeat, in the DTD's order.
fn absorb(field: &Field, into: &mut Element, from: Element) {
    for (name, value) in from.attributes {
        if into.attribute(&name).is_none() {
            into.attributes.push((name, value));
        }
    }
    let children = field.children();
    let field_of = |content: &Content| {
        children.iter().position(|child| match content {
            Content::Element(element) => *element.name == *child.name(),
            Content::Text(_) => child.is_text(),
        })
    };
    for content in from.content {
        let Some(index) = field_of(&content) else { continue };
        let child = &children[index];
        let is_namesake = |other: &&mut Content| field_of(other) == Some(index);
        let known = if child.repeats() { None } else { into.content.iter_mut().find(is_namesake) };
        match (known, content) {
            (Some(Content::Element(known)), Content::Element(more)) => absorb(child, known, more),
            (Some(_), _) => {}
            (None, content) => {
                let is_before = |other: &Content| {
                    field_of(other).is_none_or(|at| children[at].slot() <= child.slot())
                };
                let at = into.content.iter().rposition(is_before).map_or(0, |before| before + 1);
                into.content.insert(at, content);
            }
        }
    }
}
