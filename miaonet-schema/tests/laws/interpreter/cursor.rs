//! Bits and integers, read as plainly as can be.

use super::{Outcome, Piece, Stop, Value, require};
use miaonet_schema::layout::{Endian, Int, IntForm};
use miaonet_schema::{Datum, Role};

/// Positions are in bits.
pub struct Cursor {
    pub bytes: Vec<u8>,
    pub position: usize,
    /// Where the innermost region ends.
    pub end: usize,
    pub field: Option<&'static str>,
    pub pieces: Vec<Piece>,
}

impl Cursor {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self { position: 0, end: 8 * bytes.len(), bytes, field: None, pieces: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.position >= self.end
    }

    pub fn rest(&self) -> &[u8] {
        self.bytes.get(self.position / 8..self.end / 8).unwrap_or_default()
    }

    /// The position after `len` more bytes.
    pub fn after(&self, len: usize) -> Outcome<usize> {
        let end = len.saturating_mul(8).saturating_add(self.position);
        require(end <= self.end, "too short").map(|()| end)
    }

    /// Says what the bits since the last note were.
    pub fn note(&mut self, role: Role, datum: Datum) {
        let bits = self.pieces.last().map_or(0, |piece| piece.bits.end)..self.position;
        let (field, flags, inner) = (self.field, Vec::new(), Vec::new());
        self.pieces.push(Piece { bits, role, datum, field, flags, inner });
    }

    /// Passes over `len` bytes, if there are any to pass.
    pub fn skip(&mut self, len: usize, role: Role) -> Outcome<()> {
        if len > 0 {
            self.position = self.after(len)?;
            self.note(role, Datum::Bytes);
        }
        Ok(())
    }

    /// Passes over `len` bytes of padding, which are all `pad` if that is given.
    pub fn pad(&mut self, len: usize, pad: Option<i128>) -> Outcome<()> {
        let mut padding = self.rest().iter().take(len);
        require(padding.all(|byte| pad.is_none_or(|pad| pad == (*byte).into())), "bad padding")?;
        self.skip(len, Role::Padding)
    }

    pub fn bits(&mut self, width: u32, endian: Endian) -> Outcome<u128> {
        require(self.position + width as usize <= self.end, "too short")?;
        let mut raw = 0;
        for index in 0..width {
            let (byte, bit) = (u128::from(self.bytes[self.position / 8]), self.position % 8);
            raw = match endian {
                Endian::Big => raw << 1 | byte >> (7 - bit) & 1,
                Endian::Little => raw | (byte >> bit & 1) << index,
            };
            self.position += 1;
        }
        Ok(raw)
    }

    /// Takes `len` bytes, which in a `bits` type of this `order` may start anywhere.
    pub fn take(&mut self, len: usize, order: Option<Endian>) -> Outcome<Vec<u8>> {
        self.after(len)?;
        (0..len).map(|_| Ok(self.bits(8, order.unwrap_or(Endian::Big))? as u8)).collect()
    }

    pub fn int(&mut self, int: Int) -> Outcome<Value> {
        let raw = match int.form {
            IntForm::Fixed => self.bits(int.bits, int.endian)?,
            IntForm::Varint => self.leb128(int)?,
            IntForm::Zigzag => {
                let raw = self.leb128(int)?;
                return Ok(Value::Int((raw >> 1) as i128 ^ -((raw & 1) as i128)));
            }
            IntForm::Custom(_) => return Err(Stop::Hook),
            other => panic!("unknown form: {other:?}"),
        };
        Ok(Value::wrapped(raw, int.into()))
    }

    fn leb128(&mut self, int: Int) -> Outcome<u128> {
        let mut raw = 0;
        for shift in (0..int.bits).step_by(7) {
            let byte = self.bits(8, int.endian)?;
            require((byte & 0x7f).unbounded_shr(int.bits - shift) == 0, "a varint overflows")?;
            raw |= (byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(raw);
            }
        }
        Err(Stop::Refused("a varint goes on too long"))
    }

    /// Takes an `int` if it is `wanted`, and otherwise nothing.
    pub fn take_if(&mut self, int: Int, wanted: i128) -> Outcome<bool> {
        let start = self.position;
        match self.int(int) {
            Ok(Value::Int(found)) if found == wanted => return Ok(true),
            Err(Stop::Hook) => return Err(Stop::Hook),
            _ => self.position = start,
        }
        Ok(false)
    }
}
