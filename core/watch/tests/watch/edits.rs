//! Random edits over hundreds of versions, against a model that knows which record is which.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use wrapsmith_watch::{History, Kind, Moment};

use crate::Shop;

#[derive(Clone, PartialEq)]
struct Item {
    /// The model's own; the store never sees it.
    birth: usize,
    /// sku, name, note and price.
    cells: [String; 4],
}

type Events = BTreeSet<(String, usize, Vec<String>)>;

struct Model {
    random: Rng,
    /// Whether the `sku` tells records apart. Otherwise nothing does, and only likeness is left.
    has_key: bool,
    items: Vec<Item>,
    gone: Vec<Item>,
    births: usize,
}

impl Model {
    fn words(&mut self, count: usize) -> String {
        let mut word = || (0..7).map(|_| self.random.lowercase()).collect::<String>();
        (0..count).map(|_| word()).collect::<Vec<_>>().join(" ")
    }

    fn insert(&mut self, item: Option<Item>) -> usize {
        self.births += 1;
        let item = item.unwrap_or_else(|| {
            let (sku, name) = match self.has_key {
                true => (format!("S{}", self.births), self.words(2)),
                false => ("none".into(), self.random.choice(["Mug", "Jug"]).unwrap().into()),
            };
            let note = self.words(6) + " \"é\" > 茶";
            Item {
                birth: self.births,
                cells: [sku, name, note, self.random.u32(1..500).to_string()],
            }
        });
        let birth = item.birth;
        self.items.insert(self.random.usize(..=self.items.len()), item);
        birth
    }

    /// Returns what a subscriber should hear. Each version has something that none had before, so none is a swing.
    fn edit(&mut self) -> Events {
        let (mut events, mut deleted) = (Events::new(), Vec::new());
        for mut item in std::mem::take(&mut self.items) {
            let before = item.clone();
            match self.random.u8(..30) {
                0 | 1 => {
                    events.insert(("Gone".into(), item.birth, Vec::new()));
                    deleted.push(item);
                    continue;
                }
                2 => item.cells[3] = self.random.u32(1..500).to_string(),
                3 => item.cells[2] += &format!(" {}", self.words(1)),
                4 if self.has_key => item.cells[1..].fill_with(|| self.words(2)),
                5 if self.has_key => item.cells[3].clear(),
                _ => {}
            }
            let names = ["sku", "name", "note", "price"].into_iter().enumerate();
            let changed = names.filter(|(at, _)| item.cells[*at] != before.cells[*at]);
            let changed: Vec<String> = changed.map(|(_, name)| name.into()).collect();
            events.extend((item != before).then(|| ("Changed".into(), item.birth, changed)));
            self.items.push(item);
        }
        let returning = (self.random.bool() && !self.gone.is_empty())
            .then(|| self.gone.swap_remove(self.random.usize(..self.gone.len())));
        for item in returning.map(Some).into_iter().chain(vec![None; self.random.usize(1..3)]) {
            events.insert(("New".into(), self.insert(item), Vec::new()));
        }
        self.gone.append(&mut deleted);
        let count = self.items.len();
        match self.random.u8(..6) {
            0 => self.random.shuffle(&mut self.items),
            1 => self.items.rotate_left(self.random.usize(..count)),
            2 => self.items.swap(self.random.usize(..count), self.random.usize(..count)),
            _ => {}
        }
        events
    }

    fn page(&self) -> String {
        self.items.iter().map(|item| item.cells.join("|")).collect::<Vec<_>>().join(";")
    }
}

fn xml(item: &Item) -> String {
    let fields = ["sku", "name", "note", "price"].into_iter().zip(&item.cells);
    let escaped = |text: &str| text.replace('"', "&quot;").replace('>', "&gt;");
    let present = fields.filter(|(_, text)| !text.is_empty());
    let inside: String =
        present.map(|(name, text)| format!("<{name}>{}</{name}>", escaped(text))).collect();
    format!("<item>{inside}</item>")
}

/// Each version is rebuilt from the last, so the time grows with the square of their `count`.
fn follow(seed: u64, count: usize, has_key: bool, source: &str) {
    let shop = Shop::new("sku name note price", &format!("{source}\nsubscribe all to shop"));
    // On a server, each round and each delta costs a connection or a round trip.
    let count = if shop.store.is_some() { count.min(30) } else { count };
    let mut model =
        Model { random: Rng::with_seed(seed), has_key, items: vec![], gone: vec![], births: 0 };
    (0..25).for_each(|_| _ = model.insert(None));
    let (mut ids, mut births) = (HashMap::new(), HashMap::new());
    let mut versions = Vec::new();
    for number in 0..count {
        let edits = if number == 0 { Events::new() } else { model.edit() };
        let notices = shop.visit(&model.page());
        for (item, id) in model.items.iter().zip(shop.ids()) {
            assert_eq!(
                *ids.entry(item.birth).or_insert(id),
                id,
                "an id changed in version {number}"
            );
            assert_eq!(
                *births.entry(id).or_insert(item.birth),
                item.birth,
                "an id was given twice"
            );
        }
        let events: Vec<_> = notices.iter().flat_map(|notice| &notice.events).collect();
        let heard = events
            .iter()
            .map(|it| (format!("{:?}", it.kind), births[&it.id.unwrap()], it.fields.clone()));
        assert_eq!(
            (heard.collect::<Events>(), events.len()),
            (edits.clone(), edits.len()),
            "version {number}"
        );
        versions.push(model.items.clone());
    }

    let watch = shop.watch();
    let history = History::open(&watch).unwrap();
    for (items, number) in versions.iter().zip(1..) {
        let records = history.records("shop", Moment::Version(number)).unwrap();
        let rebuilt: Vec<_> = records.iter().map(|it| (it.id, it.xml().to_owned())).collect();
        let wanted: Vec<_> = items.iter().map(|item| (ids[&item.birth], xml(item))).collect();
        assert_eq!(rebuilt, wanted, "version {number}");
    }
    for _ in 0..10 {
        let [from, to] = [(); 2].map(|()| model.random.usize(..count));
        let [a, b] = [from, to].map(|at| Some(Moment::Version(at as u64 + 1)));
        let events = history.changes("shop", a, b).unwrap().events();
        let heard =
            events.iter().filter(|it| it.kind == Kind::New).map(|it| births[&it.id.unwrap()]);
        let later = versions[to].iter().map(|item| item.birth);
        assert!(heard.eq(later.filter(|birth| versions[from].iter().all(|it| it.birth != *birth))));
    }
}

#[test]
fn history_is_exact_by_a_named_key() {
    follow(1, 60, true, "{ key sku }");
}

#[test]
fn history_is_exact_by_an_inferred_key() {
    follow(2, 200, true, "");
}

#[test]
fn history_is_exact_by_likeness() {
    follow(3, 100, false, "");
}
