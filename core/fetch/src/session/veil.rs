//! Finds credentials in text, however a page or an address spells them.

use std::borrow::Cow;

use memchr::memmem;
use url::{Url, form_urlencoded::byte_serialize};

use super::Secret;

/// A shorter text would be found where it only happens to stand.
const SHORTEST_PASSWORD: usize = 6;
const SHORTEST_TOKEN: usize = 12;

#[derive(Clone, Default)]
pub struct Veil {
    spellings: Vec<String>,
    unmistakable: Vec<String>,
}

impl Veil {
    pub(crate) const HIDDEN: &str = "HIDDEN";

    pub fn add_secret(&mut self, secret: &Secret) {
        if secret.is_credential() {
            self.add_password(secret.expose());
        }
    }

    pub fn add_password(&mut self, password: &str) {
        if password.len() >= SHORTEST_PASSWORD {
            self.add(password);
            if Self::is_unmistakable(password) {
                self.unmistakable.push(password.into());
            }
        }
    }

    /// Whether no data would hold it by chance, as it might a word or a number.
    pub fn is_unmistakable(password: &str) -> bool {
        password.contains(char::is_alphabetic)
            && password.contains(|c: char| !c.is_alphabetic() && c != ' ')
    }

    /// A cookie that holds a word, such as the town last searched for, is no credential, and the word may be data.
    pub fn add_cookie(&mut self, value: &str) {
        let value = value.trim_matches('"');
        let is_prose =
            value.bytes().all(|byte| byte.is_ascii_alphabetic() || b" -+".contains(&byte))
                && value.contains([' ', '-', '+']);
        if value.len() >= SHORTEST_TOKEN && !is_prose {
            self.add(value);
        }
    }

    fn add(&mut self, text: &str) {
        let in_form: String = byte_serialize(text.as_bytes()).collect();
        let in_path = in_form.replace('+', "%20");
        let unreserved = [("%21", "!"), ("%27", "'"), ("%28", "("), ("%29", ")"), ("%7E", "~")];
        let by_script =
            unreserved.iter().fold(in_path.clone(), |it, (from, to)| it.replace(from, to));
        let in_json = serde_json::Value::from(text).to_string();
        let in_json = in_json[1..in_json.len() - 1].to_owned();
        let in_text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let in_quotes = in_text.replace('"', "&quot;");
        let apostrophes = ["&#39;", "&#039;", "&#x27;"].map(|it| in_quotes.replace('\'', it));
        let spellings = [text.into(), in_form, in_path, by_script, in_json, in_text, in_quotes];
        for spelling in spellings.into_iter().chain(apostrophes) {
            if !self.spellings.contains(&spelling) {
                self.spellings.push(spelling);
            }
        }
    }

    pub(crate) fn finds(&self, bytes: &[u8]) -> bool {
        self.spellings.iter().any(|spelling| places(bytes, spelling).next().is_some())
    }

    /// Puts the word `HIDDEN` in the place of each.
    pub fn cover<'b>(&self, bytes: &'b [u8]) -> Cow<'b, [u8]> {
        let mut bytes = Cow::from(bytes);
        for spelling in &self.spellings {
            let (mut covered, mut done) = (Vec::new(), 0);
            for start in places(&bytes, spelling) {
                covered.extend([&bytes[done..start], Self::HIDDEN.as_bytes()].concat());
                done = start + spelling.len();
            }
            if done > 0 {
                covered.extend(&bytes[done..]);
                bytes = covered.into();
            }
        }
        bytes
    }

    /// For a value of the output, which must stay true: only in a link is everything covered.
    pub fn cover_value(&self, value: &mut String) {
        if value.starts_with("http://") || value.starts_with("https://") {
            *value = self.cover_text(value);
        } else if self.unmistakable.iter().any(|it| value.contains(it)) {
            *value =
                Self { spellings: self.unmistakable.clone(), ..Self::default() }.cover_text(value);
        }
    }

    pub fn cover_address(&self, address: &Url) -> Url {
        let mut covered = address.clone();
        if self.finds(address.as_str().as_bytes()) {
            covered.set_path(&self.cover_text(address.path()));
            covered.set_query(address.query().map(|it| self.cover_text(it)).as_deref());
            covered.set_fragment(None);
        }
        covered
    }

    pub fn cover_text(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.cover(text.as_bytes())).into_owned()
    }
}

/// A short spelling counts only where it is no part of a longer word.
fn places<'a>(bytes: &'a [u8], spelling: &'a str) -> impl Iterator<Item = usize> + 'a {
    let parts_words = |byte: Option<&u8>| byte.is_none_or(|it| !it.is_ascii_alphanumeric());
    memmem::find_iter(bytes, spelling).filter(move |&start| {
        let follows_escape = start >= 3 && bytes[start - 3] == b'%';
        spelling.len() >= SHORTEST_TOKEN
            || (follows_escape || parts_words(bytes[..start].last()))
                && parts_words(bytes.get(start + spelling.len()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn covers_each_spelling_and_nothing_else() {
        let (mut veil, site) = (Veil::default(), "https://a.example".parse().unwrap());
        veil.add_secret(&Secret::new(&site, "password", "tea & \"7\""));
        veil.add_secret(&Secret::new(&site, "pin", "garden"));
        veil.add_secret(&Secret::new(&site, "user", "Ashford"));
        veil.add_cookie("9f8e7d6c5b4a3921");
        veil.add_cookie("Stratford-upon-Avon");
        let text = r#"tea &amp; &quot;7&quot; ?p=tea+%26+%227%22 "tea & \"7\"" ;id=9f8e7d6c5b4a3921 garden"#;
        assert_eq!(veil.cover_text(text), r#"HIDDEN ?p=HIDDEN "HIDDEN" ;id=HIDDEN HIDDEN"#);
        let data = "Ashford gardens, Stratford-upon-Avon";
        assert_eq!(veil.cover_text(data), data);

        let mut values = [
            "A garden",
            "Order 9f8e7d6c5b4a3921",
            "Key: tea & \"7\"",
            "https://a.example/9f8e7d6c5b4a3921",
        ]
        .map(String::from);
        values.iter_mut().for_each(|value| veil.cover_value(value));
        assert_eq!(
            values,
            ["A garden", "Order 9f8e7d6c5b4a3921", "Key: HIDDEN", "https://a.example/HIDDEN"]
        );
    }
}
