//! One loop for two toolkits. GLib does the waiting and watches winit's descriptor too, so both
//! answer at once and an idle window wakes for nothing.

use std::cell::OnceCell;
use std::os::fd::AsRawFd;
use std::rc::Rc;
use std::time::{Duration, Instant};

use eframe::{AppCreator, EframePumpStatus, NativeOptions, UserEvent};
use gtk::glib;
use winit::event_loop::{ControlFlow, DeviceEvents, EventLoop};
use winit::platform::x11::{EventLoopBuilderExtX11, register_xlib_error_hook};
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};

/// How many of GTK's events to handle before the panels get their turn.
const GTK_BATCH: usize = 64;

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error(
        "cannot open a window: the wizard needs an X11 or XWayland display, and DISPLAY names none"
    )]
    NoDisplay,
    #[error("cannot open a window: {0}")]
    EventLoop(#[from] winit::error::EventLoopError),
    #[error("cannot open a window: the display offers no OpenGL")]
    NoWindow,
}

/// Runs the app until its window closes.
pub fn run(name: &str, options: NativeOptions, create: AppCreator<'_>) -> Result<(), StartError> {
    // A view can be the child of another window only on X11.
    gtk::gdk::set_allowed_backends("x11");
    gtk::init().map_err(|_| StartError::NoDisplay)?;
    let mut event_loop = EventLoop::<UserEvent>::with_user_event().with_x11().build()?;
    ignore_errors_of_gtk(&event_loop);
    // Each move of the pointer over a view would draw the panels anew, before the view even hears of it.

    event_loop.listen_device_events(DeviceEvents::Never);

    let context = Rc::new(OnceCell::new());
    let created = Rc::clone(&context);
    let create: AppCreator = Box::new(move |creation| {
        created.get_or_init(|| creation.egui_ctx.clone());
        create(creation)
    });
    let mut app = eframe::create_native(name, options, create, &event_loop);
    let passes = || context.get().map(egui::Context::cumulative_pass_nr);

    glib_unix::unix_fd_add_local(event_loop.as_raw_fd(), glib::IOCondition::IN, |_, _| {
        glib::ControlFlow::Continue
    });
    loop {
        let before = passes();
        let EframePumpStatus::Continue(flow) =
            app.pump_eframe_app(&mut event_loop, Some(Duration::ZERO))
        else {
            return context.get().map(|_| ()).ok_or(StartError::NoWindow);
        };
        // Painting can move X events into a queue that the descriptor tells nothing of.
        run_gtk(if passes() == before { flow } else { ControlFlow::Poll });
    }
}

/// Waits as winit would have, and handles what GTK has pending.
fn run_gtk(flow: ControlFlow) {
    let context = glib::MainContext::default();
    match flow {
        ControlFlow::Poll => {}
        ControlFlow::Wait => _ = context.iteration(true),
        ControlFlow::WaitUntil(deadline) => {
            let delay = deadline.saturating_duration_since(Instant::now());
            let alarm = glib::timeout_add_local(delay + Duration::from_millis(1), || {
                glib::ControlFlow::Continue
            });
            context.iteration(true);
            alarm.remove();
        }
    }
    for _ in 0..GTK_BATCH {
        if !context.iteration(false) {
            break;
        }
    }
}

/// Xlib has one error handler for the process, and winit's would panic over errors on GTK's
/// connection that GTK means to ignore.
fn ignore_errors_of_gtk(event_loop: &EventLoop<UserEvent>) {
    if let Ok(RawDisplayHandle::Xlib(handle)) =
        event_loop.display_handle().map(|handle| handle.as_raw())
    {
        let own = handle.display.map_or(0, |display| display.addr().get());
        register_xlib_error_hook(Box::new(move |display, _| display.addr() != own));
    }
}
