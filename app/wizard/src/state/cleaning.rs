//! The ways to clean a field's values, each tried on the samples before it is offered.

use wrapsmith_engine::{Cleaned, Cleaning, Project, Reading};
use wrapsmith_schema::FieldPath;

use super::command::guarded;
use super::{Command, Dialog, Refusal, State};

pub enum Clean {
    /// Tries each way on a field.
    Survey(FieldPath),
    /// Takes one of the survey's ways, and asks how the values are spelt if they leave that open.
    Choose(CleanWay),
    Apply(FieldPath, Cleaning),
    Surveyed(Box<Survey>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CleanWay {
    Text,
    Number,
    Date,
    Footnotes,
    Paragraphs,
}

pub struct Survey {
    field: FieldPath,
    revision: u64,
    offers: Vec<Offer>,
}

pub struct Offer {
    pub way: CleanWay,
    pub is_on: bool,
    /// What it gives when it is on: once for each spelling that the author has to choose from.
    pub results: Result<Vec<Cleaned>, Refusal>,
}

#[derive(Default)]
pub struct Cleaner {
    survey: Option<Survey>,
    pub(super) is_surveying: bool,
}

impl CleanWay {
    const ALL: [Self; 5] =
        [Self::Text, Self::Number, Self::Date, Self::Footnotes, Self::Paragraphs];

    fn is_on(self, cleaning: Cleaning) -> bool {
        match (self, cleaning.reading) {
            (Self::Footnotes, _) => cleaning.drops_footnotes,
            (Self::Paragraphs, _) => cleaning.keeps_paragraphs,
            (Self::Text, Reading::Text)
            | (Self::Number, Reading::Number(_))
            | (Self::Date, Reading::Date(_)) => true,
            _ => false,
        }
    }

    fn set(self, cleaning: Cleaning, is_on: bool) -> Cleaning {
        match self {
            Self::Text => Cleaning { reading: Reading::Text, ..cleaning },
            Self::Number => Cleaning { reading: Reading::Number(None), ..cleaning },
            Self::Date => Cleaning { reading: Reading::Date(None), ..cleaning },
            Self::Footnotes => Cleaning { drops_footnotes: is_on, ..cleaning },
            Self::Paragraphs => Cleaning { keeps_paragraphs: is_on, ..cleaning },
        }
    }

    /// Whether it goes with any other way.
    pub fn is_switch(self) -> bool {
        matches!(self, Self::Footnotes | Self::Paragraphs)
    }

    fn offer(self, project: &Project, field: &FieldPath) -> Offer {
        let cleaning = project.cleaning(field);
        // A switch shows what it does by itself.
        let base = if self.is_switch() { Cleaning::default() } else { cleaning };
        let mut results = guarded(|| project.try_cleaning(field, self.set(base, true)));
        // The question has been answered before.
        if let Ok(results) = &mut results
            && results.iter().any(|it| it.cleaning == cleaning)
        {
            results.sort_by_key(|it| it.cleaning != cleaning);
        }
        Offer { way: self, is_on: self.is_on(cleaning), results }
    }
}

impl State {
    pub fn cleaning(&self, field: &FieldPath) -> Cleaning {
        self.project().cleaning(field)
    }

    /// `None` until the field has been surveyed as it is now.
    pub fn clean_offers(&self, field: &FieldPath) -> Option<&[Offer]> {
        let survey = self.cleaner.survey.as_ref()?;
        let is_current =
            survey.field == *field && survey.revision == self.history.present().revision;
        is_current.then_some(&survey.offers)
    }

    pub fn wants_survey(&self, field: &FieldPath) -> bool {
        self.clean_offers(field).is_none() && !self.cleaner.is_surveying && !self.is_analysing
    }

    pub(super) fn clean(&mut self, clean: Clean) -> Result<(), Refusal> {
        match clean {
            Clean::Survey(field) if self.wants_survey(&field) => self.survey(field),
            Clean::Survey(_) => {}
            Clean::Surveyed(survey) => {
                self.cleaner = Cleaner { survey: Some(*survey), is_surveying: false }
            }
            Clean::Choose(way) => self.choose_way(way)?,
            Clean::Apply(field, cleaning) => {
                self.dialog = None;
                if cleaning != self.cleaning(&field) {
                    self.try_edit(|project| project.clean(&field, cleaning))?;
                }
            }
        }
        Ok(())
    }

    fn survey(&mut self, field: FieldPath) {
        let (project, revision) = (self.project().clone(), self.history.present().revision);
        self.cleaner.is_surveying = true;
        self.start_job(move || {
            let offers = CleanWay::ALL.map(|way| way.offer(&project, &field)).into();
            Clean::Surveyed(Box::new(Survey { field, revision, offers })).into()
        });
    }

    fn choose_way(&mut self, way: CleanWay) -> Result<(), Refusal> {
        let Some(field) = self.cleaner.survey.as_ref().map(|it| it.field.clone()) else {
            return Ok(());
        };
        let offers = self.clean_offers(&field).unwrap_or_default();
        let Some(offer) = offers.iter().find(|it| it.way == way) else { return Ok(()) };
        let cleaning = match offer.results.as_deref()? {
            _ if way.is_switch() => way.set(self.cleaning(&field), !offer.is_on),
            [only] => only.cleaning,
            answers => {
                self.dialog = Some(Dialog::Spelling(field, answers.to_vec()));
                return Ok(());
            }
        };
        self.clean(Clean::Apply(field, cleaning))
    }
}

impl From<Clean> for Command {
    fn from(clean: Clean) -> Self {
        Self::Clean(clean)
    }
}
