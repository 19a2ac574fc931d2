//! From JSON to hex.

use std::borrow::Cow;
use std::io::{Read, Write};

use miaonet_schema::protocols::blockoffensive::BlockOffensivePacket;
use miaonet_schema::{Encode, Registry};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::json_reader::{JsonReader, Object};
use super::pump::pump;
use super::{Error, Protocol, Side};
use crate::protocol::{ClientHello, HandshakeAck, MiaoPacket};

/// Prints a line of hex for each `{"packet": …, "value": …}` in `reader`.
///
/// An `id` beside those must be the packet's own, and other keys there are ignored.
///
/// # Errors
/// At the first fault in the input, or if reading or writing fails.
pub fn encode(
    protocol: Protocol,
    reader: impl Read + Send,
    writer: impl Write + Send,
) -> Result<(), Error> {
    let mut json = JsonReader::default();
    let mut encoder = Encoder { protocol, bytes: Vec::new(), line: Vec::new() };
    pump(reader, writer, move |chunk, out| {
        let Some(mut text) = chunk else {
            return json.unfinished().map_or(Ok(()), |object| encoder.print(object, out));
        };
        while let Some(object) = json.read(&mut text)? {
            encoder.print(object, out)?;
        }
        Ok(())
    })
}

#[derive(Deserialize)]
struct Heading<'a> {
    #[serde(borrow)]
    packet: Cow<'a, str>,
    id: Option<u32>,
}

#[derive(Deserialize)]
struct Handshake<T> {
    value: T,
}

struct Encoder {
    protocol: Protocol,
    bytes: Vec<u8>,
    line: Vec<u8>,
}

impl Encoder {
    fn print(&mut self, object: &Object, out: &mut impl Write) -> Result<(), Error> {
        let Heading { packet, id } = object.parse()?;
        let named =
            [Side::Client, Side::Server].into_iter().find(|side| side.packet_name() == packet);
        match (self.protocol.take_handshake(), named) {
            (Some(side), _) if named != Some(side) => {
                let cause = format!("the stream must start with {}", side.packet_name());
                Err(Error::Json { place: object.place(), cause })
            }
            (Some(Side::Client), _) => {
                self.put(&object.parse::<Handshake<ClientHello>>()?.value, object)
            }
            (Some(Side::Server), _) => {
                self.put(&object.parse::<Handshake<HandshakeAck>>()?.value, object)
            }
            _ if self.protocol == Protocol::BlockOffensive => {
                self.packet::<BlockOffensivePacket>(object, id)
            }
            (None, Some(side)) => Err(Error::UnexpectedHandshake(side)),
            (None, None) => self.packet::<MiaoPacket>(object, id),
        }?;
        let digits = 2 * self.bytes.len();
        self.line.resize(digits + 1, 0);
        hex::encode_to_slice(&self.bytes, &mut self.line[..digits])
            .expect("there are two digits for each byte");
        self.line[digits] = b'\n';
        out.write_all(&self.line).map_err(Error::Write)
    }

    fn packet<T: Registry + Encode + DeserializeOwned>(
        &mut self,
        object: &Object,
        id: Option<u32>,
    ) -> Result<(), Error> {
        let packet: T = object.parse()?;
        if let Some(id) = id.filter(|&id| id != packet.id()) {
            let cause = format!("the ID of {} is {}, not {id}", packet.name(), packet.id());
            return Err(Error::Json { place: object.place(), cause });
        }
        self.put(&packet, object)
    }

    fn put(&mut self, message: &impl Encode, object: &Object) -> Result<(), Error> {
        self.bytes.clear();
        message
            .encode(&mut self.bytes)
            .map_err(|source| Error::Packet { place: object.place(), source })
    }
}
