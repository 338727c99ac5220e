//! Keeps a link on a public page from steering the crawler into a private network.
//!
//! The rule is applied where names are resolved, so the address checked is the address connected to.
//! A proxy resolves names itself, so behind one only what a URL itself says can be checked.

use std::net::{IpAddr, Ipv4Addr};
use std::sync::{LazyLock, OnceLock};

use ipnet::IpNet;
use ureq::config::Config;
use ureq::http::Uri;
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::NextTimeout;
use url::{Host, Url};

/// Ranges that IANA's special-purpose registries do not list as globally reachable, and multicast.
static PRIVATE_NETWORKS: LazyLock<Vec<IpNet>> = LazyLock::new(|| {
    "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 \
     192.0.2.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3 \
     ::/96 64:ff9b:1::/48 100::/64 2001::/32 2001:db8::/32 fc00::/7 fe80::/10 fec0::/10 ff00::/8"
        .split(' ')
        .map(|network| network.parse().expect("the list holds only networks"))
        .collect()
});

fn private_network(address: IpAddr) -> Option<IpNet> {
    let address = carried_ipv4(address).map_or(address, IpAddr::V4);
    PRIVATE_NETWORKS
        .iter()
        .find(|network| network.contains(&address))
        .copied()
}

/// The IPv4 address that a mapped, NAT64 or 6to4 address leads to. The two loopbacks are one place.
fn carried_ipv4(address: IpAddr) -> Option<Ipv4Addr> {
    let IpAddr::V6(address) = address else {
        return None;
    };
    match address.segments() {
        [0, 0, 0, 0, 0, 0, 0, 1] => Some(Ipv4Addr::LOCALHOST),
        [0, 0, 0, 0, 0, 0xffff, high, low]
        | [0x64, 0xff9b, 0, 0, 0, 0, high, low]
        | [0x2002, high, low, ..] => Some((u32::from(high) << 16 | u32::from(low)).into()),
        _ => None,
    }
}

/// An address is allowed if it is public, or in the same private network as a seed.
fn allows(address: IpAddr, seeds: impl FnOnce() -> Vec<IpAddr>) -> bool {
    private_network(address).is_none_or(|network| {
        seeds()
            .into_iter()
            .any(|seed| private_network(seed) == Some(network))
    })
}

/// The address that a URL names with no look-up. RFC 6761 reserves `localhost` for loopback.
fn written_address(url: &Url) -> Option<IpAddr> {
    match url.host()? {
        Host::Ipv4(address) => Some(address.into()),
        Host::Ipv6(address) => Some(address.into()),
        Host::Domain(name) => {
            (name.rsplit('.').next() == Some("localhost")).then_some(Ipv4Addr::LOCALHOST.into())
        }
    }
}

/// The rule for a request that a proxy will make.
pub(super) fn check_written(url: &Url, seeds: &[Url]) -> Result<(), ureq::Error> {
    let seeds = || seeds.iter().filter_map(written_address).collect();
    match written_address(url) {
        Some(address) if !allows(address, seeds) => {
            Err(ureq::Error::Other(Box::new(PrivateAddress)))
        }
        _ => Ok(()),
    }
}

/// A resolver that gives only allowed addresses.
#[derive(Debug)]
pub(super) struct GuardedResolver {
    seeds: Vec<Url>,
    /// Looked up when a private address first turns up, which in most crawls is never.
    seed_addresses: OnceLock<Vec<IpAddr>>,
}

#[derive(Debug, thiserror::Error)]
#[error("refused: the host is in a private network, and no seed is")]
struct PrivateAddress;

impl GuardedResolver {
    pub fn new(seeds: Vec<Url>) -> Self {
        Self {
            seeds,
            seed_addresses: OnceLock::new(),
        }
    }

    fn look_up_seeds(&self) -> Vec<IpAddr> {
        let sockets = self
            .seeds
            .iter()
            .flat_map(|seed| seed.socket_addrs(|| None))
            .flatten();
        sockets.map(|socket| socket.ip()).collect()
    }
}

impl Resolver for GuardedResolver {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let seeds = || {
            self.seed_addresses
                .get_or_init(|| self.look_up_seeds())
                .clone()
        };
        let mut allowed = self.empty();
        for socket in &DefaultResolver::default().resolve(uri, config, timeout)? {
            if allows(socket.ip(), seeds) {
                allowed.push(*socket);
            }
        }
        if allowed.is_empty() {
            return Err(ureq::Error::Other(Box::new(PrivateAddress)));
        }
        Ok(allowed)
    }
}

/// These tests handle addresses as values. None looks up a name or opens a socket.
#[cfg(test)]
mod tests {
    use super::*;

    fn allowed(address: &str, seed: &str) -> bool {
        allows(address.parse().unwrap(), || vec![seed.parse().unwrap()])
    }

    #[test]
    fn public_seed_opens_no_private_network() {
        let private = "127.0.0.1 10.1.2.3 172.31.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 \
             255.255.255.255 224.0.0.1 ::1 :: fd00::1 fe80::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:c0a8:101::";
        for address in private.split(' ') {
            assert!(!allowed(address, "11.0.0.1"), "{address}");
        }
        for address in [
            "11.0.0.2",
            "172.32.0.1",
            "100.128.0.1",
            "2400::1",
            "64:ff9b::b00:1",
        ] {
            assert!(allowed(address, "11.0.0.1"), "{address}");
        }
    }

    #[test]
    fn private_seed_opens_only_its_own_network() {
        assert!(allowed("10.9.9.9", "10.0.0.1"));
        assert!(allowed("::1", "127.0.0.1"));
        assert!(!allowed("127.0.0.1", "10.0.0.1"));
        assert!(!allowed("169.254.1.1", "127.0.0.1"));
    }

    #[test]
    fn resolver_withholds_a_private_address_however_it_is_written() {
        let resolver = GuardedResolver::new(vec![Url::parse("http://10.0.0.1/").unwrap()]);
        let resolve = |url: &str| {
            let uri = Url::parse(url).unwrap().as_str().parse().unwrap();
            resolver.resolve(&uri, &Config::default(), NextTimeout::default())
        };
        assert_eq!(
            resolve("http://10.0.0.2/").unwrap()[0].to_string(),
            "10.0.0.2:80"
        );
        for url in [
            "http://127.0.0.1/",
            "http://2130706433/",
            "http://0x7f.1/",
            "http://[::ffff:127.0.0.1]/",
        ] {
            assert!(
                resolve(url)
                    .unwrap_err()
                    .to_string()
                    .contains("private network"),
                "{url}"
            );
        }
    }
}
