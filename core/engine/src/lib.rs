//! Everything that the wizard and the command line both do.
//!
//! A [`Project`] is a wrapper in the making, with the pages that it is taught on. A [`Wrapper`] is only what it takes
//! to run one, and a [`Batch`] runs it over any number of pages.

mod access;
mod alternatives;
mod approval;
mod batch;
mod calls;
mod colours;
mod contents;
mod debugging;
mod diff;
mod draft;
mod error;
mod extraction;
mod job;
mod profile;
mod project;
mod symptoms;
mod text;
mod tour;
mod trial;
mod wrapper;

pub use alternatives::Alternative;
pub use approval::Approval;
pub use batch::{Batch, PageReport, Pages, Summary};
pub use colours::field_colour;
pub use diff::{Diff, Records, Version};
pub use draft::Draft;
pub use error::Error;
pub use extraction::{Extraction, Finding};
pub use job::{Commission, Job, NameError, OutputName, ParamTable, TableError, table_options};
pub use project::{
    Browsed, Button, Cleaned, Cleaning, Examples, FieldKind, FilledField, FilledForm, Gesture,
    Inference, Lesson, OldRules, PageKind, Preview, Project, Proposal, Reading, Recording, Repair,
    Sample, Sight, SitePreview, Way, Wish,
};
pub use text::{read_schema, read_text_file};
pub use tour::{Journal, LinkLimits};
pub use trial::{Trial, TrialResult};
pub use wrapper::Wrapper;
pub use wrapsmith_fetch::{Asset, Assets, FetchOptions, Fetcher, SNAPSHOT_SCRIPT, Secret, Source};
pub use wrapsmith_learn::{
    Change, ChangeKind, Comparison, Confidence, FieldFeature, FieldRepair, FieldState, LearnedRule,
    Mark, MarkKind, Offer, Profile, Question, RecoveredBlock, RecoveredItems, Spot, Steps, Symptom,
    SymptomKind,
};
pub use wrapsmith_script::{FollowId, Notation};
