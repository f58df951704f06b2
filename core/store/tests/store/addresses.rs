//! Passwords and TLS.

use wrapsmith_store::{Error, Location, Row, Store};
use wrapsmith_tests::{Certificates, Postgres};

fn open(address: &str) -> Result<Store, Error> {
    Store::open(&address.parse().unwrap())
}

#[test]
fn no_message_holds_the_password_however_it_is_written() {
    let address = Postgres::shared().database();
    let place = address.split_once('@').unwrap().1;
    open(&format!("postgres://guarded:{}@{place}", Postgres::PASSWORD)).unwrap();
    let faulty = [
        format!("postgres://guarded:sesame@{place}"),
        format!("postgresql://guarded:open@sesame@{place}"),
        format!("postgres://guarded:12/sesame@{place}"),
        format!("postgres://guarded:12?sesame@{place}"),
        format!("postgres://guarded:12#sesame@{place}"),
        format!("postgres://guarded@{place}?password=open@sesame"),
        format!("postgres://guarded@{place}?Password=open@sesame"),
        format!("postgres://guarded@{place}?passwd=sesame"),
        format!("postgres:/guarded:sesame@{place}"),
        format!("postgress://guarded:sesame@{place}"),
        "host=127.0.0.1 password=sesame".into(),
    ];
    for address in faulty {
        let Err(error @ Error::Failed { .. }) = open(&address) else { panic!("{address}") };
        assert!(!format!("{error} {error:?}").contains("sesame"), "{error}");
    }
    let shown = |text: &str| text.parse::<Location>().unwrap().to_string();
    assert_eq!(shown("postgres://me:sesame@db:1/shop?sslmode=require"), "postgres://me@db:1/shop");
}

#[test]
fn sslmode_means_at_least_what_it_does_to_libpq() {
    let (postgres, own, other) =
        (Postgres::start(), Certificates::of("localhost"), Certificates::of("localhost"));
    let address = postgres.database();
    // Whether the connection is encrypted, if there is one.
    let outcome = |address: &str, settings: &str| match open(&format!("{address}?{settings}")) {
        Ok(store) => {
            let sql = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()";
            store.first(sql, [], Row::flag).unwrap()
        }
        Err(Error::Failed { .. }) => None,
        Err(passing) => panic!("{settings}: {passing}"),
    };
    assert_eq!(outcome(&address, "sslmode=prefer"), Some(false));
    assert_eq!(outcome(&address, "sslmode=require"), None);
    assert_eq!(outcome(&address, "sslmod=require"), None);
    // The name is never looked up.
    let afar = address.replace("127.0.0.1", "db.example");
    assert_eq!(outcome(&afar, "hostaddr=127.0.0.1"), None);
    assert_eq!(outcome(&afar, "hostaddr=127.0.0.1&sslmode=disable"), Some(false));

    postgres.restart_with_tls(&own.0.read("server.crt"), &own.0.read("server.key"));
    let by_name = address.replace("127.0.0.1", "localhost");
    let trusting = |mode: &str, it: &Certificates| {
        format!("hostaddr=127.0.0.1&sslmode={mode}&sslrootcert={}", it.0.path("root.crt").display())
    };
    let cases = [
        (&address, String::new(), Some(true)),
        (&address, "sslmode=disable".into(), Some(false)),
        (&address, "sslmode=require".into(), Some(true)),
        (&address, trusting("require", &other), None),
        (&afar, "hostaddr=127.0.0.1".into(), None),
        (&afar, "hostaddr=127.0.0.1&sslmode=require".into(), Some(true)),
        (&address, trusting("require", &own), None),
        (&address, trusting("verify-ca", &own), None),
        (&by_name, trusting("verify-ca", &own), Some(true)),
        (&by_name, trusting("verify-ca", &other), None),
        (&address, trusting("verify-full", &own), None),
        (&by_name, trusting("verify-full", &own), Some(true)),
        (&by_name, trusting("verify-full", &other), None),
        (&address, "sslmode=verify-ca&sslrootcert=none.crt".into(), None),
    ];
    for (address, settings, wanted) in cases {
        assert_eq!(outcome(address, &settings), wanted, "{address}?{settings}");
    }
}
