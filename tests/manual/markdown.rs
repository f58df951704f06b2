//! The pages of the manual, and the parts of them that can be checked.

use std::{
    fs,
    path::{Path, PathBuf},
};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use wrapsmith_tests::checkout;

#[derive(Default)]
pub struct Page {
    pub file: PathBuf,
    pub blocks: Vec<Block>,
    pub inline_code: Vec<String>,
    /// Of links and pictures.
    pub targets: Vec<String>,
    pub anchors: Vec<String>,
}

pub struct Block {
    pub kind: String,
    pub text: String,
    /// As `file:line`.
    pub place: String,
}

pub fn pages() -> Vec<Page> {
    let folders = ["", "docs", "sample-projects", "sample-projects/watching"];
    let files = folders.into_iter().flat_map(files_in);
    files.filter(|file| file.extension().is_some_and(|it| it == "md")).map(Page::read).collect()
}

pub fn files_in(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(checkout().join(folder)).unwrap();
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.is_file());
    files.sort();
    files
}

pub fn shown(file: &Path) -> String {
    file.strip_prefix(checkout()).unwrap_or(file).display().to_string()
}

impl Page {
    fn read(file: PathBuf) -> Self {
        let source = fs::read_to_string(&file).unwrap();
        let (mut page, mut text) = (Self { file, ..Self::default() }, String::new());
        let mut kind = String::new();
        for (event, span) in Parser::new_ext(&source, Options::ENABLE_TABLES).into_offset_iter() {
            match event {
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&text)),
                Event::Start(Tag::CodeBlock(opening)) => {
                    text.clear();
                    kind = match opening {
                        CodeBlockKind::Fenced(kind) => kind.into_string(),
                        CodeBlockKind::Indented => String::new(),
                    };
                }
                Event::End(TagEnd::CodeBlock) => {
                    let line = source[..span.start].matches('\n').count() + 1;
                    let place = format!("{}:{line}", shown(&page.file));
                    page.blocks.push(Block { kind: kind.clone(), text: text.clone(), place });
                }
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.targets.push(dest_url.into_string());
                }
                Event::Code(code) => {
                    text.push_str(&code);
                    page.inline_code.push(code.into_string());
                }
                Event::Text(piece) => text.push_str(&piece),
                _ => {}
            }
        }
        page
    }
}

impl Block {
    /// A first line such as `# shop.watch` names the file that the block shows.
    pub fn file_name(&self) -> Option<&str> {
        let name = self.text.lines().next()?.strip_prefix("# ")?;
        (!name.contains(' ') && name.ends_with(&format!(".{}", self.kind))).then_some(name)
    }
}

/// As GitHub makes one of a heading.
fn anchor(heading: &str) -> String {
    let is_kept = |c: &char| c.is_alphanumeric() || " -_".contains(*c);
    heading.to_lowercase().chars().filter(is_kept).collect::<String>().replace(' ', "-")
}
