//! The proxy's two addresses.

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};

use miaonet_codegen::session::Session;

use crate::Error;

/// A listener for clients, and the addresses of the server.
pub(super) fn between(
    listen: &str,
    to: &str,
    session: &Session,
) -> Result<(TcpListener, Vec<SocketAddr>), Error> {
    let port = session.tcp_ports.first().copied().unwrap_or(0);
    let server = resolve(to, port).map_err(Error::io(format_args!("find {to}")))?;
    if server[0].port() == 0 {
        return Err(Error::Usage(format!("the address {to} needs a port")));
    }
    let cannot_listen = || Error::io(format!("listen on {listen}"));
    let own = resolve(listen, port).map_err(cannot_listen())?;
    if own.iter().any(|own| server.iter().any(|to| reaches(*to, *own))) {
        return Err(Error::Usage(format!("{to} is the proxy itself: listen on another port")));
    }
    Ok((TcpListener::bind(&own[..]).map_err(cannot_listen())?, server))
}

/// Whether a connection `to` an address would plainly reach a listener at `own`.
fn reaches(to: SocketAddr, own: SocketAddr) -> bool {
    let ips = [to.ip(), own.ip()];
    let are_local = ips.iter().all(|ip| ip.is_loopback() || ip.is_unspecified());
    to == own || to.port() == own.port() && are_local && ips.iter().any(IpAddr::is_unspecified)
}

/// A port alone is on loopback.
fn resolve(text: &str, default_port: u16) -> io::Result<Vec<SocketAddr>> {
    match text.trim().trim_start_matches(':').parse::<u16>() {
        Ok(port) if !text.contains("::") => Ok(vec![(Ipv4Addr::LOCALHOST, port).into()]),
        _ => crate::resolve(text, default_port),
    }
}
