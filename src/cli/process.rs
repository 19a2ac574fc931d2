//! What the networked subcommands need from the operating system.

use std::io::{self, BufRead, Read};
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};

use miaonet::protocol::DEFAULT_PORT;

/// Longer than any text that a packet can hold.
const MAX_LINE: u64 = 64 << 10;

/// Asks to be allowed as many sockets as the system will give, and says if that is under `wanted`.
pub fn allow_sockets(wanted: usize) -> Result<(), String> {
    const OTHER_FILES: u64 = 32;
    match rlimit::increase_nofile_limit(u64::MAX) {
        Ok(limit) if limit < wanted as u64 + OTHER_FILES => Err(format!(
            "only {limit} files can be open, too few for {wanted} players: raise the limit (ulimit -n)"
        )),
        _ => Ok(()),
    }
}

/// Every address of a host, which has MiaoNet's port unless it gives another.
pub fn resolve(host: &str) -> io::Result<Vec<SocketAddr>> {
    let has_port = host.contains(':') && host.parse::<IpAddr>().is_err();
    let found =
        if has_port { host.to_socket_addrs() } else { (host, DEFAULT_PORT).to_socket_addrs() };
    let mut addresses: Vec<_> = found?.collect();
    // `localhost` is both, and the server's default is IPv4.
    addresses.sort_by_key(SocketAddr::is_ipv6);
    Ok(addresses)
}

/// The first of a host's addresses.
pub fn resolve_one(host: &str) -> io::Result<SocketAddr> {
    resolve(host)?.first().copied().ok_or_else(|| io::Error::other("it has no address"))
}

/// The lines of standard input, without their endings. One that cannot be used comes as an error.
pub fn stdin_lines() -> impl Iterator<Item = Result<String, &'static str>> {
    let mut stdin = io::stdin().lock();
    std::iter::from_fn(move || read_line(&mut stdin).ok()?)
}

fn read_line(input: &mut impl BufRead) -> io::Result<Option<Result<String, &'static str>>> {
    let mut line = Vec::new();
    if input.take(MAX_LINE).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    if line.len() as u64 == MAX_LINE && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        return Ok(Some(Err("Skipped a line of over 64 KiB.")));
    }
    let line = str::from_utf8(&line).map_err(|_| "Skipped a line that is not UTF-8.");
    Ok(Some(
        line.map(|line| line.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).into()),
    ))
}
