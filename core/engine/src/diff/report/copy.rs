//! A page as HTML that only displays. What is not known to be harmless is left out, and no text keeps a `<`, so a
//! browser that parses it otherwise than we did still finds no other markup in it.

use wrapsmith_fetch::Inliner;
use wrapsmith_page::{Node, NodeKind};

use super::{
    escaped,
    paint::{Ink, Paint},
};
use crate::Sample;

const STYLE: &str = include_str!("page.css");

const DROPPED: &str = "script noscript template meta base title iframe frame frameset object embed applet noembed \
    noframes audio video source track portal fencedframe animate animatemotion animatetransform set";
/// Their content is not parsed as markup.
const RAW: &str = "textarea xmp plaintext";
const VOID: &str = "area br col hr img input wbr";
const ATTRIBUTES: &str = "align alt bgcolor border cellpadding cellspacing class color cols colspan dir face height \
    hidden id lang open placeholder role rowspan size span start type valign value width \
    viewbox d fill fill-rule stroke stroke-width points transform x y x1 x2 y1 y2 cx cy r rx ry";

fn is_among(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(name))
}

fn is_plain(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}

struct Copier<'a> {
    html: String,
    paint: &'a Paint<'a>,
    assets: Inliner<'a>,
}

pub(super) fn of<'a>(sample: &'a Sample, paint: &'a Paint) -> String {
    let doctype = if sample.page().is_quirks() { "" } else { "<!doctype html>" };
    let mut copier = Copier { html: doctype.into(), paint, assets: sample.assets().inliner() };
    let mut open: Vec<Node> = Vec::new();
    let mut dropped: Option<Node> = None;
    for node in sample.page().root().descendants() {
        while let Some(element) = open.pop_if(|element| !element.contains(node)) {
            copier.html += &format!("</{}>", tag_of(element));
        }
        match node.kind() {
            _ if dropped.is_some_and(|it| it.contains(node)) => {}
            NodeKind::Text => copier.text(node),
            NodeKind::Element if is_among(DROPPED, node.name()) => dropped = Some(node),
            NodeKind::Element if matches!(node.name(), "style" | "link") => {
                copier.stylesheet(node);
                dropped = Some(node);
            }
            NodeKind::Element => {
                copier.start_tag(node);
                open.extend((!is_among(VOID, node.name())).then_some(node));
            }
            _ => {}
        }
    }
    format!("{}<style>{STYLE}</style>", copier.html)
}

fn tag_of(element: Node<'_>) -> &str {
    Some(element.name()).filter(|name| is_plain(name) && !is_among(RAW, name)).unwrap_or("span")
}

impl Copier<'_> {
    fn stylesheet(&mut self, element: Node) {
        // A handler is the usual way to switch a sheet from `print` to `all` once it has loaded.
        let media = element.attribute("media").filter(|_| element.attribute("onload").is_none());
        let media = escaped(media.unwrap_or("all"));
        if element.name() == "style" {
            let css = self.assets.css(&element.string_value()).replace('<', "\\3c ");
            self.html += &format!("<style media=\"{media}\">{css}</style>");
        } else if !element.attribute("rel").is_some_and(|rel| is_among(rel, "alternate"))
            && let Some(address) =
                element.attribute("href").and_then(|link| self.assets.address(link))
        {
            self.html += &format!("<link rel=stylesheet media=\"{media}\" href=\"{address}\">");
        }
    }

    fn start_tag(&mut self, element: Node) {
        self.html += &format!("<{}", tag_of(element));
        // What only a script would have shown must show here, if it has values.
        let has_values = !self.paint.values_in(element).is_empty();
        for attribute in element.attributes() {
            let (name, value) = (attribute.name(), attribute.value());
            let is_kept = is_among(ATTRIBUTES, name)
                || ["data-", "aria-"].iter().any(|it| name.starts_with(it));
            if is_kept
                && is_plain(name)
                && !value.contains("//")
                && !(has_values && name == "hidden")
            {
                self.attribute(name, value);
            }
        }
        let mut style = self.assets.css(element.attribute("style").unwrap_or_default());
        if has_values {
            style = style.replace("display:none", "").replace("display: none", "");
            self.attribute("data-diff-shown", "");
        }
        if let Some(Ink { colour, .. }) = self.paint.holders.get(&element.id()) {
            style += &format!(";--diff-holder:{colour}");
            self.attribute("data-diff-holder", "");
        }
        if !style.is_empty() {
            self.attribute("style", &style);
        }
        if let Some(kind) = self.paint.changes.get(&element.id()) {
            self.attribute("data-diff", kind.name());
        }
        self.address(element);
        self.html.push('>');
    }

    fn address(&mut self, element: Node) {
        let link = element.picture().or(element.attribute_node("src")).map(Node::value);
        let picture = link.filter(|_| element.name() == "img").and_then(|link| {
            self.assets
                .address(link)
                .or_else(|| link.starts_with("data:image/").then(|| link.into()))
        });
        match picture {
            Some(picture) => self.attribute("src", &picture),
            // Still a link to the page's styles, but one that leads nowhere.
            None if element.name() == "a" && element.attribute("href").is_some() => {
                self.attribute("href", "about:srcdoc#");
            }
            None => {}
        }
    }

    fn attribute(&mut self, name: &str, value: &str) {
        self.html += &format!(" {name}=\"{}\"", escaped(value));
    }

    fn text(&mut self, node: Node) {
        let (values, change) = (self.paint.values_in(node), self.paint.changes.get(&node.id()));
        if values.is_empty() && change.is_none() {
            self.html += &escaped(node.value());
            return;
        }
        let map = node.page().text_map();
        let own = map.range(node.region());
        let piece =
            |start: usize, end: usize| escaped(map.text().get(start..end).unwrap_or_default());
        let space = |is_there| if is_there { " " } else { "" };
        self.html += &match change {
            Some(kind) => format!("<diff-text data-diff={}>", kind.name()),
            None => "<diff-text>".into(),
        };
        self.html += space(node.value().starts_with(char::is_whitespace));
        let mut done = own.start;
        for (range, Ink { colour, caption }) in values {
            let (start, end) = (range.start.max(own.start), range.end.min(own.end));
            self.html +=
                &format!("{}<diff-value style=\"--diff-colour:{colour}\"", piece(done, start));
            if let Some(caption) = caption.filter(|_| start == range.start) {
                self.attribute("data-caption", caption);
            }
            if self.paint.focus == Some(start) {
                self.attribute("data-focus", "");
            }
            self.html += &format!(">{}</diff-value>", piece(start, end));
            done = end;
        }
        self.html += &format!(
            "{}{}</diff-text>",
            piece(done, own.end),
            space(node.value().ends_with(char::is_whitespace))
        );
    }
}
