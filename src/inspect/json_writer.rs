//! A message as a line of JSON.

use std::io::{self, Write};

use miaonet_schema::protocols::blockoffensive::BlockOffensivePacket;
use miaonet_schema::{Decode, Registry};
use serde::Serialize;
use serde_json::Serializer;
use serde_json::ser::{CompactFormatter, Formatter};

use super::Side;
use crate::protocol::{ClientHello, HandshakeAck, MiaoPacket};
use crate::text::is_control;

pub(super) trait Message: for<'de> Decode<'de> + Serialize {
    /// Appends `{"packet": …, "id": …, "value": …}`.
    fn push_json(&self, line: &mut Vec<u8>) -> io::Result<()>;

    /// Replaces the contents of `line` with the message's.
    fn write_json(&self, line: &mut Vec<u8>) -> io::Result<()> {
        line.clear();
        self.push_json(line)?;
        line.write_all(b"\n")
    }
}

macro_rules! messages {
    ($($message:ty => $push:ident $(($side:expr))?,)*) => {$(
        impl Message for $message {
            fn push_json(&self, line: &mut Vec<u8>) -> io::Result<()> {
                $push(self, $($side,)? line)
            }
        }
    )*};
}

messages! {
    MiaoPacket => packet,
    BlockOffensivePacket => packet,
    ClientHello => handshake(Side::Client),
    HandshakeAck => handshake(Side::Server),
}

/// A registry serializes its name and its value. The ID goes between them.
fn packet(packet: &(impl Registry + Serialize), line: &mut Vec<u8>) -> io::Result<()> {
    Ok(packet.serialize(&mut Serializer::with_formatter(line, Exact { id: Some(packet.id()) }))?)
}

fn handshake(value: &impl Serialize, side: Side, line: &mut Vec<u8>) -> io::Result<()> {
    write!(line, r#"{{"packet":"{}","id":null,"value":"#, side.packet_name())?;
    value.serialize(&mut Serializer::with_formatter(&mut *line, Exact { id: None }))?;
    line.write_all(b"}")
}

/// Compact JSON that means the same to any reader, a terminal included.
struct Exact {
    /// An `id` to add after the first member.
    id: Option<u32>,
}

impl Formatter for Exact {
    fn end_object_value<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.id.take().map_or(Ok(()), |id| write!(writer, r#","id":{id}"#))
    }

    /// Most readers parse every number as an `f64`, to which `0.1` is not `0.1f32`.
    fn write_f32<W: Write + ?Sized>(&mut self, writer: &mut W, value: f32) -> io::Result<()> {
        CompactFormatter.write_f64(writer, value.into())
    }

    /// JSON itself escapes only the control characters below U+0020.
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        writer: &mut W,
        mut text: &str,
    ) -> io::Result<()> {
        if text.bytes().any(|byte| byte >= 0x7f) {
            while let Some((at, c)) = text.char_indices().find(|&(_, c)| is_control(c)) {
                write!(writer, "{}\\u{:04x}", &text[..at], u32::from(c))?;
                text = &text[at + c.len_utf8()..];
            }
        }
        writer.write_all(text.as_bytes())
    }
}
