//! Makes XML names of a page's labels and classes.

use wrapsmith_page::Node;
use wrapsmith_schema::is_name;

use crate::names::{Naming, naming, steady_part, words};

/// Words of class names that speak of markup, and not of what it holds.
const EMPTY_WORDS: &str = "field fields view views value item items text content wrapper wrap \
    container inner outer body box block cell col column row display single link links element \
    list group card entry result results default normal rich main primary info data node \
    section table grid teaser js";
const MOST_WORDS: usize = 4;

/// The last words of the first class or id that says something.
pub(super) fn by_class(node: Node<'_>, block: &str) -> Option<String> {
    let said = |class: &str| {
        let class = if naming(class) == Naming::Unsteady { steady_part(class)? } else { class };
        let own = class.split("--").next()?.rsplit("__").next()?;
        let is_telling = |word: &String| !EMPTY_WORDS.split(' ').any(|it| it == word);
        let mut words: Vec<String> = words(own).map(str::to_lowercase).filter(is_telling).collect();
        if let Some(at) = words.iter().position(|it| it == block).filter(|at| at + 1 < words.len())
        {
            words.drain(..=at);
        }
        let short = words.iter().take_while(|word| word.len() <= 2).count();
        let name = words[words.len().saturating_sub(2).max(short)..].join("_");
        let is_size =
            words.last().is_some_and(|it| matches!(&**it, "xs" | "sm" | "md" | "lg" | "xl"));
        (naming(class) == Naming::Meaningful && !is_size && is_name(&name)).then_some(name)
    };
    node.classes().chain(node.attribute("id")).find_map(said)
}

/// `date_filed` of "Date Filed:" or `dateFiled`.
pub(super) fn spelt(text: &str) -> Option<String> {
    let text = text.replace("(s)", "s").replace(['\'', '’'], "");
    let words: Vec<String> = words(&text).take(MOST_WORDS).map(str::to_lowercase).collect();
    Some(words.join("_")).filter(|name| is_name(name))
}

pub(super) fn singular(name: &str) -> String {
    let is_kept =
        name.len() < 4 || ["ss", "us", "is", "news", "series"].iter().any(|it| name.ends_with(it));
    match name.strip_suffix('s').filter(|_| !is_kept) {
        Some(stem) if stem.ends_with("ie") && !stem.ends_with("vie") => {
            format!("{}y", &stem[..stem.len() - 2])
        }
        Some(stem) if ["sse", "xe", "che", "she"].iter().any(|it| stem.ends_with(it)) => {
            stem[..stem.len() - 1].into()
        }
        stem => stem.unwrap_or(name).into(),
    }
}

pub(super) fn plural(name: &str) -> String {
    match name.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None if ["s", "x", "ch", "sh"].iter().any(|it| name.ends_with(it)) => format!("{name}es"),
        None => format!("{name}s"),
    }
}
