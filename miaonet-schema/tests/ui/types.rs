//! Mistakes on a type, a variant or a format.

use miaonet_schema::prelude::*;

#[derive(Format)]
#[format(tag = u4, list(count = ctx.size, repr = u8))]
struct Defaults;

#[derive(Packet)]
union Union {
    a: u8,
}

#[derive(Packet)]
enum Empty {}

#[derive(Packet)]
#[packet(registry, tag = u8, frame(tag = u8), checksum(repr = varint, with = sum))]
struct NotAnEnum(u8);

#[derive(Packet)]
#[packet(frame(max = 9))]
struct NoLength(u8);

#[derive(Packet)]
#[packet(tag = u8, frame(tag = u8, len = u8, len = u8), to_server = Up)]
enum Variants {
    #[packet(id = 1)]
    First,
    #[packet(id = 0, to_client)]
    Second,
    Duplicate,
    #[packet(other)]
    Other,
    #[packet(other, id = 9)]
    Another(#[packet(repr = u8)] u8),
}

#[derive(Packet)]
#[packet(registry, derive(Debug), validate = check)]
enum NoDirections {
    Only,
}

#[derive(Packet)]
#[packet(registry, to_server = ToServer, to_client = ToClient)]
enum Packets {
    #[packet(to_server)]
    Join(String),
    #[packet(to_server)]
    Say(String),
}

// The users of a type with a mistake add no errors of their own.
#[derive(Packet)]
struct User(Vec<Variants>, #[packet(repr = u8)] Box<NoLength>, u8);

fn main() {
    let packet = Packets::from(ToServer::from(String::new()));
    let _ = (packet.id(), packet.name(), Packets::id_of::<String>(), Packets::PACKETS);
    let _ = (packet.to_bytes(), User::decode(&[]), Variants::First.id());
}
