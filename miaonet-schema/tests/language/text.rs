//! Encodings, and the ways in which text ends.

use crate::support::*;
use miaonet_schema::prelude::*;

macro_rules! text {
    ($($attrs:tt)*) => {
        #[derive(Packet, Debug, PartialEq)]
        #[packet(format = Be)]
        struct Text(#[packet($($attrs)*)] String);
    };
}

#[test]
fn invalid_utf8_is_placed_at_its_first_bad_byte() {
    text!(max = 4);
    wire(Text("aé".into()), "03 61c3a9");
    malformed::<Text>("03 61c328", "Text at byte 2: invalid UTF-8");
    malformed::<Text>("05", "Text at byte 0: a byte length of 5 is above the maximum of 4");
}

#[test]
fn utf16_counts_code_units() {
    text!(encoding = utf16be, count = u8, max_utf16 = 3);
    wire(Text("a😀".into()), "03 0061 d83d de00");
    unencodable(Text("😀😀".into()), "Text", "a UTF-16 length of 4 is above the maximum of 3");
    malformed::<Text>("01 d83d", "Text at byte 1: invalid UTF-16BE");
}

#[test]
fn a_utf16_terminator_is_a_whole_unit() {
    text!(encoding = utf16le, until = 0);
    wire(Text("aĀ".into()), "6100 0001 0000");
    unencodable(Text("a\0".into()), "Text", "the data holds its own terminator");
}

#[test]
fn a_terminator_may_not_start_inside_the_text() {
    text!(until = b"\r\n\r");
    wire(Text("a\r".into()), "610d 0d0a0d");
    unencodable(Text("a\r\n".into()), "Text", "the data holds its own terminator");
}

#[test]
fn padding_is_dropped_and_may_not_end_the_text() {
    text!(encoding = latin1, len = 4, pad = b' ');
    wire(Text(" é".into()), "20e92020");
    wire(Text("abcd".into()), "61626364");
    unencodable(Text("a ".into()), "Text", "the data ends in its padding");
    unencodable(Text("abcde".into()), "Text", "a byte length of 5 is above the maximum of 4");
    unencodable(Text("€".into()), "Text", "Latin-1 cannot hold '€'");
}

#[test]
fn a_length_can_surround_a_terminator() {
    text!(len = 4, until = 0, pad = 0, encoding = ascii);
    wire(Text("a".into()), "61000000");
    malformed::<Text>("61000062", "Text at byte 3: the padding holds other bytes");
    malformed::<Text>("61626364", "Text at byte 0: the value runs past the length declared for it");
}

#[test]
fn modified_utf8_has_no_nul_and_no_four_byte_forms() {
    text!(encoding = mutf8);
    wire(Text("\0😀é".into()), "0a c080 eda0bdedb880 c3a9");
    for bad in ["01 00", "04 f09f9880", "03 eda0bd", "02 c181", "03 e08080"] {
        malformed::<Text>(bad, "Text at byte 1: invalid modified UTF-8");
    }
}

#[cfg(feature = "legacy")]
#[test]
fn a_legacy_character_must_map_both_ways() {
    text!(encoding = shift_jis, len = rest);
    wire(Text("猫a".into()), "944c 61");
    unencodable(Text("a¥".into()), "Text", "Shift_JIS cannot hold '¥'");
    unencodable(Text("😀".into()), "Text", "Shift_JIS cannot hold '😀'");
}

#[test]
fn a_format_can_end_text_and_lists_with_bytes() {
    #[derive(Format)]
    #[format(text(until = b"\r\n"), list(until = b"."))]
    struct Lines;

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Lines)]
    struct Mail(Vec<String>);

    wire(Mail(vec!["a".into()]), "61 0d0a 2e");
}

#[test]
fn a_format_can_put_a_length_around_a_terminator() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(endian = big, text(len = u16, until = 0), list(len = u8, count = u8))]
    struct Corba(Vec<String>, #[packet(none = 0)] Option<String>, #[packet(len = u8)] String);

    wire(Corba(vec!["a".into()], None, "b".into()), "05 01 00026100 0000 0162");
    wire(Corba(vec![], Some(String::new()), String::new()), "01 00 000100 00");
    malformed::<Corba>("0100 0002 0061 00", "Corba.1 at byte 5: 1 byte is left over");
}

#[test]
fn padding_is_found_after_text_of_every_length() {
    #[derive(Packet, Debug, PartialEq)]
    struct Padded(
        #[packet(len = 41, pad = 0)] String,
        #[packet(len = 300, pad = 0)] String,
        #[packet(len = 82, pad = b' ', encoding = utf16be)] String,
    );

    for len in 0..=41 {
        // In UTF-16, the last character ends in the same byte as the padding.
        let (narrow, wide) = ("a".repeat(len), "\u{120}".repeat(len));
        let zeros = |width: usize| "61".repeat(len) + &"00".repeat(width - len);
        let bytes = [zeros(41), zeros(300), "0120".repeat(len), "0020".repeat(41 - len)].concat();
        wire(Padded(narrow.clone(), narrow, wide), &bytes);
    }
}

#[test]
fn a_varint_length_is_right_at_each_change_of_width() {
    #[derive(Packet, Debug, PartialEq)]
    struct Lengths(String, #[packet(len = varint)] (Rest,));

    #[derive(Packet, Debug, PartialEq)]
    struct Rest(#[packet(len = rest)] String);

    let prefixes: [(_, &[u8]); 4] =
        [(0x7f, &[0x7f]), (0x80, &[0x80, 1]), (0x3fff, &[0xff, 0x7f]), (0x4000, &[0x80, 0x80, 1])];
    for (len, prefix) in prefixes {
        let text = "a".repeat(len);
        let bytes = [prefix, text.as_bytes()].concat().repeat(2);
        let value = Lengths(text.clone(), (Rest(text),));
        assert_eq!(
            (value.to_bytes().unwrap(), value.encoded_len()),
            (bytes.clone(), Ok(bytes.len()))
        );
        assert_eq!(Lengths::decode(&bytes), Ok(value));
    }
}
