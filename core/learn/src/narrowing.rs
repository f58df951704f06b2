//! Adds conditions to a path that selects too much: `[td]`, `[not(has-class('ad'))]`.

use wrapsmith_page::{Node, Region};
use wrapsmith_script::{XPath, literal};

use crate::kinship::{Build, steady_classes, strangeness};
use crate::lesson::spread;
use crate::paths::steps::{named, predicates};
use crate::paths::{Hints, Proposal, cheapest};

const MOST_CONDITIONS: usize = 4;
/// What one unit of a path's cost is worth in items: any item outweighs a rule's looks.
pub(crate) const COST_IN_ITEMS: f32 = 0.1;

/// Something that a path selects, and how good it is to have it: from -1 to 1, or infinite if the
/// author has said.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Item<'p> {
    pub region: Region<'p>,
    pub worth: f32,
}

impl Item<'_> {
    /// The author's word counts for more than any number of guesses that a page can hold.
    pub fn weight(self) -> f32 {
        self.worth.clamp(-1e4, 1e4)
    }
}

/// The path with the conditions that pay, best first. Records come with conditions that their fields offer.
pub(crate) fn narrow(
    path: &Proposal,
    items: &mut Vec<Item<'_>>,
    offered: Option<&[Proposal]>,
) -> Proposal {
    let mut path = path.clone();
    spread_rejections(items);
    for _ in
        0..MOST_CONDITIONS + items.iter().filter(|item| item.worth == f32::NEG_INFINITY).count()
    {
        let Some((condition, test)) = best_condition(items, offered) else { break };
        items.retain(|item| test.evaluate(item.region).is_true());
        path = path.then(&Proposal::new(format!("[{}]", condition.text), condition.cost));
    }
    path
}

/// Rejecting one thing rejects its kind: whatever is marked up just as it is, if nothing wanted is.
fn spread_rejections<'p>(items: &mut [Item<'p>]) {
    let told = |worth: f32| {
        items
            .iter()
            .filter(|item| item.worth == worth)
            .map(|item| item.region)
            .take(20)
            .collect::<Vec<_>>()
    };
    let wanted = told(f32::INFINITY);
    for rejected in told(f32::NEG_INFINITY) {
        let build = Build::of(rejected);
        let is_alike = |other: Region<'p>, least| {
            Build::of(other).likeness([&build]) >= least
                && strangeness(other.first(), rejected.first()) == 0.0
        };
        if !wanted.iter().any(|other| is_alike(*other, 0.8)) {
            let kin = items
                .iter_mut()
                .filter(|item| item.worth.is_finite() && is_alike(item.region, 0.95));
            kin.for_each(|item| item.worth = item.worth.min(-0.3));
        }
    }
}

