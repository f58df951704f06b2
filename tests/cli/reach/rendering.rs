use std::time::Duration;

use wrapsmith_tests::{
    Server, answer,
    drawn::DrawnSite,
    members::{PASSWORD, USER, html, records, secrets_for},
};

use super::{finish, guide, paragraphs, texts};

const RUN: &str = "run w --format json";
const MORE: &str = "more //button[. = 'Load more']";

/// The wrapper for the names on a list of the drawn site.
fn names(site: &DrawnSite, path: &str, step: &str) -> wrapsmith_tests::Scratch {
    let scratch = paragraphs("");
    let steps = format!("start '{}{path}'\nrender\n{step}", site.server.address);
    scratch.write("w/wrapper.wrap", format!("{steps}\nall {{\n  p in //h3 {{ text = . }}\n}}\n"));
    scratch
}

fn page(body: &'static str) -> Server {
    Server::new(move |visit| if visit.path == "/" { html(&[], body) } else { answer(404, &[], "") })
}

fn rendered(server: &Server, steps: &str) -> wrapsmith_tests::Scratch {
    paragraphs(&format!("start '{}/'\nrender\n{steps}", server.address))
}

#[test]
fn load_more_and_drawn_pages_give_exactly_the_records() {
    let site = DrawnSite::default();
    assert_eq!(guide(&site.script("/city/0", MORE)).wrapsmith(RUN).done().json(), records([0]));
    assert_eq!(site.server.paths().iter().filter(|it| *it == "/guide.js").count(), 1);
}

#[test]
fn a_page_that_names_no_encoding_is_read_as_without_a_browser() {
    for body in ["<p>Café €5".as_bytes(), b"<p>Caf\xe9 \x805"] {
        let server = Server::new(move |_| answer(200, &["Content-Type: text/html"], body));
        assert_eq!(texts(&rendered(&server, "").wrapsmith(RUN).done()), ["Café €5"]);
    }
}

#[test]
fn scrolling_goes_to_the_end_or_as_far_as_max_pages() {
    let scratch = names(&DrawnSite::default(), "/feed/0", "scroll");
    assert_eq!(texts(&scratch.wrapsmith(RUN).done()).len(), 15);
    assert_eq!(texts(&scratch.wrapsmith(&format!("{RUN} --max-pages 2")).done()).len(), 12);
}

#[test]
fn a_portion_that_fails_is_asked_for_again_or_reported() {
    let failing = |status, times| {
        DrawnSite::new(move |it| {
            (it.path == "/api/list/0-6" && it.earlier < times).then(|| answer(status, &[], ""))
        })
    };
    assert_eq!(texts(&names(&failing(503, 1), "/city/0", MORE).wrapsmith(RUN).done()).len(), 15);
    for status in [500, 403] {
        let run = names(&failing(status, 9), "/city/0", MORE).wrapsmith("run w --retries 1");
        run.ends_with(4, &format!("/api/list/0-6: the server answered with HTTP status {status}"));
    }
}

#[test]
fn a_list_that_cannot_be_had_whole_does_not_fit() {
    names(&DrawnSite::default(), "/city/0", "more //a[@id='more']")
        .wrapsmith(RUN)
        .ends_with(3, "`more` finds no button, but the page has one that says \"Load more\"");
    let pager = page(
        "<div id=list></div><button onclick='turn()'>On</button><script>let at = 0;
         function turn() { list.innerHTML = [1, 2, 3, 4].map(() => `<p>${at++}</p>`).join('') } turn()</script>",
    );
    rendered(&pager, "more //button").wrapsmith(RUN).ends_with(3, "drops earlier records");
}

