//! Codecs that use args, plain numbers, their position, earlier bytes, state and a child reader.

use super::*;
use miaonet_schema::layout::Endian;
use miaonet_schema::{DecodeAs, DecodeWithArgs, EncodeAs, EncodeWithArgs, Input, Output};
use std::collections::BTreeMap;

specimens! { ALL in Be, ():
    struct Distances(u16, #[packet(with = Above, args(_0))] u16, #[packet(item(with = Above, args(_1)))] Vec<u16>, #[packet(with = Above, args(_0))] Option<u16>);
    struct Words(#[packet(item(with = Shared))] Vec<String>, #[packet(len = u16, with = Shared)] String);
    struct WordsWithin(#[packet(with = Shared)] String, #[packet(length(repr = u16, over = _1..), checksum(repr = u8, with = SUM, over = _1.., none = 0))] Words);
    struct MaskedWords(#[packet(with = Shared)] String, #[packet(len = varint, via = Xor([7]))] Words, #[packet(with = Shared)] String);
    struct Enciphered(#[packet(with = Inverted<Distances>)] Distances, #[packet(when = remaining, with = Inverted<Words>)] Option<Words>);
}

/// A number, as a varint of its distance above another.
pub struct Above;

impl EncodeWithArgs for Above {
    type Value = u16;
    type Args<'x> = (u16,);

    fn encode(value: &u16, out: &mut Output<'_>, _: &mut (), (base,): (u16,)) -> Result<(), Error> {
        out.varint(value.checked_sub(base).ok_or_else(|| Error::custom("below its base"))?.into())
    }
}

impl DecodeWithArgs<'_> for Above {
    fn decode(input: &mut Input<'_>, _: &mut (), (base,): (u16,)) -> Result<u16, Error> {
        let distance = u16::try_from(input.varint()?).ok();
        distance.and_then(|it| base.checked_add(it)).ok_or_else(|| Error::custom("too far"))
    }
}

/// Text after its length or, if the message has had it, `ff` and the position of that.
pub struct Shared;

const POINTER: u8 = 0xff;

type Positions = BTreeMap<String, u16>;

impl EncodeAs for Shared {
    type Value = String;

    fn encode(text: &String, out: &mut Output<'_>, _: &mut ()) -> Result<(), Error> {
        if let Some(&position) = out.state::<Positions>().get(text) {
            out.bytes(&[POINTER])?;
            return out.number(position, Endian::Big);
        }
        if let Ok(position) = u16::try_from(out.position()) {
            out.state::<Positions>().insert(text.clone(), position);
        }
        let len = u8::try_from(text.len()).ok().filter(|len| *len != POINTER);
        out.bytes(&[len.ok_or_else(|| Error::custom("too long"))?])?;
        out.bytes(text.as_bytes())
    }
}

impl DecodeAs<'_> for Shared {
    /// It follows pointers to pointers, and leaves it to the limits to end a loop.
    fn decode(input: &mut Input<'_>, _: &mut ()) -> Result<String, Error> {
        let bytes = match input.array()? {
            [POINTER] => {
                let mut at = usize::from(input.number::<u16>(Endian::Big)?);
                while input.earlier(at..at + 1)? == [POINTER] {
                    let target = input.earlier(at + 1..at + 3)?;
                    at = u16::from_be_bytes([target[0], target[1]]).into();
                }
                let len = usize::from(input.earlier(at..at + 1)?[0]);
                input.earlier(at + 1..at + 1 + len)?
            }
            [len] => input.bytes(len.into())?,
        };
        String::from_utf8(bytes.into()).map_err(Error::custom)
    }
}

/// A derived type after its length, with each bit inverted.
pub struct Inverted<T>(std::marker::PhantomData<T>);

impl<T: Encode> EncodeAs for Inverted<T> {
    type Value = T;

    fn encode(value: &T, out: &mut Output<'_>, _: &mut ()) -> Result<(), Error> {
        let bytes: Vec<u8> = out.bytes_of(value)?.iter().map(|byte| !byte).collect();
        out.number(u16::try_from(bytes.len()).map_err(Error::custom)?, Endian::Big)?;
        out.bytes(&bytes)
    }
}

impl<T: Encode + for<'b> Decode<'b>> DecodeAs<'_> for Inverted<T> {
    fn decode(input: &mut Input<'_>, _: &mut ()) -> Result<T, Error> {
        let len = input.number::<u16>(Endian::Big)?;
        let bytes: Vec<u8> = input.bytes(len.into())?.iter().map(|byte| !byte).collect();
        input.read_from(&bytes)
    }
}
