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
    assert!(bytes.len() <= text.len() / 2);
    assert!(outcome.err().is_none_or(|error| !error.to_string().contains(char::is_control)));
    assert_eq!(read(text, piece_len), (bytes, outcome));

    let styles = [("", ""), ("", " "), ("0x", ", "), ("\\x", ""), ("", "\r\n"), ("", ":")];
    let (prefix, separator) = styles[usize::from(choice / 8) % styles.len()];
    let written: Vec<_> = text.iter().map(|byte| format!("{prefix}{byte:02X}")).collect();
    assert_eq!(read(written.join(separator).as_bytes(), piece_len), (text.to_vec(), Ok(())));
});
