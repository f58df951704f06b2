//! Which of the things that the author did lead to the page that the view now shows.

use wrapsmith_engine::{FieldKind, FilledForm, Gesture, Recording};
use wrapsmith_page::Url;

/// No way is longer, and a page that pretends otherwise fills no memory.
const MOST_STEPS: usize = 50;

#[derive(Default)]
pub struct Trail {
    pub recording: Recording,
    pub address: Option<Url>,
    /// The address before the first gesture, as "Load more" may count in it.
    anchor: Option<Url>,
    /// From a submission to the next click, each page is one of its results.
    awaits_results: bool,
    /// The last search and the address of its results, for an author who goes back to them.
    found: Option<(Url, Vec<FilledForm>)>,
}

impl Trail {
    /// The address that a run would start from.
    pub fn anchor(&self) -> Option<&Url> {
        self.anchor.as_ref().filter(|_| !self.recording.gestures.is_empty())
    }

    pub fn touch(&mut self) {
        self.awaits_results = false;
    }

    /// A new document.
    pub fn arrive(&mut self, address: Url) {
        self.recording.gestures.clear();
        if self.awaits_results && !self.recording.forms.is_empty() {
            self.found = Some((address.clone(), self.recording.forms.clone()));
        } else {
            let found = self.found.clone().filter(|(results, _)| *results == address);
            self.recording.forms = found.map(|(_, forms)| forms).unwrap_or_default();
        }
        (self.anchor, self.address) = (Some(address.clone()), Some(address));
    }

    /// A script has changed the address. Another path is another page.
    pub fn shift(&mut self, address: Url) {
        if self.address.as_ref().is_none_or(|old| old.path() != address.path()) {
            return self.arrive(address);
        }
        self.address = Some(address);
    }

    pub fn add_gesture(&mut self, gesture: Gesture) {
        if self.recording.gestures.len() < MOST_STEPS {
            self.recording.gestures.push(gesture);
        }
    }

    pub fn add_form(&mut self, form: FilledForm) {
        self.awaits_results = true;
        self.recording.gestures.clear();
        match form.fields.iter().filter(|it| it.kind == FieldKind::Password).count() {
            0 => self.add_search(form),
            1 => self.add_login(form),
            // It registers, or changes the password.
            _ => self.forget_search(),
        }
    }

    pub fn forget_search(&mut self) {
        (self.recording.forms, self.found) = (Vec::new(), None);
    }

    /// A form that is filled again, as above its results, corrects the earlier search.
    fn add_search(&mut self, form: FilledForm) {
        let forms = &mut self.recording.forms;
        let has = |form: &FilledForm, name: &str| form.fields.iter().any(|it| it.name == name);
        let is_same = |last: &FilledForm| {
            last.page == form.page || last.fields.iter().any(|it| has(&form, &it.name))
        };
        match forms.pop_if(|last| is_same(last)) {
            Some(mut last) => {
                last.fields.retain(|it| !has(&form, &it.name));
                last.fields.extend(form.fields);
                forms.push(FilledForm { button: form.button, ..last });
            }
            None if forms.len() < MOST_STEPS => forms.push(form),
            None => {}
        }
    }

    /// A password that comes alone goes with the name that was asked for before it.
    fn add_login(&mut self, form: FilledForm) {
        let Recording { login, forms, .. } = &mut self.recording;
        let earlier = forms.pop().or_else(|| login.first().cloned());
        let name = earlier.filter(|it| it.has(FieldKind::Text) && !form.has(FieldKind::Text));
        *login = match name {
            // After a wrong password, the site has kept the name in its box.
            Some(mut both) if both.has(FieldKind::Password) => {
                both.fields.retain(|it| form.fields.iter().all(|new| new.name != it.name));
                both.fields.extend(form.fields);
                vec![both]
            }
            name => name.into_iter().chain([form]).collect(),
        };
        self.forget_search();
    }
}

#[cfg(test)]
mod tests {
    use wrapsmith_engine::FilledField;

    use super::*;

    fn at(path: &str) -> Url {
        format!("https://guide.example/{path}").parse().unwrap()
    }

    fn form(page: &str, fields: &[(&str, &str)]) -> FilledForm {
        let field = |&(name, value): &(&str, &str)| FilledField {
            name: name.into(),
            kind: if name == "pass" { FieldKind::Password } else { FieldKind::Text },
            values: vec![value.into()],
        };
        let fields = fields.iter().map(field).collect();
        FilledForm { page: at(page), action: None, position: None, button: None, fields }
    }

    fn told(forms: &[FilledForm]) -> Vec<String> {
        let values = |form: &FilledForm| {
            form.fields.iter().map(|it| it.values.concat()).collect::<Vec<_>>().join(" ")
        };
        forms.iter().map(|form| format!("{} {}", form.page.path(), values(form))).collect()
    }

    #[test]
    fn a_search_lasts_while_its_results_are_shown() {
        let mut trail = Trail::default();
        trail.add_form(form("find", &[("town", "Ash"), ("stars", "3")]));
        trail.arrive(at("results"));
        trail.add_form(form("results", &[("town", "Elm")]));
        trail.arrive(at("results"));
        assert_eq!(told(&trail.recording.forms), ["/find 3 Elm"]);
        trail.touch();
        trail.arrive(at("hotel"));
        assert!(trail.recording.forms.is_empty());
        trail.arrive(at("results"));
        assert_eq!(told(&trail.recording.forms), ["/find 3 Elm"]);
    }

    #[test]
    fn a_login_in_two_steps_or_at_the_second_try_is_one() {
        let mut trail = Trail::default();
        for form in [
            form("in", &[("mail", "ada")]),
            form("pw", &[("pass", "no")]),
            form("pw", &[("pass", "yes")]),
        ] {
            trail.add_form(form);
        }
        assert_eq!(told(&trail.recording.login), ["/in ada", "/pw yes"]);
        assert!(trail.recording.forms.is_empty());
        trail.add_form(form("in", &[("mail", "bo"), ("pass", "no")]));
        trail.add_form(form("again", &[("pass", "yes")]));
        assert_eq!(told(&trail.recording.login), ["/in bo yes"]);
    }
}
