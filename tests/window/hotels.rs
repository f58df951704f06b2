//! The site of the hotel guide sample, and a DTD for four of its fields.

use wrapsmith_tests::{Scratch, Server, checkout};

use crate::wizard::Wizard;

pub const DTD: &str = "<!ELEMENT hotels (hotel*)>
<!ELEMENT hotel (name, phone, fax?, price)>
<!ELEMENT name (#PCDATA)>
<!ELEMENT phone (#PCDATA)>
<!ELEMENT fax (#PCDATA)>
<!ELEMENT price (#PCDATA)>
";

pub fn site() -> Server {
    Server::of_pages(|path| {
        let file = checkout().join("sample-projects/hotel-guide/site").join(&path[1..]);
        let media_type = match file.extension()?.to_str()? {
            "css" => "text/css",
            "svg" => "image/svg+xml",
            _ => "text/html",
        };
        Some((media_type, std::fs::read(file).ok()?))
    })
}

/// A wizard in which the names of Melbourne's hotels have been mapped.
pub fn with_names(scratch: &Scratch, site: &Server) -> Wizard {
    scratch.write("hotels.dtd", DTD);
    let wizard =
        Wizard::start(scratch, &format!("{}/melbourne.html --schema hotels.dtd", site.address));
    wizard.sees("click the name").click_page("The Wattle House").counts("hotels/hotel/name", 8);
    wizard
}
