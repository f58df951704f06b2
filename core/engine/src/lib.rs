#![doc = include_str!("../README.md")]

mod access;

mod batch;

mod colours;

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

pub use batch::{Batch, CaptureChoice, PageReport, Pages, Summary};
pub use error::Error;
pub use extraction::Finding;
pub use project::{Examples, Lesson, OldRules, Project, Repair, Sample};
pub use wrapper::Wrapper;
pub use wrapsmith_fetch::{FetchError, FetchOptions, Fetcher, Recorder, Source};
pub use wrapsmith_learn::{Confidence, FieldRepair, FieldState, LearnedRule, Symptom, SymptomKind};
pub use wrapsmith_page::Url;
pub use wrapsmith_schema::{FieldPath, Format, Schema, TableOptions};
pub use wrapsmith_script::Params;

// What only the two programs need.
#[doc(hidden)]
pub use {
    batch::Collection,
    colours::field_colour,
    diff::{Diff, Records, Version},
    draft::Draft,
    extraction::Extraction,
    job::{Commission, Job, NameError, OutputName, ParamTable, TableError, table_options},
    project::{
        Alternative, Browsed, Button, Cleaned, Cleaning, FieldKind, FilledField, FilledForm,
        Gesture, Inference, PageKind, Preview, Proposal, Reading, Recording, Sight, SitePreview,
        Way, Wish,
    },
    text::{read_schema, read_text_file},
    tour::{Candidate, Fit, Journal, LinkLimits},
    trial::{Trial, TrialResult},
    wrapper::Approval,
    wrapsmith_fetch::{
        Asset, Assets, Capture, SNAPSHOT_SCRIPT, Secret, WebArchive, threads::STACK_BYTES,
    },
    wrapsmith_learn::{
        Change, ChangeKind, Comparison, FieldFeature, Mark, MarkKind, Offer, Profile, Question,
        RecoveredBlock, RecoveredItems, Spot, Steps,
    },
    wrapsmith_script::{FollowId, Notation},
};
