mod assets;
mod cache;
mod links;
mod pages;
mod politeness;
mod retries;
mod saved;
mod server;

use std::{
    sync::{Arc, Mutex},
    thread,
};

use tiny_http::{Header, Response, Server};

type Reply = Response<std::io::Cursor<Vec<u8>>>;

fn reply(headers: &[&str], body: impl Into<Vec<u8>>) -> Reply {
    let headers = headers.iter().map(|header| header.parse::<Header>().unwrap());
    headers.fold(Response::from_data(body), Response::with_header)
}

/// A server on loopback.
struct Site {
    address: String,
    /// The path of each request, with its `Authorization` header if it has one.
    requests: Arc<Mutex<Vec<String>>>,
}

impl Site {
    fn new(answer: impl Fn(&str) -> Reply + Send + 'static) -> Self {
        let server = Server::http("127.0.0.1:0").unwrap();
        let site =
            Self { address: format!("http://{}", server.server_addr()), requests: Arc::default() };
        let requests = site.requests.clone();
        thread::spawn(move || {
            for request in server.incoming_requests() {
                let login =
                    request.headers().iter().find(|header| header.field.equiv("Authorization"));
                let login = login.map(|header| format!(" {}", header.value)).unwrap_or_default();
                requests.lock().unwrap().push(format!("{}{login}", request.url()));
                let response = answer(request.url())
                    .with_header("Connection: close".parse::<Header>().unwrap());
                let _ = request.respond(response);
            }
        });
        site
    }

    fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}
