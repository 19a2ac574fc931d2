//! State that lasts as long as a connection: strings that are sent once and then by number, and a
//! field that exists only from version 2 on.
//!
//! `cargo run --example context`

use std::sync::Arc;

use indexmap::IndexSet;
use miaonet_runtime::Connection;
use miaonet_schema::prelude::*;
use miaonet_schema::{DecodeAs, EncodeAs, Error, Input, Output};

/// Both ends stop pooling here, so a peer cannot make the pool grow without end.
const MAX_POOLED: usize = 1024;

/// What both ends of one direction know.
struct Session {
    version: u8,
    pool: IndexSet<Arc<str>>,
}

impl Session {
    fn new(version: u8) -> Self {
        Self { version, pool: IndexSet::new() }
    }

    fn remember(&mut self, text: Arc<str>) {
        if self.pool.len() < MAX_POOLED {
            self.pool.insert(text);
        }
    }
}

#[derive(Format)]
#[format(endian = little, text(len = u8), context = Session)]
struct Game;

#[derive(Packet, Debug)]
#[packet(format = Game, frame(len = u16))]
struct Entered {
    #[packet(with = Pooled)]
    map: Arc<str>,
    #[packet(when = ctx.version >= 2)]
    deaths: Option<u16>,
}

/// The codec of a pooled string. It keeps the pool, and leaves the bytes to [`OnWire`].
struct Pooled;

#[derive(Packet)]
#[packet(tag = u8, text(len = u8))]
enum OnWire {
    New(Arc<str>),
    Known(#[packet(repr = varint)] usize),
}

impl EncodeAs<Session> for Pooled {
    type Value = Arc<str>;

    fn encode(text: &Arc<str>, out: &mut Output<'_>, session: &mut Session) -> Result<(), Error> {
        if let Some(index) = session.pool.get_index_of(text) {
            return out.write(&OnWire::Known(index));
        }
        session.remember(text.clone());
        out.write(&OnWire::New(text.clone()))
    }

    fn layout() -> Option<miaonet_schema::layout::Type> {
        Some(OnWire::layout())
    }
}

impl DecodeAs<'_, Session> for Pooled {
    fn decode(input: &mut Input<'_>, session: &mut Session) -> Result<Arc<str>, Error> {
        match input.read()? {
            OnWire::New(text) => {
                session.remember(text.clone());
                Ok(text)
            }
            OnWire::Known(index) => (session.pool.get_index(index).cloned())
                .ok_or_else(|| Error::custom(format_args!("string {index} was never sent"))),
        }
    }
}

#[tokio::main]
pub(crate) async fn main() -> Result<(), miaonet_runtime::Error> {
    for version in [1, 2] {
        // A real protocol would agree on the version in a handshake, and then switch.
        let (near, far) = tokio::io::duplex(4096);
        let [mut sender, mut receiver] = [near, far].map(|io| {
            let (incoming, outgoing) = (Session::new(version), Session::new(version));
            Connection::<Entered, Entered, _>::new(io).with_contexts(incoming, outgoing)
        });
        for map in ["Forsaken City", "Old Site", "Forsaken City"] {
            let before = receiver.bytes_received();
            sender.send(&Entered { map: map.into(), deaths: (version >= 2).then_some(7) }).await?;
            if let Some(packet) = receiver.recv().await? {
                println!("v{version}, {} bytes: {packet:?}", receiver.bytes_received() - before);
            }
        }
    }
    Ok(())
}
