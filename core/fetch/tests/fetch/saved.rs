use std::fs;

use wrapsmith_fetch::{Assets, Document, FetchError, Fetcher, Source, Target};
use wrapsmith_page::Page;

use crate::server::{Server, answer, fetcher, gzip};

/// Laid out as Chromium writes one.
fn archive(site: &str) -> String {
    let part = |headers: &str, body: &str| format!("------B--x----\n{headers}\n\n{body}\n");
    let parts = [
        part(
            &format!(
                "Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\nContent-Location: {site}/a/"
            ),
            "<meta charset=3D\"windows-1252\"><link rel=3Dstylesheet href=3D\"cid:css-1@mhtml.blink\"><h1>Caf=E9 No=\nir</h1>\
             <img src=3Dmug><img src=3D/absent.png><img src=3Dlogo.png>",
        ),
        part(
            "Content-Type: text/css\nContent-Location: cid:css-1@mhtml.blink",
            "h1 { background: url(dot.gif) }",
        ),
        part(
            &format!(
                "Content-Type: image/png\nContent-Transfer-Encoding: base64\nContent-Location: {site}/a/\n mug"
            ),
            "bXVn",
        ),
        part(&format!("Content-Type: image/gif\nContent-Location: {site}/a/dot.gif"), "dot"),
        part("Content-Type: text/html\nContent-ID: <frame-2@mhtml.blink>", "<h1>Advert</h1>"),
    ];
    let head = "From: <Saved by Blink>\nMIME-Version: 1.0\nContent-Type: multipart/related;\n\ttype=\"text/html\";\n\
                \tboundary=\"----B--x----\"\n\n\n";
    format!("{head}{}------B--x------\n", parts.concat()).replace('\n', "\r\n")
}

fn open(fetcher: &Fetcher, name: &str, content: &[u8]) -> Result<(Page, Assets), FetchError> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("shop_files")).unwrap();
    for (file, content) in [(name, content), ("logo.png", b"logo"), ("shop_files/photo", b"photo")]
    {
        fs::write(folder.path().join(file), content).unwrap();
    }
    let source = Source::File(folder.path().join(name));
    let document = fetcher.fetch(&source)?;
    let page = Page::parse(&document.bytes, &document.origin).unwrap();
    let assets = fetcher.gather_assets(&source, &document, &page);
    Ok((page, assets))
}

#[test]
fn an_archive_gives_its_page_address_and_assets_and_reaches_nothing_else() {
    let site = Server::new(|_| answer(200, &[], "remote"));
    let text = archive(&site.address);
    for content in [
        text.clone().into(),
        text.replace('\r', "").into(),
        format!("\u{FEFF}{text}").into(),
        gzip(text.as_bytes()),
    ] {
        let (page, assets) = open(&Fetcher::default(), "shop.mhtml", &content).unwrap();
        assert_eq!(page.root().text(), "Café Noir");
        assert_eq!(page.resolve("b"), format!("{}/a/b", site.address));
        let files: Vec<_> = assets
            .files
            .iter()
            .map(|(name, bytes)| format!("{name} {}", String::from_utf8_lossy(bytes)))
            .collect();
        assert_eq!(files, ["1.css h1 { background: url(\"3.gif\") }", "2.png mug", "3.gif dot"]);
    }
    assert_eq!(site.paths(), [""; 0]);
}

#[test]
fn a_given_base_outranks_the_archives_address() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, archive("https://shop.example")).unwrap();
    let base = "https://other.example/".parse().unwrap();
    let Document { origin, .. } = Fetcher::default()
        .get(&Target::named(Source::File(file.path().into()), Some(&base)))
        .unwrap();
    assert_eq!(origin.address, Some(base));
}

#[test]
fn a_page_in_gzip_keeps_its_companion_folder() {
    let content = [gzip(b"<p>One <img src=shop_files/photo>"), gzip(b"two")].concat();
    let (page, assets) = open(&Fetcher::default(), "shop.html.gz", &content).unwrap();
    assert_eq!(page.root().text(), "One two");
    assert_eq!(&**assets.for_link("shop_files/photo").unwrap().bytes, b"photo");
}

#[test]
fn a_file_that_is_cut_short_or_swells_is_refused() {
    let failure = |content: &[u8]| {
        open(&fetcher(|it| it.max_bytes = 1 << 20), "a.html", content).unwrap_err().to_string()
    };
    let text = archive("https://shop.example");
    assert_eq!(failure(&text.as_bytes()[..380]), "this MHTML file is damaged: it is cut short");
    assert_eq!(failure(&gzip(text.as_bytes())[..99]), "this gzip file is damaged: it is cut short");
    assert_eq!(failure(&gzip(&vec![b' '; 2 << 20])), "larger than the limit of 1 MiB");
    assert_eq!(
        failure(text.replace("text/html", "text/plain").as_bytes()),
        "this MHTML file is damaged: it holds no web page"
    );
}
