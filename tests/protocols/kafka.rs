//! A Kafka record batch: a CRC ahead of what it covers, and gzip with its count outside it.
//!
//! It needs the features `crc` and `flate`.

use miaonet_schema::checksum::CRC_32_ISCSI;
use miaonet_schema::prelude::*;
use miaonet_schema::transform::Gzip;
use serde::Deserialize;

#[derive(Format)]
#[format(endian = big, text(len = zigzag), list(count = zigzag))]
pub struct Kafka;

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Kafka)]
pub struct Batch {
    pub base_offset: i64,
    #[packet(length(repr = i32, over = leader_epoch..))]
    pub leader_epoch: i32,
    /// The format's version, and the CRC. They have a field of their own, as more magic follows.
    #[packet(magic = u8(2), checksum(repr = u32, with = CRC_32_ISCSI, over = seal..))]
    #[serde(skip)]
    pub seal: (),
    #[packet(magic = u10(0), repr = u1)]
    pub control: bool,
    #[packet(repr = u1)]
    pub transactional: bool,
    #[packet(repr = u1)]
    pub log_append_time: bool,
    #[packet(slot(compression = u3))]
    pub last_offset_delta: i32,
    pub base_timestamp: i64,
    pub max_timestamp: i64,
    pub producer_id: i64,
    pub producer_epoch: i16,
    pub base_sequence: i32,
    #[packet(tag = compression)]
    #[serde(flatten)]
    pub records: Records,
}

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Kafka)]
#[serde(tag = "compression", content = "records", rename_all = "lowercase")]
pub enum Records {
    #[serde(rename = "none")]
    Plain(#[packet(count = i32)] Vec<Record>),
    /// A prefix would be compressed with the records. A slot stays outside.
    Gzip(#[packet(slot(records = i32), len = rest, via = Gzip, count = records)] Vec<Record>),
}

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Kafka, frame(len = zigzag))]
pub struct Record {
    #[packet(magic = u8(0), repr = zigzag)]
    pub timestamp_delta: i64,
    #[packet(repr = zigzag)]
    pub offset_delta: i32,
    #[packet(len = zigzag, none = -1)]
    pub key: Option<Vec<u8>>,
    #[packet(len = zigzag, none = -1)]
    pub value: Option<Vec<u8>>,
    /// A list and not a map, because keys may repeat.
    pub headers: Vec<Header>,
}

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Kafka)]
pub struct Header {
    pub key: String,
    #[packet(len = zigzag, none = -1)]
    pub value: Option<Vec<u8>>,
}
