//! Where notices arrive: aiosmtpd, a webhook, and a feed as feedparser reads it.

use std::{
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::{
        Arc, Mutex,
        atomic::{AtomicU16, Ordering},
    },
};

use serde_json::Value;
use wrapsmith_tests::{Finished, checkout};

/// Debian's, which has python3-aiosmtpd and python3-feedparser.
fn python(job: &str, file: &Path) -> Command {
    let mut python = Command::new("/usr/bin/python3");
    python.arg(checkout().join("tests/cli/watch/receivers.py")).arg(job).arg(file);
    python
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Oldest first.
pub fn feed_entries(file: &Path) -> Vec<Value> {
    json_lines(&Finished::from(python("feed", file).output().unwrap()).done().stdout)
}

pub struct Smtp {
    server: Child,
    file: PathBuf,
    pub port: u16,
}

impl Smtp {
    pub fn start(file: PathBuf) -> Self {
        let mut server =
            python("smtp", &file).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(server.stdout.take().unwrap()).lines().next();
        let port = line.expect("python3-aiosmtpd is installed").unwrap().parse().unwrap();
        Self { server, file, port }
    }

    pub fn mails(&self) -> Vec<Value> {
        json_lines(&std::fs::read_to_string(&self.file).unwrap_or_default())
    }
}

impl Drop for Smtp {
    fn drop(&mut self) {
        let _ = self.server.wait();
    }
}

#[derive(Clone, Debug)]
pub struct Post {
    pub key: String,
    pub authorization: String,
    pub notice: Value,
}

pub struct Webhook {
    pub address: String,
    posts: Arc<Mutex<Vec<Post>>>,
    status: Arc<AtomicU16>,
}

impl Webhook {
    pub fn start() -> Self {
        let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
        let address = format!("http://{}/hook", server.server_addr());
        let hook = Self { address, posts: Arc::default(), status: Arc::new(200.into()) };
        let (posts, status) = (hook.posts.clone(), hook.status.clone());
        std::thread::spawn(move || {
            for mut request in server.incoming_requests() {
                // A sender that is killed may leave half a request.
                let Ok(notice) = serde_json::from_reader(request.as_reader()) else { continue };
                let header = |name| {
                    let found = request.headers().iter().find(|it| it.field.equiv(name));
                    found.map(|it| it.value.to_string()).unwrap_or_default()
                };
                let (key, authorization) = (header("Idempotency-Key"), header("Authorization"));
                posts.lock().unwrap().push(Post { key, authorization, notice });
                let _ = request.respond(tiny_http::Response::empty(status.load(Ordering::SeqCst)));
            }
        });
        hook
    }

    pub fn answer_with(&self, status: u16) {
        self.status.store(status, Ordering::SeqCst);
    }

    pub fn posts(&self) -> Vec<Post> {
        self.posts.lock().unwrap().clone()
    }
}
