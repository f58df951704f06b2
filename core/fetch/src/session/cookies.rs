//! Cookies by RFC 6265bis. They live in memory only.

use std::{collections::HashMap, sync::Mutex};

use cookie_store::{Cookie, CookieDomain, CookieStore};
use http::{HeaderMap, HeaderValue, header};
use url::{Host, Url};

use crate::threads::lock;

/// Browsers drop longer ones too.
const MAX_COOKIE_BYTES: usize = 4096;

/// A store for each port, since another port may be another's server. `http` and `https` share theirs.
#[derive(Default)]
pub(crate) struct Jar(Mutex<HashMap<Option<u16>, CookieStore>>);

impl Jar {
    pub fn header_for(&self, address: &Url) -> Option<HeaderValue> {
        let stores = lock(&self.0);
        let mut cookies = stores.get(&address.port())?.matches(address);
        cookies.sort_by_key(|it| (usize::MAX - it.path.len(), it.name()));
        let pairs: Vec<_> =
            cookies.iter().map(|it| format!("{}={}", it.name(), it.value())).collect();
        let mut value = HeaderValue::try_from(pairs.join("; ")).ok().filter(|it| !it.is_empty())?;
        value.set_sensitive(true);
        Some(value)
    }

    pub fn take_from(&self, headers: &HeaderMap, address: &Url) {
        for line in headers.get_all(header::SET_COOKIE) {
            self.set(&String::from_utf8_lossy(line.as_bytes()), address);
        }
    }

    /// Takes the value of a `Set-Cookie` header, unless a browser would refuse it.
    pub fn set(&self, line: &str, address: &Url) {
        let Ok(mut cookie) = Cookie::parse(line.to_owned(), address) else { return };
        // The store's own check needs a list at run time, and lets unlisted top-level domains pass.
        if let CookieDomain::Suffix(domain) = &cookie.domain
            && psl::domain_str(domain).is_none()
        {
            if address.host_str() != Some(domain) {
                return;
            }
            cookie.domain = CookieDomain::HostOnly(domain.clone());
        }
        let mut stores = lock(&self.0);
        let store = stores.entry(address.port()).or_default();
        if cookie.name().len() + cookie.value().len() <= MAX_COOKIE_BYTES
            && keeps_its_prefix(&cookie)
            && (is_secure(address) || !poses_as_secure(&cookie, store))
        {
            // It fails only for a cookie that has expired.
            let _ = store.insert(cookie, address);
        }
    }

    /// Each cookie with its port.
    pub fn all(&self) -> Vec<(Option<u16>, Cookie<'static>)> {
        let stores = lock(&self.0);
        let of_port = |(port, store): (&Option<u16>, &CookieStore)| {
            store.iter_unexpired().map(|cookie| (*port, cookie.clone())).collect::<Vec<_>>()
        };
        stores.iter().flat_map(of_port).collect()
    }
}

/// `__Secure-` and `__Host-` promise a server that no other host or plain connection has set the cookie.
fn keeps_its_prefix(cookie: &Cookie) -> bool {
    let name = cookie.name().to_ascii_lowercase();
    let is_secure = cookie.secure() == Some(true);
    match name.starts_with("__host-") {
        true => is_secure && cookie.domain().is_none() && cookie.path() == Some("/"),
        false => is_secure || !name.starts_with("__secure-"),
    }
}

/// Whether a cookie claims to be secure, or would take the place of one that is.
fn poses_as_secure(cookie: &Cookie, store: &CookieStore) -> bool {
    let dotted = |it: &Cookie| format!(".{}", it.domain.as_cow().unwrap_or_default());
    let hides = |old: &Cookie| {
        let (one, other) = (dotted(old), dotted(cookie));
        old.name() == cookie.name()
            && (one.ends_with(&other) || other.ends_with(&one))
            && cookie.path.starts_with(&*old.path)
    };
    cookie.secure() == Some(true)
        || store.iter_unexpired().any(|old| old.secure() == Some(true) && hides(old))
}

/// As in browsers, this machine counts too.
fn is_secure(address: &Url) -> bool {
    address.scheme() == "https"
        || match address.host() {
            Some(Host::Ipv4(ip)) => ip.is_loopback(),
            Some(Host::Ipv6(ip)) => ip.is_loopback(),
            other => other == Some(Host::Domain("localhost")),
        }
}

/// Whether two addresses are under one registered name, as `www.shop.example` and `api.shop.example` are.
pub fn are_kin(one: &Url, other: &Url) -> bool {
    let registered = |address: &Url| psl::domain_str(address.domain()?).map(str::to_owned);
    one.host() == other.host() || registered(one).is_some_and(|it| Some(it) == registered(other))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sent(line: &str, from: &str, to: &str) -> bool {
        let jar = Jar::default();
        jar.set(line, &from.parse().unwrap());
        jar.header_for(&to.parse().unwrap()).is_some()
    }

    #[test]
    fn a_cookie_stays_within_its_site() {
        let (shop, www) = ("https://shop.co.uk/", "https://www.shop.co.uk/");
        assert!(sent("a=1; Domain=shop.co.uk", www, shop));
        assert!(sent("a=1", "http://shop.co.uk/", shop));
        assert!(!sent("a=1", shop, www));
        assert!(!sent("a=1", shop, "https://shop.co.uk:8443/"));
        assert!(!sent("a=1; Secure", shop, "http://shop.co.uk/"));
        assert!(!sent("a=1; Max-Age=0", shop, shop));
    }

    #[test]
    fn a_public_suffix_takes_no_cookie() {
        assert!(!sent("a=1; Domain=co.uk", "https://shop.co.uk/", "https://bank.co.uk/"));
        assert!(!sent("a=1; Domain=.CO.UK", "https://shop.co.uk/", "https://bank.co.uk/"));
        assert!(!sent("a=1; Domain=github.io", "https://a.github.io/", "https://b.github.io/"));
        assert!(!sent("a=1; Domain=example", "https://a.example/", "https://b.example/"));
        assert!(sent("a=1; Domain=localhost", "http://localhost/", "http://localhost/"));
    }

    #[test]
    fn neither_plain_http_nor_a_sibling_can_set_a_secure_cookie() {
        let (plain, shop) = ("http://shop.example/", "https://shop.example/");
        assert!(!sent("a=1; Secure", plain, shop));
        assert!(!sent("__Secure-a=1", shop, shop) && sent("__Secure-a=1; Secure", shop, shop));
        assert!(sent("__Host-a=1; Secure; Path=/", shop, shop));
        let wide = "__HOST-a=1; Secure; Path=/; Domain=shop.example";
        assert!(!sent(wide, "https://blog.shop.example/", shop));

        let (jar, shop) = (Jar::default(), shop.parse().unwrap());
        jar.set("id=mine; Secure", &shop);
        jar.set("id=theirs", &plain.parse().unwrap());
        assert_eq!(jar.header_for(&shop).unwrap(), "id=mine");
    }

    #[test]
    fn the_longest_path_comes_first() {
        let (jar, address) = (Jar::default(), "https://a.example/shop/tea".parse().unwrap());
        ["a=1; Path=/", "b=2; Path=/shop"].iter().for_each(|line| jar.set(line, &address));
        assert_eq!(jar.header_for(&address).unwrap(), "b=2; a=1");
    }
}
