use std::borrow::Cow;

/// The zeros of Arabic, Persian, Devanagari, Bengali, Thai and full-width digits.
const ZEROS: [char; 6] = ['٠', '۰', '०', '০', '๐', '０'];

/// The text with the digits of other scripts, and their separators, as ASCII.
pub(super) fn westernised(text: &str) -> Cow<'_, str> {
    let western = |c: char| match c {
        '٫' | '．' => Some('.'),
        '٬' => Some('\''),
        '，' => Some(','),
        '／' => Some('/'),
        '：' => Some(':'),
        '－' => Some('-'),
        _ => ZEROS
            .iter()
            .find_map(|&zero| char::from_digit((c as u32).checked_sub(zero as u32)?, 10)),
    };
    if text.is_ascii() {
        text.into()
    } else {
        text.chars().map(|c| western(c).unwrap_or(c)).collect()
    }
}
