//! What several targets check.

use std::{fs, path::PathBuf};

use wrapsmith_schema::{Element, Format, Layout, Renderer, Schema, TableOptions};
use wrapsmith_script::{Diagnostic, Program, Script};

/// A fault must have its place in the text, and must print.
pub fn placed<T>(result: Result<T, Diagnostic>, text: &str) -> Option<T> {
    let check = |fault: &Diagnostic| {
        assert!(text.get(fault.span.clone()).is_some(), "{fault:?}");
        assert!(fault.render(text, "fuzz.wrap").starts_with("error: "));
    };
    result.inspect_err(check).ok()
}

/// A script with the DTD that is inside it, or else with the one that it implies.
pub fn compiled(script: &Script) -> Option<(Schema, Program)> {
    let schema = match script.schema() {
        Some(wrapsmith_script::SchemaSource::Inline { text, .. }) => Schema::parse(text),
        _ => Schema::parse(&script.implied_dtd()),
    };
    let schema = schema.ok()?;
    let program = placed(Program::compile(script, &schema), script.source())?;
    Some((schema, program))
}

/// Writes a page's output in each format, and has another library read the XML and the JSON.
pub fn write_all(schema: &Schema, root: &Element, options: &TableOptions, with_workbook: bool) {
    let written = |format| {
        Renderer::new(schema, format, Layout::OneRoot).with_table(options.clone()).document(root)
    };
    let xml = String::from_utf8(written(Format::Xml).unwrap()).unwrap();
    assert!(xml.chars().all(|it| it >= ' ' || "\t\n\r".contains(it)), "{xml:?}");
    let mut reader = quick_xml::Reader::from_str(&xml);
    while reader.read_event().unwrap() != quick_xml::events::Event::Eof {}
    let json = written(Format::Json).unwrap();
    serde_json::from_slice::<serde::de::IgnoredAny>(&json).unwrap();
    written(Format::JsonLines).unwrap();
    written(Format::Csv).unwrap();
    if with_workbook {
        // A workbook refuses what Excel cannot hold.
        drop(written(Format::Xlsx));
    }
}

/// Writes a file for a reader that takes a path, into a folder of this target's own.
pub fn scratch_file(name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let folder = std::env::current_exe().unwrap().with_extension("scratch");
    let path = folder.join(name);
    // A file that is cut and written again goes to the disk at once, which a new one does not.
    let _ = fs::remove_file(&path);
    fs::create_dir_all(folder).and_then(|()| fs::write(&path, content)).unwrap();
    path
}
