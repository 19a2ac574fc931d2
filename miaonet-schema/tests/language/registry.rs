//! Registries and their direction enums.

use crate::support::*;
use miaonet_schema::prelude::*;
use miaonet_schema::{Carries, Direction, PacketInfo};

#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(format = Le)]
struct Say<'a> {
    text: &'a str,
}

#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(format = Le)]
struct Notice<T> {
    from: u8,
    packet: T,
}

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Le, registry, frame(len = u16, tag = u16))]
#[packet(to_server = ToServer, to_client = ToClient, derive(Debug, PartialEq))]
enum Chat<'a> {
    #[packet(to_server, id = 1)]
    Say(Say<'a>),
    #[packet(to_client)]
    Said(Notice<u8>),
    Ping,
    #[packet(other)]
    Unknown(u16, #[packet(len = rest)] Vec<u8>),
}

#[test]
fn ids_are_constants() {
    const SAID: u32 = Chat::id_of::<Notice<u8>>();
    assert_eq!((SAID, Chat::Ping.id(), Chat::Ping.name()), (2, 3, "Ping"));
    assert_eq!(
        ToClient::PACKETS[0],
        PacketInfo { id: 2, name: "Said", direction: Direction::ToClient }
    );
    assert_eq!((Chat::PACKETS.len(), ToServer::PACKETS.len()), (3, 2));
}

#[test]
fn a_packet_encodes_by_reference_as_its_registry() {
    let (say, mut out) = (Say { text: "a" }, Vec::new());
    ToServer::encode_packet(&say, &mut out, &mut ()).unwrap();
    wire(Chat::from(say), &hex::encode(out));
    wire(ToServer::Say(Say { text: "a" }), "0200 0100 0161");
}

#[test]
fn a_catch_all_hides_neither_a_broken_packet_nor_a_wrong_way_one() {
    wire(ToClient::Unknown(9, vec![1]), "0100 0900 01");
    malformed::<Chat>("0200 0100 01ff", "Say.text at byte 5: invalid UTF-8");
    malformed::<ToClient>(
        "0200 0100 0161",
        "ToClient at byte 2: Say was sent in the wrong direction",
    );
    unencodable(
        ToClient::Unknown(1, vec![]),
        "Unknown",
        "the catch-all variant holds the ID of Say",
    );
}

#[test]
fn direction_enums_convert_with_their_registry() {
    assert_eq!(Chat::from(ToClient::Ping), Chat::Ping);
    let said = || Chat::Said(Notice { from: 1, packet: 2 });
    assert_eq!(ToServer::try_from(said()), Err(said()));
}
