//! What came of a case.

use crate::notation::{Term, bytes_word, parse_bytes};
use anyhow::{Context, Result, bail, ensure};
use miaonet_schema::{Error, ErrorKind};
use std::fmt::{self, Display};
use std::str::FromStr;

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// A decoded value, how many bytes it took, and its own bytes unless it does not encode.
    Value {
        used: usize,
        bytes: Option<Vec<u8>>,
        value: Term,
    },
    Incomplete,
    Bytes(Vec<u8>),
    Error {
        offset: usize,
        path: String,
        message: String,
    },
    Unfit,
    Crash(String),
    /// Only expected: any refusal.
    Refusal,
    /// Only expected: anything but a crash.
    Either,
}

impl From<&Error> for Answer {
    fn from(error: &Error) -> Self {
        match error.kind() {
            ErrorKind::TooMuchMemory(_) | ErrorKind::StackLimit | ErrorKind::Unpredictable => {
                Self::Either
            }
            kind => Self::Error {
                offset: error.offset(),
                path: error.path().into(),
                message: kind.to_string(),
            },
        }
    }
}

impl Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value { used, bytes, value } => {
                write!(
                    f,
                    "value {used} {} {value}",
                    bytes.as_deref().map_or("refused".into(), bytes_word)
                )
            }
            Self::Incomplete => write!(f, "incomplete"),
            Self::Bytes(bytes) => write!(f, "bytes {}", bytes_word(bytes)),
            Self::Error { offset, path, message } => {
                write!(f, "error {offset} {} {message}", if path.is_empty() { "-" } else { path })
            }
            Self::Unfit => write!(f, "unfit"),
            Self::Crash(message) => write!(f, "crash {message}"),
            Self::Refusal => write!(f, "refusal"),
            Self::Either => write!(f, "either"),
        }
    }
}

impl FromStr for Answer {
    type Err = anyhow::Error;

    fn from_str(line: &str) -> Result<Self> {
        let words = &mut line.split_ascii_whitespace();
        let mut next = || words.next().context("a word is missing");
        let answer = match next()? {
            "value" => {
                let (used, bytes) = (next()?.parse()?, next()?);
                let bytes = (bytes != "refused").then(|| parse_bytes(bytes)).transpose()?;
                Self::Value { used, bytes, value: Term::parse(words)? }
            }
            "incomplete" => Self::Incomplete,
            "bytes" => Self::Bytes(parse_bytes(next()?)?),
            "error" => {
                let (offset, path) = (next()?.parse()?, next()?);
                let path = if path == "-" { "" } else { path }.into();
                Self::Error { offset, path, message: Vec::from_iter(&mut *words).join(" ") }
            }
            "unfit" => Self::Unfit,
            "crash" => Self::Crash(Vec::from_iter(&mut *words).join(" ")),
            "refusal" => Self::Refusal,
            "either" => Self::Either,
            other => bail!("`{other}` is no answer"),
        };
        ensure!(words.next().is_none(), "words are left over");
        Ok(answer)
    }
}
