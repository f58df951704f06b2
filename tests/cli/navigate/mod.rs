//! Runs that go from page to page.

mod calls;
mod changes;
mod lists;
mod resuming;
mod whole_site;

use wrapsmith_tests::{Scratch, Server, answer, hotels};

use crate::SHOP_DTD;

/// A project `guide` for the whole site.
fn guide(site: &hotels::HotelSite) -> Scratch {
    let scratch = Scratch::default();
    scratch.write("guide/schema.dtd", hotels::DTD).write("guide/wrapper.wrap", site.script());
    scratch
}

/// A project `shop` with these settings, and these statements among an item's rules.
fn shop_with(settings: &str, statements: &str) -> Scratch {
    let scratch = Scratch::default();
    let script =
        format!("{settings}\nshop {{\n item in //li {{\n name = b\n {statements}\n }}\n}}");
    scratch.write("shop/schema.dtd", SHOP_DTD).write("shop/wrapper.wrap", script);
    scratch
}

fn serving(page: impl Fn(&str) -> Option<String> + Send + Sync + 'static) -> Server {
    Server::new(move |it| {
        page(&it.path).map_or(answer(404, &[], ""), |page| answer(200, &[], page))
    })
}

/// The paths that were asked for, without robots.txt.
fn pages_asked(server: &Server) -> Vec<String> {
    server.paths().into_iter().filter(|path| path != "/robots.txt").collect()
}
