//! For servers that speak TLS.

use std::process::Command;

use crate::{Finished, Scratch};

/// A new authority's `root.crt`, and the `server.crt` that it has signed with its `server.key`.
pub struct Certificates(pub Scratch);

impl Certificates {
    pub fn of(host: &str) -> Self {
        let new = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2";
        let root = "-subj /CN=root -keyout root.key -out root.crt";
        let server = format!(
            "-subj /CN={host} -keyout server.key -out server.crt -CA root.crt -CAkey root.key \
            -addext subjectAltName=DNS:{host} -addext basicConstraints=CA:FALSE"
        );
        let scratch = Scratch::default();
        for own in [root, &server] {
            let mut openssl = Command::new("openssl");
            openssl.current_dir(scratch.path("")).args(new.split(' ').chain(own.split(' ')));
            let made = Finished::from(openssl.output().expect("openssl is installed"));
            assert_eq!(made.status, Some(0), "{}", made.stderr);
        }
        Self(scratch)
    }
}
