//! Answers kept for as long as a fetcher lives, so that a preview can run again without a request.

use std::{collections::HashMap, sync::Mutex};

use crate::{Document, FetchError, Target, hosts::Reach, threads::lock};

/// Pages past this many bytes in all are fetched each time.
const MOST_BYTES: usize = 256 << 20;

type Answer = Result<Document, FetchError>;

#[derive(Default)]
pub(crate) struct Memory(Mutex<Kept>);

#[derive(Default)]
struct Kept {
    answers: HashMap<String, (Reach, Answer)>,
    bytes: usize,
    asked: Vec<Target>,
}

impl Memory {
    /// An answer counts only for the same reach, so that no link gets round its bounds.
    pub fn recall_or(&self, key: String, reach: Reach, get: impl FnOnce() -> Answer) -> Answer {
        if let Some((_, answer)) = lock(&self.0).answers.get(&key).filter(|it| it.0 == reach) {
            return answer.clone();
        }
        let answer = get();
        let size = answer.as_ref().map_or(0, |document| document.bytes.len());
        let mut kept = lock(&self.0);
        if kept.bytes + size <= MOST_BYTES {
            kept.bytes += size;
            kept.answers.insert(key, (reach, answer.clone()));
        }
        answer
    }

    pub fn note(&self, target: &Target) {
        let asked = &mut lock(&self.0).asked;
        if asked.iter().all(|earlier| earlier.source() != target.source()) {
            asked.push(target.clone());
        }
    }

    pub fn asked(&self) -> Vec<Target> {
        lock(&self.0).asked.clone()
    }
}
