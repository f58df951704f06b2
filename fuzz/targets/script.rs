//! Any text as a script, an exported file, a rule, and a path in each notation; and what is printed back from them.
#![no_main]

use wrapsmith_fuzz::{compiled, placed};
use wrapsmith_schema::Schema;
use wrapsmith_script::{Notation, Params, RuleParts, Script, XPath, complete, with_line_feeds};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let text = &with_line_feeds(text);
    placed(XPath::parse(text), text);
    if let Some(parts) = placed(RuleParts::parse(text), text) {
        assert_eq!(RuleParts::parse(&parts.to_string()), Ok(parts));
    }
    for notation in [Notation::of(text), Notation::Norfolk, Notation::W4f] {
        let _ = notation.translate(text).inspect_err(|it| drop(it.render(text, "path")));
    }
    let Some(script) = placed(Script::parse(text), text) else { return };
    let _ = (script.start(&Params::new()), script.start_parts(), script.value_types());
    let Some((schema, program)) = compiled(&script) else { return };
    placed(program.xquery(), text);
    complete(text, text.floor_char_boundary(text.len() * 2 / 3), &schema, None);
    export(&script, &schema);
    edit(&script, &schema);
});

fn export(script: &Script, schema: &Schema) {
    let exported = script.exported(schema);
    assert_eq!(exported.fields(), script.fields());
    assert!(compiled(&exported).is_some(), "{}", exported.source());
}

fn edit(script: &Script, schema: &Schema) {
    for field in script.fields().iter().rev().take(3) {
        script.without_rule(field);
        if let Some(body) = script.rule(field) {
            let _ = script.with_rule(schema, field, body);
        }
    }
    for page in script.pages().iter().take(3) {
        let _ = script.view(schema, page.as_ref(), &[]);
        script.without_next(page.as_ref());
        page.iter().for_each(|follow| drop(script.without_follow(follow)));
    }
}
