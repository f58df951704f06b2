//! Keeps the values of fixed parameters from callers.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use wrapsmith_fetch::{Veil, is_credential};
use wrapsmith_script::Params;

/// Messages name pages, whose addresses may hold them.
pub(crate) fn hide_in_message(fixed: &Params, message: &mut String) {
    const UNRESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
    for value in fixed.values().filter(|value| value.len() > 3) {
        let encoded = utf8_percent_encode(value, UNRESERVED).to_string();
        *message = message.replace(&encoded, "…").replace(value, "…");
    }
}

/// A site's links often repeat a key. A value that reads as words, a number or a date may be data, and stays.
pub(crate) fn hide_in_output(fixed: &Params, output: Vec<u8>) -> Vec<u8> {
    let is_key = |value: &&String| {
        let has = |is: fn(&char) -> bool| value.chars().filter(is).count() > 2;
        has(char::is_ascii_digit) && has(char::is_ascii_alphabetic) && !value.contains(' ')
    };
    let mut veil = Veil::default();
    fixed.values().filter(is_key).for_each(|key| veil.add_cookie(key));
    // One that is named as a password may be shorter.
    let passwords =
        fixed.iter().filter(|(name, it)| is_credential(name, it) && Veil::is_unmistakable(it));
    passwords.for_each(|(_, value)| veil.add_password(value));
    match veil.cover(&output) {
        Cow::Owned(covered) => covered,
        Cow::Borrowed(_) => output,
    }
}
