//! The packets of a pcap or pcapng file, which may come in pieces of any size.

use std::borrow::Cow;
use std::time::Duration;

use pcap_file::DataLink;
use pcap_file::pcap::{PcapParseError, PcapParser, PcapTsResolution};
use pcap_file::pcapng::blocks::{ENHANCED_PACKET_BLOCK, PACKET_BLOCK, SIMPLE_PACKET_BLOCK};
use pcap_file::pcapng::{Block, PcapNgParseError, PcapNgParser};

use crate::Error;
use crate::error::Causes;
use crate::traffic::Stamp;

/// The longest record. Capture tools stop at 256 KiB of packet.
const MAX_RECORD: usize = 8 << 20;

/// The most bytes that may describe the interfaces of a section of pcapng.
const MAX_INTERFACE_BYTES: usize = 1 << 20;

/// A packet as it was on its link.
pub(super) struct Frame<'a> {
    pub stamp: Stamp,
    pub link: DataLink,
    pub bytes: Cow<'a, [u8]>,
}

#[derive(Default)]
pub(super) struct File {
    /// The start of a record whose end has not come.
    partial: Vec<u8>,
    records: Records,
}

#[derive(Default)]
struct Records {
    format: Option<Format>,
    /// Where the next one starts.
    offset: u64,
    /// Of the last packet. One with no time of its own takes this one's.
    stamp: Stamp,
    interface_bytes: usize,
}

enum Format {
    Pcap(PcapParser),
    PcapNg(Box<PcapNgParser>),
}

/// Why no record was read.
enum Stop {
    Incomplete,
    Bad(String),
}

impl File {
    /// Hands `each` the packets that `bytes` completes.
    pub fn take(
        &mut self,
        bytes: &[u8],
        mut each: impl FnMut(Frame<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.partial.extend_from_slice(bytes);
        let mut rest = &self.partial[..];
        loop {
            match self.records.next(&mut rest) {
                Ok(frame) => frame.map_or(Ok(()), &mut each)?,
                Err(Stop::Incomplete) if rest.len() <= MAX_RECORD => break,
                Err(Stop::Incomplete) => {
                    let cause = format!("a record is longer than the limit of {MAX_RECORD} bytes");
                    return Err(self.records.error(cause));
                }
                Err(Stop::Bad(cause)) => return Err(self.records.error(cause)),
            }
        }
        self.partial.drain(..self.partial.len() - rest.len());
        Ok(())
    }

    /// Ends the file.
    pub fn finish(&self) -> Result<(), Error> {
        match (&self.records.format, self.partial.is_empty()) {
            (None, true) => Err(self.records.error("it is empty".into())),
            (_, false) => Err(self.records.error("it ends in the middle of a record".into())),
            (Some(_), true) => Ok(()),
        }
    }

    /// The stamp of the last packet.
    pub fn stamp(&self) -> Stamp {
        self.records.stamp
    }
}

impl Records {
    /// Reads a record, which may hold a packet.
    fn next<'a>(&mut self, input: &mut &'a [u8]) -> Result<Option<Frame<'a>>, Stop> {
        let (rest, packet) = match &mut self.format {
            None => {
                let (rest, format) = Format::of(input)?;
                self.format = Some(format);
                (rest, None)
            }
            Some(Format::Pcap(parser)) => {
                // The checked reader refuses packets over the header's limit, which tools do write.
                let (rest, packet) = parser.next_raw_packet(input)?;
                let header = parser.header();
                let fraction = match header.ts_resolution {
                    PcapTsResolution::MicroSecond => Duration::from_micros(packet.ts_frac.into()),
                    PcapTsResolution::NanoSecond => Duration::from_nanos(packet.ts_frac.into()),
                };
                let time = Duration::from_secs(packet.ts_sec.into()) + fraction;
                // The upper half says whether frames end in a checksum.
                let link = DataLink::from(u32::from(header.datalink) & 0xffff);
                (rest, Some((Some(time), link, packet.data)))
            }
            Some(Format::PcapNg(parser)) => {
                let known = parser.interfaces().len();
                let (rest, packet) = next_block(parser, input)?;
                match parser.interfaces().len() {
                    0 => self.interface_bytes = 0,
                    now if now > known => self.interface_bytes += input.len() - rest.len(),
                    _ => {}
                }
                if self.interface_bytes > MAX_INTERFACE_BYTES {
                    return Err(Stop::Bad(format!(
                        "its interfaces take more than the limit of {MAX_INTERFACE_BYTES} bytes"
                    )));
                }
                (rest, packet)
            }
        };
        self.offset += (input.len() - rest.len()) as u64;
        *input = rest;
        Ok(packet.map(|(time, link, bytes)| {
            self.stamp =
                Stamp { packet: self.stamp.packet + 1, time: time.unwrap_or(self.stamp.time) };
            Frame { stamp: self.stamp, link, bytes }
        }))
    }

    fn error(&self, cause: String) -> Error {
        Error::Capture { offset: self.offset, cause }
    }
}

