//! The hotel guide for members only: behind a login and a search form, whose last search the server remembers.

use std::{
    collections::HashMap,
    fs,
    path::Path,
    sync::{Arc, Mutex},
};

use serde_json::Value;
use wrapsmith_page::Url;

use crate::{
    Answer, Server, Visit, answer,
    hotels::{CITIES, Design, HOTEL_BLOCK, city_name, count, detail, hotel, list},
};

pub const USER: &str = "ada@mail.example";
pub const PASSWORD: &str = "tea & 7 scones!";
/// Each session's cookie starts so.
pub const COOKIE: &str = "c00k1e5e55";

#[derive(Default)]
pub struct Books {
    /// By cookie.
    sessions: HashMap<String, Session>,
    pub logins: usize,
    /// How many pages a login is good for.
    pub allowance: Option<usize>,
    /// How many logins are granted in all.
    pub most_logins: Option<usize>,
}

#[derive(Default)]
struct Session {
    is_member: bool,
    pages: usize,
    town: Option<usize>,
}

/// `/login`, then `/search`, whose form leads to `/results?page=N`; `/hotel/N-M` is one hotel.
pub struct MembersSite {
    pub server: Server,
    pub books: Arc<Mutex<Books>>,
}

impl Default for MembersSite {
    fn default() -> Self {
        let books: Arc<Mutex<Books>> = Arc::default();
        let own = books.clone();
        Self { server: Server::new(move |visit| own.lock().unwrap().respond(visit)), books }
    }
}

impl MembersSite {
    /// A wrapper for [`crate::hotels::DTD`] that gives the hotels of one town.
    pub fn script(&self) -> String {
        let address = &self.server.address;
        format!(
            "param town = 'Ashford'
login '{address}/login' {{
  submit with mail = secret user, pass = secret password
}}
start '{address}/search'
submit with town = $town
next //a[has-class('next')]

hotels {{
{HOTEL_BLOCK}
}}
"
        )
    }
}

/// The environment that holds the secrets of a loopback server.
pub fn secrets_for(server: &Server, password: &str) -> [(String, String); 2] {
    let site = server.address.trim_start_matches("http://").replace(['.', ':'], "_");
    let secrets = [("USER", USER), ("PASSWORD", password)];
    secrets.map(|(name, value)| (format!("WRAPSMITH_SECRET_{name}_{site}"), value.into()))
}

/// Searches each file under `path` for the password, in any spelling, and for a cookie.
#[track_caller]
pub fn assert_keeps_secrets(path: &Path) {
    if let Ok(entries) = fs::read_dir(path) {
        return entries.for_each(|entry| assert_keeps_secrets(&entry.unwrap().path()));
    }
    let text = String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
    assert!(!text.contains("scones") && !text.contains(COOKIE), "{}: {text}", path.display());
}

pub fn towns() -> impl Iterator<Item = String> {
    (0..CITIES).map(city_name)
}

/// The records of these towns, as `--format json` should give them.
pub fn records(towns: impl IntoIterator<Item = usize>) -> Value {
    let hotels = |town| (0..count(town, &Design::default())).map(move |number| hotel(town, number));
    towns.into_iter().flat_map(hotels).collect()
}

impl Visit {
    pub fn cookie(&self, name: &str) -> Option<&str> {
        let cookies = self.head.lines().find_map(|line| line.strip_prefix("cookie: "))?;
        cookies.split("; ").find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    }

    /// A field of the form that was posted.
    pub fn field(&self, name: &str) -> Option<String> {
        let address = Url::parse(&format!("form:?{}", String::from_utf8_lossy(&self.body))).ok()?;
        address.query_pairs().find(|(own, _)| own == name).map(|(_, value)| value.into())
    }
}

