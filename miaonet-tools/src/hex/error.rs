//! What can be wrong with pasted text.

/// Text that is not hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {fault}")]
pub struct HexError {
    /// The line, counted from 1.
    pub line: u64,
    /// The character in that line, counted from 1.
    pub column: u64,
    /// What is wrong there.
    pub fault: HexFault,
}

/// The cause of a [`HexError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum HexFault {
    /// A character that is neither a digit nor a separator.
    #[error("{0:?} is not a hex digit")]
    Unexpected(char),
    /// A digit without its pair, or a prefix without digits.
    #[error("a byte needs two hex digits")]
    HalfByte,
    /// A minus sign, which would make the byte another.
    #[error("this byte is negative: write it from 00 to ff, as -0x41 is 0xbf")]
    Negative,
    /// A character among `\x` escapes, which would stand for itself and not for a digit.
    #[error(r"{0:?} is a character here: write each byte as \xNN")]
    Unescaped(char),
    /// A `b'…'` without its closing quote.
    #[error("this string has no end")]
    OpenString,
    /// A row of a dump that does not start where the last one ended.
    #[error("the dump should go on at byte {0:#x}: rows are missing or out of order")]
    MissingRows(u64),
    /// A `*` in a dump that stands for no whole number of rows, or for over 1 MiB.
    #[error("the rows that `*` stands for are unknown or over 1 MiB: make the dump with every row")]
    Repeat,
    /// A row of a dump whose two halves differ.
    #[error("the row's text does not match its bytes: it was edited, cut or made by `xxd -e`")]
    TextColumn,
    /// A dump of words, as `hexdump` and `od` make without options.
    #[error("this is a dump of words, which may swap their bytes: use `hexdump -C` or `xxd`")]
    WordDump,
    /// A list of decimal numbers, where hex was expected.
    #[error("this looks like decimal: pass `--decimal`, or if it is hex put 0x before each byte")]
    Decimal,
    /// Base64, where hex was expected.
    #[error("this looks like base64: pass `--base64`")]
    Base64,
    /// Not a decimal byte, where one was asked for.
    #[error("a decimal byte is a number from -128 to 255")]
    NotDecimal,
    /// Not base64, where that was asked for.
    #[error("this is not base64")]
    NotBase64,
    /// An escape character, as in coloured output.
    #[error("this is a terminal's code: turn colours off, or for raw bytes pass `--binary`")]
    TerminalCode,
    /// UTF-16, by its byte-order mark.
    #[error("the text is UTF-16: save it as UTF-8")]
    Utf16,
    /// Bytes that are not text.
    #[error("this is not UTF-8 text: for raw bytes, pass `--binary`")]
    NotText,
}

/// A fault at the character that is being read, or at the one before it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slip {
    pub fault: HexFault,
    pub is_before: bool,
}

impl Slip {
    pub fn here(fault: HexFault) -> Self {
        Self { fault, is_before: false }
    }

    pub fn before(fault: HexFault) -> Self {
        Self { fault, is_before: true }
    }
}
