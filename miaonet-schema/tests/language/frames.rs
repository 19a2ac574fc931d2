//! Frames, magic and checksums.

use crate::support::*;
use miaonet_schema::prelude::*;

fn sum(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |sum, byte| sum.wrapping_add(*byte))
}

#[test]
fn a_length_can_count_itself() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be, frame(tag = u8, len = i32 - 4, max = 100))]
    enum Message {
        #[packet(id = b'S')]
        Sync,
        #[packet(id = b'Q')]
        Query(#[packet(until = 0)] String),
    }

    wire(Message::Sync, "53 00000004");
    wire(Message::Query("a".into()), "51 00000006 6100");
    malformed::<Message>("53 00000003", "Message at byte 1: 3 gives no valid length");
    malformed::<Message>("53 00000005 00", "Message.Sync at byte 5: 1 byte is left over");
    malformed::<Message>(
        "53 7fffffff",
        "Message at byte 1: a byte length of 2147483643 is above the maximum of 100",
    );
    let cut = malformed::<Message>(
        "51 00000009 61",
        "Message.Query at byte 5: the input ends at least 4 bytes early",
    );
    assert_eq!(cut.needed(), Some(4));
    let overrun = Message::decode(hex("51 00000005 61")).unwrap_err();
    assert_eq!(overrun.needed(), None);
}

#[test]
fn variants_finish_the_tags_byte_inside_the_header() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be, frame(tag = u4, len = varint))]
    enum Message {
        #[packet(id = 3)]
        Publish {
            #[packet(slot(has = u1), repr = u3)]
            qos: u8,
            #[packet(when = has)]
            id: Option<u8>,
            #[packet(len = rest)]
            payload: Vec<u8>,
        },
        #[packet(id = 12, magic = u4(0))]
        Ping,
    }

    wire(Message::Ping, "c0 00");
    wire(
        Message::Publish { qos: 1, id: Some(9), payload: vec![0; 127] },
        &format!("39 8001 09 {}", "00".repeat(127)),
    );
}

#[test]
fn an_unlisted_tag_is_measured() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(magic = b"M", tag = varint, frame(len = varint))]
    enum Message {
        #[packet(id = 128)]
        Byte(u8),
    }

    wire(Message::Byte(7), "4d 03 8001 07");
}

#[test]
fn a_checksum_covers_the_header_and_may_follow_rest() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(magic = [0xaa], frame(len = varint), checksum(repr = u8, with = sum))]
    struct Checked(u8, #[packet(len = rest)] Vec<u8>);

    wire(Checked(1, vec![2, 3]), "aa 04 01 0203 b4");
    wire(Checked(0, vec![0; 126]), &format!("aa 8001 {} 2b", "00".repeat(127)));
    malformed::<Checked>(
        "aa 02 01 00",
        "Checked at byte 3: the checksum is 0x0, but the bytes give 0xad",
    );
    malformed::<Checked>("ab", "Checked at byte 0: wrong magic: expected aa");
}

#[test]
fn a_frame_of_rest_bounds_a_datagram() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(frame(len = rest, max = 2))]
    struct Datagram(String);

    wire(Datagram("a".into()), "0161");
    unencodable(Datagram("ab".into()), "Datagram", "a byte length of 3 is above the maximum of 2");
    malformed::<Datagram>(
        "026162",
        "Datagram at byte 0: a byte length of 3 is above the maximum of 2",
    );
}

#[test]
fn a_fault_in_the_frame_of_a_catch_all_has_its_name() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be, frame(tag = u8, len = u8))]
    enum Message {
        Known(u8),
        #[packet(other)]
        Other(u8, u8),
    }

    malformed::<Message>("00 02 0506", "Message.Known at byte 3: 1 byte is left over");
    malformed::<Message>("07 02 0506", "Message.Other at byte 3: 1 byte is left over");
}
