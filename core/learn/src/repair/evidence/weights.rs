//! How much each clue counts. A candidate's score is the log of its odds against "none of these".

/// How a field's values stand on a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::repair) enum Role {
    /// In each record of a list.
    Column,
    /// Once on the page.
    Single,
    /// Many times in the page's one record.
    Repeated,
}

macro_rules! clues {
    ($($(#[$doc:meta])* $clue:ident: $weights:expr, $words:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(in crate::repair) enum Clue { $($(#[$doc])* $clue),* }

        /// The weight in each [`Role`], and what to tell the author if the clue is strong.
        const TABLE: &[([f32; 3], &str)] = &[$(($weights, $words)),*];
    };
}

clues! {
    /// Every candidate has it.
    Base: [0.0, -2.0, -3.0], "";
    OtherLength: [-1.5, -1.5, -2.0], "values of another length";
    OtherDigits: [-4.0, -4.0, -4.0], "another share of digits";
    OtherCapitals: [-1.5, -1.5, -1.5], "other capitals";
    OtherEdges: [-1.0, -1.0, -1.5], "values that start or end otherwise";
    OtherKind: [-5.0, -3.0, -3.0], "dates on one side only";
    OtherSize: [-0.5, -0.3, 0.0], "numbers of another size";
    OtherVariety: [-3.0, 0.0, -2.0], "values that repeat otherwise";
    Odd: [-2.0, -1.5, -1.5], "values of another pattern";
    SameShape: [1.5, 1.0, 0.0], "the same pattern";
    SameWords: [3.0, 2.0, 3.0], "the same words";
    Survivors: [4.0, 3.0, 3.0], "values that were there before";
    StatedAsBefore: [2.0, 3.0, 3.0], "the page's structured data";
    StatedByName: [2.0, 3.0, 3.0], "the page's structured data";
    StatedExactly: [1.0, 1.5, 3.0], "the page's structured data";
    Contradicted: [0.0, -1.0, -1.0], "structured data that says otherwise";
    SameNames: [2.5, 3.0, 3.0], "like class names";
    NamedSo: [2.0, 2.5, 2.0], "a class name that says so";
    SameCaption: [4.0, 3.0, 1.0], "the same label";
    LikeCaption: [1.0, 1.0, 1.0], "a like label";
    OtherCaption: [-1.5, -1.0, 0.0], "another label";
    CaptionSaysSo: [2.0, 2.5, 1.0], "a label that says so";
    SameHeading: [0.3, 0.5, 2.0], "the same heading";
    HeadingSaysSo: [0.0, 0.5, 1.5], "a heading that says so";
    SameTag: [0.3, 1.0, 0.7], "the same markup";
    MainHeading: [0.0, 3.0, 0.0], "the page's main heading";
    OtherLinking: [-0.5, -0.5, -2.0], "a link on one side only";
    Aside: [-2.0, -1.5, -2.0], "a place outside the content";
    Moved: [0.0, -0.4, -0.2], "another part of the page";
    Fragment: [-0.7, -1.0, -2.0], "a part of a line";
    Compound: [-1.0, -1.0, -1.0], "several blocks of text";
    Labelled: [-2.0, -1.5, -0.5], "a label within the value";
    /// Cut where the text shows an edge.
    Cut: [-0.7, -0.5, -2.0], "";
    /// Cut at a guess.
    Guessed: [-2.5, -2.5, -4.0], "a part of a longer text";
    /// The log of the number of items.
    Many: [0.7, 0.0, 1.0], "";
    OtherCount: [0.0, 0.0, -0.7], "another number of values";
    OldRule: [2.0, 3.0, 2.0], "the old rule";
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
