use wrapsmith_tests::{
    Scratch, Server, answer,
    members::{MembersSite, html, records, secrets_for, towns},
};

use super::{as_member, finish, guide, paragraphs};

const RUN: &str = "run w --format json";

fn with_towns(scratch: &Scratch, count: usize) {
    scratch.write(
        "towns.csv",
        towns().take(count).fold("town\n".to_owned(), |all, it| all + &it + "\n"),
    );
}

#[test]
fn one_login_serves_all_searches_though_the_site_remembers_only_the_last() {
    let site = MembersSite::default();
    let scratch = guide(&site.script());
    with_towns(&scratch, 25);
    let run = finish(&mut as_member(&scratch, &site.server, &format!("{RUN} --params towns.csv")));
    assert_eq!(run.done().json(), records(0..25));
    assert_eq!(site.books.lock().unwrap().logins, 1);
    assert_eq!(site.server.visits().iter().filter(|it| it.method == "POST").count(), 26);
}

#[test]
fn searches_that_run_side_by_side_keep_their_own_pages() {
    let site = MembersSite::default();
    let scratch = guide(&site.script());
    with_towns(&scratch, 6);
    finish(&mut as_member(&scratch, &site.server, "run w --params towns.csv --output {town}.json"))
        .done();
    for (number, town) in towns().take(6).enumerate() {
        let written: serde_json::Value = scratch.read(&format!("{town}.json")).parse().unwrap();
        assert_eq!(written, records([number]));
    }
}

#[test]
fn a_login_that_expires_is_made_again() {
    let site = MembersSite::default();
    site.books.lock().unwrap().allowance = Some(14);
    assert_eq!(
        finish(&mut as_member(&guide(&site.script()), &site.server, RUN)).done().json(),
        records([0])
    );
    assert!(site.books.lock().unwrap().logins > 1);
}

#[test]
fn an_expired_login_that_cannot_be_renewed_is_reported_as_that() {
    let site = MembersSite::default();
    {
        let mut books = site.books.lock().unwrap();
        (books.allowance, books.most_logins) = (Some(8), Some(1));
    }
    finish(&mut as_member(&guide(&site.script()), &site.server, RUN))
        .ends_with(4, "the login has expired, and a new one was refused");
    assert_eq!(site.books.lock().unwrap().logins, 2);
}

#[test]
fn a_wrong_password_is_tried_once() {
    let site = MembersSite::default();
    let scratch = guide(&site.script());
    with_towns(&scratch, 5);
    let mut command = scratch.command("run w --params towns.csv");
    let run = finish(command.envs(secrets_for(&site.server, "not the one")));
    assert!(!run.ends_with(1, "the login was refused").stderr.contains("not the one"));
    assert_eq!(site.books.lock().unwrap().logins, 1);
}

#[test]
fn expect_tells_a_site_that_quietly_shows_strangers_other_data() {
    let server = Server::new(|visit| match visit.path.as_str() {
        "/in" => html(&[], "<form method=post action=/><input type=password name=p></form>"),
        _ => html(&[], "<p>The price for strangers</p>"),
    });
    let login = "submit with p = secret password\nexpect //a[. = 'Log out']";
    let scratch =
        paragraphs(&format!("login '{0}/in' {{\n{login}\n}}\nstart '{0}/'", server.address));
    let run = finish(&mut as_member(&scratch, &server, RUN));
    assert!(!run.ends_with(1, "refused: the page fails `expect //a").stdout.contains("strangers"));
}

#[test]
fn a_page_that_is_forbidden_is_no_expired_login() {
    let server = Server::new(|visit| match visit.path.as_str() {
        "/in" => html(&[], "<form method=post action=/><input type=password name=p></form>"),
        "/" => html(&[], "<p>One</p><a href=/staff>Next</a>"),
        _ => answer(403, &[], ""),
    });
    let login = format!("login '{}/in' {{ submit with p = secret password }}", server.address);
    let scratch = paragraphs(&format!("{login}\nstart '{}/'\nnext //a", server.address));
    finish(&mut as_member(&scratch, &server, RUN))
        .ends_with(4, "staff: the server answered with HTTP status 403");
}

#[test]
fn the_browser_and_plain_requests_share_a_login() {
    let site = MembersSite::default();
    let drawn_login = site.script().replace("  submit with mail", "  render\n  submit with mail");
    let drawn_list = site.script().replace("\nnext", "\nrender\nnext");
    for script in [drawn_login, drawn_list] {
        assert_eq!(
            finish(&mut as_member(&guide(&script), &site.server, RUN)).done().json(),
            records([0])
        );
    }
    assert_eq!(site.books.lock().unwrap().logins, 2);
}

#[test]
fn check_trace_and_repair_log_in_too() {
    let site = MembersSite::default();
    let scratch = guide(&site.script());
    let run = |arguments: &str| finish(&mut as_member(&scratch, &site.server, arguments));
    assert!(run("trace w").stdout.contains("The Red Lion"));
    run("check w --approve").done();
    assert!(scratch.read("w/samples/search.html").contains("The Red Lion"));
    run(&format!("repair w {}/search --output mended", site.server.address)).done();
    assert_eq!(run("run mended --format json").done().json(), records([0]));
}
