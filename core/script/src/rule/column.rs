//! Some texts read in two ways, as `1.299` and `03/04/2024` do. The other values of their rule decide.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Doubt {
    Neither,
    Both,
}

/// What the values that one filter has met say about how they are spelt.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Column {
    /// For each way of reading, whether some value makes sense only so.
    proven: [bool; 2],
    met_ambiguous: bool,
    settled: Option<usize>,
}

impl Column {
    /// The right one of a value's two `readings`.
    pub fn choose(&mut self, mut readings: [Option<String>; 2]) -> Result<String, Doubt> {
        let way = match &readings {
            [one, other] if one == other => 0,
            [Some(_), Some(_)] => {
                self.met_ambiguous = true;
                self.settled.ok_or(Doubt::Both)?
            }
            [first, _] => {
                let way = usize::from(first.is_none());
                self.proven[way] = true;
                way
            }
        };
        readings[way].take().ok_or(Doubt::Neither)
    }

    /// Fixes the way if the values agree on one. True if that helps a value read earlier.
    pub fn settle(&mut self) -> bool {
        self.settled = match self.proven {
            [true, false] => Some(0),
            [false, true] => Some(1),
            _ => None,
        };
        self.met_ambiguous && self.settled.is_some()
    }
}
