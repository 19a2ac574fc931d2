//! Captures of made-up conversations.

use anyhow::Result;
use etherparse::PacketBuilder;
use miaonet_codegen::session::Way;
use pcap_file::DataLink;
use pcap_file::pcap::{PcapHeader, PcapPacket, PcapWriter};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::time::Duration;

/// What fits in one packet, with either transport's header.
pub const MAX_PAYLOAD: usize = 65_000;

const SERVER: [u8; 4] = [192, 0, 2, 1];
const CLIENT_PORT: u16 = 50_000;

/// IPv4 packets.
#[derive(Default)]
pub struct Capture {
    packets: Vec<Vec<u8>>,
    clients: u32,
}

/// A client of its own, and the server.
#[derive(Clone)]
pub struct Connection {
    client: [u8; 4],
    port: u16,
    /// For TCP, the next sequence number of each [`Way`].
    sequence: Option<[u32; 2]>,
}

impl Capture {
    pub fn udp(&mut self, port: u16) -> Connection {
        self.clients += 1;
        Connection { client: (10 << 24 | self.clients).to_be_bytes(), port, sequence: None }
    }

    /// A TCP connection whose start is not in the capture.
    pub fn late_tcp(&mut self, port: u16) -> Connection {
        Connection { sequence: Some([0; 2]), ..self.udp(port) }
    }

    pub fn tcp(&mut self, port: u16) -> Connection {
        let mut connection = self.late_tcp(port);
        self.open(&mut connection);
        connection
    }

    /// Starts a TCP connection, or another between the same ports.
    pub fn open(&mut self, connection: &mut Connection) {
        connection.sequence = connection.sequence.map(|both| both.map(|next| next + 100_000));
        Way::BOTH.into_iter().for_each(|way| _ = self.add(connection, way, &[], true));
    }

    /// Adds a packet, and gives its index.
    pub fn send(&mut self, connection: &mut Connection, way: Way, payload: &[u8]) -> usize {
        self.add(connection, way, payload, false)
    }

    fn add(
        &mut self,
        connection: &mut Connection,
        way: Way,
        payload: &[u8],
        is_syn: bool,
    ) -> usize {
        let ends = [(connection.client, CLIENT_PORT), (SERVER, connection.port)];
        let [from, to] = [way, way.back()].map(|way| ends[way as usize]);
        let (ip, mut packet) = (PacketBuilder::ipv4(from.0, to.0, 64), Vec::new());
        let written = match &mut connection.sequence {
            None => ip.udp(from.1, to.1).write(&mut packet, payload),
            Some(next) => {
                let tcp = ip.tcp(from.1, to.1, next[way as usize], u16::MAX);
                next[way as usize] += payload.len() as u32 + u32::from(is_syn);
                match (is_syn, way) {
                    (true, Way::ToServer) => tcp.syn(),
                    (true, Way::ToClient) => tcp.syn().ack(next[Way::ToServer as usize]),
                    (false, _) => tcp.ack(next[way.back() as usize]),
                }
                .write(&mut packet, payload)
            }
        };
        written.expect("the payload fits in a packet");
        self.packets.push(packet);
        self.packets.len() - 1
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let header = PcapHeader { datalink: DataLink::RAW, ..PcapHeader::default() };
        let mut writer = PcapWriter::with_header(BufWriter::new(File::create(path)?), header)?;
        for (time, packet) in (0..).map(Duration::from_millis).zip(&self.packets) {
            writer.write_packet(&PcapPacket::new(time, packet.len() as u32, packet)?)?;
        }
        Ok(writer.into_inner().flush()?)
    }
}
