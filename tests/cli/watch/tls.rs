//! Mail over TLS, to aiosmtpd.

use wrapsmith_tests::{Certificates, Finished, Scratch};

use super::receivers::Smtp;

#[test]
fn mail_goes_over_tls_only_to_a_server_that_is_trusted() {
    let (own, other) = (Certificates::of("localhost"), Certificates::of("localhost"));
    for (mode, address) in [("smtps", "smtps://LOGIN"), ("starttls", "smtp://LOGIN?tls=required")] {
        let scratch = Scratch::default();
        scratch.write("shop.wrap", "start 'page.html'\nshop { item in //li { name = . } }");
        scratch.write(
            "shop.watch",
            "source shop = 'shop.wrap'\nsubscribe s to shop { mail 'a@reader.example' }",
        );
        scratch
            .write("page.html", "<li>Mug")
            .wrapsmith("watch shop.watch --once")
            .ends_with(0, "version 1");
        scratch.write("page.html", "<li>Mug<li>Teapot");
        let secure = Smtp::with_tls(scratch.path("mails"), mode, &own);
        let plain = Smtp::start(scratch.path("mails"));
        let round = |host: &str, smtp: &Smtp, trusted: &Certificates| {
            let login = format!("me:open-sesame@{host}:{}", smtp.port);
            let mut watch = scratch.command("watch shop.watch --once --force");
            watch.env("WRAPSMITH_SMTP", address.replace("LOGIN", &login));
            watch.env("SSL_CERT_FILE", trusted.0.path("root.crt"));
            Finished::from(watch.output().unwrap())
        };
        round("localhost", &secure, &other).ends_with(1, "certificate");
        round("127.0.0.1", &secure, &own).ends_with(1, "certificate");
        round("localhost", &plain, &own).ends_with(1, "the mail of s failed");
        assert_eq!(secure.mails().len(), 0);
        round("localhost", &secure, &own).ends_with(0, "no change");
        assert!(secure.mails()[0]["title"].as_str().unwrap().contains("Teapot"));
    }
}
