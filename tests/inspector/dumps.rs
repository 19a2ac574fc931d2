//! Dumps. Each file in `dumps/` is what the command in its name printed for `message.bin`.

use crate::hex_input::read;
use crate::program::output;

const MESSAGE: &[u8] = include_bytes!("dumps/message.bin");
const DUMPS: [&str; 9] = [
    include_str!("dumps/xxd.txt"),
    include_str!("dumps/xxd-a-u-g1.txt"),
    include_str!("dumps/hexdump-C.txt"),
    include_str!("dumps/od-Ax-tx1z.txt"),
    include_str!("dumps/od-tx1.txt"),
    include_str!("dumps/tshark-x.txt"),
    include_str!("dumps/tshark-noascii.txt"),
    include_str!("dumps/python-repr.txt"),
    include_str!("dumps/python-bytearray.txt"),
];

/// The lines of bytes, without the empty ones.
fn messages(text: &str) -> Vec<Vec<u8>> {
    read(text.as_bytes()).expect(text).into_iter().filter(|line| !line.is_empty()).collect()
}

/// As Wireshark copies bytes.
fn wireshark(bytes: &[u8], with_text: bool) -> String {
    let rows = bytes.chunks(16).enumerate().map(|(index, row)| {
        let hex: String = row.iter().map(|byte| format!(" {byte:02x}")).collect();
        let shown = |&byte: &u8| if let b' '..=b'~' = byte { char::from(byte) } else { '.' };
        let text: String = row.iter().map(shown).collect();
        let row = if with_text { format!("{hex:48}   {text}") } else { hex };
        format!("{:04x}  {row}\n", index * 16)
    });
    rows.collect()
}

#[test]
fn each_tools_dump_is_one_message_however_it_was_pasted() {
    for dump in DUMPS {
        let forms = [
            dump.into(),
            format!("\u{feff}{}", dump.replace('\n', "\r\n")),
            dump.replace('\n', " \n\n\t"),
            dump.lines().map(|line| format!("{}\n", line.trim_end())).collect::<String>(),
        ];
        for form in forms {
            assert_eq!(messages(&form), [MESSAGE], "{form}");
            let several = format!("{form}{form}1501\n{}", form.trim_end());
            assert_eq!(messages(&several), [MESSAGE, MESSAGE, &[0x15, 1], MESSAGE], "{form}");
        }
    }
}

#[test]
fn text_that_looks_like_bytes_is_never_taken_for_them() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let len = random.usize(1..40);
        let bytes: Vec<u8> = (0..len).map(|_| *random.choice(b"41ab   |.\0").unwrap()).collect();
        assert_eq!(messages(&wireshark(&bytes, random.bool())), [bytes]);
    }
}

#[test]
fn offsets_may_grow_a_digit_or_start_midway() {
    let long = MESSAGE.repeat(700);
    assert_eq!(messages(&wireshark(&long, true)), [long]);
    assert_eq!(messages(DUMPS[5].split_once('\n').unwrap().1), [&MESSAGE[16..]]);
}

#[test]
fn hex_grouped_by_hand_is_not_a_dump() {
    let lines = ["0000 1d00", "0000  1d 00", "0400   03 00", "00000000 01", "0400: 0300", "000000"];
    for line in lines {
        let bytes = hex::decode(line.replace([' ', ':'], "")).unwrap();
        assert_eq!(messages(line), [bytes], "{line}");
    }
}

#[test]
fn a_dump_that_cannot_be_trusted_is_refused() {
    let cases = [
        ("0000   04 00\n0010   03", "line 2, column 1: the dump should go on at byte 0x2"),
        ("00000000  04 00  |..|\n00000003", "line 2, column 1: the dump should go on at byte 0x2"),
        ("00000000: 63206261  ab c", "line 1, column 1: the row's text does not match"),
        ("0000000 0004 0003\n0000004", "line 1, column 1: this is a dump of words"),
        ("0000   04 00\n*\n", "line 2, column 1: the rows that `*` stands for"),
        ("0000   04 00\n*\n0005   00", "line 3, column 1: the rows that `*` stands for"),
        ("00000000  00  |.|\n*\nffffffff", "line 3, column 1: the rows that `*` stands for"),
    ];
    for (text, message) in cases {
        let error = read(text.as_bytes()).expect_err(text).to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn the_program_decodes_one_dump_after_another() {
    let dumps = wireshark(&[0x15, 1], true) + wireshark(&[0x15, 0], false).trim_end();
    let decode = |text| output("decode -p blockoffensive --json", text);
    assert_eq!(decode(&*dumps), decode("1501\n1500"));
}
