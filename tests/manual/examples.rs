//! The blocks that show a file.

use std::{error::Error, fs};

use wrapsmith_schema::Schema;
use wrapsmith_script::{Program, Script};
use wrapsmith_tests::Scratch;
use wrapsmith_watch::Watch;

use crate::{
    assert_none,
    markdown::{Block, files_in, pages},
};

#[test]
fn every_file_that_is_shown_can_be_read() {
    // A watch file opens its wrappers, so the sample's stand beside it.
    let scratch = Scratch::default();
    for file in files_in("sample-projects/watching") {
        fs::copy(&file, scratch.path("").join(file.file_name().unwrap())).unwrap();
    }
    let blocks = pages().into_iter().flat_map(|page| page.blocks);
    assert_none(blocks.filter_map(|block| {
        read(&block, &scratch).err().map(|fault| format!("{}: {fault}", block.place))
    }));
}

fn read(Block { kind, text, .. }: &Block, scratch: &Scratch) -> Result<(), Box<dyn Error>> {
    match kind.as_str() {
        "wrap" => {
            let script = Script::parse(text).map_err(|it| format!("{it:?}"))?;
            let schema = Schema::parse(&script.implied_dtd())?;
            Program::compile(&script, &schema).map_err(|it| format!("{it:?}"))?;
        }
        "dtd" => drop(Schema::parse(text)?),
        "watch" => drop(Watch::open(&scratch.write("shown.watch", text).path("shown.watch"))?),
        "json" => drop(serde_json::from_str::<serde_json::Value>(text)?),
        "xml" => {
            let mut reader = quick_xml::Reader::from_str(text);
            while reader.read_event()? != quick_xml::events::Event::Eof {}
        }
        "console" | "sh" | "text" | "rust" | "toml" | "xquery" => {}
        other => return Err(format!("`{other}` is no kind of block that is known").into()),
    }
    Ok(())
}
