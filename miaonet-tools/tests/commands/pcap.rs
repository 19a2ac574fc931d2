//! Writes captures by hand, with none of the reader's code.

use std::net::{IpAddr, SocketAddr};

pub const FIN: u8 = 1;
pub const SYN: u8 = 2;
pub const RST: u8 = 4;
pub const ACK: u8 = 16;

pub const TCP: u8 = 6;
pub const UDP: u8 = 17;

/// The link type of packets that start with their IP header.
pub const RAW: u32 = 101;

/// When the first packet is captured. Each of the others comes a millisecond after the last.
pub const START: u32 = 1_700_000_000;

pub fn ip(from: SocketAddr, to: SocketAddr, protocol: u8, payload: &[u8]) -> Vec<u8> {
    let len = |header: usize| u16::try_from(header + payload.len()).unwrap().to_be_bytes();
    match (from.ip(), to.ip()) {
        (IpAddr::V4(from), IpAddr::V4(to)) => {
            let middle = [0, 0, 0, 0, 64, protocol, 0, 0];
            [&[0x45, 0][..], &len(20), &middle, &from.octets(), &to.octets(), payload].concat()
        }
        (IpAddr::V6(from), IpAddr::V6(to)) => {
            let start = [0x60, 0, 0, 0];
            [&start[..], &len(0), &[protocol, 64], &from.octets(), &to.octets(), payload].concat()
        }
        _ => panic!("the addresses are of two families"),
    }
}

pub fn udp(from: SocketAddr, to: SocketAddr, payload: &[u8]) -> Vec<u8> {
    let header = [from.port(), to.port(), 8 + payload.len() as u16, 0].map(u16::to_be_bytes);
    ip(from, to, UDP, &[header.as_flattened(), payload].concat())
}

/// One direction of a TCP connection.
#[derive(Clone, Copy)]
pub struct Sender {
    pub from: SocketAddr,
    pub to: SocketAddr,
    /// The sequence number of the next byte.
    pub next: u32,
    /// What it acknowledges, if anything.
    pub received: Option<u32>,
}

impl Sender {
    /// A client and its server.
    pub fn pair(client: &str, server: &str, first: u32) -> [Self; 2] {
        let [client, server] = [client, server].map(|address| address.parse().unwrap());
        [(client, server), (server, client)].map(|(from, to)| Self {
            from,
            to,
            next: first,
            received: None,
        })
    }

    /// A segment that starts `offset` bytes after the next.
    pub fn at(&self, offset: i64, flags: u8, bytes: &[u8]) -> Vec<u8> {
        let ports = [self.from.port(), self.to.port()].map(u16::to_be_bytes);
        let numbers = [self.next.wrapping_add(offset as u32), self.received.unwrap_or(0)];
        let flags = flags | if self.received.is_some() { ACK } else { 0 };
        let rest = [0x50, flags, 0xff, 0xff, 0, 0, 0, 0];
        let numbers = numbers.map(u32::to_be_bytes);
        let segment = [ports.as_flattened(), numbers.as_flattened(), &rest, bytes].concat();
        ip(self.from, self.to, TCP, &segment)
    }

    pub fn syn(&self) -> Vec<u8> {
        self.at(-1, SYN, &[])
    }

    pub fn fin(&self) -> Vec<u8> {
        self.at(0, FIN, &[])
    }

    pub fn send(&mut self, bytes: &[u8]) -> Vec<u8> {
        let packet = self.at(0, 0, bytes);
        self.next = self.next.wrapping_add(bytes.len() as u32);
        packet
    }
}

pub fn header(link: u32) -> Vec<u8> {
    [0xa1b2_c3d4, 0x0004_0002, 0, 0, 65_535, link].map(u32::to_le_bytes).as_flattened().into()
}

pub fn record(index: usize, packet: &[u8]) -> Vec<u8> {
    let (millis, len) = (index as u32, packet.len() as u32);
    let header = [START + millis / 1000, millis % 1000 * 1000, len, len];
    [header.map(u32::to_le_bytes).as_flattened(), packet].concat()
}

pub fn pcap_of(link: u32, packets: &[Vec<u8>]) -> Vec<u8> {
    let records = packets.iter().enumerate().map(|(index, packet)| record(index, packet));
    [header(link)].into_iter().chain(records).collect::<Vec<_>>().concat()
}

pub fn pcap(packets: &[Vec<u8>]) -> Vec<u8> {
    pcap_of(RAW, packets)
}