impl Books {
    fn respond(&mut self, visit: &Visit) -> Answer {
        let cookie = visit.cookie("sid").filter(|it| self.sessions.contains_key(*it));
        let (path, page) = visit.path.split_once("?page=").unwrap_or((&visit.path, "1"));
        match (visit.method.as_str(), path) {
            (_, "/robots.txt" | "/favicon.ico") => return answer(404, &[], ""),
            ("GET", "/login") => return self.login_page(""),
            ("POST", "/login") => return self.log_in(visit, cookie),
            _ => {}
        }
        let allowance = self.allowance.unwrap_or(usize::MAX);
        let session = cookie.and_then(|it| self.sessions.get_mut(it));
        let Some(session) = session.filter(|it| it.is_member && it.pages < allowance) else {
            return answer(302, &["Location: /login"], "");
        };
        session.pages += 1;
        let (cookie, design) = (cookie.unwrap_or_default(), Design::default());
        let body = match (visit.method.as_str(), path) {
            ("POST", "/search") if visit.field("token") == Some(token(cookie)) => {
                session.town = towns().position(|town| Some(town) == visit.field("town"));
                return answer(303, &["Location: /results"], "");
            }
            ("GET", "/search") => Some(format!(
                "<h1>Find a hotel</h1><form method='post'><input type='hidden' name='token' value='{}'>\
                 <label>Town <input name='town'></label> <button>Search</button></form>",
                token(cookie)
            )),
            (_, "/results") => {
                session.town.and_then(|town| list(town, page.parse().ok()?, &design))
            }
            _ => path.strip_prefix("/hotel/").and_then(|it| it.split_once('-')).and_then(
                |(town, number)| {
                    Some(detail(&hotel(town.parse().ok()?, number.parse().ok()?), &design))
                },
            ),
        };
        // Careless sites repeat both in their pages.
        let top = format!(
            "<nav data-key='{}'><a href='/search'>New search</a> <a href='/logout?s={cookie}'>Log out</a></nav>",
            PASSWORD.replace('&', "&amp;")
        );
        body.map_or(answer(404, &[], ""), |body| html(&[], &format!("{top}<main>{body}</main>")))
    }

    fn login_page(&mut self, complaint: &str) -> Answer {
        let cookie = self.open_session(false);
        let form = format!(
            "<h1>Members only</h1><p>{complaint}</p><form method='post' action='/login'>\
             <input type='hidden' name='token' value='{}'><p><label>Mail <input name='mail'></label>\
             <p><label>Password <input type='password' name='pass'></label><p><button>Log in</button></form>",
            token(&cookie)
        );
        html(&[&format!("Set-Cookie: sid={cookie}; HttpOnly")], &form)
    }

    fn log_in(&mut self, visit: &Visit, cookie: Option<&str>) -> Answer {
        if visit.field("token") != cookie.map(token)
            || !visit.head.contains("origin: http://127.0.0.1")
        {
            return answer(400, &[], "forged");
        }
        self.logins += 1;
        let is_right = ["mail", "pass"].map(|it| visit.field(it))
            == [USER, PASSWORD].map(|it| Some(it.into()));
        if !is_right || self.most_logins.is_some_and(|most| self.logins > most) {
            return self.login_page("Wrong mail or password");
        }
        let cookie = format!("Set-Cookie: sid={}; HttpOnly", self.open_session(true));
        answer(303, &["Location: /search", &cookie], "")
    }

    fn open_session(&mut self, is_member: bool) -> String {
        let cookie = format!("{COOKIE}{:06}", self.sessions.len());
        self.sessions.insert(cookie.clone(), Session { is_member, ..Session::default() });
        cookie
    }
}

fn token(cookie: &str) -> String {
    cookie.chars().rev().collect()
}

pub fn html(headers: &[&str], body: &str) -> Answer {
    let headers = [headers, &["Content-Type: text/html; charset=utf-8", "ETag: \"same\""]].concat();
    answer(200, &headers, format!("<!DOCTYPE html><html><title>Hotel guide</title>{body}</html>"))
}