type Packet<'a> = (Option<Duration>, DataLink, Cow<'a, [u8]>);

/// Blocks that hold no packet are not looked into, so a fault in one costs nothing.
fn next_block<'a>(
    parser: &mut PcapNgParser,
    input: &'a [u8],
) -> Result<(&'a [u8], Option<Packet<'a>>), Stop> {
    let (rest, raw) = parser.next_raw_block(input)?;
    if ![ENHANCED_PACKET_BLOCK, SIMPLE_PACKET_BLOCK, PACKET_BLOCK].contains(&raw.type_) {
        return Ok((rest, None));
    }
    let (interface, time, bytes) =
        match raw.try_into_block(parser.state()).map_err(PcapNgParseError::from)? {
            Block::EnhancedPacket(block) => (block.interface_id, Some(block.timestamp), block.data),
            Block::Packet(block) => (block.interface_id.into(), Some(block.timestamp), block.data),
            Block::SimplePacket(block) => (0, None, block.data),
            _ => return Ok((rest, None)),
        };
    let interface = parser.interfaces().get(interface as usize);
    let interface = interface.ok_or_else(|| Stop::Bad("a packet has no interface".into()))?;
    Ok((rest, Some((time, interface.linktype, bytes))))
}

/// Whether `bytes` starts with the header of either format.
pub(crate) fn starts_a_capture(bytes: &[u8]) -> bool {
    Format::of(bytes).is_ok()
}

impl Format {
    fn of(input: &[u8]) -> Result<(&[u8], Self), Stop> {
        let refuse = |cause: &str| Err(Stop::Bad(cause.into()));
        match input.first_chunk().ok_or(Stop::Incomplete)? {
            b"\n\r\r\n" => {
                let (rest, parser) = PcapNgParser::new(input)?;
                Ok((rest, Self::PcapNg(Box::new(parser))))
            }
            [0xa1, 0xb2, ..] | [.., 0xb2, 0xa1] => {
                let (rest, parser) = PcapParser::new(input)?;
                Ok((rest, Self::Pcap(parser)))
            }
            [0x1f, 0x8b, ..] => refuse("it is compressed: pipe it in through `gzip -dc`"),
            [0x28, 0xb5, 0x2f, 0xfd] => refuse("it is compressed: pipe it in through `zstd -dc`"),
            [0x04, 0x22, 0x4d, 0x18] => refuse("it is compressed: pipe it in through `lz4 -dc`"),
            [0xff, 0xfe, ..] => {
                refuse("it was saved as UTF-16 text, as by PowerShell's `>`: use `-w FILE`")
            }
            _ => refuse("it is neither pcap nor pcapng: write it with `tcpdump -w`"),
        }
    }
}

impl From<PcapParseError> for Stop {
    fn from(error: PcapParseError) -> Self {
        match error {
            PcapParseError::IncompleteBuffer(..) => Self::Incomplete,
            error => Self::Bad(Causes(&error).to_string()),
        }
    }
}

impl From<PcapNgParseError> for Stop {
    fn from(error: PcapNgParseError) -> Self {
        match error {
            PcapNgParseError::IncompleteBuffer(..) => Self::Incomplete,
            error => Self::Bad(Causes(&error).to_string()),
        }
    }
}
