use super::{FIRST_PARAGRAPH, MIB, assert_read, numbered, run};

/// The last entity is 7 bytes times ten to the power of `levels`.
fn with_entities(levels: usize) -> String {
    let entity =
        |level| format!("<!ENTITY % e{} '{}'>", level + 1, format!("%e{level};").repeat(10));
    let entities: String = (0..levels).map(entity).collect();
    let elements = "<!ELEMENT all (text)> <!ELEMENT text (#PCDATA)>";
    format!("schema \"\"\"<!ENTITY % e0 '1234567'>{entities}{elements}\"\"\"\n{FIRST_PARAGRAPH}")
}

#[test]
fn an_entity_bomb() {
    assert_read(run(&with_entities(6), "<p>end"));
    run(&with_entities(12), "").ends_with(1, "the entities expand to more than 8 MiB");
}

fn calling(calls: &str) -> String {
    let dtd = "<!ELEMENT a (text, a?, b?)> <!ELEMENT b (text, a?, b?)> <!ELEMENT text (#PCDATA)>";
    format!("schema \"\"\"{dtd}\"\"\"\nparam n = '0'\nstart 'page'\na {{ text = //p\n{calls} }}")
}

#[test]
fn a_wrapper_that_calls_itself() {
    let up_to =
        |depth| calling(&format!("a = call self with n = substring($n + 1, 1 div ($n < {depth}))"));
    let deepest = run(&up_to(64), "<p>end").done();
    assert_eq!(deepest.stdout.matches("end").count(), 65);
    run(&up_to(65), "<p>end").ends_with(3, "calls nest more than 64 deep");
}

#[test]
fn a_wrapper_that_calls_itself_twice_or_with_ever_more() {
    let twice = "a = call self with n = concat($n, 'a')\nb = call self with n = concat($n, 'b')";
    run(&calling(twice), "<p>end").ends_with(3, "calls nest more than 64 deep");
    run(&calling("a = call self with n = concat($n, $n)"), "<p>end")
        .ends_with(3, "parameters are longer than the limit of 1 MiB");
}

#[test]
fn records() {
    let script = "all { list in //ul { item* = //li } }";
    let lists = run(script, "<ul></ul>".repeat(1997) + &"<li>x".repeat(1000));
    assert_eq!(lists.done().stdout.lines().count(), 1997);
    run("all { item* = //p => split('x') }", format!("<p>{}", "yx".repeat(2_000_000)))
        .ends_with(3, "more records and values than the limit of 2000000");
}

#[test]
fn text_that_multiplies() {
    let page = format!("<p>{}", "x".repeat(MIB));
    let doubled: String =
        (0..40).map(|it| format!("let v{} = concat($v{it}, $v{it})\n", it + 1)).collect();
    for rules in [
        format!("let v0 = string(//p)\n{doubled} text = $v40"),
        format!("text = //p => replace('x', '{}')", "y".repeat(10_000)),
        format!("text = //p => split('') => join('{}')", "y".repeat(10_000)),
        numbered("text# = string(//p)\n", 70),
    ] {
        run(&format!("all {{ {rules} }}"), &page)
            .ends_with(3, "more text than the limit of 64 MiB");
    }
}

#[test]
fn patterns() {
    let matching = |pattern| run(&format!("all {{ text = //p => match('{pattern}') }}"), "<p>end");
    assert_read(matching(r"\w{1,300}"));
    matching(r"(\w{999}){999}").ends_with(1, "compiles to more than the limit of 16 MiB");
}

#[test]
fn brackets() {
    let nested = |depth| {
        run(&format!("all {{ text = {}//p{} }}", "(".repeat(depth), ")".repeat(depth)), "<p>end")
    };
    assert_read(nested(30));
    nested(100_000).ends_with(1, "32");
}
