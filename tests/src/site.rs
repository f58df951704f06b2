use std::{
    net::TcpListener,
    sync::{Arc, Mutex},
    thread,
};

use tiny_http::{Header, Response, Server};

/// A web server on loopback.
pub struct Site {
    /// Without a slash at the end.
    pub address: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Site {
    /// `answer` gives the content type and the body for a path and query, or `None` for status 404.
    pub fn new(answer: impl Fn(&str) -> Option<(&'static str, Vec<u8>)> + Send + 'static) -> Self {
        let server = Server::http("127.0.0.1:0").unwrap();
        let site =
            Self { address: format!("http://{}", server.server_addr()), requests: Arc::default() };
        let requests = site.requests.clone();
        thread::spawn(move || {
            for request in server.incoming_requests() {
                requests.lock().unwrap().push(request.url().to_owned());
                let response = match answer(request.url()) {
                    Some((media_type, body)) => Response::from_data(body)
                        .with_header(Header::from_bytes("Content-Type", media_type).unwrap()),
                    None => Response::from_data([]).with_status_code(404),
                };
                // The client may have left.
                let _ = request.respond(response);
            }
        });
        site
    }

    /// The path and query of each request so far.
    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

/// An address on loopback whose server has just closed.
pub fn dead_address() -> String {
    format!("http://{}", TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap())
}
