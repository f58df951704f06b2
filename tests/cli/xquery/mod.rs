//! Exported queries, run in BaseX and Saxon beside the engine.

mod filters;
mod layout;
mod paths;

use std::{fs, process::Command};

use wrapsmith_tests::{Finished, Scratch, checkout};

/// Wrappers with pages, which one start of each processor runs.
#[derive(Default)]
struct Cases {
    scratch: Scratch,
    count: usize,
}

impl Cases {
    fn add(&mut self, script: &str, page: &str) {
        self.count += 1;
        let (name, scratch) = (self.count, &self.scratch);
        scratch.write(&format!("{name}.wrap"), script).write(&format!("{name}.html"), page);
        let page = format!("{name}.html --base https://guide.example/a/b.html?c");
        let mut run = scratch.command(&format!("run {name}.wrap {page}"));
        run.args(script.contains("$given").then_some("--param=given=by <the> caller"));
        let run = Finished::from(run.output().unwrap());
        assert!(
            matches!(run.status, Some(0 | 3)) && run.stdout.matches("</").count() > 1,
            "{run:#?}"
        );
        scratch.write(&format!("{name}.run"), run.stdout);
        scratch.write(
            &format!("{name}.xml"),
            scratch.wrapsmith(&format!("tree {page}")).done().stdout,
        );
        scratch.wrapsmith(&format!("export {name}.wrap --xquery -o {name}.xq")).done();
    }

    /// Each line of `rules` is the rule of a repeating field, in a block for each of `records`.
    fn add_rules(&mut self, records: &str, rules: &str, page: &str) {
        let rules = rules.lines().map(str::trim).filter(|rule| !rule.is_empty()).zip(1..);
        let fields: String = rules.map(|(rule, line)| format!("line{line}* = {rule}\n")).collect();
        self.add(
            &format!("param given = ''\npage {{\nrecord in {records} {{\n{fields}}}\n}}"),
            page,
        );
    }

    #[track_caller]
    fn java(&self, library: &str, arguments: impl IntoIterator<Item = String>) -> String {
        let mut java = Command::new("java");
        java.current_dir(self.scratch.path(""))
            .args(["-XX:TieredStopAtLevel=1", "-Dorg.basex.path=basex"]);
        let java = java.arg("-cp").arg(format!("/usr/share/java/{library}.jar")).args(arguments);
        let finished = Finished::from(java.output().expect("Java is installed"));
        assert_eq!(finished.status, Some(0), "{finished:#?}");
        finished.stdout
    }

    #[track_caller]
    fn assert_same_records(&self) {
        let own = |name| format!("{}/tests/cli/xquery/{name}", checkout().display());
        let names = || (1..=self.count).map(|name| name.to_string());
        self.java("Saxon-HE", [own("Saxon.java")].into_iter().chain(names()));
        let folder = format!("-bfolder={}", self.scratch.path("").display());
        self.java("basex", ["org.basex.BaseX".into(), "-w".into(), folder, own("compare.xq")]);
        let differences =
            names().flat_map(|name| ["Saxon", "BaseX"].map(|it| self.difference(&name, it)));
        let differences: String = differences.flatten().collect();
        assert!(differences.is_empty(), "{differences}");
    }

    fn difference(&self, name: &str, processor: &str) -> Option<String> {
        let [wanted, found] =
            ["wanted", processor].map(|it| self.scratch.read(&format!("{name}.{it}")));
        let same = wanted.lines().zip(found.lines()).take_while(|(a, b)| a == b).count();
        let near = |text: &str| text.lines().skip(same).take(3).collect::<Vec<_>>().join("\n  ");
        let [ours, theirs] = [&wanted, &found].map(|it| near(it));
        (wanted != found)
            .then(|| format!("case {name}, the engine:\n  {ours}\n{processor}:\n  {theirs}\n"))
    }
}

#[test]
fn queries_give_the_records_of_the_engine() {
    let mut cases = Cases::default();
    for project in ["hotel-guide", "price-table", "video-shop"] {
        let folder = checkout().join("sample-projects").join(project);
        let script = cases.scratch.command("export").arg(&folder).output().unwrap();
        let script = Finished::from(script).done().stdout;
        for page in fs::read_dir(folder.join("site")).unwrap().map(|entry| entry.unwrap().path()) {
            if page.extension().is_some_and(|it| it == "html") {
                cases.add(&script, &fs::read_to_string(page).unwrap());
            }
        }
    }
    paths::add(&mut cases);
    layout::add(&mut cases);
    filters::add(&mut cases);
    cases.assert_same_records();

    // The manual's command, on the first sample.
    let saxon =
        cases.java("Saxon-HE", ["net.sf.saxon.Query", "-s:1.xml", "-q:1.xq"].map(String::from));
    let lines = |xml: &str| xml.lines().map(|line| line.trim().to_owned()).collect::<Vec<_>>();
    assert_eq!(lines(&saxon), lines(&cases.scratch.read("1.run")));
}

fn export(script: &str) -> Finished {
    Scratch::default().write("w.wrap", script).wrapsmith("export w.wrap --xquery")
}

#[test]
fn a_query_reads_like_its_rules_and_holds_only_the_helpers_that_it_uses() {
    let query = export("shop { item in //li[has-class('on')] { name = b } }").done().stdout;
    assert!(query.contains("for $item in $page//li[local:has-class(., 'on')]"), "{query}");
    assert!(query.contains("let $name := local:values($item/b) => head()"), "{query}");
    assert!(query.contains("function local:has-class(") && !query.contains("local:column"));
    let query = export("shop { town = //b annotation 'Town:' }").done().stdout;
    assert!(query.contains("$page//b[local:is-labelled(., 'Town:')]"), "{query}");
}

#[test]
fn what_xquery_cannot_express_is_refused_by_name() {
    for (script, name) in [
        ("next //a\nr { a = b }", "`next`"),
        ("r { follow //a { a = b } }", "`follow`"),
        ("r { r = call self on //a }", "`call`"),
        ("r { a = css('b.c') }", "`css()`"),
        ("r { a = json()/b }", "`json()`"),
        ("r { a = fetch-time() }", "`fetch-time()`"),
        ("r { a = b => no-footnotes }", "`no-footnotes`"),
        (r"r { a = b => match('\bc') }", "a word boundary"),
        ("r { a = b => split(' *') }", "a search with a pattern that matches an empty text"),
        ("r { dc:title = b }", "`dc:title`"),
    ] {
        let refused = export(script).ends_with(1, &format!("XQuery cannot express {name}"));
        assert!(refused.stdout.is_empty() && refused.stderr.contains("w.wrap:1:"), "{refused:#?}");
    }
}

#[test]
fn any_page_is_written_as_well_formed_xml() {
    let page = format!(
        "<!-- a --- b -\u{1}--><p xmlns='urn:x' xmlns:a=b a:b='<\"&amp;\t' 1=2 \"=3 é=4 {0}a=1 {0}b=2>\
         ]]>\u{B}\u{1A}\u{FFFF}&#13;<o:p><a<b><a href='?>'></a><!----->{1}",
        "é".repeat(2000),
        "<i>".repeat(4000)
    );
    let scratch = Scratch::default();
    for page in [&page, r#"{"": 1, "a b": [[]], "@t": ["\u0000", "x"], "xml": {"@xmlns": "u"}}"#] {
        scratch.write("page.xml", scratch.write("page", page).wrapsmith("tree page").done().stdout);
        let mut xmllint = Command::new("xmllint");
        let judged = xmllint.args(["--noout", "--huge"]).arg(scratch.path("page.xml")).output();
        Finished::from(judged.unwrap()).done();
    }
}
