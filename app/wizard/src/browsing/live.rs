//! The view in which a site runs.

use std::cell::{Cell, RefCell};
use std::error::Error;
use std::rc::Rc;

use egui::EmbeddedViewOutput;
use gtk::glib::Propagation;
use gtk::prelude::WidgetExt;
use serde::Deserialize;
use webkit2gtk::gio::Cancellable;
use webkit2gtk::{
    CookieManagerExt, LoadEvent, NetworkError, PolicyError, URIRequestExt,
    UserContentInjectedFrames, UserContentManagerExt, UserScript, UserScriptInjectionTime,
    WebViewExt, WebsiteDataManager, WebsiteDataManagerExt,
};
use wrapsmith_engine::{Button, FilledForm, Gesture, SNAPSHOT_SCRIPT, Sight};
use wrapsmith_page::Url;
use wry::raw_window_handle::HasWindowHandle;
use wry::{PermissionResponse, WebViewBuilder, WebViewBuilderExtUnix, WebViewExtUnix};

use super::{Order, encoding};
use crate::platform::{ViewWindow, sandboxed_view};
use crate::state::Browse;
use crate::view::{Berth, Survey};

const WORLD: &str = "wrapsmith";
const HANDLER: &str = "recorder";
const CANNOT_TAKE: &str = "this page cannot be taken";
const MISREAD: &str = "this page's letters are misread; reload it, which sends its form again";
const RECORDER: &str = include_str!("../../../../assets/view/recorder.js");

pub enum Report {
    Surveyed(Survey),
    Touched,
    Happened(Browse),
}

/// All that the recorder can say.
#[derive(Deserialize)]
#[serde(tag = "is", rename_all = "lowercase")]
enum Message {
    Submitted(Box<FilledForm>),
    Pressed(Button),
    Scrolled,
    Taken { address: Url, html: String },
    Surveyed(Survey),
}

#[derive(Clone)]
struct Inbox {
    reports: Rc<RefCell<Vec<Report>>>,
    context: egui::Context,
}

pub struct LiveView {
    view: wry::WebView,
    berth: Berth,
    inbox: Inbox,
    is_closed: Rc<Cell<bool>>,
    has_keyboard: bool,
}

impl Inbox {
    fn put(&self, report: Report) {
        self.reports.borrow_mut().push(report);
        self.context.request_repaint();
    }

    fn tell(&self, command: Browse) {
        self.put(Report::Happened(command));
    }

    fn hear(&self, message: Message, data: &WebsiteDataManager) {
        match message {
            Message::Surveyed(survey) => self.put(Report::Surveyed(survey)),
            Message::Submitted(form) => self.tell(Browse::Submitted(form)),
            Message::Pressed(button) => self.tell(Browse::Made(Gesture::Pressed(button))),
            Message::Scrolled => self.tell(Browse::Made(Gesture::Scrolled)),
            Message::Taken { address, html } => self.take(address, html, data),
        }
    }

    /// Adds the page's cookies, which its own scripts may not be able to read.
    fn take(&self, address: Url, html: String, data: &WebsiteDataManager) {
        let Some(cookies) = data.cookie_manager() else {
            return self.tell(Browse::Failed(CANNOT_TAKE.into()));
        };
        let (inbox, text) = (self.clone(), address.to_string());
        cookies.cookies(&text, None::<&Cancellable>, move |cookies| {
            let values = cookies.into_iter().flatten().filter_map(|mut cookie| cookie.value());
            let cookies = values.map(String::from).collect();
            inbox.tell(Browse::Taken(Box::new(Sight { address, html, cookies })));
        });
    }
}

impl LiveView {
    pub fn new(
        parent: &impl HasWindowHandle,
        context: &egui::Context,
        is_surveyed: bool,
    ) -> Result<Self, Box<dyn Error + Send + Sync>> {
        let relative = sandboxed_view()?;
        let view = relative
            .into_iter()
            .fold(WebViewBuilder::new(), WebViewBuilder::with_related_view)
            .with_incognito(true)
            .with_focused(false)
            .with_autoplay(false)
            // Closing would cost the author's login.
            .with_initialization_script("window.close = () => {};")
            .with_navigation_handler(|address| may_show(&address))
            .with_download_started_handler(|_, _| false)
            .with_permission_handler(|_| PermissionResponse::Deny)
            .with_drag_drop_handler(|_| true)
            .build_as_child(parent)?;
        let berth = Berth::new(ViewWindow::of(&view)?)?;
        let inbox = Inbox { reports: Rc::default(), context: context.clone() };
        let live = Self { view, berth, inbox, is_closed: Rc::default(), has_keyboard: false };
        live.install_recorder(is_surveyed).ok_or("the view takes no scripts")?;
        live.watch_loading();
        live.watch_widget();
        let inbox = live.inbox.clone();
        encoding::follow_pages(&live.view.webview(), WORLD, move || {
            inbox.tell(Browse::Failed(MISREAD.into()))
        });
        Ok(live)
    }

