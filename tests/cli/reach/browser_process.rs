//! The browser ends with the run, and has no network of its own.

use std::{
    io::{BufRead, BufReader},
    net::TcpListener,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use wrapsmith_tests::{Answer, Scratch, Server, answer, members::html};

use super::{finish, paragraphs, texts};

fn site() -> Server {
    Server::new(|visit| match visit.path.as_str() {
        "/" => html(&[], "<p>Tea</p>"),
        "/stuck" => html(
            &[],
            "<script>navigator.sendBeacon('/'); fetch('/stall'); setTimeout(() => { for (;;); }, 200)</script>",
        ),
        "/stall" => Answer::Stall(Vec::new()),
        _ => answer(404, &[], ""),
    })
}

fn command(scratch: &Scratch, server: &Server, path: &str) -> Command {
    scratch.with_own_tmp(scratch.command(&format!("run w {}{path}", server.address)))
}

#[test]
fn no_process_or_file_outlives_a_run_that_ends_well_or_badly() {
    let (server, scratch) = (site(), paragraphs("render"));
    for (path, status, message) in [("/", 0, ""), ("/gone", 4, "404")] {
        finish(&mut command(&scratch, &server, path)).ends_with(status, message);
        scratch.assert_no_browser();
    }
}

#[test]
fn nor_one_that_is_interrupted_or_killed_while_a_page_hangs() {
    for signal in ["-INT", "-KILL"] {
        let (server, scratch) = (site(), paragraphs("render"));
        let mut run = command(&scratch, &server, "/stuck").stderr(Stdio::null()).spawn().unwrap();
        while !server.paths().contains(&"/stall".into()) {
            assert!(run.try_wait().unwrap().is_none());
            thread::sleep(Duration::from_millis(20));
        }
        assert!(scratch.browser_processes().len() > 3);
        let kill = Command::new("sh").args(["-c", &format!("kill {signal} {}", run.id())]).status();
        assert!(kill.unwrap().success() && run.wait().unwrap().code().is_none());
        scratch.assert_no_browser();
    }
}

#[test]
fn a_certificate_that_nobody_vouches_for_is_refused() {
    let scratch = paragraphs("render");
    let openssl = |arguments: &str| {
        let mut command = Command::new("openssl");
        command.current_dir(scratch.path("")).args(arguments.split(' ')).stderr(Stdio::null());
        command
    };
    let made =
        openssl("req -x509 -newkey ed25519 -nodes -subj /CN=127.0.0.1 -keyout key -out cert")
            .status();
    assert!(made.expect("openssl is installed").success());
    let mut server = openssl("s_server -www -key key -cert cert -accept 127.0.0.1:0");
    let mut server = server.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines().map_while(Result::ok);
    let place = lines.find_map(|line| line.strip_prefix("ACCEPT ").map(str::to_owned)).unwrap();
    let run = scratch.wrapsmith(&format!("run w https://{place}/ --ignore-robots"));
    server.kill().and_then(|()| server.wait()).unwrap();
    run.ends_with(4, "cannot connect securely: invalid peer certificate");
}

#[test]
fn the_browser_opens_no_connection_of_its_own() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let place = listener.local_addr().unwrap();
    let body = format!(
        "<link rel=preconnect href=http://{place}><img src=http://{place}/a.png onerror='this.src = 1'>
         <p>Waiting</p><script>window.open('http://{place}/');
         new WebSocket('ws://{place}/').onclose = () => document.querySelector('p').textContent = document.images[0].src</script>"
    );
    let server = Server::new(move |_| html(&[], &body));
    let scratch = paragraphs("render\nwait //p[. != 'Waiting']");
    let run = scratch.wrapsmith(&format!("run w {}/ --format json", server.address));
    assert_eq!(texts(&run.done()), [format!("http://{place}/a.png")]);
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err(), "nothing connected");
}
