//! Web archives, by WARC 1.1 (ISO 28500).

mod read;
mod write;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
pub use read::{Capture, Content, Usage, WebArchive};
use url::{Position, Url};
pub use write::Recorder;
pub(crate) use write::{Exchange, Original, Screen};

const IDENTICAL: &str = "http://netpreserve.org/warc/1.1/revisit/identical-payload-digest";
const NOT_MODIFIED: &str = "http://netpreserve.org/warc/1.1/revisit/server-not-modified";
/// Our own field: where the browser was in the end, if that is not the address that it opened.
const FINAL_ADDRESS: &str = "Wrapsmith-Final-URI";

/// An address as RFC 3986 wants it, which escapes more than browsers do, without credentials or a fragment.
fn target_uri(address: &Url) -> String {
    const UNWISE: &AsciiSet =
        &CONTROLS.add(b'[').add(b']').add(b'{').add(b'}').add(b'|').add(b'^').add(b'`').add(b'\\');
    let rest = utf8_percent_encode(&address[Position::BeforePath..Position::AfterQuery], UNWISE);
    let site = &address[Position::BeforeHost..Position::AfterPort];
    format!("{}://{site}{rest}", address.scheme())
}
