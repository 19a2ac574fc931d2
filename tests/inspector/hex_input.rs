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

fn read(text: &[u8]) -> Result<Vec<Vec<u8>>, HexError> {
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
fn what_is_not_hex_gets_its_line_and_column() {
    let cases: [(&[u8], _); 11] = [
        (b"04\r\n00 zz", "line 2, column 4: 'z' is not a hex digit"),
        ("\u{feff}04\u{a0}喵".as_bytes(), "line 1, column 4: '喵' is not a hex digit"),
        (b"04 0 00", "line 1, column 4: a byte needs two hex digits"),
        (b"040", "line 1, column 3: a byte needs two hex digits"),
        (b"0x, 04", "line 1, column 2: a byte needs two hex digits"),
        (br"\x04ab", r"line 1, column 5: 'a' is a character here: write each byte as \xNN"),
        (br"b'ab\x04'", r"line 1, column 3: 'a' is a character here: write each byte as \xNN"),
        (br"b'\x04 '", r"line 1, column 7: ' ' is a character here: write each byte as \xNN"),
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
    let words = ["0", "4", "b", "a7", "0x", r"\x", "\\", " ", "\r", "\n", "'", "\u{feff}", "é"];
    let mut random = fastrand::Rng::with_seed(4);
    let texts = (0..5000).map(|_| {
        (0..random.usize(1..8)).map(|_| random.choice(words).unwrap()).collect::<String>()
    });
    assert!(texts.filter(|text| read(text.as_bytes()).is_ok()).count() > 100);
}
