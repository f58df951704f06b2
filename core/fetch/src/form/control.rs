//! One control of a form, and the state that a browser gives it.

use wrapsmith_page::{Namespace, Node, collapse_whitespace};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Text,
    Password,
    Hidden,
    Checkbox,
    Radio,
    Select,
    File,
    Submit,
    Image,
    /// A button that submits nothing.
    Inert,
}

#[derive(Clone)]
pub(crate) struct Control<'p> {
    pub node: Node<'p>,
    pub(super) kind: Kind,
    pub value: String,
    pub is_checked: bool,
    /// A list's selected options.
    pub chosen: Vec<Node<'p>>,
}

impl<'p> Control<'p> {
    pub(super) fn of(node: Node<'p>) -> Option<Self> {
        if !matches!(node.name(), "input" | "button" | "select" | "textarea")
            || !node.is_element()
            || node.namespace() != Namespace::Html
            || node.ancestors().any(|it| matches!(it.name(), "datalist" | "template"))
        {
            return None;
        }
        let stated = node.attribute("type").unwrap_or_default().to_ascii_lowercase();
        let kind = match (node.name(), stated.as_str()) {
            ("select", _) => Kind::Select,
            ("textarea", _) => Kind::Text,
            (_, "reset" | "button") => Kind::Inert,
            ("button", _) | (_, "submit") => Kind::Submit,
            (_, "image") => Kind::Image,
            (_, "password") => Kind::Password,
            (_, "hidden") => Kind::Hidden,
            (_, "checkbox") => Kind::Checkbox,
            (_, "radio") => Kind::Radio,
            (_, "file") => Kind::File,
            _ => Kind::Text,
        };
        let value = match (kind, node.attribute("value")) {
            _ if node.name() == "textarea" => node.string_value().into_owned(),
            (Kind::Checkbox | Kind::Radio, None) => "on".into(),
            (Kind::Submit, None) if node.name() == "input" => "Submit".into(),
            (Kind::Text | Kind::Password, value) => sanitised(node, value.unwrap_or_default()),
            (_, value) => value.unwrap_or_default().into(),
        };
        let chosen = if kind == Kind::Select { selected_options(node) } else { Vec::new() };
        Some(Self { node, kind, value, is_checked: has(node, "checked"), chosen })
    }

    pub(super) fn name(&self) -> &'p str {
        self.node.attribute("name").unwrap_or_default()
    }

    /// Scripts need no names, so a control without one goes by what else tells it apart.
    pub(super) fn answers_to(&self, name: &str) -> bool {
        let others = ["id", "aria-label", "placeholder"];
        !self.is_button()
            && match self.name() {
                "" => others.into_iter().any(|it| self.node.attribute(it) == Some(name)),
                own => own == name,
            }
    }

    pub(super) fn is_button(&self) -> bool {
        matches!(self.kind, Kind::Submit | Kind::Image | Kind::Inert)
    }

    pub(super) fn submits(&self) -> bool {
        matches!(self.kind, Kind::Submit | Kind::Image)
    }

    /// A disabled fieldset disables all but what is in its first legend.
    pub(super) fn is_disabled(&self) -> bool {
        let disables = |fieldset: Node<'_>| {
            let legend = fieldset.children().find(|it| it.name() == "legend");
            has(fieldset, "disabled") && !legend.is_some_and(|it| it.contains(self.node))
        };
        has(self.node, "disabled")
            || self.node.ancestors().filter(|it| it.name() == "fieldset").any(disables)
    }

    /// The words beside a checkbox or a radio button.
    pub(super) fn label(&self) -> Option<String> {
        let is_label = |it: &Node<'_>| it.is_element() && it.name() == "label";
        let by_id = self.node.attribute("id").and_then(|id| {
            let mut labels = self.node.page().root().descendants().filter(is_label);
            labels.find(|it| it.attribute("for") == Some(id))
        });
        by_id.or_else(|| self.node.ancestors().find(is_label)).map(Node::text)
    }
}

pub(super) fn has(element: Node<'_>, attribute: &str) -> bool {
    element.attribute(attribute).is_some()
}

/// The standard's value sanitization, for the types where it can change what a page's own markup says.
pub(super) fn sanitised(input: Node<'_>, value: &str) -> String {
    if input.name() == "textarea" {
        return value.into();
    }
    let line = value.replace(['\r', '\n'], "");
    let number = |text: &str| text.parse::<f64>().ok().filter(|it| it.is_finite());
    let bound = |name, default| input.attribute(name).and_then(number).unwrap_or(default);
    match input.attribute("type").unwrap_or_default().to_ascii_lowercase().as_str() {
        "email" | "url" => line.trim_ascii().into(),
        "color" if line.len() == 7 && line.starts_with('#') => line.to_ascii_lowercase(),
        "color" => "#000000".into(),
        "range" if number(&line).is_none() => {
            let (least, step) = (bound("min", 0.0), bound("step", 1.0));
            let half = (bound("max", 100.0) - least).max(0.0) / 2.0;
            let is_stepless = step <= 0.0 || input.attribute("step") == Some("any");
            (least + if is_stepless { half } else { (half / step).round() * step }).to_string()
        }
        _ => line,
    }
}

pub(super) fn options(select: Node<'_>) -> impl DoubleEndedIterator<Item = Node<'_>> + Clone {
    select.descendants().filter(|it| it.is_element() && it.name() == "option")
}

pub(super) fn option_label(option: Node<'_>) -> String {
    collapse_whitespace(&option.string_value())
}

pub(super) fn option_value(option: Node<'_>) -> String {
    let text = || option.string_value().split_ascii_whitespace().collect::<Vec<_>>().join(" ");
    option.attribute("value").map_or_else(text, Into::into)
}

pub(super) fn is_option_disabled(option: Node<'_>) -> bool {
    let group = option.parent().filter(|it| it.name() == "optgroup");
    has(option, "disabled") || group.is_some_and(|it| has(it, "disabled"))
}

fn selected_options(select: Node<'_>) -> Vec<Node<'_>> {
    let mut selected = options(select).filter(|it| has(*it, "selected"));
    if has(select, "multiple") {
        return selected.collect();
    }
    let rows = select.attribute("size").and_then(|it| it.trim().parse().ok()).unwrap_or(1_u32);
    let first = || options(select).find(|it| !is_option_disabled(*it)).filter(|_| rows <= 1);
    selected.next_back().or_else(first).into_iter().collect()
}
