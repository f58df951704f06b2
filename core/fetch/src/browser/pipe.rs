//! The DevTools protocol over a pair of pipes: JSON messages, each ended by a NUL.

use std::{
    collections::HashMap,
    io::{BufRead, BufReader, Write},
    process::{ChildStdin, ChildStdout},
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering},
        mpsc::{self, RecvTimeoutError, Sender},
    },
    thread,
    time::Duration,
};

use serde_json::{Value, json};

use crate::{FetchError, threads::lock};

/// Is told the method and the parameters of each event of one tab. It must not wait for the browser.
pub(super) type Listener = Arc<dyn Fn(&str, Value) + Send + Sync>;

pub(super) struct Pipe {
    commands: Mutex<ChildStdin>,
    last_id: AtomicU64,
    /// `None` once the browser has gone.
    awaited: Mutex<Option<HashMap<u64, Sender<Value>>>>,
    listeners: Mutex<HashMap<String, Listener>>,
    patience: Duration,
}

#[derive(Debug)]
pub(super) enum Failure {
    Gone,
    Silent,
    Refused(String),
}

impl From<Failure> for FetchError {
    fn from(failure: Failure) -> Self {
        Self::Browser(match failure {
            Failure::Gone => "it has ended".into(),
            Failure::Silent => "it gives no answer; a script of the page may run for ever".into(),
            Failure::Refused(message) => message,
        })
    }
}

impl Pipe {
    pub fn new(commands: ChildStdin, replies: ChildStdout, patience: Duration) -> Arc<Self> {
        let pipe = Arc::new(Self {
            commands: commands.into(),
            last_id: AtomicU64::new(0),
            awaited: Mutex::new(Some(HashMap::new())),
            listeners: Mutex::default(),
            patience,
        });
        let reader = pipe.clone();
        thread::spawn(move || {
            let messages = BufReader::new(replies).split(0).map_while(Result::ok);
            messages.filter_map(parse).for_each(|it| reader.deliver(it));
            *lock(&reader.awaited) = None;
            lock(&reader.listeners).clear();
        });
        pipe
    }

    pub fn is_open(&self) -> bool {
        lock(&self.awaited).is_some()
    }

    pub fn listen(&self, tab: &str, listener: Option<Listener>) {
        let mut listeners = lock(&self.listeners);
        let old = match listener {
            Some(listener) => listeners.insert(tab.into(), listener),
            None => listeners.remove(tab),
        };
        drop(listeners);
        drop(old);
    }

    /// A call to the browser as a whole.
    pub fn call(&self, method: &str, params: Value) -> Result<Value, Failure> {
        self.call_in(None, method, params, || false)
    }

    /// Waits beyond the usual patience for as long as `is_excused` holds.
    pub fn call_in(
        &self,
        tab: Option<&str>,
        method: &str,
        params: Value,
        is_excused: impl Fn() -> bool,
    ) -> Result<Value, Failure> {
        let (id, (sender, receiver)) = (self.next_id(), mpsc::channel());
        lock(&self.awaited).as_mut().ok_or(Failure::Gone)?.insert(id, sender);
        self.write(id, tab, method, params);
        let mut reply = loop {
            match receiver.recv_timeout(self.patience) {
                Ok(reply) => break reply,
                Err(RecvTimeoutError::Timeout) if is_excused() => {}
                Err(RecvTimeoutError::Timeout) => {
                    lock(&self.awaited).as_mut().map(|awaited| awaited.remove(&id));
                    return Err(Failure::Silent);
                }
                Err(RecvTimeoutError::Disconnected) => return Err(Failure::Gone),
            }
        };
        match reply["error"]["message"].as_str() {
            Some(message) => Err(Failure::Refused(format!("{method}: {message}"))),
            None => Ok(reply["result"].take()),
        }
    }

    /// A call whose answer nobody waits for.
    pub fn tell(&self, tab: Option<&str>, method: &str, params: Value) {
        self.write(self.next_id(), tab, method, params);
    }

    fn next_id(&self) -> u64 {
        self.last_id.fetch_add(1, Ordering::Relaxed) + 1
    }

    fn write(&self, id: u64, tab: Option<&str>, method: &str, params: Value) {
        let mut message = json!({ "id": id, "method": method });
        message["params"] = params;
        if let Some(tab) = tab {
            message["sessionId"] = tab.into();
        }
        // The reader notices a browser that has gone.
        let _ = lock(&self.commands).write_all(format!("{message}\0").as_bytes());
    }

    fn deliver(&self, mut message: Value) {
        if let Some(id) = message["id"].as_u64() {
            let caller = lock(&self.awaited).as_mut().and_then(|awaited| awaited.remove(&id));
            // The caller may have given up.
            let _ = caller.map(|caller| caller.send(message));
            return;
        }
        let params = message["params"].take();
        let tab = message["sessionId"].as_str().unwrap_or_default();
        let listener = lock(&self.listeners).get(tab).cloned();
        if let (Some(listener), Some(method)) = (listener, message["method"].as_str()) {
            listener(method, params);
        }
    }
}

/// A page's text may hold half a surrogate pair, as where a script has cut an emoji in two. Chromium sends it
/// escaped, and no Rust string can hold it, so in such a message each surrogate becomes U+FFFD.
fn parse(mut message: Vec<u8>) -> Option<Value> {
    serde_json::from_slice(&message).ok().or_else(|| {
        let mut rest = &mut message[..];
        while let Some(at) = memchr::memchr(b'\\', rest) {
            if let [b'u', b'd' | b'D', b'8'..=b'f', _, _, ..] = rest[at + 1..] {
                rest[at + 2..at + 6].copy_from_slice(b"fffd");
            }
            rest = rest.get_mut(at + 2..)?;
        }
        serde_json::from_slice(&message).ok()
    })
}
