use wrapsmith_tests::{Server, answer, members::html};

use super::{paragraphs, texts};

/// Has `form` at `/find`, and says of any other request what it was.
fn site(form: impl Into<Vec<u8>>, charset: &'static str) -> Server {
    let form = form.into();
    Server::new(move |visit| match visit.path.as_str() {
        "/robots.txt" => answer(404, &[], ""),
        "/find" | "/find?q=old&page=3" if visit.method == "GET" => {
            answer(200, &[&format!("Content-Type: text/html; charset={charset}")], &form)
        }
        _ => html(&[], "<p>Sent</p>"),
    })
}

/// The method, path, content type and body of the submission, with a fixed boundary.
fn sent(server: &Server, steps: &str) -> String {
    let scratch = paragraphs(&format!("start '{}/find?q=old&page=3'\n{steps}", server.address));
    assert_eq!(texts(&scratch.wrapsmith("run w --format json").done()), ["Sent"]);
    let visit = server.visits().pop().unwrap();
    let media =
        visit.head.lines().find_map(|line| line.strip_prefix("content-type: ")).unwrap_or_default();
    let mut body = String::from_utf8_lossy(&visit.body).into_owned();
    if let Some(boundary) = body.lines().next().filter(|_| media.starts_with("multipart")) {
        body = body.replace(boundary, "--B");
    }
    format!("{} {} {} {body}", visit.method, visit.path, media.split(';').next().unwrap())
        .trim_end()
        .into()
}

#[test]
fn a_get_form_replaces_the_old_query_whole_and_sends_no_disabled_input() {
    let server =
        site("<form><input name=q value=old><input name=page value=3 disabled></form>", "utf-8");
    assert_eq!(sent(&server, "submit with q = 'new town'"), "GET /find?q=new+town");
}

const EVERY_CONTROL: &str = "<base href='/app/'><form id=f action='go?old=1' ATTRIBUTES novalidate>
<input type=hidden name=token value='a b&amp;c'><input type=hidden name=_charset_>
<input name=q dirname=q.dir><input name='a\"b' value='one
line'><input value=nameless><input type=email name=mail value=' a@b.example '>
<input type=range name=range max=7><input type=color name=colour><input type=file name=file>
<textarea name=note>
two
lines</textarea>
<input type=hidden name=pets value=0><input type=checkbox name=pets value=1>
<input type=checkbox name=plain checked><input type=checkbox name=off>
<input type=checkbox name=tag value=a checked><label><input type=checkbox name=tag value=b> Bar</label>
<input type=radio name=r value=1 checked><input type=radio name=r value=2 checked>
<select name=first><option disabled>No<option>  The   first </select>
<select name=none size=3><option>a</select>
<select name=last><option selected>a<option selected>b</select>
<select name=many multiple><option value=1>One<optgroup disabled><option selected>x</optgroup><option value=3>Three</select>
<fieldset disabled><legend><input name=legend value=1></legend><input name=inside value=1></fieldset>
<input name=elsewhere form=other value=1><button type=button name=idle value=1>Idle</button>
<button name=go value=first>First</button><input type=submit name=go value=Second>
</form><input name=outside form=f value=1><form id=other></form>";

const FILLING: &str = "with q = 'Café €5 漢', pets = 'yes', tag = 'Bar', many = ('3', 'one')";

#[test]
fn every_kind_of_control_is_sent_as_the_standard_says() {
    let server = site(EVERY_CONTROL.replace("ATTRIBUTES", "method=post"), "utf-8");
    let body = "token=a+b%26c&_charset_=UTF-8&q=Caf%C3%A9+%E2%82%AC5+%E6%BC%A2&q.dir=ltr&a%22b=oneline\
        &mail=a%40b.example&range=4&colour=%23000000&file=&note=two%0D%0Alines&pets=0&pets=1&plain=on&tag=b&r=2\
        &first=The+first&last=b&many=1&many=3&legend=1&go=first&outside=1";
    let wanted = format!("POST /app/go?old=1 application/x-www-form-urlencoded {body}");
    assert_eq!(sent(&server, &format!("submit {FILLING}")), wanted);
}

