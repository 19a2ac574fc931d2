use miaonet::inspect::{HexError, HexReader};

/// The bytes of each line.
fn read_in_pieces(text: &[u8], size: usize) -> Result<Vec<Vec<u8>>, HexError> {
    let (mut reader, mut lines) = (HexReader::new(), vec![Vec::new()]);
    for mut piece in text.chunks(size) {
        while !piece.is_empty() {
            if reader.read(&mut piece, lines.last_mut().unwrap())? {
                lines.push(Vec::new());
            }
        }
    }
    reader.finish(lines.last_mut().unwrap()).map(|()| lines)
}

pub fn read(text: &[u8]) -> Result<Vec<Vec<u8>>, HexError> {
    let whole = read_in_pieces(text, usize::MAX);
    (1..4)
        .for_each(|size| assert_eq!(read_in_pieces(text, size), whole, "{}", text.escape_ascii()));
    whole
}

#[test]
fn hex_is_taken_as_people_paste_it() {
    let forms = [
        "0400ab",
        "04 00 AB",
        "\u{feff}04\r\n\r\n\t00aB \r\n",
        "04\r00\rab",
        "04-00-AB",
        "04:00:ab",
        "[0x04, 0x00, 0xAB]",
        "{ 0X4, 0x0, 0xab, };",
        "0x0400ab",
        r"\x04\x00\xab",
        r#""\x04\x00\xAB""#,
        r"b'\x04\x00\xab'",
        "[04, 00, ab]",
        "- 04 - 00 - ab",
        "0400  ab",
        "04\u{a0}00\u{3000}ab",
    ];
    for text in forms {
        assert_eq!(read(text.as_bytes()).expect(text).concat(), [4, 0, 0xab], "{text}");
    }
}

#[test]
fn each_kind_of_line_break_ends_one_line() {
    assert_eq!(read(b"01\r\n02\r03\n\n04").unwrap(), [&[1][..], &[2], &[3], &[], &[4]]);
}

#[test]
fn a_string_goes_on_over_lines() {
    let forms = [
        "\"\\x04\\x00\" \\\n\"\\xab\"\n15",
        "\"\\x04\\x00\" \\ \r\n\r\n  \"\\xab\"\r\n15",
        "b'\\x04\\x0\n0\\xab'\n15",
    ];
    for text in forms {
        assert_eq!(read(text.as_bytes()).unwrap(), [&[4, 0, 0xab][..], &[0x15]], "{text}");
    }
}

#[test]
fn what_is_not_hex_gets_its_line_and_column() {
    let cases: [(&[u8], _); _] = [
        (b"04\r\n00 zz", "line 2, column 4: 'z' is not a hex digit"),
        ("\u{feff}04\u{a0}喵".as_bytes(), "line 1, column 4: '喵' is not a hex digit"),
        (b"04 0 00", "line 1, column 4: a byte needs two hex digits"),
        (b"040", "line 1, column 3: a byte needs two hex digits"),
        (b"0x, 04", "line 1, column 2: a byte needs two hex digits"),
        (br"\x04ab", r"line 1, column 5: 'a' is a character here: write each byte as \xNN"),
        (br"b'\04'", r"line 1, column 4: '0' is a character here: write each byte as \xNN"),
        (br"b'\x4'", "line 1, column 5: a byte needs two hex digits"),
        (b"04 b'a\n00", "line 1, column 5: this string has no end"),
        (
            b"\x1b[1m04",
            "line 1, column 1: this is a terminal's code: turn colours off, or for raw bytes pass `--binary`",
        ),
        (b"04000g00", "line 1, column 6: 'g' is not a hex digit"),
        (
            b"[-0x41, 0x04]",
            "line 1, column 2: this byte is negative: write it from 00 to ff, as -0x41 is 0xbf",
        ),
        (
            b"04 -41",
            "line 1, column 4: this byte is negative: write it from 00 to ff, as -0x41 is 0xbf",
        ),
        (b"\xff\xfe0\x004\0", "line 1, column 1: the text is UTF-16: save it as UTF-8"),
        (b"\x04\0", "line 1, column 1: this is not UTF-8 text: for raw bytes, pass `--binary`"),
        (b"04\xe5\x96", "line 1, column 3: this is not UTF-8 text: for raw bytes, pass `--binary`"),
    ];
    for (text, message) in cases {
        assert_eq!(read(text).unwrap_err().to_string(), message);
    }
}

#[test]
fn where_the_text_is_cut_makes_no_difference() {
    let words = [
        "0",
        "4",
        "b",
        "a7",
        "0x",
        r"\x",
        "\\",
        " ",
        "\r",
        "\n",
        "'",
        "\u{feff}",
        "é",
        "-",
        "[",
        "*",
        "0000   41\n",
        "0001   41",
        "  A",
    ];
    let mut random = fastrand::Rng::with_seed(4);
    let texts = (0..5000).map(|_| {
        (0..random.usize(1..8)).map(|_| random.choice(words).unwrap()).collect::<String>()
    });
    assert!(texts.filter(|text| read(text.as_bytes()).is_ok()).count() > 100);
}