#[test]
fn steps_wait_click_and_fill_what_only_scripts_handle() {
    let server = page(
        "<div id=app></div><script>
         alert('Welcome');
         setTimeout(() => app.innerHTML = '<div><div id=tab>Search</div></div>', 3500);
         app.onclick = ({ target }) => {
           if (target.id == 'tab') app.innerHTML = '<input placeholder=Town><x-list></x-list>';
         };
         app.onkeydown = ({ key, target }) => key == 'Enter' && setTimeout(() => {
           app.lastChild.attachShadow({ mode: 'open' }).innerHTML = `<p>Found ${target.value}</p>`;
         }, 3500);
         </script>",
    );
    let steps = "click //div[. = 'Search']\nsubmit with Town = 'Elm'\nwait //p";
    assert_eq!(texts(&rendered(&server, steps).wrapsmith(RUN).done()), ["Found Elm"]);
    rendered(&page("<p>Nothing more</p>"), "wait //table")
        .wrapsmith("run w --timeout 3")
        .ends_with(3, "waited 3 seconds in vain for //table");
}

#[test]
fn a_page_that_never_rests_is_still_taken() {
    let server = page("<p>Tea</p><b></b><script>(function tick() {
        document.querySelector('b').textContent = Date.now(); fetch('/poll'); setTimeout(tick, 50) })();
        fetch('/socket.io/?transport=polling')</script>");
    assert_eq!(texts(&rendered(&server, "").wrapsmith(RUN).done()), ["Tea"]);
    assert!(!server.paths().iter().any(|path| path.contains("socket")));
}

#[test]
fn the_browser_is_as_polite_as_a_plain_fetch() {
    let site = DrawnSite::default();
    names(&site, "/city/0", MORE)
        .wrapsmith("run w --delay 700ms --user-agent Tester -H X-Key:7")
        .done();
    let visits = site.server.visits();
    assert_eq!(site.server.paths()[..3], ["/robots.txt", "/city/0", "/guide.js"]);
    assert!(
        visits
            .iter()
            .all(|it| it.head.contains("user-agent: tester") && it.head.contains("x-key: 7"))
    );
    assert!(visits[5].time - visits[1].time > Duration::from_secs(2), "{visits:?}");

    for (rule, page) in [("/city", "/city/0"), ("/api", "/api/list/0-0")] {
        let site = DrawnSite::new(move |it| {
            (it.path == "/robots.txt")
                .then(|| answer(200, &[], format!("User-agent: *\nDisallow: {rule}")))
        });
        names(&site, "/city/0", "")
            .wrapsmith(RUN)
            .ends_with(4, &format!("{page}: the site's robots.txt forbids it"));
        assert!(!site.server.paths().contains(&page.into()));
    }
}

#[test]
fn a_login_by_script_keeps_its_token_for_the_other_pages() {
    let server = Server::new(|visit| {
        match visit.path.as_str() {
        "/in" => html(
            &[],
            "<input id=u><input id=p type=password><button>Go</button><script>
             document.querySelector('button').onclick = async () => {
               const reply = await fetch('/token', { method: 'POST', body: `${u.value} ${p.value}` });
               if (reply.ok) { localStorage.token = await reply.text(); document.body.innerHTML = 'Hello' }
             }</script>",
        ),
        "/token" if visit.body == format!("{USER} {PASSWORD}").as_bytes() => answer(200, &[], "t0ken"),
        "/" => html(
            &[],
            "<p></p><script>fetch('/data', { headers: { Authorization: localStorage.token } })
               .then((it) => it.text()).then((it) => document.querySelector('p').append(it))</script>",
        ),
        "/data" if visit.head.contains("authorization: t0ken") => answer(200, &[], "For members"),
        _ => answer(401, &[], ""),
    }
    });
    let steps = "render\nsubmit //button with u = secret user, p = secret password";
    let scratch = rendered(&server, &format!("login '{}/in' {{\n{steps}\n}}", server.address));
    let run = |password| finish(scratch.command(RUN).envs(secrets_for(&server, password)));
    assert_eq!(texts(&run(PASSWORD).done()), ["For members"]);
    run("a wrong one").ends_with(1, "the login was refused");
}

