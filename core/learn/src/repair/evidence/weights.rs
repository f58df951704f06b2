//! How much each clue counts. A candidate's score is the log of its odds against "none of these".

/// How a field's values stand on a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::repair) enum Role {
    /// In each record of a list.
    Column,
    /// An address in each record of a list.
    LinkColumn,
    /// Once on the page.
    Single,
    /// Many times in the page's one record.
    Repeated,
}

impl Role {
    pub fn is_in_list(self) -> bool {
        matches!(self, Self::Column | Self::LinkColumn)
    }
}

macro_rules! clues {
    ($($(#[$doc:meta])* $clue:ident: $weights:expr, $words:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(in crate::repair) enum Clue { $($(#[$doc])* $clue),* }

        /// The weight in each [`Role`], and what to tell the author if the clue is strong.
        const TABLE: &[([f32; 4], &str)] = &[$(($weights, $words)),*];
    };
}

clues! {
    /// Every candidate has it.
    Base: [-0.2, -0.6, -2.2, -2.2], "";
    OtherLength: [-1.8, -0.3, -1.1, -2.0], "values of another length";
    OtherDigits: [-4.4, -1.3, -3.6, -4.2], "another share of digits";
    OtherCapitals: [-0.8, 0.0, -1.5, -1.9], "other capitals";
    OtherEdges: [-0.8, 0.0, -1.4, -2.6], "values that start or end otherwise";
    OtherKind: [-4.9, 0.0, -3.0, -3.0], "dates on one side only";
    OtherSize: [-0.3, 0.0, -0.4, 0.0], "numbers of another size";
    OtherVariety: [-3.0, -4.2, 0.0, -2.0], "values that repeat otherwise";
    Odd: [-2.4, -2.4, -1.5, -1.8], "values of another pattern";
    SameShape: [2.0, 0.3, 1.1, 0.0], "the same pattern";
    SameWords: [3.1, 1.4, 1.3, 3.1], "the same words";
    SameFileKind: [0.0, 1.9, 1.0, 1.0], "links to the same kind of file";
    Document: [0.0, 0.8, 1.0, 1.0], "links to the same kind of file";
    Survivors: [3.3, 3.9, 3.3, 3.0], "values that were there before";
    StatedAsBefore: [2.0, 2.0, 2.5, 2.6], "the page's structured data";
    StatedByName: [2.0, 1.9, 3.3, 2.3], "the page's structured data";
    StatedExactly: [1.0, 1.0, 1.5, 3.7], "the page's structured data";
    Contradicted: [0.0, 0.0, -2.5, -2.0], "structured data that says otherwise";
    SameNames: [2.0, 2.4, 2.0, 2.0], "like class names";
    NamedSo: [1.8, 1.2, 2.2, 1.7], "a class name that says so";
    SameCaption: [3.5, 3.0, 2.4, 0.8], "the same label";
    LikeCaption: [0.5, 0.4, 1.0, 0.8], "a like label";
    OtherCaption: [-1.0, -0.9, -0.1, 0.0], "another label";
    CaptionSaysSo: [1.8, 2.0, 3.1, 0.9], "a label that says so";
    SameHeading: [0.0, 0.4, 0.7, 1.5], "the same heading";
    HeadingSaysSo: [0.0, 0.0, 1.2, 1.3], "a heading that says so";
    SameTag: [0.8, 0.0, 0.0, 1.4], "the same markup";
    MainHeading: [0.0, 0.0, 1.9, 0.0], "the page's main heading";
    OtherLinking: [-0.3, -1.0, -0.7, -2.6], "a link on one side only";
    Aside: [-3.9, -4.1, -1.9, -2.2], "a place outside the content";
    Moved: [0.0, 0.0, -0.6, -0.4], "another part of the page";
    Fragment: [-0.3, -0.7, -1.1, -4.0], "a part of a line";
    Compound: [-2.0, -1.0, -1.5, -1.3], "several blocks of text";
    Labelled: [-2.4, 0.0, -2.0, -0.5], "a label within the value";
    /// Cut where the text shows an edge.
    Cut: [-1.6, -0.7, -0.7, -2.0], "";
    /// Cut at a guess.
    Guessed: [-3.4, -2.5, -3.4, -4.0], "a part of a longer text";
    /// The log of the number of items.
    Many: [1.1, 1.2, 0.0, 0.7], "";
    OtherCount: [0.0, 0.0, 0.0, -1.7], "another number of values";
    OldRule: [2.4, 2.5, 2.3, 2.2], "the old rule";
}

#[derive(Clone, Debug)]
pub(in crate::repair) struct Clues {
    role: Role,
    strengths: [f32; TABLE.len()],
}

impl Clues {
    pub fn new(role: Role) -> Self {
        let mut clues = Self { role, strengths: [0.0; TABLE.len()] };
        clues.set(Clue::Base, 1.0);
        clues
    }

    pub fn set(&mut self, clue: Clue, strength: impl Into<f32>) {
        self.strengths[clue as usize] = strength.into();
    }

    pub fn strength(&self, clue: Clue) -> f32 {
        self.strengths[clue as usize]
    }

    /// Whether the candidate has a label of other words than the old one, and only its looks speak for it.
    pub fn is_relabelled(&self) -> bool {
        let vouching = [
            Clue::CaptionSaysSo,
            Clue::NamedSo,
            Clue::SameNames,
            Clue::Survivors,
            Clue::StatedAsBefore,
            Clue::StatedByName,
        ];
        self.strength(Clue::OtherCaption) > 0.4
            && vouching.iter().all(|clue| self.strength(*clue) < 0.5)
    }

    fn terms(&self) -> impl Iterator<Item = (f32, &'static str)> {
        let weights = TABLE.iter().map(|(weights, words)| (weights[self.role as usize], *words));
        weights.zip(self.strengths).map(|((weight, words), strength)| (weight * strength, words))
    }

    pub fn score(&self) -> f32 {
        self.terms().map(|(term, _)| term).sum()
    }

    /// What speaks for the candidate, the strongest first.
    pub fn reasons(&self) -> Vec<&'static str> {
        let mut terms: Vec<_> =
            self.terms().filter(|(term, words)| *term >= 0.8 && !words.is_empty()).collect();
        terms.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut reasons = Vec::new();
        for (_, words) in terms {
            reasons.extend((!reasons.contains(&words)).then_some(words));
        }
        reasons.truncate(3);
        reasons
    }
}
