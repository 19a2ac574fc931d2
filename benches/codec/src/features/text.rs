//! Encodings and terminators.

use super::{Net, Table, by_hand, len16, require, take, utf8};
use crate::harness::{Error, Result};
use crate::rng::Rng;
use bytes::{Buf, BufMut};
use miaonet_schema::prelude::*;
use simd_cesu8::mutf8;

macro_rules! texts {
    ($($name:ident: $label:literal, [$($attrs:tt)*], $alphabet:expr, |$text:ident, $out:ident| $put:expr, |$buf:ident| $get:expr;)*) => {
        $(
            #[derive(Packet, Clone, Debug, PartialEq)]
            #[packet(format = Net)]
            struct $name(#[packet($($attrs)*)] String);

            by_hand!($name, $label, |rng| Self(words(rng, $alphabet)), |Self($text), $out| $put, |$buf| Self($get));
        )*

        pub fn add(table: &mut Table) {
            $(table.add::<$name>();)*
        }
    };
}

const CHINESE: &str = "的一是在不了有和人这中大为上个国我以要他 ab";

/// Half of the texts are ASCII, and half are drawn from `alphabet`.
fn words(rng: &mut Rng, alphabet: &str) -> String {
    let letters: Vec<char> =
        if rng.one_in(2) { "abcdefghij klmno" } else { alphabet }.chars().collect();
    rng.list(1, 60, |rng| letters[rng.range(0, letters.len() - 1)]).into_iter().collect()
}

texts! {
    Terminated: "terminated", [until = 0], CHINESE,
        |text, out| {
            require(!text.as_bytes().contains(&0))?;
            out.put_slice(text.as_bytes());
            out.put_u8(0)
        },
        |buf| utf8(&buf[..buf.iter().position(|byte| *byte == 0).ok_or(Error::Truncated)?])?;
    Padded: "padded", [len = 192, pad = 0], CHINESE,
        |text, out| {
            require(text.len() <= 192 && !text.contains('\0'))?;
            out.put_slice(text.as_bytes());
            out.put_bytes(0, 192 - text.len())
        },
        |buf| {
            let bytes = take(buf, 192)?;
            let text = &bytes[..bytes.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1)];
            require(!text.contains(&0))?;
            utf8(text)?
        };
    Utf16Le: "utf16le", [encoding = utf16le], CHINESE,
        |text, out| put_utf16(text, out, u16::to_le_bytes)?,
        |buf| utf16(prefixed(buf)?, u16::from_le_bytes)?;
    Utf16Be: "utf16be", [encoding = utf16be], CHINESE,
        |text, out| put_utf16(text, out, u16::to_be_bytes)?,
        |buf| utf16(prefixed(buf)?, u16::from_be_bytes)?;
    Ascii: "ascii", [encoding = ascii], "0123456789",
        |text, out| {
            require(text.is_ascii())?;
            put_prefixed(text.as_bytes(), out)?
        },
        |buf| {
            let bytes = prefixed(buf)?;
            require(bytes.is_ascii())?;
            utf8(bytes)?
        };
    Latin1: "latin1", [encoding = latin1], "abcdefghij éüß",
        |text, out| {
            out.put_u16(len16(text.chars().count())?);
            for c in text.chars() {
                out.put_u8(c.try_into().map_err(|_| Error::Invalid)?);
            }
        },
        |buf| prefixed(buf)?.iter().map(|byte| char::from(*byte)).collect();
    Mutf8: "mutf8", [encoding = mutf8], "的一是在不了有和人这中大为上个国我以要他 ab😀",
        |text, out| put_prefixed(&mutf8::encode(text), out)?,
        |buf| mutf8::decode_strict(prefixed(buf)?).map_err(|_| Error::Invalid)?.into_owned();
    Gbk: "gbk", [encoding = gbk], CHINESE,
        |text, out| {
            let (bytes, _, unmappable) = encoding_rs::GBK.encode(text);
            require(!unmappable && gbk(&bytes)? == *text)?;
            put_prefixed(&bytes, out)?
        },
        |buf| gbk(prefixed(buf)?)?.into_owned();
}

fn put_prefixed(bytes: &[u8], out: &mut Vec<u8>) -> Result<()> {
    out.put_u16(len16(bytes.len())?);
    out.put_slice(bytes);
    Ok(())
}

fn prefixed<'a>(buf: &mut &'a [u8]) -> Result<&'a [u8]> {
    let len = buf.try_get_u16()?.into();
    take(buf, len)
}

fn put_utf16(text: &str, out: &mut Vec<u8>, to_bytes: impl Fn(u16) -> [u8; 2]) -> Result<()> {
    let start = out.len();
    out.put_u16(0);
    text.encode_utf16().for_each(|unit| out.put_slice(&to_bytes(unit)));
    let len = len16(out.len() - start - 2)?;
    out[start..start + 2].copy_from_slice(&len.to_be_bytes());
    Ok(())
}

fn utf16(bytes: &[u8], from_bytes: impl Fn([u8; 2]) -> u16) -> Result<String> {
    let (pairs, []) = bytes.as_chunks() else { return Err(Error::Invalid) };
    let mut text = String::with_capacity(3 * pairs.len());
    for c in char::decode_utf16(pairs.iter().map(|pair| from_bytes(*pair))) {
        text.push(c.map_err(|_| Error::Invalid)?);
    }
    Ok(text)
}

fn gbk(bytes: &[u8]) -> Result<std::borrow::Cow<'_, str>> {
    encoding_rs::GBK
        .decode_without_bom_handling_and_without_replacement(bytes)
        .ok_or(Error::Invalid)
}
