use std::{
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
    time::Duration,
};

use flate2::{Compression, write::GzEncoder};
use wrapsmith_page::MAX_BYTES;
use wrapsmith_tests::{Server, answer};

use super::{FIRST_PARAGRAPH, MIB, assert_read, capped, run};

/// A page that unpacks to so many MiB and a few bytes. Its checksum is wrong, but nobody should get that far.
fn bomb(mebibytes: usize) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    let mut block = || {
        packer.write_all(&vec![b' '; MIB]).and_then(|()| packer.flush()).unwrap();
        std::mem::take(packer.get_mut())
    };
    let (first, later) = (block(), block());
    [first, later.repeat(mebibytes - 1), packer.finish().unwrap()].concat()
}

fn served_in_gzip(body: Vec<u8>) -> Server {
    Server::new(move |visit| match visit.path.as_str() {
        "/" => answer(200, &["Content-Encoding: gzip"], &body),
        _ => answer(404, &[], ""),
    })
}

/// The address of a page that never ends, and a count of the requests for it.
fn endless(piece: String, pause: Duration) -> (String, Arc<AtomicUsize>) {
    in_pieces(std::iter::repeat((pause, piece)))
}

/// Each piece comes after its pause.
fn in_pieces(
    pieces: impl Iterator<Item = (Duration, String)> + Clone + Send + 'static,
) -> (String, Arc<AtomicUsize>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/", listener.local_addr().unwrap());
    let requests = Arc::new(AtomicUsize::new(0));
    let count = requests.clone();
    thread::spawn(move || {
        for mut socket in listener.incoming().flatten() {
            let lines = BufReader::new(&socket).lines().map_while(Result::ok);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            if head[0].contains("robots.txt") {
                let _ = socket.write_all(b"HTTP/1.0 404 X\r\n\r\n");
                continue;
            }
            count.fetch_add(1, Ordering::Relaxed);
            let _ = socket.write_all(b"HTTP/1.0 200 X\r\n\r\n");
            let _ = pieces.clone().try_for_each(|(pause, piece)| {
                thread::sleep(pause);
                socket.write_all(piece.as_bytes())
            });
        }
    });
    (address, requests)
}

#[test]
fn a_gzip_bomb() {
    run(FIRST_PARAGRAPH, bomb(1024)).ends_with(4, "64 MiB");
    capped(FIRST_PARAGRAPH, "", &served_in_gzip(bomb(1024)).address).ends_with(4, "64 MiB");
}

#[test]
fn the_largest_page_in_gzip() {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    write!(packer, "<p>end<style>{}", "x".repeat(MAX_BYTES - 13)).unwrap();
    assert_read(capped(FIRST_PARAGRAPH, "", &served_in_gzip(packer.finish().unwrap()).address));
}

#[test]
fn an_endless_reply() {
    let (address, requests) = endless("<p>more".repeat(10_000), Duration::ZERO);
    capped(FIRST_PARAGRAPH, "", &address).ends_with(4, "64 MiB");
    assert_eq!(requests.load(Ordering::Relaxed), 1);
}

#[test]
fn a_reply_that_drips_is_refused_under_the_defaults() {
    let (address, requests) = endless("<p>more".into(), Duration::from_secs(1));
    capped(FIRST_PARAGRAPH, "", &address).ends_with(4, "only drips");
    assert_eq!(requests.load(Ordering::Relaxed), 1);
}

#[test]
fn neither_a_server_that_thinks_nor_a_slow_line_is_taken_for_a_drip() {
    // Each takes longer than the 2 seconds that a drip has under this timeout.
    let piece = |millis, text: &str| (Duration::from_millis(millis), text.to_owned());
    let thinking = vec![piece(2100, "<html>"), piece(2100, "<p>end"), piece(0, "</html>")];
    let mut slow = vec![piece(700, &" ".repeat(536)); 6];
    slow.push(piece(0, "<p>end</html>"));
    thread::scope(|scope| {
        for pieces in [thinking, slow] {
            let arguments = format!("{} --timeout 5", in_pieces(pieces.into_iter()).0);
            scope.spawn(move || assert_read(capped(FIRST_PARAGRAPH, "", &arguments)));
        }
    });
}

#[test]
fn a_reply_that_keeps_coming_for_ever_is_not_asked_for_again() {
    let (address, requests) = endless("<p>more".repeat(300), Duration::from_millis(10));
    capped(FIRST_PARAGRAPH, "", &format!("{address} --timeout 0.5")).ends_with(4, "has not ended");
    // A busy machine may add a try that ends in silence.
    assert!(requests.load(Ordering::Relaxed) < 6);
}
