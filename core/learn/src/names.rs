//! Tells the class names and ids that mean something from those that only style or will change.

use std::cell::RefCell;
use std::collections::HashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Naming {
    /// Says what the thing is: `price`.
    Meaningful,
    /// Says how it looks: `col-md-4`.
    Presentational,
    /// Differs between like things, pages or builds: `odd`, `post-812`, `css-1x9fk2`.
    Unsteady,
}

const STATES: &str = "odd even alt alternate alternating alternative altrow first last active selected current \
    open closed expanded collapsed checked hover focus loaded lazyload lazyloaded stripe striped highlight zebra";
/// First words of names that are made up for one page or by a styling tool.
const UNSTEADY_STARTS: &str = "css sc jsx svelte emotion astro ng tag category is has postid";
const STYLES: &str = "col cols row container clearfix clear cf flex grid block inline hidden visible relative \
    absolute fixed sticky static float pull left right center centre centered top bottom middle align justify items \
    self gap space text font leading tracking bg border rounded shadow opacity overflow none auto min max w h d m p z mt mb \
    ml mr mx my ms me pt pb pl pr px py ps pe margin padding no bold italic underline uppercase capitalize \
    small medium large big xs sm md lg xl full half btn fa glyphicon order cursor transition print truncate \
    white black red blue green gray grey dark light nowrap whitespace break outline ring select object aspect grow shrink sr wrap wrapper inner outer";
/// Parts of a page that are not its content.
const FURNITURE: &str = "nav navbar navigation menu footer sidebar breadcrumb breadcrumbs comment comments related \
    recommended popular trending sponsor sponsored promo promoted advert advertisement ad ads banner share social \
    newsletter cookie modal popup pagination pager teaser";

/// Words that turn a name into a remark on the layout: `has-sidebar`.
const MENTIONS: &str = "has with no without content layout";

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

/// The words of `recipe-totalTime`: `recipe`, `total`, `Time`.
pub(crate) fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphabetic()).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let mut pairs = rest.chars().zip(rest.char_indices().skip(1));
            let hump = pairs.find(|(before, (_, c))| before.is_lowercase() && c.is_uppercase());
            let word;
            (word, rest) = rest.split_at(hump.map_or(rest.len(), |(_, (at, _))| at));
            (!word.is_empty()).then_some(word)
        })
    })
}

fn looks_generated(segment: &str) -> bool {
    let bytes = segment.as_bytes();
    let digits = bytes.iter().filter(|byte| byte.is_ascii_digit()).count();
    let turns = bytes
        .windows(2)
        .filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit())
        .count();
    let humps = words(segment).count();
    (digits == bytes.len() && digits >= 3)
        || digits >= 4
        || (bytes.len() >= 5 && turns >= 2)
        || (bytes.len() >= 5 && humps >= 2 && bytes.len() * 2 <= humps * 5)
}

/// A page uses few names many times, and each is weighed for every candidate, so verdicts are kept.
fn judged(name: &str) -> (Naming, bool) {
    const MOST_KEPT: usize = 20_000;
    thread_local!(static KEPT: RefCell<HashMap<Box<str>, (Naming, bool)>> = RefCell::default());
    KEPT.with_borrow_mut(|kept| {
        kept.get(name).copied().unwrap_or_else(|| {
            if kept.len() >= MOST_KEPT {
                kept.clear();
            }
            *kept.entry(name.into()).or_insert((judge_naming(name), judge_furniture(name)))
        })
    })
}

pub(crate) fn naming(name: &str) -> Naming {
    judged(name).0
}

fn judge_naming(name: &str) -> Naming {
    let segments = || name.split(['-', '_']).filter(|segment| !segment.is_empty());
    let first = segments().find(|segment| !matches!(*segment, "u" | "tw")).unwrap_or("");
    let is_style = is_listed(STYLES, first.trim_end_matches(|c: char| c.is_ascii_digit()));
    let ends_in_number = name.trim_end_matches(|c: char| c.is_ascii_digit()).ends_with(['-', '_'])
        || name.strip_prefix("row").is_some_and(|number| number.parse::<u32>().is_ok());
    let is_variant = name.contains([':', '/', '[', '!', '@', '\'', '"', '{']);
    if is_variant
        || (is_listed(UNSTEADY_STARTS, first) && segments().count() > 1)
        || words(name).any(|word| {
            is_listed(STATES, word) && !words(name).any(|word| word.eq_ignore_ascii_case("name"))
        })
        || segments().any(looks_generated)
        || (ends_in_number && (!is_style || first.starts_with("row")))
    {
        Naming::Unsteady
    } else if (is_style && words(name).all(|word| word.len() <= 2 || is_listed(STYLES, word)))
        || (is_style && first.len() <= 4 && !matches!(first, "row" | "col" | "top" | "ms"))
        || words(name).all(|word| word.len() <= 2)
    {
        Naming::Presentational
    } else {
        Naming::Meaningful
    }
}

/// What stays of a name with a generated part: `Card_price` of `Card_price__x9Kq2`, `lblName` of
/// `list_ctl02_lblName`.
pub(crate) fn steady_part(name: &str) -> Option<&str> {
    let is_joint = |c: char| matches!(c, '-' | '_');
    let is_made_up =
        |segment: &&str| looks_generated(segment) || segment.contains(|c: char| c.is_ascii_digit());
    let mut made_up = name.split(is_joint).filter(is_made_up);
    let first = made_up.next()?;
    let last = made_up.next_back().unwrap_or(first);
    let (before, after) = (name.split_once(first)?.0, name.rsplit_once(last)?.1);
    let is_worded = |part: &&str| part.len() >= 4 && naming(part) == Naming::Meaningful;
    [after, before].into_iter().map(|part| part.trim_matches(is_joint)).find(is_worded)
}

/// Whether the name is about menus, advertisements and the like, and does not just mention them.
pub(crate) fn names_furniture(name: &str) -> bool {
    judged(name).1
}

fn judge_furniture(name: &str) -> bool {
    words(name).any(|word| is_listed(FURNITURE, word))
        && !words(name).any(|word| is_listed(MENTIONS, word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_told_apart() {
        let all = |names: &str, expected| {
            names.split(' ').for_each(|name| assert_eq!(naming(name), expected, "{name}"))
        };
        all("price hotel-card totalTime card__title first-name row-entry", Naming::Meaningful);
        all("col-md-4 text-muted mb-3 flex u-font-bold", Naming::Presentational);
        all(
            "odd rowEven css-1x9fk2 md:w-1/2 post-812 bdVaJa e1c1bym14 row1 views-row-3",
            Naming::Unsteady,
        );
    }

    #[test]
    fn a_generated_name_keeps_its_words() {
        assert_eq!(steady_part("Card_price__x9Kq2"), Some("Card_price"));
        assert_eq!(steady_part("list_ctl02_lblName"), Some("lblName"));
        assert_eq!(steady_part("css-1x9fk2"), None);
    }
}
