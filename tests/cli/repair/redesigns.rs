//! Whatever is done to a generated shop, the result is right or reported.

use proptest::{
    prelude::*,
    sample::{select, subsequence},
    strategy::ValueTree,
    test_runner::TestRunner,
};

use super::shop::{Classes, DTD, Design, FIELDS, Shape};
use super::{learned, run};

fn design(least_fields: usize) -> impl Strategy<Value = Design> {
    let all: Vec<usize> = (0..FIELDS.len()).collect();
    let fields = prop_oneof![2 => Just(all.clone()), 1 => subsequence(all, least_fields)];
    let shapes = select(&[Shape::Table, Shape::Cards, Shape::Runs][..]);
    let classes =
        select(&[Classes::Plain, Classes::Prefixed, Classes::Reworded, Classes::Generated][..]);
    (shapes, classes, prop::bool::weighted(0.75), 0..4_usize, fields.prop_shuffle()).prop_map(
        |(shape, classes, has_labels, containers, fields)| Design {
            shape,
            classes,
            has_labels,
            containers,
            fields,
        },
    )
}

#[test]
fn a_redesign_is_mended_or_reported_and_never_silently_wrong() {
    let cases = std::env::var("WRAPSMITH_REDESIGNS").map_or(40, |count| count.parse().unwrap());
    // Two prices that have neither a label nor a name can swap without any sign of it.
    let old = design(FIELDS.len()).prop_filter("tells its prices apart", |it| {
        it.has_labels || it.classes != Classes::Generated
    });
    let strategy = (old, design(FIELDS.len() - 1), select(&[0, 4, 20][..]), 4..12_usize);
    let mut runner = TestRunner::deterministic();
    let (mut whole, mut mended) = (0, 0);
    for _ in 0..cases {
        let case = strategy.new_tree(&mut runner).unwrap().current();
        let (old, new, first, count) = &case;
        let scratch = learned(DTD, &old.page(0..8), &old.records(0..2));
        scratch
            .write("new.html", new.page(*first..first + count))
            .write("later.html", new.page(40..49));
        let is_whole = new.fields.len() == FIELDS.len();
        whole += usize::from(is_whole);

        let mut wrapper = "old";
        if run(&scratch, wrapper, "new.html").status != Some(0) {
            let repair = scratch.wrapsmith("repair old new.html -o mended");
            if repair.status == Some(3) {
                continue;
            }
            repair.done();
            wrapper = "mended";
        }
        let found = run(&scratch, wrapper, "new.html").done().json();
        assert_eq!(found, new.records(*first..first + count), "{wrapper}: {case:?}");
        assert_eq!(
            run(&scratch, wrapper, "later.html").json(),
            new.records(40..49),
            "{wrapper}: {case:?}"
        );
        mended += usize::from(is_whole);
    }
    println!("{mended} of the {whole} redesigns that kept every field came out right");
    assert!(mended * 3 >= whole * 2, "only {mended} of {whole} came out right");
}
