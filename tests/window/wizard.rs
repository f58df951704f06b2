//! A running wizard. Every action first waits until the screen shows what it acts on.

use std::cell::Cell;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use wrapsmith_tests::{Scratch, checkout, program};

use crate::desktop::{Desktop, Running};
use crate::screen::{Screen, middle};

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(90);

pub struct Wizard {
    process: Running,
    desktop: Desktop,
    mirror: PathBuf,
    window: String,
    clicks: Cell<usize>,
}

impl Wizard {
    /// Starts the wizard in the scratch folder, with arguments that spaces separate.
    pub fn start(scratch: &Scratch, arguments: &str) -> Self {
        Self::start_with(scratch, arguments, ("WRAPSMITH_ALLOW_NO_SANDBOX", "1"))
    }

    pub fn start_with(scratch: &Scratch, arguments: &str, variable: (&str, &str)) -> Self {
        let (executable, mirror) = (program("wrapsmith-wizard"), scratch.path(".mirror.json"));
        _ = std::fs::remove_file(&mirror);
        let desktop = Desktop::start();
        let mut command = desktop.command(executable);
        command
            .current_dir(scratch.path(""))
            .args(arguments.split_whitespace())
            .arg("--mirror")
            .arg(&mirror);
        command.envs([("NO_PROXY", "*"), ("NO_AT_BRIDGE", "1"), ("WINIT_X11_SCALE_FACTOR", "1")]);
        command.env_remove("WRAPSMITH_ALLOW_NO_SANDBOX").envs([variable]);
        command.env("WRAPSMITH_WIZARD_HOME", scratch.path(".home"));
        command.env("WRAPSMITH_SECRETS", scratch.path(".secrets.json"));
        let process = Running(command.spawn().unwrap());
        let mut wizard =
            Self { process, desktop, mirror, window: String::new(), clicks: Cell::new(0) };
        wizard.window = wizard.wait_for("the window to have the keyboard", |screen| {
            let window = wizard.desktop.xdotool(&["getactivewindow"]);
            (screen.says("File") && !window.is_empty()).then_some(window)
        });
        wizard
    }

