//! Telling a stored wrapper that its output for some pages is right.

use wrapsmith_fetch::Fetcher;
use wrapsmith_schema::FieldPath;
use wrapsmith_script::Params;

use crate::{
    Draft, Error, Finding, Project, Sample, Summary, Wrapper, batch::Unfound, draft::folder_of,
    extraction::Checker, profile::with_profile, wrapper::SCRIPT_FILE,
};

/// How many of the pages behind each `follow` are approved along with those that link to them.
const LINKED_PAGES: usize = 8;

pub struct Approval {
    /// How many the profile has learned from.
    pub pages: usize,
    /// The linked pages that could not be read.
    pub unread: Vec<Error>,
}

impl Wrapper {
    /// What is wrong with a page's output whatever the profile learns, such as a breach of the DTD.
    pub fn faults(&self, sample: &Sample, params: &Params) -> Vec<Finding> {
        let checker = Checker::new(&self.schema, &self.program, params);
        let mut findings = checker.check(self.program.run(sample.page(), params)).findings;
        findings.retain(|finding| !matches!(finding, Finding::NoRecord(_)));
        findings
    }

    /// What the pages give by themselves, whatever the profile says. Those without a record count as unfit.
    pub fn summary_of(&self, samples: &[Sample], params: &Params) -> Summary {
        let linked: Vec<_> = self.program.errands().iter().flat_map(|it| &it.fields).collect();
        let unfound =
            Unfound::new(&self.script, |field| linked.iter().all(|it| !field.starts_with(it)));
        let checker = Checker::new(&self.schema, &self.program, params);
        let mut summary = Summary { pages: samples.len(), ..Summary::default() };
        for sample in samples {
            let page = checker.check(self.program.run(sample.page(), params));
            unfound.note(&page.root);
            summary.records += page.records;
            summary.unfit +=
                usize::from(page.findings.iter().any(|it| matches!(it, Finding::NoRecord(_))));
        }
        Summary { never_found: unfound.fields(), ..summary }
    }

    /// Adds pages to the profile on the disk, with a few of those behind each `follow`. A project keeps them as samples;
    /// a `.wrap` file keeps only the profile.
    pub fn approve(self, mut samples: Vec<Sample>, fetcher: &Fetcher) -> Result<Approval, Error> {
        let file = &self.script_file;
        let (mut project, mut unread) = (Project::open(file)?, Vec::new());
        for follow in self.script.follows() {
            for page in project.pages_behind(&samples, &follow, fetcher, LINKED_PAGES) {
                match page {
                    Ok(page) => samples.extend(is_valid(&project, &page).then_some(page)),
                    Err(error) => unread.push(error),
                }
            }
        }
        let pages = samples.len();
        project.add_approved(samples).map_err(Error::in_script(self.script.source(), file))?;
        if file.ends_with(SCRIPT_FILE) {
            project.save(folder_of(file))?;
        } else {
            let text = with_profile(self.script.source(), project.profile().as_ref());
            Draft::of(file, text.as_bytes())?.commit(file)?;
        }
        Ok(Approval { pages, unread })
    }

    /// The rules that were edited after the profile was taken, with no sample to take it from again.
    pub fn unchecked(&self) -> Vec<FieldPath> {
        let mut fields = self.profile().map(|it| it.outdated(&self.script)).unwrap_or_default();
        fields.retain(|field| self.script.reads_page(field));
        fields
    }
}

fn is_valid(project: &Project, page: &Sample) -> bool {
    let mut trial = project.clone();
    trial.confirm(|_| true);
    let index = trial.add_sample(page.clone());
    trial.findings_on(index).is_ok_and(|findings| findings.is_empty())
}
