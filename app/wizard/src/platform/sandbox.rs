//! WebKit's sandbox, which keeps the process that runs a site away from the user's files.

use std::process::{Command, Stdio};
use std::sync::LazyLock;

use webkit2gtk::{WebContext, WebContextExt, WebView};

/// Lets sites run where no sandbox can be made. A container is one already, but only its user knows.
const CONSENT: &str = "WRAPSMITH_ALLOW_NO_SANDBOX";

#[derive(Debug, thiserror::Error)]
#[error(
    "no sandbox for the site: bubblewrap does not work here. Set {CONSENT}=1 to browse without one"
)]
pub struct NoSandbox;

/// WebKit ends the whole program if its sandbox cannot start, as in many containers. So its two tools are tried first,
/// with the namespaces and mounts that it will ask for.
static WORKS: LazyLock<bool> = LazyLock::new(|| {
    let mut trial = Command::new("bwrap");
    trial.args(["--unshare-uts", "--unshare-pid", "--unshare-net", "--unshare-ipc"]);
    trial.args(["--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev"]);
    trial.args(["xdg-dbus-proxy", "--version"]).stdout(Stdio::null()).stderr(Stdio::null());
    trial.status().is_ok_and(|status| status.success())
});

/// A view that stores nothing and has its process in the sandbox; `None` if the user does without. wry offers no
/// sandbox, but a view that it builds as a relative of this one shares both.
pub fn sandboxed_view() -> Result<Option<WebView>, NoSandbox> {
    if !*WORKS {
        return std::env::var_os(CONSENT).filter(|it| it == "1").map(|_| None).ok_or(NoSandbox);
    }
    let context = WebContext::new_ephemeral();
    context.set_sandbox_enabled(true);
    Ok(Some(WebView::with_context(&context)))
}
