//! Undo and redo, by keeping whole states.

pub struct History<T> {
    past: Vec<T>,
    present: T,
    future: Vec<T>,
}

impl<T> History<T> {
    pub fn new(present: T) -> Self {
        Self { past: Vec::new(), present, future: Vec::new() }
    }

    pub fn present(&self) -> &T {
        &self.present
    }

    /// For changes that are no step of their own.
    pub fn present_mut(&mut self) -> &mut T {
        &mut self.present
    }

    pub fn push(&mut self, next: T) {
        self.past.push(std::mem::replace(&mut self.present, next));
        self.future.clear();
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self) {
        self.future
            .extend(self.past.pop().map(|state| std::mem::replace(&mut self.present, state)));
    }

    pub fn redo(&mut self) {
        self.past
            .extend(self.future.pop().map(|state| std::mem::replace(&mut self.present, state)));
    }
}
