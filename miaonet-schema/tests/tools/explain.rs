use insta::assert_snapshot;
use miaonet_schema::prelude::*;
use miaonet_schema::protocols::blockoffensive::nbt::{self, Root};
use miaonet_schema::protocols::miaonet::MiaoPacket;
use miaonet_schema::{assert_wire_snapshot, explain};

#[test]
fn bit_fields_show_their_own_bits_in_either_order() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(endian = big)]
    struct Big {
        #[packet(repr = u3)]
        a: u8,
        #[packet(repr = u20)]
        b: u32,
        #[packet(repr = u1)]
        c: bool,
        d: u8,
    }

    #[derive(Packet, Debug, PartialEq)]
    struct Little(#[packet(repr = u3)] u8, #[packet(repr = u13)] u16);

    assert_wire_snapshot!(Big { a: 5, b: 0xf000f, c: false, d: 255 }, @"
    Big, 4 bytes
    0000  101.....           a  5
    0000  ...11110 00000000  b  983055
    0002  0001111.
    0002  .......0           c  false
    0003  ff                 d  255
    ");
    assert_wire_snapshot!(Little(5, 0x1003), @"
    Little, 2 bytes
    0000  .....101           0  5
    0000  00011... 10000000  1  4099
    ");
}

#[test]
fn each_hidden_part_has_its_line() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(magic = b"HI", frame(len = u8), checksum(repr = u8, with = sum))]
    struct Hidden {
        #[packet(slot(n = u8), until = 0)]
        name: String,
        #[packet(len = 3, pad = 0)]
        code: String,
        #[packet(count = n)]
        items: Vec<Option<u16>>,
        blob: Vec<u8>,
    }

    fn sum(bytes: &[u8]) -> u8 {
        bytes.iter().fold(0, |sum, byte| sum ^ byte)
    }

    let value =
        Hidden { name: String::new(), code: "a".into(), items: vec![None, Some(1)], blob: vec![9] };
    assert_wire_snapshot!(value, @r#"
    Hidden, 15 bytes
    0000  48 49  (magic)
    0002  0c     (len)                12
    0003  02     n (slot)             2
    0004         name                 ""
    0004  00     name (terminator)
    0005  61     code                 "a"
    0006  00 00  code (padding)
    0008  00     items[0] (presence)  None
    0009  01     items[1] (presence)  Some
    000a  01 00  items[1]             1
    000c  01     blob (count)         1
    000d  09     blob
    000e  66     (checksum)           0x66
    "#);
}

#[test]
fn text_is_escaped_and_long_data_wraps() {
    #[derive(Packet, Debug, PartialEq)]
    struct Note {
        text: String,
    }

    let text = "\x1b[2J\n\u{9b}\u{202e}喵 a line of text that does not fit in one row".into();
    assert_wire_snapshot!(Note { text }, @r#"
    Note, 58 bytes
    0000  39                       text (len)  57
    0001  1b 5b 32 4a 0a c2 9b e2  text        "\u{1b}[2J\n\u{9b}\u{202e}喵 a line of text that
    0009  80 ae e5 96 b5 20 61 20               does not fit in one row"
    0011  6c 69 6e 65 20 6f 66 20
    0019  74 65 78 74 20 74 68 61
    0021  74 20 64 6f 65 73 20 6e
    0029  6f 74 20 66 69 74 20 69
    0031  6e 20 6f 6e 65 20 72 6f
    0039  77
    "#);
}

#[test]
fn bad_bytes_show_what_was_read_and_then_the_place_and_cause() {
    assert_snapshot!(explain::<MiaoPacket>(b"\x09\0\x0f\0\0\x01\x07\0\0\0\x01\0\xff"), @"
    MiaoPacket::ChatMessage, 13 bytes
    0000  09 00        (len)                     9
    0002  0f 00        (tag)                     ChatMessage (15)
    0004  00           type                      Chat (0)
    0005  01           source_player (presence)  Some
    0006  07 00 00 00  source_player             7
    000a  01 00        content (len)             1
    000c  ff           (not decoded)
    error: ChatMessage.content at byte 12: invalid UTF-8
    ");
    assert_snapshot!(explain::<MiaoPacket>(&[0xff; 80]), @"
    MiaoPacket, 80 bytes
    0000  ff ff                    (len)          65535
    0002  ff ff                    (tag)          65535
    0004  ff ff ff ff ff ff ff ff  (not decoded)
    000c  ff ff ff ff ff ff ff ff
    0014  ff ff ff ff ff ff ff ff
    001c  ff ff ff ff ff ff ff ff
    0024  ff ff ff ff ff ff ff ff
    002c  ff ff ff ff ff ff ff ff
    0034  ff ff ff ff ff ff ff ff
    003c  ff ff ff ff ff ff ff ff
    … and 12 more
    error: MiaoPacket at byte 4: the input ends at least 65459 bytes early
    ");
    assert_snapshot!(explain::<MiaoPacket>(&[]), @"
    MiaoPacket, 0 bytes
    error: MiaoPacket at byte 0: the input ends at least 2 bytes early
    ");
}

#[test]
fn colours_add_nothing_but_escapes() {
    let plain = explain::<MiaoPacket>(b"\x02\0\x06\0\x03\x80\xff");
    let colored = plain.clone().colored(true).to_string();
    let stripped: String =
        colored.split('\x1b').skip(1).map(|run| run.split_once('m').unwrap().1).collect();
    assert_eq!(stripped, plain.to_string());
    assert!(stripped.contains("PLAYER_DIED | PLAYER_RESPAWNING | 0x8000"), "{stripped}");
}

#[test]
fn a_deep_path_does_not_widen_every_line() {
    let depth = nbt::MAX_DEPTH as usize;
    let bytes = [b"\x0a\0\0".repeat(depth), vec![0; depth]].concat();
    let explanation = explain::<Root>(&bytes);
    assert_eq!(explanation.error(), None);
    assert!(explanation.to_string().lines().all(|line| line.len() < 300));
}