fn best_condition(items: &[Item<'_>], offered: Option<&[Proposal]>) -> Option<(Proposal, XPath)> {
    let (mut bad, mut good): (Vec<Item>, Vec<Item>) =
        items.iter().partition(|item| item.worth < 0.0);
    bad.sort_by(|a, b| a.worth.total_cmp(&b.worth));
    good.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    let mut conditions = offered.unwrap_or_default().to_vec();
    // Records must have their fields. What a list's items have in common may be chance.
    let chance = if offered.is_none() { 0.7 } else { 0.0 };
    conditions.extend(
        good.iter().take(2).flat_map(|item| traits(item.region)).map(|it| it.dearer(chance)),
    );
    for item in bad.iter().take(2).chain(spread(&bad, 3)) {
        let against = traits(item.region).into_iter().chain(wording(item));
        conditions
            .extend(against.map(|it| Proposal::new(format!("not({})", it.text), it.cost + 0.15)));
    }
    let at_stake: f64 = bad.iter().map(|item| f64::from(-item.weight())).sum();
    let mut best = None;
    let mut best_gain = 0.0;
    for condition in cheapest(conditions, 200) {
        let price = f64::from(COST_IN_ITEMS * condition.cost);
        if at_stake - price <= best_gain {
            break;
        }
        let Ok(test) = XPath::parse(&condition.text) else { continue };
        let loss = |item: &Item| {
            if test.evaluate(item.region).is_true() { 0.0 } else { f64::from(item.weight()) }
        };
        let gain = -price - bad.iter().map(loss).sum::<f64>();
        let left =
            |gain: f64, item: &Item| Some(gain - loss(item)).filter(|gain| *gain > best_gain);
        if let Some(gain) = Some(gain)
            .filter(|gain| *gain > best_gain)
            .and_then(|gain| good.iter().try_fold(gain, left))
        {
            (best, best_gain) = (Some((condition, test)), gain);
        }
    }
    best
}

/// Conditions that hold for this region and may tell it from others.
fn traits(region: Region<'_>) -> Vec<Proposal> {
    let hints = Hints::default();
    let mut found = Vec::new();
    if let Some(node) = region.as_node() {
        found.extend(
            predicates(node, &hints).into_iter().map(|it| Proposal::new(it.text, 0.5 * it.cost)),
        );
        let attributes = node.attributes().filter(|attribute| attribute.name() != "class");
        found.extend(attributes.map(|attribute| Proposal::new(attribute.node_test(), 0.9)));
        found.extend(node.attribute("class").map(|_| Proposal::new("@class", 0.7)));
        found.extend(surroundings(node));
    }
    let children: Vec<Node> =
        region.children().map(Region::first).filter(|child| child.is_element()).collect();
    for child in children.iter().take(12) {
        let test = child.node_test();
        found.push(Proposal::new(test.clone(), 0.3));
        found.extend(
            (child.position() > 1)
                .then(|| Proposal::new(format!("{test}[{}]", child.position()), 0.5)),
        );
        found.extend(
            child.attribute("colspan").map(|_| Proposal::new(format!("{test}/@colspan"), 0.6)),
        );
        let inner = child.children().filter(|inner| inner.is_element()).take(3);
        found.extend(
            inner.map(|inner| Proposal::new(format!("{test}/{}", inner.node_test()), 0.55)),
        );
    }
    for inner in region.descendants().map(Region::first).filter(|inner| inner.is_element()).take(16)
    {
        found.push(Proposal::new(format!(".//{}", inner.node_test()), 0.6));
        found.extend(
            named(inner, &hints)
                .iter()
                .take(2)
                .map(|step| Proposal::new(format!(".//{}", step.text), 0.3 + 0.5 * step.cost)),
        );
    }
    let text = region.text();
    found.extend((!text.is_empty()).then(|| Proposal::new("visible-text()", 0.8)));
    found.extend(text.ends_with(':').then(|| Proposal::new("ends-with(., ':')", 0.5)));
    found.extend(text.contains(char::is_numeric).then(|| Proposal::new(r"matches(., '\d')", 1.0)));
    let first_word = text
        .split(' ')
        .next()
        .filter(|word| word.len() > 2 && word.chars().all(|c| !c.is_numeric()));
    found.extend(
        first_word.map(|word| {
            Proposal::new(format!("starts-with(visible-text(), {})", literal(word)), 1.3)
        }),
    );
    if let [only] = children[..]
        && only.text() == text
    {
        found.push(Proposal::new(
            format!("visible-text() = visible-text({})", only.node_test()),
            0.7,
        ));
    }
    found
}

fn surroundings(node: Node<'_>) -> Vec<Proposal> {
    let mut found = Vec::new();
    for (distance, around) in
        node.ancestors().filter(|around| around.is_element()).take(8).enumerate()
    {
        let axis = if distance == 0 { "parent" } else { "ancestor" };
        let is_landmark = distance == 0
            || matches!(
                around.name(),
                "aside"
                    | "nav"
                    | "footer"
                    | "header"
                    | "figure"
                    | "blockquote"
                    | "table"
                    | "li"
                    | "form"
            );
        let tag = is_landmark.then(|| Proposal::new(around.node_test(), 0.8));
        let classes = steady_classes(around)
            .skip(1)
            .take(3)
            .map(|class| Proposal::new(format!("*[has-class({})]", literal(class)), 1.2));
        let steps = named(around, &Hints::default()).into_iter().take(2).chain(tag).chain(classes);
        found.extend(steps.map(|step| {
            Proposal::new(
                format!("{axis}::{}", step.text),
                0.3 + 0.5 * step.cost + 0.03 * distance as f32,
            )
        }));
    }
    let test = node.node_test();
    for (axis, neighbour) in [
        ("preceding", node.preceding_siblings().find(|other| other.is_element())),
        ("following", node.following_siblings().find(|other| other.is_element())),
    ] {
        let Some(neighbour) = neighbour else { continue };
        found.push(Proposal::new(
            format!("{axis}-sibling::*[1][self::{}]", neighbour.node_test()),
            1.1,
        ));
        found.push(Proposal::new(format!("{axis}-sibling::{test}"), 1.2));
    }
    if let Some(heading) =
        node.region().heading().map(Node::text).filter(|text| (1..40).contains(&text.len()))
    {
        found.push(Proposal::new(format!("visible-text(heading()) = {}", literal(&heading)), 1.2));
    }
    found
}

/// Conditions on the very words of an item that the author has rejected: the last resort.
fn wording(item: &Item<'_>) -> Vec<Proposal> {
    let text = item.region.text();
    if item.worth > f32::NEG_INFINITY || text.is_empty() {
        return Vec::new();
    }
    let is_word = |word: &&str| word.len() > 3 && word.chars().all(char::is_alphabetic);
    let by_word = |word| Proposal::new(format!("contains(., {})", literal(word)), 1.6);
    let start: String = text.chars().take(60).collect();
    let whole = match start.len() == text.len() {
        true => format!("visible-text() = {}", literal(&text)),
        false => format!("starts-with(visible-text(), {})", literal(&start)),
    };
    text.split(' ')
        .filter(is_word)
        .take(12)
        .map(by_word)
        .chain([Proposal::new(whole, 2.0)])
        .collect()
}
