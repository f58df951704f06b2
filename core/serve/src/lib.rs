//! Answers HTTP requests with the fresh output of wrappers.
//!
//! One thread holds all the connections. Each wrapper is an [`Offer`] with a queue of runs, which take place on other
//! threads. A reply is sent only once its run has ended well, so a status of 200 always means the whole output.

mod asking;
mod body;
mod fixed;
mod html;
mod offer;
mod queue;
mod reply;
mod routes;

use std::{convert::Infallible, io, net::TcpListener, sync::Arc, time::Duration};

use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
pub use offer::{Offer, OfferError, Terms};
use tokio::sync::Semaphore;
pub use wrapsmith_fetch::Site;
use wrapsmith_fetch::threads::STACK_BYTES;

/// Further callers wait to be accepted. The rest of the usual 1,024 files is left for the runs.
const MAX_CONNECTIONS: usize = 768;
const MAX_HEAD_BYTES: usize = 64 << 10;
/// How long a connection may be without a whole request.
const IDLE_TIME: Duration = Duration::from_secs(30);

pub struct Server {
    pub offers: Vec<Arc<Offer>>,
    /// What callers may call this machine, besides `localhost` and its addresses.
    pub names: Vec<String>,
}

impl Server {
    /// Returns only if it cannot start.
    pub fn run(self, listener: TcpListener) -> io::Result<Infallible> {
        listener.set_nonblocking(true)?;
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        runtime.enable_all().thread_stack_size(STACK_BYTES).build()?.block_on(self.accept(listener))
    }

    async fn accept(self, listener: TcpListener) -> io::Result<Infallible> {
        let (server, listener) = (Arc::new(self), tokio::net::TcpListener::from_std(listener)?);
        let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(IDLE_TIME).max_buf_size(MAX_HEAD_BYTES);
        loop {
            let place = places.clone().acquire_owned().await;
            let Ok((socket, _)) = listener.accept().await else {
                // The system is short of files or memory, which passes.
                tokio::time::sleep(Duration::from_millis(50)).await;
                continue;
            };
            let server = server.clone();
            let answer = service_fn(move |request: hyper::Request<_>| {
                let (server, (head, _)) = (server.clone(), request.into_parts());
                async move { Ok::<_, Infallible>(server.answer(&head).await) }
            });
            let connection = http.serve_connection(TokioIo::new(socket), answer);
            // A connection fails by its caller's doing, and concerns no one else.
            tokio::spawn(async move { drop((connection.await, place)) });
        }
    }
}
