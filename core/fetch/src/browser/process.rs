//! Starts Chromium so that it has no network, and cannot outlive us.

use std::{
    env, fs,
    io::{self, PipeWriter},
    path::{Path, PathBuf},
    process::{Child, ChildStdin, ChildStdout, Command, Stdio},
};

use tempfile::TempDir;

use crate::{FetchError, Secret};

const SETTING: &str = "WRAPSMITH_CHROMIUM";
const NAMES: [&str; 6] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
];

/// Chromium wants its pipes as descriptors 3 and 4. The shell then waits on a third pipe, which closes however we
/// end, even by SIGKILL, and clears away the browser's processes, hung or not, and its folder.
const KEEPER: &str = r#"
folder=$1; shift
exec 3<&0 4>&1 5<&2 </dev/null >/dev/null 2>"$folder/log"
"$@" 5<&- &
exec 3<&- 4>&-
trap '' TERM
read -r _ <&5
kill -KILL $!; kill -TERM 0; wait
rm -rf "$folder" || { sleep 1; rm -rf "$folder"; }
kill -KILL 0
"#;

const FLAGS: [&str; 24] = [
    "--headless",
    "--remote-debugging-pipe",
    // No name or address resolves, so only what the relay answers gets through.
    // The first rule also stops the probe for IPv6; older versions know only the second.
    "--host-resolver-rules=MAP * ^NOTFOUND, MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-component-extensions-with-background-pages",
    "--disable-default-apps",
    "--disable-extensions",
    "--disable-sync",
    // The last two would start a process for each window's address bar.
    "--disable-features=MediaRouter,OptimizationHints,Translate,HttpsUpgrades,BackForwardCache,\
     AutofillServerCommunication,NetworkTimeServiceQuerying,SpareRendererForSitePerProcess,\
     WebUIOmniboxPopup,WebUIOmniboxAimPopup",
    "--enable-features=EnablePortBoundCookies",
    // Several tabs work at once, and none of them is in front.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--block-new-web-contents",
    "--disable-gpu",
    "--mute-audio",
    "--no-first-run",
    "--no-startup-window",
    "--password-store=basic",
    "--window-size=1280,1024",
];

pub(super) struct Process {
    keeper: Child,
    lifeline: Option<PipeWriter>,
    folder: TempDir,
}

impl Process {
    pub fn start(user_agent: &str) -> Result<(Self, ChildStdin, ChildStdout), FetchError> {
        if cfg!(not(unix)) {
            return Err(FetchError::BrowserStart("`render` works on Linux and macOS only".into()));
        }
        let program = program()?;
        let failure = |cause: io::Error| FetchError::BrowserStart(cause.to_string());
        let folder = tempfile::Builder::new().prefix("wrapsmith-").tempdir().map_err(failure)?;
        let (watched, lifeline) = io::pipe().map_err(failure)?;
        let mut command = Command::new("/bin/sh");
        command.args(["-c", KEEPER, "wrapsmith"]).arg(folder.path()).arg(program).args(FLAGS);
        command.arg(format!("--user-agent={user_agent}"));
        command.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
        command.args(is_root(folder.path()).then_some("--no-sandbox"));
        for place in ["XDG_CONFIG_HOME", "XDG_CACHE_HOME", "TMPDIR"] {
            command.env(place, folder.path());
        }
        for name in Secret::variables().chain(["DISPLAY".into()]) {
            command.env_remove(name);
        }
        // Ctrl-C must not end the keeper before it has done its work.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(watched);
        let mut keeper = command.spawn().map_err(failure)?;
        let (commands, replies) =
            keeper.stdin.take().zip(keeper.stdout.take()).expect("both are piped");
        Ok((Self { keeper, lifeline: Some(lifeline), folder }, commands, replies))
    }

    /// The last thing that the browser said, which tells why it did not start.
    pub fn last_words(&self) -> Option<String> {
        let log = fs::read(self.folder.path().join("log")).ok()?;
        let log = String::from_utf8_lossy(&log);
        let fatal = log.lines().find(|line| line.contains("FATAL"));
        fatal.or(log.lines().rfind(|line| !line.trim().is_empty())).map(Into::into)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.lifeline = None;
        // Nothing more can be done about a keeper that is gone already.
        let _ = self.keeper.wait();
    }
}

fn program() -> Result<PathBuf, FetchError> {
    let on_path = |name: &Path| {
        let folders = env::var_os("PATH").unwrap_or_default();
        let mut folders = env::split_paths(&folders).filter(|folder| folder.is_absolute());
        folders.find_map(|folder| Some(folder.join(name)).filter(|file| file.is_file()))
    };
    match env::var_os(SETTING).filter(|it| !it.is_empty()).map(PathBuf::from) {
        Some(named) => {
            let found = on_path(&named).or_else(|| std::path::absolute(&named).ok());
            let missing = format!("{SETTING} names {}, which is no file", named.display());
            found.filter(|file| file.is_file()).ok_or(FetchError::BrowserStart(missing))
        }
        None => NAMES.iter().find_map(|name| on_path(name.as_ref())).ok_or(FetchError::NoBrowser),
    }
}

/// Chromium does not start as root with its sandbox. A folder that we have just made tells who we are.
#[cfg_attr(not(unix), allow(unused_variables))]
fn is_root(own: &Path) -> bool {
    #[cfg(unix)]
    return own.metadata().is_ok_and(|it| std::os::unix::fs::MetadataExt::uid(&it) == 0);
    #[cfg(not(unix))]
    false
}
