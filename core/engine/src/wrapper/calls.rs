//! The wrappers that a wrapper calls, opened and checked before any page is read.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use wrapsmith_schema::Field;
use wrapsmith_script::{Callee, Diagnostic, Errand, ErrandKind};

use crate::{
    Error, Wrapper,
    wrapper::{beside, script_file},
};

type Opener = fn(&mut Wrapper, PathBuf) -> Result<usize, Error>;

#[derive(Default)]
pub(crate) struct Calls {
    /// The member that each `call` names, by the number of its errand.
    callees: BTreeMap<usize, usize>,
    /// Whether some chain of calls leads back to this wrapper.
    pub is_recursive: bool,
}

impl Calls {
    pub fn callee(&self, errand: usize) -> Option<usize> {
        self.callees.get(&errand).copied()
    }
}

impl Wrapper {
    /// This wrapper, then each that it calls, directly or not.
    pub(crate) fn members(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.called)
    }

    pub(crate) fn member(&self, index: usize) -> &Self {
        index.checked_sub(1).map_or(self, |index| &self.called[index])
    }

    fn calls_mut(&mut self, index: usize) -> &mut Calls {
        if index == 0 { &mut self.calls } else { &mut self.called[index - 1].calls }
    }

    pub(crate) fn linked(self) -> Result<Self, Error> {
        self.linked_by(Self::member_at)
    }

    /// `open` finds or adds the member that is in a file or a folder.
    pub(crate) fn linked_by(mut self, open: Opener) -> Result<Self, Error> {
        let mut caller = 0;
        while caller <= self.called.len() {
            for errand in 0..self.member(caller).program.errands().len() {
                if let Some(callee) = self.open_callee(caller, errand, open)? {
                    self.calls_mut(caller).callees.insert(errand, callee);
                }
            }
            caller += 1;
        }
        for index in 0..caller {
            self.calls_mut(index).is_recursive = self.reached_from(index).contains(&index);
        }
        Ok(self)
    }

    fn open_callee(
        &mut self,
        caller: usize,
        errand: usize,
        open: Opener,
    ) -> Result<Option<usize>, Error> {
        let from = self.member(caller);
        let callee = match &from.program.errands()[errand].kind {
            ErrandKind::Follow(_) => return Ok(None),
            ErrandKind::Call { callee: Callee::Itself, .. } => caller,
            ErrandKind::Call { callee: Callee::File(name), .. } => match name.strip_prefix('#') {
                Some(number) => self.bundled_member(caller, &String::from(number))?,
                None => {
                    let path = beside(&from.script_file, name);
                    open(self, path)?
                }
            },
        };
        let from = self.member(caller);
        let errand = &from.program.errands()[errand];
        let fault = |message| Diagnostic { span: errand.span.clone(), message, hint: None };
        (self.member(callee).check_call(errand).map_err(fault))
            .map_err(Error::in_script(from.script.source(), &from.script_file))?;
        Ok(Some(callee))
    }

    fn member_at(&mut self, path: PathBuf) -> Result<usize, Error> {
        let file = script_file(&path)?;
        let real = file.canonicalize().map_err(Error::reading(&file))?;
        let is_same = |it: &Self| it.script_file.canonicalize().is_ok_and(|own| own == real);
        if let Some(known) = self.members().position(is_same) {
            return Ok(known);
        }
        self.called.push(Self::open_alone(&file)?);
        Ok(self.called.len())
    }

    fn check_call(&self, errand: &Errand) -> Result<(), String> {
        let ErrandKind::Call { parameters, has_link, .. } = &errand.kind else { return Ok(()) };
        let is_given = |name: &String| parameters.contains(name);
        if let Some(it) =
            self.script.params().iter().find(|it| it.default.is_none() && !is_given(&it.name))
        {
            return Err(format!("the called wrapper needs `with {} = ...`", it.name));
        }
        let given = parameters.iter().map(|name| (name.clone(), String::new())).collect();
        self.program.check_params(&given).map_err(|fault| fault.to_string())?;
        if !has_link && self.script.start_template().is_none() {
            return Err("the called wrapper has no `start`; give it a page with `on`".into());
        }
        match errand
            .fields
            .iter()
            .find(|field| !has_element(&self.schema.root(), field.name(), &mut BTreeSet::new()))
        {
            Some(field) => Err(format!("the called wrapper gives no element `{}`", field.name())),
            None => Ok(()),
        }
    }

    fn reached_from(&self, start: usize) -> BTreeSet<usize> {
        let (mut reached, mut pending) = (BTreeSet::new(), vec![start]);
        while let Some(index) = pending.pop() {
            pending.extend(
                self.member(index).calls.callees.values().filter(|&&it| reached.insert(it)),
            );
        }
        reached
    }
}

fn has_element(field: &Field, name: &str, seen: &mut BTreeSet<String>) -> bool {
    field.name() == name
        || (seen.insert(field.name().into())
            && field.children().iter().any(|child| has_element(child, name, seen)))
}
