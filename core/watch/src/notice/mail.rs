//! A notice as an e-mail.

use std::{net::IpAddr, time::Duration};

use lettre::{
    Message, SmtpTransport, Transport,
    message::{Attachment, Mailbox, MultiPart, SinglePart, header::ContentType},
};
use wrapsmith_page::Url;

use super::{Notice, Secret};

const SERVER: &str = "WRAPSMITH_SMTP";
const TIMEOUT: Duration = Duration::from_secs(30);
/// A larger report is only named, since many servers would refuse the whole message.
const LARGEST_REPORT: usize = 5 << 20;

pub fn send(
    notice: &Notice,
    sender: Option<&Mailbox>,
    recipients: &[Mailbox],
) -> Result<(), String> {
    let message = message(notice, sender.unwrap_or(&recipients[0]), recipients);
    server()?
        .send(&message.map_err(|cause| cause.to_string())?)
        .map(drop)
        .map_err(|it| it.to_string())
}

fn message(
    notice: &Notice,
    sender: &Mailbox,
    recipients: &[Mailbox],
) -> Result<Message, lettre::error::Error> {
    let head = (recipients.iter().cloned().fold(Message::builder(), |head, to| head.to(to)))
        .from(sender.clone())
        .subject(notice.subject())
        .message_id(Some(format!("<{}@wrapsmith.invalid>", notice.id)));
    let text = SinglePart::plain(notice.text());
    let file = notice.events.iter().find_map(|event| event.trouble.as_ref()?.report.as_ref());
    match file.and_then(|file| wrapsmith_fetch::read_file(file, LARGEST_REPORT).ok()) {
        Some(html) => {
            let report =
                Attachment::new("what-changed.html".into()).body(html, ContentType::TEXT_HTML);
            head.multipart(MultiPart::mixed().singlepart(text).singlepart(report))
        }
        None => head.singlepart(text),
    }
}

/// No error quotes the address, which holds the password.
fn server() -> Result<SmtpTransport, String> {
    let form = "such as smtps://user:password@mail.example";
    let text = Secret(SERVER.into())
        .value()
        .map_err(|cause| format!("{cause}; it takes an address {form}"))?;
    let malformed = || format!("{SERVER} is not an address {form}");
    let address = Url::parse(&text).map_err(|_| malformed())?;
    if exposes_password(&address) {
        return Err(format!(
            "{SERVER} would send its password unencrypted; use smtps:// or ?tls=required"
        ));
    }
    Ok(SmtpTransport::from_url(&text).map_err(|_| malformed())?.timeout(Some(TIMEOUT)).build())
}

fn exposes_password(address: &Url) -> bool {
    let host = address.host_str().unwrap_or_default().trim_matches(['[', ']']);
    let is_local = host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
    let is_secure = address.scheme() == "smtps" || address.query() == Some("tls=required");
    address.password().is_some() && !is_secure && !is_local
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_password_leaves_the_machine_only_under_tls() {
        let exposes = |text: &str| super::exposes_password(&text.parse().unwrap());
        let open = ["smtp://a:b@mail.example", "smtp://a:b@mail.example?tls=opportunistic"];
        let safe = [
            "smtps://a:b@mail.example",
            "smtp://a:b@mail.example?tls=required",
            "smtp://a:b@[::1]",
        ];
        assert_eq!((open.map(exposes), safe.map(exposes)), ([true; 2], [false; 3]));
    }
}
