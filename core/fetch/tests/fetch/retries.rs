use std::{
    thread,
    time::{Duration, Instant},
};

use crate::server::{Answer, Server, answer, fetcher, gzip};

const PAGE: &str = "<html><p>The whole page</p></html>";

fn fault(name: &str) -> Answer {
    let cut = b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n<html><p>The".to_vec();
    match name {
        "/reset" => Answer::Close(Vec::new()),
        "/silence" => Answer::Stall(Vec::new()),
        "/stall" => Answer::Stall(cut),
        "/cut" => Answer::Close(cut),
        "/cut-chunks" => Answer::Close(
            b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n3\r\n<p>\r\n".into(),
        ),
        "/cut-gzip" => answer(200, &["Content-Encoding: gzip"], &gzip(PAGE.as_bytes())[..25]),
        "/cut-unframed" => Answer::Close(b"HTTP/1.0 200 OK\r\n\r\n<html><p>The".into()),
        status => answer(status[1..].parse().unwrap(), &[], "Sorry"),
    }
}

#[test]
fn every_passing_fault_is_retried_and_never_taken_as_the_page() {
    let server =
        Server::new(
            |visit| if visit.earlier == 0 { fault(&visit.path) } else { answer(200, &[], PAGE) },
        );
    let fetcher = fetcher(|options| options.timeout = Duration::from_secs(1));
    let faults = "/reset /silence /stall /cut /cut-chunks /cut-gzip /cut-unframed /408 /429 /500 /502 /503 /504";
    thread::scope(|scope| {
        for path in faults.split(' ') {
            let (server, fetcher) = (&server, &fetcher);
            scope.spawn(move || assert_eq!(server.get(fetcher, path), PAGE, "{path}"));
        }
    });
}

#[test]
fn a_page_that_stays_dead_names_its_fault() {
    let server = Server::new(|visit| fault(&visit.path));
    let fetcher =
        fetcher(|options| (options.retries, options.timeout) = (1, Duration::from_secs(1)));
    assert_eq!(
        server.get(&fetcher, "/502"),
        "the server answered with HTTP status 502 Bad Gateway"
    );
    assert_eq!(server.get(&fetcher, "/404"), "the server answered with HTTP status 404 Not Found");
    assert_eq!(
        server.get(&fetcher, "/206"),
        "the server answered with HTTP status 206 Partial Content"
    );
    assert_eq!(server.paths(), ["/502", "/502", "/404", "/206"]);
    assert_eq!(
        server.get(&fetcher, "/stall"),
        "the server gave no complete answer within 1 seconds"
    );
    assert!(server.get(&fetcher, "/cut").starts_with("the transfer failed"));
}

#[test]
fn a_body_without_length_or_closing_tag_counts_when_it_ends_alike_twice() {
    let server = Server::new(|visit| {
        let body = match visit.path.as_str() {
            "/closed" => PAGE.into(),
            "/open" => format!("<p>Made in {} ms", visit.earlier),
            _ => PAGE[..10 + visit.earlier].into(),
        };
        Answer::Close(format!("HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n{body}").into())
    });
    let fetcher = fetcher(|options| options.retries = 0);
    assert_eq!(server.get(&fetcher, "/closed"), PAGE);
    assert_eq!(server.get(&fetcher, "/open"), "<p>Made in 1 ms");
    assert_eq!(server.paths(), ["/closed", "/open", "/open"]);
    assert_eq!(
        server.get(&fetcher, "/cut"),
        "the transfer failed: the connection closed before the page's end"
    );
}

#[test]
fn retry_after_makes_the_whole_host_wait_in_seconds_or_as_a_date() {
    let by_date =
        ["Date: Mon, 03 Jan 2000 10:00:00 GMT", "Retry-After: Mon, 03 Jan 2000 10:00:01 GMT"];
    for (status, headers) in [(429, vec!["Retry-After: 1"]), (503, by_date.into())] {
        let server = Server::new(move |visit| match visit.path.as_str() {
            "/busy" => answer(status, &headers, ""),
            _ => answer(200, &[], PAGE),
        });
        let fetcher = fetcher(|options| options.retries = 0);
        server.get(&fetcher, "/busy");
        assert_eq!(server.get(&fetcher, "/other"), PAGE);
        let visits = server.visits();
        assert!(visits[1].time - visits[0].time >= Duration::from_secs(1), "{status}");
    }
}

#[test]
fn a_pause_of_hours_is_neither_waited_for_nor_broken() {
    let (busy, other) = (
        Server::new(|_| answer(429, &["Retry-After: 7200"], "")),
        Server::new(|_| answer(200, &[], PAGE)),
    );
    let fetcher = fetcher(|_| {});
    for path in ["/1", "/2"] {
        assert_eq!(
            busy.get(&fetcher, path),
            "the site asks for a pause of 120 minutes, which is too long to wait"
        );
    }
    assert_eq!(busy.paths(), ["/1"]);
    assert_eq!(other.get(&fetcher, "/"), PAGE);
}

#[test]
fn backoff_grows_and_a_host_that_is_down_gets_no_more_retries() {
    let server = Server::new(|_| answer(500, &[], ""));
    let fetcher = fetcher(|options| options.retries = 2);
    let start = Instant::now();
    thread::scope(|scope| {
        for page in 0..12 {
            let (server, fetcher) = (&server, &fetcher);
            scope.spawn(move || server.get(fetcher, &format!("/{page}")));
        }
    });
    assert!(start.elapsed() >= Duration::from_millis(550));
    server.get(&fetcher, "/last");
    assert_eq!(server.visits().len(), 12 * 3 + 1);
}

#[test]
fn the_size_limit_counts_bytes_after_decompression() {
    let server =
        Server::new(|_| answer(200, &["Content-Encoding: gzip"], gzip(&vec![b' '; 2 << 20])));
    assert_eq!(
        server.get(&fetcher(|options| options.max_bytes = 1 << 20), "/"),
        "larger than the limit of 1 MiB"
    );
    assert_eq!(server.visits().len(), 1);
}

#[test]
fn a_redirect_is_followed_after_the_pause_that_it_asks_for() {
    let server = Server::new(|visit| match visit.path[1..].parse::<u32>() {
        Ok(seconds) => answer(303, &["Location: /ready", &format!("Retry-After: {seconds}")], ""),
        Err(_) => answer(200, &[], PAGE),
    });
    let fetcher = fetcher(|_| {});
    assert!(server.get(&fetcher, "/7200").contains("too long to wait"));
    assert_eq!(server.get(&fetcher, "/1"), PAGE);
    let visits = server.visits();
    assert!(visits[2].time - visits[1].time >= Duration::from_secs(1));
}
