//! Looks each host up once, so that the address that was checked is the one that is connected to.

use std::{
    collections::HashMap,
    net::{IpAddr, SocketAddr, ToSocketAddrs},
    sync::Mutex,
};

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use serde::{Deserialize, Serialize};
use url::{Host, Url};

use crate::{FetchError, threads::lock};

/// By RFC 1035, with a final dot.
const MAX_NAME_BYTES: usize = 254;

/// Where a request may go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Reach {
    /// The user named the address, or a page of a private network did.
    Anywhere,
    /// A public page named it.
    Public,
}

pub(crate) struct Hosts {
    /// A host that was not found has no addresses.
    known: Mutex<HashMap<String, Vec<IpAddr>>>,
    is_private: fn(IpAddr) -> bool,
}

impl Default for Hosts {
    fn default() -> Self {
        Self::new(is_private)
    }
}

impl Hosts {
    pub fn new(is_private: fn(IpAddr) -> bool) -> Self {
        Self { known: Mutex::default(), is_private }
    }

    /// Refuses an `address` beyond `reach`, and else tells how far its own links and redirects may lead.
    pub fn admit(&self, address: &Url, reach: Reach) -> Result<Reach, FetchError> {
        // No lookup would find it, and a store could not index it.
        if let Some(name) = address.domain().filter(|name| name.len() > MAX_NAME_BYTES) {
            return Err(FetchError::UnknownHost(format!("{name:.40}…")));
        }
        let ips = self.ips_of(address);
        let private = ips.iter().filter(|&&ip| (self.is_private)(ip)).count();
        let is_private =
            private > 0 || (ips.is_empty() && address.domain().is_some_and(is_local_name));
        if is_private && reach == Reach::Public {
            return Err(FetchError::Private(address.host_str().unwrap_or_default().into()));
        }
        Ok(if is_private && private == ips.len() { Reach::Anywhere } else { Reach::Public })
    }

    fn ips_of(&self, address: &Url) -> Vec<IpAddr> {
        match address.host() {
            Some(Host::Domain(name)) => self.look_up(name),
            Some(Host::Ipv4(ip)) => vec![ip.into()],
            Some(Host::Ipv6(ip)) => vec![ip.into()],
            None => Vec::new(),
        }
    }

    fn look_up(&self, name: &str) -> Vec<IpAddr> {
        if let Some(ips) = lock(&self.known).get(name) {
            return ips.clone();
        }
        let ips =
            (name, 0).to_socket_addrs().into_iter().flatten().map(|socket| socket.ip()).collect();
        lock(&self.known).entry(name.into()).or_insert(ips).clone()
    }
}

/// Every host but a proxy has been admitted by now, so this seldom blocks.
impl Resolve for Hosts {
    fn resolve(&self, name: Name) -> Resolving {
        let ips = self.look_up(name.as_str());
        let result = if ips.is_empty() {
            Err(FetchError::UnknownHost(name.as_str().into()).into())
        } else {
            Ok(Box::new(ips.into_iter().map(|ip| SocketAddr::new(ip, 0))) as Addrs)
        };
        Box::pin(std::future::ready(result))
    }
}

/// Whether `name` is of a kind that only private networks have. A proxy may know one that this machine does not.
fn is_local_name(name: &str) -> bool {
    const LOCAL: [&str; 8] =
        ["localhost", "local", "localdomain", "internal", "lan", "home", "corp", "arpa"];
    name.trim_end_matches('.').rsplit_once('.').is_none_or(|(_, top)| LOCAL.contains(&top))
}

/// Whether `ip` is on this machine or its own network rather than on the internet.
fn is_private(ip: IpAddr) -> bool {
    match ip.to_canonical() {
        IpAddr::V4(ip) => {
            let is_reserved =
                matches!(ip.octets(), [0 | 224.., ..] | [100, 64..=127, ..] | [198, 18 | 19, ..]);
            ip.is_private() || ip.is_loopback() || ip.is_link_local() || is_reserved
        }
        IpAddr::V6(ip) => match (ip.segments(), ip.octets()) {
            // NAT64 carries an IPv4 address in its last four bytes.
            ([0x64, 0xff9b, ..], [.., a, b, c, d]) => is_private([a, b, c, d].into()),
            // So does 6to4, after its prefix.
            ([0x2002, ..], [_, _, a, b, c, d, ..]) => is_private([a, b, c, d].into()),
            ([first, ..], _) => !(0x2000..0x4000).contains(&first),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::{is_local_name, is_private};

    #[test]
    fn tells_local_names_from_public_ones() {
        assert!(["wiki", "wiki.", "a.localhost", "db.internal."].into_iter().all(is_local_name));
        assert!(!["shop.example", "local.example."].into_iter().any(is_local_name));
    }

    #[test]
    fn tells_private_addresses_from_public_ones() {
        let verdicts = |ips: &str| {
            ips.split(' ').map(|ip| is_private(ip.parse().unwrap())).collect::<Vec<_>>()
        };
        let private = "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.0.1 169.254.0.1 100.64.0.1 \
                       ::1 :: fe80::1 fd00::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::";
        assert_eq!(verdicts(private), [true; 14]);
        assert_eq!(verdicts("203.0.113.5 172.32.0.1 2001:db8::1 64:ff9b::cb00:7105"), [false; 4]);
    }
}
