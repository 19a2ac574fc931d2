//! Reading and writing any [`Int`], as an `i128`.

use super::{Done, Got, Mode, Reader, Size, Writer, varint};
use crate::error::ErrorKind;
use crate::layout::{Endian, Int, IntForm, Place};

/// The most bits that move at once. With an unfinished byte they still fit a `u64`.
const PIECE: u32 = 56;

/// The place of an integer whose value is not known yet.
#[derive(Clone, Copy, Default)]
pub struct Hole {
    mark: usize,
    bit: u32,
}

#[doc(hidden)]
impl Int {
    pub const fn size(self) -> Size {
        if self.is_fixed() { Size::bits(self.bits as usize) } else { Size::at_least(1) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put<M: Mode>(self, w: &mut Writer<'_, M>, value: i128) -> Done<M> {
        if !self.holds(value) {
            return Err(w.fail(ErrorKind::DoesNotFit(value)));
        }
        match self.form {
            IntForm::Fixed if self.is_aligned() => {
                w.put_fixed(&self.fixed_bytes(value)[..self.len()])
            }
            IntForm::Fixed => self.put_bits(w, value as u128),
            IntForm::Varint | IntForm::Zigzag if self.bits <= 64 && !self.is_streamed() => {
                varint::put(w, self.varint_bits(value) as u64)
            }
            _ => {
                let mut bytes = [0; 32];
                let len = w.check(self.variable_bytes(value, &mut bytes))?;
                if self.is_streamed() {
                    w.put_unaligned(&bytes[..len], self.endian)
                } else {
                    w.put(&bytes[..len])
                }
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn get<M: Mode>(self, r: &mut Reader<'_, M>) -> Got<i128, M> {
        let raw = match self.form {
            IntForm::Fixed if self.is_aligned() => self.fixed_value(r.take(self.len())?),
            IntForm::Fixed => self.get_bits(r)?,
            IntForm::Varint => self.get_varint(r)?,
            IntForm::Zigzag => {
                let raw = self.get_varint(r)?;
                raw >> 1 ^ (raw & 1).wrapping_neg()
            }
            IntForm::Custom(own) => return r.lend_bytes(own.decode),
        };
        Ok(self.wrap(raw))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get_varint<M: Mode>(self, r: &mut Reader<'_, M>) -> Got<u128, M> {
        if self.is_streamed() {
            varint::get_unaligned(r, self.bits, self.endian)
        } else {
            varint::get(r, self.bits)
        }
    }

    /// Takes the integer only if it is `wanted`. Bad bytes are left for the next read to report.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn take_if<M: Mode>(self, r: &mut Reader<'_, M>, wanted: i128) -> bool {
        r.take_if(
            #[inline(always)]
            |r| matches!(self.get(r), Ok(value) if value == wanted),
        )
    }

    /// Leaves room for the integer: one byte, if its width depends on its value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn reserve<M: Mode>(self, w: &mut Writer<'_, M>) -> Got<Hole, M> {
        let bit =
            if matches!(self.place, Place::InRun | Place::Streamed) { w.partial_bits() } else { 0 };
        let hole = Hole { mark: w.mark(), bit };
        if self.is_fixed() {
            self.put(w, 0)?
        } else if self.is_streamed() {
            w.put_unaligned(&[0], self.endian)?
        } else {
            w.put_array([0])?
        }
        Ok(hole)
    }

    /// Fills a hole whose bit run has ended. Holes must be filled from the last to the first,
    /// since widening one moves all that follows it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn fill<M: Mode>(self, w: &mut Writer<'_, M>, hole: Hole, value: i128) -> Done<M> {
        if !self.holds(value) {
            return Err(w.fail(ErrorKind::DoesNotFit(value)));
        }
        if !self.is_fixed() {
            return self.fill_variable(w, hole, value);
        }
        if M::MEASURES {
            return Ok(());
        }
        if self.is_streamed() {
            return w.with_last_byte(self.endian, |w| {
                self.fill_bits(w.unsettled(hole.mark), hole.bit, value)
            });
        }
        let bytes = w.unsettled(hole.mark);
        if self.is_aligned() {
            bytes[..self.len()].copy_from_slice(&self.fixed_bytes(value)[..self.len()]);
        } else {
            self.fill_bits(bytes, hole.bit, value);
        }
        Ok(())
    }

    /// Sets the integer's bits, which start `at` a bit of `bytes` and are zeros so far.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fill_bits(self, bytes: &mut [u8], mut at: u32, value: i128) {
        for (shift, width) in self.pieces() {
            let piece = piece_of(value as u128, shift, width);
            let word = match self.endian {
                Endian::Big => (piece << (64 - at % 8 - width)).to_be_bytes(),
                Endian::Little => (piece << (at % 8)).to_le_bytes(),
            };
            let touched = &mut bytes[at as usize / 8..(at + width).div_ceil(8) as usize];
            touched.iter_mut().zip(word).for_each(|(byte, bits)| *byte |= bits);
            at += width;
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fill_variable<M: Mode>(self, w: &mut Writer<'_, M>, hole: Hole, value: i128) -> Done<M> {
        let is_plain = matches!(self.form, IntForm::Varint) && value >= 0 && !self.is_streamed();
        if is_plain && value < 0x80 {
            return w.widen(hole.mark, &[value as u8]);
        }
        if is_plain && value < 1 << 56 && !crate::raw::IS_BARE_METAL {
            let (bytes, len) = varint::word(value as u64);
            return w.widen(hole.mark, &bytes[..len]);
        }
        let mut bytes = [0; 32];
        let len = w.check(self.variable_bytes(value, &mut bytes))?;
        if self.is_streamed() {
            let at = hole.mark + hole.bit as usize / 8;
            return w.widen_unaligned(at, hole.bit % 8, &bytes[..len], self.endian);
        }
        w.widen(hole.mark, &bytes[..len])
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn len(self) -> usize {
        self.bits as usize / 8
    }

    /// The bytes of an aligned integer, at the start of the array.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn fixed_bytes(self, value: i128) -> [u8; 16] {
        match self.endian {
            Endian::Little => value.to_le_bytes(),
            Endian::Big if self.bits == 16 => u128::from((value as u16).swap_bytes()).to_le_bytes(),
            Endian::Big if self.bits <= 64 => {
                u128::from(((value as u64) << (64 - self.bits)).swap_bytes()).to_le_bytes()
            }
            Endian::Big => (value << (128 - self.bits)).to_be_bytes(),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn fixed_value(self, bytes: &[u8]) -> u128 {
        let mut word = [0; 16];
        word[..bytes.len()].copy_from_slice(bytes);
        let little = u128::from_le_bytes(word);
        match self.endian {
            Endian::Little => little,
            Endian::Big if self.bits == 16 => (little as u16).swap_bytes().into(),
            Endian::Big if self.bits <= 64 => {
                ((little as u64).swap_bytes() >> (64 - self.bits)).into()
            }
            Endian::Big => little.swap_bytes() >> (128 - self.bits),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn varint_bits(self, value: i128) -> u128 {
        let zigzag = matches!(self.form, IntForm::Zigzag);
        self.truncate(if zigzag { value << 1 ^ value >> 127 } else { value } as u128)
    }

    /// Writes a varint or a custom integer at the start of `out`, and returns its length.
    #[inline]
    pub(crate) fn variable_bytes(
        self,
        value: i128,
        out: &mut [u8; 32],
    ) -> Result<usize, ErrorKind> {
        match self.form {
            IntForm::Custom(own) => (own.encode)(value, out)
                .filter(|len| (1..=out.len()).contains(len))
                .ok_or(ErrorKind::DoesNotFit(value)),
            _ => Ok(varint::write(self.varint_bits(value), out)),
        }
    }

    /// The shift and width of each piece of the integer, in wire order.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pieces(self) -> impl Iterator<Item = (u32, u32)> {
        (0..self.bits.div_ceil(PIECE)).map(move |index| {
            let (done, width) = (index * PIECE, PIECE.min(self.bits - index * PIECE));
            (if self.endian.is_big() { self.bits - done - width } else { done }, width)
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_bits<M: Mode>(self, w: &mut Writer<'_, M>, raw: u128) -> Done<M> {
        if matches!(self.place, Place::StartsRun) {
            w.start_run();
        }
        if self.bits <= PIECE {
            return w.put_bits(
                piece_of(raw, 0, self.bits),
                self.bits,
                self.endian,
                self.is_streamed(),
            );
        }
        for (shift, width) in self.pieces() {
            w.put_bits(piece_of(raw, shift, width), width, self.endian, self.is_streamed())?;
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get_bits<M: Mode>(self, r: &mut Reader<'_, M>) -> Got<u128, M> {
        if matches!(self.place, Place::StartsRun) {
            r.start_run();
        }
        if self.bits <= PIECE {
            return Ok(self.get_piece(r, self.bits)?.into());
        }
        let mut raw = 0;
        for (shift, width) in self.pieces() {
            raw |= u128::from(self.get_piece(r, width)?) << shift;
        }
        Ok(raw)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get_piece<M: Mode>(self, r: &mut Reader<'_, M>, width: u32) -> Got<u64, M> {
        if self.is_streamed() {
            r.take_streamed(width, self.endian)
        } else {
            r.take_bits(width, self.endian)
        }
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn piece_of(raw: u128, shift: u32, width: u32) -> u64 {
    (raw >> shift) as u64 & ((1 << width) - 1)
}
