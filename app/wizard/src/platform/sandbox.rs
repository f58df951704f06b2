//! WebKit's sandbox, which keeps the process that runs a site away from the user's files.

use std::process::{Command, Stdio};
use std::sync::LazyLock;

use webkit2gtk::{WebContext, WebContextExt, WebView};

/// WebKit ends the whole program if its sandbox cannot start, as in many containers. So its two tools are tried first,
/// with the namespaces and mounts that it will ask for.
static WORKS: LazyLock<bool> = LazyLock::new(|| {
    let mut trial = Command::new("bwrap");
    trial.args(["--unshare-uts", "--unshare-pid", "--unshare-net", "--unshare-ipc"]);
    trial.args(["--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev"]);
    trial.args(["xdg-dbus-proxy", "--version"]).stdout(Stdio::null()).stderr(Stdio::null());
    let works = trial.status().is_ok_and(|status| status.success());
    if !works {
        eprintln!("warning: bubblewrap does not work here, so sites run outside WebKit's sandbox");
    }
    works
});

/// A view that stores nothing and has its process in the sandbox, if that works here. wry offers no sandbox, but a view
/// that it builds as a relative of this one shares both.
pub fn sandboxed_view() -> Option<WebView> {
    WORKS.then(|| {
        let context = WebContext::new_ephemeral();
        context.set_sandbox_enabled(true);
        WebView::with_context(&context)
    })
}
