//! Where notices arrive: aiosmtpd, a webhook, and a feed as feedparser reads it.

use std::{
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::{
        Arc,
        atomic::{AtomicU16, Ordering},
    },
};

use serde_json::Value;
use wrapsmith_tests::{Certificates, Finished, Server, answer, checkout};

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
        Self::spawn(python("smtp", &file), file)
    }

    /// The `mode` is `smtps` or `starttls`.
    pub fn with_tls(file: PathBuf, mode: &str, certificates: &Certificates) -> Self {
        let mut server = python(mode, &file);
        server.current_dir(certificates.0.path(""));
        Self::spawn(server, file)
    }

    fn spawn(mut server: Command, file: PathBuf) -> Self {
        let mut server = server.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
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
    server: Server,
    status: Arc<AtomicU16>,
}

impl Webhook {
    pub fn start() -> Self {
        let status = Arc::new(AtomicU16::new(200));
        let shared = status.clone();
        let server = Server::new(move |_| answer(shared.load(Ordering::SeqCst), &[], ""));
        Self { address: format!("{}/hook", server.address), server, status }
    }

    pub fn answer_with(&self, status: u16) {
        self.status.store(status, Ordering::SeqCst);
    }

    /// A sender that is killed may leave half a request, which does not count.
    pub fn posts(&self) -> Vec<Post> {
        let posts = self.server.visits().into_iter().filter_map(|visit| {
            let header = |name| {
                visit
                    .head
                    .lines()
                    .find_map(|line| line.strip_prefix(name))
                    .unwrap_or_default()
                    .into()
            };
            let (key, authorization) = (header("idempotency-key: "), header("authorization: "));
            Some(Post { key, authorization, notice: serde_json::from_slice(&visit.body).ok()? })
        });
        posts.collect()
    }
}