#[test]
fn chromium_sends_the_same() {
    let table = "<table><form method=post action=go><tr><td><input name=q><input type=image name=at>\
                 <button name=b formaction=other formmethod=get>B</button></td></tr></form></table>";
    let every = |attributes| EVERY_CONTROL.replace("ATTRIBUTES", attributes);
    let cases = [
        (every("method=get"), "windows-1252", format!("submit {FILLING}")),
        (
            every("method=post enctype=multipart/form-data"),
            "utf-8",
            format!("submit //input[@value='Second'] {FILLING}"),
        ),
        (
            every("method=POST enctype=text/plain accept-charset=shift_jis"),
            "utf-8",
            format!("submit //form {FILLING}"),
        ),
        (table.into(), "utf-8", "submit //button with q = 'x'".into()),
    ];
    for (form, charset, step) in cases {
        let server = site(form, charset);
        assert_eq!(sent(&server, &step), sent(&server, &format!("render\n{step}")), "{step}");
    }
}

#[test]
fn a_form_that_has_changed_does_not_fit() {
    let server = site(
        "<form><input name=place><select name=stars><option value=3>Three</select></form>",
        "utf-8",
    );
    let run = |step: &str| {
        paragraphs(&format!("start '{}/find'\n{step}", server.address)).wrapsmith("run w")
    };
    run("submit with town = 'x'")
        .ends_with(3, "no form has the field `town`; the page's fields are place, stars");
    run("submit with stars = 9")
        .ends_with(3, "cannot choose \"9\": the form's field `stars` has no such choice");
    run("submit //nav with place = 'x'").ends_with(3, "finds no form or button");
    assert!(server.paths().iter().all(|path| !path.contains('?')), "nothing was submitted");
}

#[test]
fn a_post_that_failed_is_not_repeated() {
    let server = Server::new(|visit| match visit.method.as_str() {
        "POST" => answer(500, &[], ""),
        _ => html(&[], "<form method=post><input name=q></form>"),
    });
    paragraphs(&format!("start '{}/'\nsubmit with q = 1", server.address))
        .wrapsmith("run w")
        .ends_with(4, "500");
    assert_eq!(server.visits().iter().filter(|visit| visit.method == "POST").count(), 1);
}

#[test]
fn cookies_last_through_redirects_and_with_the_setting_from_page_to_page() {
    let server = Server::new(|visit| match (visit.path.as_str(), visit.cookie("seen")) {
        ("/", None) => answer(302, &["Location: /", "Set-Cookie: seen=1"], ""),
        ("/", Some(_)) => html(&[], "<p>One</p><a href=/two>Next</a>"),
        (_, cookie) => html(&[], &format!("<p>Two {}</p>", cookie.unwrap_or("anew"))),
    });
    for (setting, second) in [("", "Two anew"), ("cookies", "Two 1")] {
        let scratch = paragraphs(&format!("start '{}/'\n{setting}\nnext //a", server.address));
        for _ in 0..2 {
            let run = scratch.wrapsmith("run w --format json --cache c --max-age 1h");
            assert_eq!(texts(&run.done()), ["One", second]);
        }
    }
}

#[test]
fn steps_in_the_wrong_place_are_refused() {
    let faults = [
        ("submit with p = secret password", "only a `login` can use a secret"),
        ("more //button", "this step needs a browser"),
        ("login 'https://a.example/' {\n}", "this login submits no form"),
        ("login 'in.html' { submit with a = 1 }", "expected an http or https address"),
        ("submit with a = $town", "there is no parameter `town`"),
        ("render\nclick 'Accept'", "`click`"),
    ];
    for (steps, message) in faults {
        paragraphs(steps).wrapsmith("run w").ends_with(1, message);
    }
}

#[test]
fn a_post_is_sent_again_only_if_the_server_turned_it_away() {
    for (headers, posts) in [(&["Retry-After: 0"][..], 2), (&[], 1)] {
        let server = Server::new(move |visit| match visit.path.as_str() {
            "/order" if visit.earlier == 0 => answer(503, headers, ""),
            _ => html(&[], "<form method=post action=/order><input name=q></form><p>Done</p>"),
        });
        paragraphs(&format!("start '{}/'\nsubmit with q = 'tea'", server.address))
            .wrapsmith("run w");
        assert_eq!(server.paths().iter().filter(|it| *it == "/order").count(), posts);
    }
}
