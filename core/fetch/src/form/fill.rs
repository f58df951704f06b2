//! Typing and choosing.

use wrapsmith_page::composed;

use super::{
    Form, FormError,
    control::{self, Kind, has, is_option_disabled, option_label, option_value},
};

const YES: [&str; 4] = ["on", "yes", "true", "1"];
const NO: [&str; 5] = ["", "off", "no", "false", "0"];

/// A choice's value and its label.
type Choice = (String, Option<String>);

impl Form<'_> {
    /// Gives a field its values. A choice is named by its value or, failing that, by its label.
    pub fn fill(&mut self, name: &str, values: &[String]) -> Result<(), FormError> {
        let mut group: Vec<usize> = (0..self.controls.len()).collect();
        group.retain(|&at| self.controls[at].answers_to(name));
        // A hidden namesake gives a checkbox's value for "no".
        if group.iter().any(|&at| self.controls[at].kind != Kind::Hidden) {
            group.retain(|&at| self.controls[at].kind != Kind::Hidden);
        }
        group.retain(|&at| !self.controls[at].is_disabled());
        let &first = group.first().ok_or_else(|| FormError::Disabled(name.into()))?;
        let at_most = |most: usize| match values.len() > most {
            true => Err(FormError::TooMany { name: name.into(), most }),
            false => Ok(()),
        };
        match self.controls[first].kind {
            Kind::File => return Err(FormError::File(name.into())),
            Kind::Checkbox => self.check(name, &group, values)?,
            Kind::Radio => at_most(1).and_then(|()| self.check(name, &group, values))?,
            Kind::Select if has(self.controls[first].node, "multiple") => {
                self.select(name, first, values)?
            }
            _ => {
                at_most(group.len())?;
                group.truncate(values.len().max(1));
                for (index, &at) in group.iter().enumerate() {
                    self.set(name, at, values.get(index).map_or("", String::as_str))?;
                }
            }
        }
        self.filled.extend(group);
        Ok(())
    }

    fn set(&mut self, name: &str, at: usize, value: &str) -> Result<(), FormError> {
        let own = &mut self.controls[at];
        match own.kind {
            Kind::Select => return self.select(name, at, &[value.into()]),
            Kind::Hidden => own.value = value.into(),
            _ => own.value = control::sanitised(own.node, value),
        }
        Ok(())
    }

    fn check(&mut self, name: &str, group: &[usize], values: &[String]) -> Result<(), FormError> {
        let choice = |&at: &usize| (self.controls[at].value.clone(), self.controls[at].label());
        let choices: Vec<Choice> = group.iter().map(choice).collect();
        let is_switch = group.len() == 1 && self.controls[group[0]].kind == Kind::Checkbox;
        let mut checked = Vec::new();
        for value in values {
            let says = |words: &[&str]| words.iter().any(|it| it.eq_ignore_ascii_case(value));
            match choose(name, &choices, value) {
                Ok(index) => checked.push(index),
                Err(_) if is_switch && says(&YES) => checked.push(0),
                Err(_) if value.is_empty() || is_switch && says(&NO) => {}
                Err(error) => return Err(error),
            }
        }
        for (index, &at) in group.iter().enumerate() {
            self.controls[at].is_checked = checked.contains(&index);
        }
        Ok(())
    }

    fn select(&mut self, name: &str, at: usize, values: &[String]) -> Result<(), FormError> {
        let list = &mut self.controls[at];
        let options: Vec<_> =
            control::options(list.node).filter(|it| !is_option_disabled(*it)).collect();
        let choices: Vec<Choice> =
            options.iter().map(|it| (option_value(*it), Some(option_label(*it)))).collect();
        let chosen = values.iter().map(|value| choose(name, &choices, value));
        let mut chosen: Vec<usize> = chosen.collect::<Result<_, _>>()?;
        chosen.sort_unstable();
        chosen.dedup();
        list.chosen = chosen.into_iter().map(|index| options[index]).collect();
        Ok(())
    }
}

fn choose(name: &str, choices: &[Choice], wanted: &str) -> Result<usize, FormError> {
    let words = composed(wanted.trim()).to_lowercase();
    let reads_so = |text: &String| composed(text).to_lowercase() == words;
    let by_value = choices.iter().position(|(value, _)| value == wanted);
    let by_label = || choices.iter().position(|(_, label)| label.as_ref().is_some_and(reads_so));
    let loosely = || choices.iter().position(|(value, _)| reads_so(value));
    by_value.or_else(by_label).or_else(loosely).ok_or_else(|| {
        let shown = |(value, label): &Choice| format!("{:?}", label.as_ref().unwrap_or(value));
        FormError::NoChoice { name: name.into(), known: choices.iter().map(shown).collect() }
    })
}