    /// Waits until no work is pending and the screen gives something.
    #[track_caller]
    pub fn wait_for<T>(&self, what: &str, mut find: impl FnMut(&Screen) -> Option<T>) -> T {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let json = std::fs::read(&self.mirror).ok();
            let screen: Screen =
                json.map(|json| serde_json::from_slice(&json).unwrap()).unwrap_or_default();
            if let Some(found) = (!screen.busy).then(|| find(&screen)).flatten() {
                return found;
            }
            assert!(Instant::now() < deadline, "waited in vain for {what}; the screen: {screen:?}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    #[track_caller]
    pub fn until(&self, what: &str, holds: impl Fn(&Screen) -> bool) -> &Self {
        self.wait_for(what, |screen| holds(screen).then_some(()));
        self
    }

    #[track_caller]
    pub fn sees(&self, text: &str) -> &Self {
        self.until(text, |screen| screen.says(text))
    }

    #[track_caller]
    pub fn sees_no(&self, text: &str) -> &Self {
        self.until(&format!("{text} to go"), |screen| !screen.says(text))
    }

    #[track_caller]
    pub fn sees_outline(&self, text: &str, look: &str) -> &Self {
        self.until(&format!("{text} to be outlined as {look}"), |screen| {
            screen.outlines(text, look)
        })
    }

    /// Waits until the tree counts so many values of a field.
    #[track_caller]
    pub fn counts(&self, field: &str, count: usize) -> &Self {
        let holds = |screen: &Screen| {
            screen.widget(field).is_some_and(|row| row.value == count.to_string())
        };
        self.until(&format!("{count} of {field}"), holds)
    }

    #[track_caller]
    pub fn hover(&self, name: &str) -> &Self {
        self.reach(name);
        self
    }

    /// Moves the pointer until the panels have it on a widget, which may have moved or lain under the page till now.
    #[track_caller]
    fn reach(&self, name: &str) -> (f32, f32) {
        let mut moves = 0_u32;
        self.wait_for(name, |screen| {
            let (x, y) = middle(screen.widget(name)?.edges);
            if moves > 0 && screen.pointer.is_near((x, y)) {
                return Some((x, y));
            }
            moves += 1;
            self.point((x + (moves % 2) as f32, y));
            None
        })
    }

    #[track_caller]
    pub fn click(&self, name: &str) -> &Self {
        self.hover(name).xdotool(&["click", "1"])
    }

    #[track_caller]
    pub fn hover_page(&self, text: &str) -> &Self {
        self.point(middle(self.wait_for(text, |screen| screen.page_text(text))))
    }

    #[track_caller]
    pub fn click_page(&self, text: &str) -> &Self {
        self.hover_page(text).xdotool(&["click", "1"])
    }

    /// Drags over a part of a text that is set in a fixed pitch.
    #[track_caller]
    pub fn drag_page(&self, text: &str, part: &str) -> &Self {
        let [left, top, right, bottom] = self.wait_for(text, |screen| screen.page_text(text));
        let at = |byte: usize| {
            (left + (right - left) * byte as f32 / text.len() as f32, (top + bottom) / 2.0)
        };
        let start = text.find(part).unwrap();
        self.point(at(start))
            .xdotool(&["mousedown", "1"])
            .point(at(start + part.len()))
            .xdotool(&["mouseup", "1"])
    }

    #[track_caller]
    pub fn drag_to_page(&self, name: &str, text: &str) -> &Self {
        let (x, y) = self.reach(name);
        self.xdotool(&["mousedown", "1"]).until("the press", |screen| screen.pointer.is_down);
        self.point((x + 40.0, y)).until("the drag", |screen| screen.pointer.is_near((x + 40.0, y)));
        self.hover_page(text).sees_outline(text, "hover").xdotool(&["mouseup", "1"])
    }

    /// How often a button of the pointer has been pressed.
    pub fn clicks(&self) -> usize {
        self.clicks.get()
    }

    /// If `WRAPSMITH_PICTURES` names a folder, leaves a picture of the window there, or of a part such as `80x60+0+20`.
    pub fn picture(&self, name: &str, part: Option<&str>) -> &Self {
        let Some(folder) = std::env::var_os("WRAPSMITH_PICTURES") else { return self };
        // The mirror tells what is laid out, and the pixels follow.
        self.until("rest", |_| true);
        std::thread::sleep(Duration::from_secs(1));
        let file = checkout().join(folder).join(name).with_extension("png");
        let mut import = self.desktop.command("import");
        import.args(["-window", &self.window]).arg(&file);
        let mut mogrify = self.desktop.command("mogrify");
        mogrify.args(part.into_iter().flat_map(|it| ["-crop", it]));
        mogrify
            .args(["+repage", "-strip", "+dither", "-colors", "256", "-type", "Palette"])
            .arg(&file);
        for mut command in [import, mogrify] {
            assert!(command.status().expect("ImageMagick is installed").success());
        }
        self
    }

    /// With SIGKILL.
    pub fn kill(mut self) {
        self.process.0.kill().unwrap();
    }

    pub fn press(&self, keys: &str) -> &Self {
        self.xdotool(&["key", keys])
    }

    /// Returns before the keys have arrived.
    pub fn start_pressing(&self, keys: &str) -> Running {
        Running(self.desktop.command("xdotool").args(["key", keys]).spawn().unwrap())
    }

    /// Whether it has started one of WebKit's processes through bubblewrap.
    pub fn has_sandbox(&self) -> bool {
        let read = |file: String| std::fs::read_to_string(file).unwrap_or_default();
        let children = read(format!("/proc/{0}/task/{0}/children", self.process.0.id()));
        let mut commands =
            children.split_whitespace().map(|it| read(format!("/proc/{it}/cmdline")));
        commands.any(|command| command.contains("bwrap") && command.contains("WebKitWebProcess"))
    }

    /// As the title bar's button does. Alt+F4 goes to whichever window has the keyboard at that instant.
    pub fn close(&self) -> &Self {
        let status = self.desktop.command("wmctrl").args(["-i", "-c", &self.window]).status();
        assert!(status.expect("wmctrl is installed").success());
        self
    }

    pub fn type_text(&self, text: &str) -> &Self {
        self.xdotool(&["type", "--delay", "1", text])
    }

    /// Replaces the text of the box that has the keyboard, and presses Enter.
    #[track_caller]
    pub fn enter(&self, name: &str, text: &str) -> &Self {
        self.until(&format!("{name} to have the keyboard"), |screen| {
            screen.widget(name).is_some_and(|edit| edit.focused)
        });
        self.press("ctrl+a").type_text(text);
        self.until(text, |screen| screen.widget(name).is_some_and(|edit| edit.value == text))
            .press("Return")
    }

    #[track_caller]
    pub fn open(&self, place: &str) -> &Self {
        self.click("Address").enter("Address", place)
    }

    pub fn title(&self) -> String {
        self.desktop.xdotool(&["getwindowname", &self.window])
    }

    #[track_caller]
    pub fn ends_well(mut self) {
        let deadline = Instant::now() + PATIENCE;
        while self.process.0.try_wait().unwrap().is_none() {
            assert!(Instant::now() < deadline, "the wizard is still running");
            std::thread::sleep(Duration::from_millis(20));
        }
        assert!(self.process.0.wait().unwrap().success());
    }

    pub fn point(&self, (x, y): (f32, f32)) -> &Self {
        self.xdotool(&[
            "mousemove",
            "--window",
            &self.window,
            &x.round().to_string(),
            &y.round().to_string(),
        ])
    }

    pub fn xdotool(&self, arguments: &[&str]) -> &Self {
        self.clicks.update(|clicks| {
            clicks + usize::from(matches!(arguments, ["click" | "mousedown", ..]))
        });
        self.desktop.xdotool(arguments);
        self
    }
}
