//! Is a request meant for this machine?
//!
//! A web page can point its own domain at 127.0.0.1 and then read a loopback server as its own
//! origin (DNS rebinding). Such requests still carry that domain as their `Host`.

use std::net::IpAddr;

use hyper::header::HOST;
use hyper::http::request::Parts;
use hyper::http::uri::Authority;

/// Whether every host that the request names is loopback. Any port will do, for tunnels' sake.
pub(crate) fn is_local(request: &Parts) -> bool {
    let mut headers = request.headers.get_all(HOST).iter();
    request.uri.authority().is_none_or(is_loopback)
        && headers.all(|host| Authority::try_from(host.as_bytes()).is_ok_and(|a| is_loopback(&a)))
}

fn is_loopback(authority: &Authority) -> bool {
    let host = authority.host().to_ascii_lowercase();
    let host = host.trim_matches(['[', ']']);
    let is_loopback = match host.parse::<IpAddr>() {
        Ok(address) => address.to_canonical().is_loopback(),
        // RFC 6761 reserves these names, so nobody else can own one.
        Err(_) => host.trim_end_matches('.').rsplit('.').next() == Some("localhost"),
    };
    is_loopback && !authority.as_str().contains('@')
}

#[cfg(test)]
mod tests {
    fn is_local(target: &str, host: &str) -> bool {
        let request = hyper::Request::get(target).header("host", host).body(());
        super::is_local(&request.unwrap().into_parts().0)
    }

    #[test]
    fn loopback_names_are_local_on_any_port() {
        for host in [
            "LocalHost",
            "localhost.:80",
            "a.localhost:1",
            "127.0.0.2:9000",
            "[::1]:8",
        ] {
            assert!(is_local("/", host), "{host}");
        }
    }

    #[test]
    fn lookalikes_are_foreign() {
        for host in [
            "localhost.example",
            "127.0.0.1.example",
            "notlocalhost",
            "a@localhost",
            "",
        ] {
            assert!(!is_local("/", host), "{host}");
        }
        assert!(!is_local("http://other.example/", "localhost"));
    }
}