#[test]
fn without_a_browser_only_render_fails() {
    let server = page("<p>Tea</p>");
    let scratch = rendered(&server, "");
    let run = |arguments, setting| {
        finish(scratch.command(arguments).env("PATH", "").env("WRAPSMITH_CHROMIUM", setting))
    };
    run(RUN, "").ends_with(1, "`render` needs Chromium or Chrome, and none is on PATH");
    run(RUN, "/no/such/browser").ends_with(1, "WRAPSMITH_CHROMIUM names /no/such/browser");
    run(RUN, "/bin/false").ends_with(1, "cannot start the browser");
    scratch.write("saved.html", "<p>Saved</p>");
    assert_eq!(texts(&run("run w saved.html --format json", "").done()), ["Saved"]);
}

#[test]
fn a_page_gets_over_forbidden_data_only_if_its_records_are_shown_to_be_whole() {
    for (path, refusal) in [("/cart", "robots.txt forbids it"), ("/shut", "status 403")] {
        let server = Server::new(move |visit| match visit.path.as_str() {
            "/robots.txt" => answer(200, &[], "User-agent: *\nDisallow: /cart"),
            "/shut" => answer(403, &[], ""),
            "/" => html(
                &[],
                &format!("<div><p>Tea</p><p>Jam</p></div><script>fetch('{path}')</script>"),
            ),
            _ => html(&[], &format!("<div></div><script>fetch('{path}')</script>")),
        });
        let scratch = rendered(&server, "");
        scratch.wrapsmith(RUN).ends_with(3, refusal).ends_with(3, "--approve");
        scratch.wrapsmith("check w --approve").done();
        assert_eq!(texts(&scratch.wrapsmith(RUN).done()), ["Tea", "Jam"]);
        scratch.wrapsmith(&format!("{RUN} {}/empty", server.address)).ends_with(4, refusal);
        assert!(!server.paths().contains(&"/cart".into()));
    }
}

#[test]
fn workers_blobs_and_half_an_emoji_pass_through_the_relay() {
    let server = Server::new(|visit| match visit.path.as_str() {
        "/" => html(
            &[],
            "<body><script>
             const show = (text) => document.body.insertAdjacentHTML('beforeend', `<p>${text}</p>`);
             alert('\\ud83d');
             new Worker('/worker.js').onmessage = ({ data }) =>
               fetch('/echo', { method: 'POST', body: new Blob([data, ' for two']) })
                 .then((it) => it.text()).then(show);
             </script>",
        ),
        "/worker.js" => answer(
            200,
            &["Content-Type: text/javascript"],
            "fetch('/data').then((it) => it.text()).then((it) => postMessage(it))",
        ),
        "/data" => answer(200, &[], "Tea"),
        _ => answer(200, &[], &visit.body),
    });
    assert_eq!(texts(&rendered(&server, "wait //p").wrapsmith(RUN).done()), ["Tea for two"]);
}

#[test]
fn the_browser_and_plain_requests_see_each_others_changes_to_cookies() {
    let server = Server::new(|visit| {
        let sent = visit.head.lines().find_map(|it| it.strip_prefix("cookie: ")).unwrap_or("");
        let mut sent: Vec<_> = sent.split("; ").collect();
        sent.sort();
        let (headers, script): (&[&str], _) = match visit.path.as_str() {
            "/1" => (&["Set-Cookie: a=1", "Set-Cookie: b=1", "Set-Cookie: c=1"], ""),
            "/2" => (&["Set-Cookie: a=2"], "document.cookie = 'b=; Max-Age=0'"),
            "/3" => (&["Set-Cookie: a=1", "Set-Cookie: c=; Max-Age=0"], ""),
            _ => (&[], ""),
        };
        html(headers, &format!("<p>{}</p><script>{script}</script>", sent.join(" ")))
    });
    let scratch = paragraphs("");
    let script = format!(
        "start '{}/1'\ncookies\nall {{\nfollow '/2' {{\nrender\ntwo = //p\nfollow '/3' {{\nthree = //p
         follow '/4' {{\nrender\nfour = //p\n}}\n}}\n}}\n}}",
        server.address
    );
    let seen = scratch.write("w/wrapper.wrap", script).wrapsmith(RUN).done().json();
    assert_eq!(
        seen,
        serde_json::json!([{ "two": "a=1 b=1 c=1", "three": "a=2 c=1", "four": "a=1" }])
    );
}
