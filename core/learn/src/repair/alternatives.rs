//! Keeps the old rules beside the new, for a site that serves both layouts.

use wrapsmith_page::Page;
use wrapsmith_schema::{Field, Schema};
use wrapsmith_script::{Diagnostic, Params, Program, RuleParts, Script};

/// The `new` script, with each rule of `old` that it replaced as an alternative. One that would
/// change the output for any of the `pages` is left out.
pub fn with_old_rules(
    old: &Script,
    new: &Script,
    schema: &Schema,
    pages: &[&Page],
) -> Result<Script, Diagnostic> {
    let output = |script: &Script| -> Result<Vec<_>, Diagnostic> {
        let program = Program::compile(script, schema)?;
        Ok(pages.iter().map(|page| program.run(page, &Params::new())).map(|it| it.root).collect())
    };
    let (wanted, mut script) = (output(new)?, new.clone());
    for field in new.fields().iter().filter_map(|path| schema.field(path)) {
        let Some((before, now)) =
            old.rule(&field.path).zip(new.rule(&field.path)).filter(|(a, b)| a != b)
        else {
            continue;
        };
        let both = script.with_rule(schema, &field.path, &either(&field, now, before)?)?;
        if output(&both)? == wanted {
            script = both;
        }
    }
    Ok(script)
}

fn either(field: &Field, new: &str, old: &str) -> Result<String, Diagnostic> {
    if field.is_block() {
        return Ok(format!("{new} | {old}"));
    }
    let (mut new, old) = (RuleParts::parse(new)?, RuleParts::parse(old)?);
    for source in &mut new.sources {
        source.conversions.retain(|filter| !filter.starts_with("default"));
    }
    new.sources.extend(old.sources);
    new.sources.dedup();
    // An annotation holds for every alternative, so it stays only if both layouts have it.
    new.annotation = new.annotation.filter(|label| Some(label) == old.annotation.as_ref());
    Ok(new.to_string())
}
