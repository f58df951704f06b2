//! An X server with a window manager.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A child process that ends with the test.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        // SIGTERM, so that Xvfb takes its socket with it. The process may have ended already.
        if self.0.try_wait().is_ok_and(|status| status.is_none()) {
            _ = Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status();
        }
        _ = self.0.wait();
    }
}

pub struct Desktop {
    display: String,
    _manager: Running,
    _server: Running,
    _turn: MutexGuard<'static, ()>,
}

impl Desktop {
    pub fn start() -> Self {
        // A window drawn in software keeps two cores busy, so one runs at a time.
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);

        let mut xvfb = Command::new("Xvfb");
        xvfb.args([
            "-displayfd",
            "1",
            "-screen",
            "0",
            "1500x960x24",
            "-nolisten",
            "tcp",
            "-noreset",
        ]);
        let (server, number) = start_and_read(xvfb);
        let display = format!(":{number}");

        let mut openbox = Command::new("openbox");
        openbox.env("DISPLAY", &display).args(["--sm-disable", "--startup", "echo ready"]);
        let (manager, _) = start_and_read(openbox);
        Self { display, _manager: manager, _server: server, _turn: turn }
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn xdotool(&self, arguments: &[&str]) -> String {
        let output =
            self.command("xdotool").args(arguments).output().expect("xdotool is installed");
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }
}

/// Starts a program and waits for its first line.
fn start_and_read(mut command: Command) -> (Running, String) {
    let child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    let mut running =
        Running(child.unwrap_or_else(|error| panic!("cannot start {command:?}: {error}")));
    let mut lines = BufReader::new(running.0.stdout.as_mut().unwrap()).lines();
    let line = lines.next().unwrap_or_else(|| panic!("{command:?} ended at once")).unwrap();
    (running, line)
}