    fn install_recorder(&self, is_surveyed: bool) -> Option<()> {
        let (manager, inbox) = (self.view.webview().user_content_manager()?, self.inbox.clone());
        // Its cookie manager must not be held instead: WebKit crashes if that outlives it.
        let data = self.view.webview().website_data_manager()?;
        manager.connect_script_message_received(Some(HANDLER), move |_, message| {
            let text = message.js_value().map(|value| value.to_string()).unwrap_or_default();
            serde_json::from_str(&text).into_iter().for_each(|message| inbox.hear(message, &data));
        });
        let survey = if is_surveyed { "keepSurveyingSight();" } else { "" };
        manager.add_script(&UserScript::for_world(
            &[SNAPSHOT_SCRIPT, RECORDER, survey].concat(),
            UserContentInjectedFrames::TopFrame,
            UserScriptInjectionTime::Start,
            WORLD,
            &[],
            &[],
        ));
        manager.register_script_message_handler_in_world(HANDLER, WORLD).then_some(())
    }

    fn watch_loading(&self) {
        let widget = self.view.webview();
        let address =
            |view: &webkit2gtk::WebView| Url::parse(&view.uri()?).ok().filter(Url::has_host);
        let inbox = self.inbox.clone();
        widget.connect_load_changed(move |view, event| match (event, address(view)) {
            (LoadEvent::Started, _) => {
                inbox.put(Report::Surveyed(Survey::default()));
                inbox.tell(Browse::Loading(true));
            }
            (LoadEvent::Committed, Some(address)) => inbox.tell(Browse::Arrived(address)),
            (LoadEvent::Finished, _) => inbox.tell(Browse::Loading(false)),
            _ => {}
        });
        let inbox = self.inbox.clone();
        widget.connect_uri_notify(move |view| {
            if let Some(address) = address(view).filter(|_| !view.is_loading()) {
                inbox.tell(Browse::Moved(address));
            }
        });
        let inbox = self.inbox.clone();
        widget.connect_load_failed(move |_, _, _, error| {
            if !error.matches(NetworkError::Cancelled) && error.kind::<PolicyError>().is_none() {
                inbox.tell(Browse::Failed(error.to_string()));
            }
            false
        });
    }

    fn watch_widget(&self) {
        let widget = self.view.webview();
        // A link that wants a new window opens here, if a person has clicked it.
        widget.connect_create(|view, action| {
            let address = action.request().and_then(|request| request.uri());
            if let Some(address) =
                address.filter(|it| action.is_user_gesture() && it.starts_with("http"))
            {
                view.load_uri(&address);
            }
            None
        });
        let is_closed = self.is_closed.clone();
        widget.connect_destroy(move |_| is_closed.set(true));
        let context = self.inbox.context.clone();
        widget.connect_unrealize(move |_| context.request_repaint());
        let inbox = self.inbox.clone();
        widget.connect_button_press_event(move |_, _| {
            inbox.put(Report::Touched);
            Propagation::Proceed
        });
    }

    pub fn obey(&self, order: &Order) {
        let widget = self.view.webview();
        match order {
            Order::Go(address) => widget.load_uri(address.as_str()),
            Order::Back => widget.go_back(),
            Order::Forward => widget.go_forward(),
            Order::Reload => widget.reload(),
            Order::Take => {
                let inbox = self.inbox.clone();
                widget.run_javascript_in_world(
                    "takeSight()",
                    WORLD,
                    None::<&Cancellable>,
                    move |result| {
                        if result.is_err() {
                            inbox.tell(Browse::Failed(CANNOT_TAKE.into()));
                        }
                    },
                );
            }
        }
    }

    pub fn reports(&self) -> Vec<Report> {
        self.inbox.reports.take()
    }

    /// The view has the keyboard while it is shown and `may_have_it`. The window manager gives it to the window
    /// around whenever that `is_activated`.
    pub fn share_keyboard(&mut self, may_have_it: bool, is_activated: bool) {
        let is_due = may_have_it && self.berth.is_shown();
        if is_due != self.has_keyboard || is_due && is_activated {
            self.has_keyboard = is_due;
            // The window may be closing.
            _ = self.berth.window().pass_keyboard(is_due);
        }
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed.get()
    }

    pub fn place(&mut self, room: Option<&EmbeddedViewOutput>, touchable: bool, scale: f32) {
        self.berth.place(&self.view, room, touchable, scale);
    }
}

/// No file of the user's, and nothing that another program would be started for.
fn may_show(address: &str) -> bool {
    let scheme = address.split(':').next().unwrap_or_default();
    matches!(scheme, "http" | "https" | "about" | "blob" | "data")
}
