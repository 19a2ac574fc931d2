//! Addresses as people write them.

use std::io;
use std::net::{Ipv6Addr, SocketAddr, ToSocketAddrs};

/// Every address that `text` stands for, and never none. IPv4 comes first, since `localhost` is both
/// kinds and most servers use IPv4.
///
/// It is a name, an IPv4 address or an IPv6 address, with or without a port. A name is looked up,
/// which blocks.
///
/// ```
/// assert_eq!(miaonet_tools::resolve("[::1]", 21473)?, ["[::1]:21473".parse()?]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn resolve(text: &str, default_port: u16) -> io::Result<Vec<SocketAddr>> {
    let invalid = |why: String| io::Error::new(io::ErrorKind::InvalidInput, why);
    let text = text.trim();
    if let Some((scheme, _)) = text.split_once("://") {
        return Err(invalid(format!("write HOST or HOST:PORT, without {scheme}://")));
    }
    let (host, port) = match split(text) {
        // The system would take a bare number for an IPv4 address.
        (number, None) if number.bytes().all(|byte| byte.is_ascii_digit()) => {
            ("", Some(number).filter(|port| !port.is_empty()))
        }
        parts => parts,
    };
    let port = port.map_or(Ok(default_port), |port| {
        port.parse().map_err(|_| invalid(format!("the port {port:?} is not from 0 to 65535")))
    })?;
    if host.is_empty() {
        return Err(invalid(format!("the address needs a host, as in 127.0.0.1:{port}")));
    }
    let mut addresses: Vec<_> = (host, port).to_socket_addrs()?.collect();
    addresses.sort_by_key(SocketAddr::is_ipv6);
    if addresses.is_empty() { Err(io::Error::other("it has no address")) } else { Ok(addresses) }
}

/// The host, without any brackets, and the port.
fn split(text: &str) -> (&str, Option<&str>) {
    let without_zone = text.split('%').next().unwrap_or(text);
    let (host, port) = match text.rsplit_once(':') {
        Some((host, port)) if !text.ends_with(']') && without_zone.parse::<Ipv6Addr>().is_err() => {
            (host, Some(port))
        }
        _ => (text, None),
    };
    (host.strip_prefix('[').and_then(|host| host.strip_suffix(']')).unwrap_or(host), port)
}
