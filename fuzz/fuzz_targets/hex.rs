//! The inspector's hex reader: the result does not depend on where the text is cut, and any bytes
//! come back from each way of writing them.

#![no_main]

use miaonet::inspect::{HexError, HexReader};

fn read(text: &[u8], piece_len: usize) -> (Vec<u8>, Result<(), HexError>) {
    let (mut reader, mut bytes) = (HexReader::new(), Vec::new());
    let mut read_all = || {
        for mut piece in text.chunks(piece_len) {
            while !piece.is_empty() {
                reader.read(&mut piece, &mut bytes)?;
            }
        }
        reader.finish(&mut bytes)
    };
    let outcome = read_all();
    (bytes, outcome)
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, text)) = input.split_first() else { return };
    let piece_len = 1 + usize::from(choice % 8);
    let (bytes, outcome) = read(text, usize::MAX);
    assert!(bytes.len() <= text.len() || text.contains(&b'*'));
    assert!(outcome.err().is_none_or(|error| !error.to_string().contains(char::is_control)));
    assert_eq!(read(text, piece_len), (bytes, outcome));

    let styles = [("", ""), ("", " "), ("0x", ", "), ("\\x", ""), ("", "\r\n"), ("", ":")];
    let (prefix, separator) = styles[usize::from(choice / 8) % styles.len()];
    let written: Vec<_> = text.iter().map(|byte| format!("{prefix}{byte:02X}")).collect();
    assert_eq!(read(written.join(separator).as_bytes(), piece_len), (text.to_vec(), Ok(())));

    let layouts = [("", "   ", 1), (":", " ", 2), ("", "  ", 1)];
    let (colon, gap, group) = layouts[usize::from(choice / 64) % layouts.len()];
    let rows = text.chunks(16).enumerate().map(|(index, row)| {
        let groups =
            row.chunks(group).map(|bytes| bytes.iter().map(|byte| format!("{byte:02x}")).collect());
        let groups = groups.collect::<Vec<String>>().join(" ");
        let shown = |&byte: &u8| if let b' '..=b'~' = byte { char::from(byte) } else { '.' };
        let shown: String = row.iter().map(shown).collect();
        format!("{:08x}{colon}{gap}{groups:47}   {shown}\n", index * 16)
    });
    assert_eq!(read(rows.collect::<String>().as_bytes(), piece_len), (text.to_vec(), Ok(())));

    let literal = format!("b'{}'", text.escape_ascii());
    assert_eq!(read(literal.as_bytes(), piece_len), (text.to_vec(), Ok(())));
});
