//! The view as a wry child window.

use std::borrow::Cow;
use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use egui::EmbeddedViewOutput;
use egui::mutex::Mutex;
use wry::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use wry::http::{Response, StatusCode};
use wry::raw_window_handle::HasWindowHandle;
use wry::{NewWindowResponse, WebViewBuilder};

use super::{Berth, Document, Instruction, Report};
use crate::platform::ViewWindow;

const SCHEME: &str = "wrapsmith";

/// Injected scripts stand outside the policy, so ours is the only one that runs.
const POLICY: &str = "default-src 'none'; style-src wrapsmith: data: 'unsafe-inline'; \
    img-src wrapsmith: data:; font-src wrapsmith: data:; form-action 'none'; base-uri 'none'";

const SCRIPT: &str = concat!(
    "(() => { 'use strict';\n",
    include_str!("../../../../assets/view/tree.js"),
    include_str!("../../../../assets/view/geometry.js"),
    include_str!("../../../../assets/view/layer.js"),
    include_str!("../../../../assets/view/cross.js"),
    include_str!("../../../../assets/view/overlay.js"),
    include_str!("../../../../assets/view/pointer.js"),
    include_str!("../../../../assets/view/tether.js"),
    include_str!("../../../../assets/view/main.js"),
    "})()"
);

/// What the view's callbacks share with it.
#[derive(Default)]
struct Shared {
    document: Option<Arc<Document>>,
    /// Differs for each document, so that nothing is cached and late reports can be told apart.
    address: String,
    reports: Vec<Report>,
}

pub struct WebView {
    view: wry::WebView,
    berth: Berth,
    shared: Arc<Mutex<Shared>>,
    documents_shown: usize,
}

#[derive(serde::Deserialize)]
struct Envelope {
    from: String,
    #[serde(flatten)]
    report: Report,
}

impl WebView {
    pub fn new(
        parent: &impl HasWindowHandle,
        context: &egui::Context,
    ) -> Result<Self, Box<dyn Error + Send + Sync>> {
        let shared = Arc::new(Mutex::new(Shared::default()));
        let [serving, navigating, reporting] = [(); 3].map(|()| Arc::clone(&shared));
        let context = context.clone();
        let view = WebViewBuilder::new()
            .with_incognito(true)
            .with_focused(false)
            .with_autoplay(false)
            .with_initialization_script(SCRIPT)
            .with_custom_protocol(SCHEME.into(), move |_, request| {
                respond(&serving.lock(), request.uri().path())
            })
            .with_navigation_handler(move |address| address == navigating.lock().address)
            .with_new_window_req_handler(|_, _| NewWindowResponse::Deny)
            // A file dropped on the view would replace its document.
            .with_drag_drop_handler(|_| true)
            .with_ipc_handler(move |message| {
                let mut shared = reporting.lock();
                let envelope = serde_json::from_str::<Envelope>(message.body()).ok();
                let current = envelope.filter(|envelope| envelope.from == shared.address);
                shared.reports.extend(current.map(|envelope| envelope.report));
                // Any delay asks for one frame, where none would ask for two.
                context.request_repaint_after(Duration::from_nanos(1));
            })
            .build_as_child(parent)?;
        let berth = Berth::new(ViewWindow::of(&view)?)?;
        Ok(Self { view, berth, shared, documents_shown: 0 })
    }

    /// Starts to load the document. [`Report::Shown`] follows.
    pub fn show(&mut self, document: Arc<Document>) {
        self.documents_shown += 1;
        let address = format!("{SCHEME}://page/{}/", self.documents_shown);
        *self.shared.lock() =
            Shared { document: Some(document), address: address.clone(), reports: Vec::new() };
        log_failure(self.view.load_url(&address));
    }

    pub fn send(&mut self, instruction: &Instruction<'_>) {
        let json = serde_json::to_string(instruction).expect("an instruction is plain data");
        log_failure(self.view.evaluate_script(&format!("wrapsmith({json})")));
    }

    /// What has happened in the present document since the last call.
    pub fn reports(&mut self) -> Vec<Report> {
        std::mem::take(&mut self.shared.lock().reports)
    }

    pub fn place(&mut self, room: Option<&EmbeddedViewOutput>, touchable: bool, scale: f32) {
        self.berth.place(&self.view, room, touchable, scale);
    }
}

fn respond(shared: &Shared, path: &str) -> Response<Cow<'static, [u8]>> {
    let name = path.rsplit('/').next().unwrap_or_default();
    let found = shared.document.as_ref().and_then(|document| match name {
        "" => Some(("text/html", document.html.as_bytes())),
        _ => document.assets.named(name).map(|asset| (asset.media_type, &**asset.bytes)),
    });
    let (media_type, bytes) = found.unwrap_or(("text/plain", b""));
    let charset = if media_type.starts_with("text/") { "; charset=utf-8" } else { "" };
    Response::builder()
        .status(if found.is_some() { StatusCode::OK } else { StatusCode::NOT_FOUND })
        .header(CONTENT_TYPE, format!("{media_type}{charset}"))
        .header(CONTENT_SECURITY_POLICY, POLICY)
        .body(bytes.to_vec().into())
        .expect("the headers are valid")
}

/// The panels and the author's work go on without the view.
pub(super) fn log_failure(result: Result<(), impl std::fmt::Display>) {
    if let Err(error) = result {
        eprintln!("warning: the view failed: {error}");
    }
}
