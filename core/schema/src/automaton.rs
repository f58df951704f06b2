//! A content model as a nondeterministic automaton, of a size linear in the model's.

use std::{collections::HashMap, sync::Arc};

use crate::model::{Particle, Term};

enum State {
    Accept,
    Take { name: Arc<str>, next: usize },
    Fork(Vec<usize>),
}

const ACCEPT: usize = 0;

pub(crate) struct Automaton {
    states: Vec<State>,
    start: usize,
}

impl Automaton {
    pub fn new(model: &Particle) -> Self {
        let mut automaton = Self { states: vec![State::Accept], start: ACCEPT };
        automaton.start = automaton.compile(model, ACCEPT);
        automaton
    }

    fn add(&mut self, state: State) -> usize {
        self.states.push(state);
        self.states.len() - 1
    }

    /// Adds states that match `particle` and go on to `next`, and returns the first of them.
    fn compile(&mut self, particle: &Particle, next: usize) -> usize {
        let end = if particle.occurs.repeats() { self.add(State::Fork(Vec::new())) } else { next };
        let start = match &particle.term {
            Term::Name(name) => self.add(State::Take { name: name.clone(), next: end }),
            Term::Sequence(items) => {
                items.iter().rev().fold(end, |next, item| self.compile(item, next))
            }
            Term::Choice(items) => {
                let starts = items.iter().map(|item| self.compile(item, end)).collect();
                self.add(State::Fork(starts))
            }
        };
        if particle.occurs.repeats() {
            self.states[end] = State::Fork(vec![start, next]);
        }
        if particle.occurs.is_optional() { self.add(State::Fork(vec![start, next])) } else { start }
    }

    pub fn accepts<'a>(&self, names: impl Iterator<Item = &'a str>) -> bool {
        let mut visited_in = vec![usize::MAX; self.states.len()];
        let (mut current, mut following) = (vec![self.start], Vec::new());
        for (round, name) in names.map(Some).chain([None]).enumerate() {
            while let Some(state) = current.pop() {
                if std::mem::replace(&mut visited_in[state], round) == round {
                    continue;
                }
                match &self.states[state] {
                    State::Accept if name.is_none() => return true,
                    State::Take { name: wanted, next } if name == Some(wanted) => {
                        following.push(*next)
                    }
                    State::Fork(ways) => current.extend(ways),
                    State::Accept | State::Take { .. } => {}
                }
            }
            std::mem::swap(&mut current, &mut following);
        }
        false
    }

    /// For each of `names` (all that the model has), how many of the others can stand before it but never after.
    ///
    /// Sorting children by this number puts them in the model's order; names that may alternate get the same.
    pub fn slots(&self, names: &[&Arc<str>]) -> Vec<usize> {
        let numbers: HashMap<&str, usize> =
            names.iter().enumerate().map(|(number, &name)| (&**name, number)).collect();
        let number_of = |state: &State| match state {
            State::Take { name, .. } => Some(numbers[&**name]),
            State::Accept | State::Fork(_) => None,
        };
        let numbered: Vec<_> = self.states.iter().map(number_of).collect();
        let mut places = vec![Vec::new(); names.len()];
        for (state, number) in numbered.iter().enumerate() {
            if let Some(number) = number {
                places[*number].push(state);
            }
        }
        let follows: Vec<_> =
            (0..names.len()).map(|first| self.followers(first, &numbered, &places)).collect();
        (0..names.len())
            .map(|a| (0..names.len()).filter(|&b| follows[b][a] && !follows[a][b]).count())
            .collect()
    }

    /// Which names can follow the `first`, or follow one that can.
    fn followers(
        &self,
        first: usize,
        numbered: &[Option<usize>],
        places: &[Vec<usize>],
    ) -> Vec<bool> {
        let mut found = vec![false; places.len()];
        let mut visited = vec![false; self.states.len()];
        let mut pending = places[first].clone();
        while let Some(state) = pending.pop() {
            if std::mem::replace(&mut visited[state], true) {
                continue;
            }
            match &self.states[state] {
                State::Accept => {}
                State::Fork(ways) => pending.extend(ways),
                State::Take { next, .. } => pending.push(*next),
            }
            if let Some(number) = numbered[state]
                && !std::mem::replace(&mut found[number], true)
            {
                pending.extend(&places[number]);
            }
        }
        found
    }
}
