//! Has the view read a page that names no encoding as a run reads it. WebKit detects none: it takes one default for all.

use std::cell::Cell;
use std::rc::Rc;

use gtk::prelude::ObjectExt;
use webkit2gtk::gio::Cancellable;
use webkit2gtk::{
    LoadEvent, SettingsExt, URIRequest, URIRequestExt, URIResponseExt, WebResource, WebResourceExt,
    WebView, WebViewExt,
};
use wrapsmith_page::{Origin, Page};

/// The default starts as UTF-8, and follows the pages. A page that it was wrong for is loaded again, unless that would
/// send a form again, which is for the author to decide: `on_misread` is called then.
pub fn follow_pages(view: &WebView, world: &'static str, on_misread: impl Fn() + Clone + 'static) {
    WebViewExt::settings(view).inspect(|settings| settings.set_default_charset("UTF-8"));
    let is_posted = watch_for_posts(view);
    view.connect_load_changed(move |view, event| {
        if event == LoadEvent::Finished {
            let (is_posted, on_misread) = (is_posted.get(), on_misread.clone());
            mend_default(
                view,
                world,
                move |view| if is_posted { on_misread() } else { view.reload() },
            );
        }
    });
}

/// Whether the page that shows, after its redirects, is the answer to a posted form.
fn watch_for_posts(view: &WebView) -> Rc<Cell<bool>> {
    let is_posted = Rc::new(Cell::new(false));
    let noted = is_posted.clone();
    let note =
        move |request: &URIRequest| noted.set(request.http_method().is_some_and(|it| it != "GET"));
    view.connect_resource_load_started(move |view, resource, request| {
        if view.main_resource().as_ref() == Some(resource) {
            let note = note.clone();
            note(request);
            // `connect_sent_request` panics on a request that no redirect led to.
            resource.connect_local("sent-request", false, move |values| {
                note(&values.get(1)?.get().ok()?);
                None
            });
        }
    });
    is_posted
}

/// Calls `then` if the view has read its page otherwise than we do, and the default was to blame.
fn mend_default(view: &WebView, world: &str, then: impl FnOnce(&WebView) + 'static) {
    let (Some(resource), Some(settings)) = (view.main_resource(), WebViewExt::settings(view))
    else {
        return;
    };
    let own = view.clone();
    view.run_javascript_in_world(
        "document.characterSet",
        world,
        None::<&Cancellable>,
        move |used| {
            let used =
                used.ok().and_then(|it| it.js_value()).map(|it| it.to_string()).unwrap_or_default();
            if !settings.default_charset().is_some_and(|it| it.eq_ignore_ascii_case(&used)) {
                return;
            }
            WebResourceExt::data(&resource.clone(), None::<&Cancellable>, move |bytes| {
                let right = bytes.ok().and_then(|bytes| encoding_of(&resource, &bytes));
                if let Some(right) = right.filter(|it| !it.eq_ignore_ascii_case(&used))
                    && own.main_resource() == Some(resource)
                {
                    settings.set_default_charset(right);
                    then(&own);
                }
            });
        },
    );
}

/// None if it makes no difference.
fn encoding_of(resource: &WebResource, bytes: &[u8]) -> Option<&'static str> {
    let stated = resource.response()?.http_headers()?.content_type();
    let charset = stated.and_then(|(_, mut parameters)| parameters.remove("charset"));
    let page = (!bytes.is_ascii()).then(|| Page::parse(bytes, &Origin { address: None, charset }));
    Some(page?.ok()?.encoding())
}
