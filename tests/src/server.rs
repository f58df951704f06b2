//! A loopback server that can misbehave in any way, as it writes the raw bytes of its replies.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
    time::{Duration, Instant},
};

#[derive(Clone, Debug)]
pub struct Visit {
    pub method: String,
    pub path: String,
    pub body: Vec<u8>,
    /// In lower case.
    pub head: String,
    /// How many visits to this path came before.
    pub earlier: usize,
    pub connection: usize,
    pub time: Instant,
}

pub enum Answer {
    Keep(Vec<u8>),
    Close(Vec<u8>),
    Stall(Vec<u8>),
}

pub fn answer(status: u16, headers: &[&str], body: impl AsRef<[u8]>) -> Answer {
    let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
    let head =
        format!("HTTP/1.1 {status} X\r\n{headers}Content-Length: {}\r\n\r\n", body.as_ref().len());
    Answer::Keep([head.as_bytes(), body.as_ref()].concat())
}

pub struct Server {
    pub address: String,
    visits: Arc<Mutex<Vec<Visit>>>,
}

impl Server {
    pub fn new(respond: impl Fn(&Visit) -> Answer + Send + Sync + 'static) -> Self {
        Self::on("127.0.0.1", respond)
    }

    /// At another address of the loopback network, which makes it another host.
    pub fn on(ip: &str, respond: impl Fn(&Visit) -> Answer + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind((ip, 0)).unwrap();
        let server = Self {
            address: format!("http://{}", listener.local_addr().unwrap()),
            visits: Arc::default(),
        };
        let (visits, respond) = (server.visits.clone(), Arc::new(respond));
        thread::spawn(move || {
            for (connection, socket) in listener.incoming().enumerate() {
                let (visits, respond) = (visits.clone(), respond.clone());
                thread::spawn(move || converse(socket.unwrap(), connection, &visits, &*respond));
            }
        });
        server
    }

    /// `page` gives the content type and the body for a path and query, or `None` for status 404.
    pub fn of_pages(
        page: impl Fn(&str) -> Option<(&'static str, Vec<u8>)> + Send + Sync + 'static,
    ) -> Self {
        Self::new(move |visit| match page(&visit.path) {
            Some((media_type, body)) => {
                answer(200, &[&format!("Content-Type: {media_type}")], body)
            }
            None => answer(404, &[], ""),
        })
    }

    pub fn visits(&self) -> Vec<Visit> {
        self.visits.lock().unwrap().clone()
    }

    pub fn paths(&self) -> Vec<String> {
        self.visits().into_iter().map(|visit| visit.path).collect()
    }
}

/// An address on loopback whose server has just closed.
pub fn dead_address() -> String {
    format!("http://{}", TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap())
}

fn converse(
    mut socket: TcpStream,
    connection: usize,
    visits: &Mutex<Vec<Visit>>,
    respond: &dyn Fn(&Visit) -> Answer,
) {
    let mut reader = BufReader::new(socket.try_clone().unwrap());
    loop {
        let mut lines = reader.by_ref().lines().map_while(Result::ok);
        let Some(first) = lines.next() else { return };
        let [method, path] = [0, 1].map(|at| first.split(' ').nth(at).unwrap().to_owned());
        let head =
            lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n").to_lowercase();
        let length =
            head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        let mut body = Vec::new();
        let _ = reader.by_ref().take(length.unwrap_or(0)).read_to_end(&mut body);
        let mut visits = visits.lock().unwrap();
        let earlier = visits.iter().filter(|visit| visit.path == path).count();
        let visit = Visit { method, path, body, head, earlier, connection, time: Instant::now() };
        visits.push(visit.clone());
        drop(visits);
        let answer = respond(&visit);
        let (Answer::Keep(bytes) | Answer::Close(bytes) | Answer::Stall(bytes)) = &answer;
        let _ = socket.write_all(bytes);
        match answer {
            Answer::Keep(_) => {}
            Answer::Close(_) => return,
            Answer::Stall(_) => return thread::sleep(Duration::from_secs(30)),
        }
    }
}
