//! Reading what does not start or end on a byte boundary.

use super::Reader;
use crate::error::ErrorKind;
use crate::layout::Endian;
use crate::wire::{Datum, Role};
use crate::wire::{Done, Got, Mode};

impl<'de, M: Mode> Reader<'de, M> {
    /// How many bits of the byte at [`offset`](Self::offset) have been read.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn bit(&self) -> u32 {
        self.bit
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn bit_offset(&self) -> usize {
        self.offset().wrapping_mul(8) + self.bit as usize
    }

    /// Tells the optimizer that a bit run starts on a byte boundary, so that its shifts are constants.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn start_run(&mut self) {
        self.bit = 0;
    }

    /// Starts a new reader inside its first byte.
    #[cfg(feature = "alloc")]
    pub(crate) fn skip_bits(&mut self, count: u32) {
        self.bit = count;
    }

    /// Takes 1 to 56 bits, where the compiler knows at which bit they start.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn take_bits(&mut self, width: u32, endian: Endian) -> Got<u64, M> {
        let len = (self.bit + width).div_ceil(8) as usize;
        let Some(bytes) = self.rest.get(..len) else { return Err(self.short_of(len)) };
        let mut word = [0; 8];
        word[..len].copy_from_slice(bytes);
        Ok(self.take_from(word, width, endian))
    }

    /// Takes 1 to 56 bits, where only the data says at which bit they start.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn take_streamed(&mut self, width: u32, endian: Endian) -> Got<u64, M> {
        self.bit %= 8;
        if let Some(word) = self.rest.first_chunk() {
            return Ok(self.take_from(*word, width, endian));
        }
        core::hint::cold_path();
        let len = (self.bit + width).div_ceil(8) as usize;
        if len > self.rest.len() {
            return Err(self.short_of(len));
        }
        Ok(self.take_from(last_bytes(self.rest), width, endian))
    }

    /// Takes bits that are known to be there, and that `word` starts with.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take_from(&mut self, word: [u8; 8], width: u32, endian: Endian) -> u64 {
        let end = self.bit + width;
        let value = match endian {
            Endian::Big => u64::from_be_bytes(word) << self.bit >> (64 - width),
            Endian::Little => u64::from_le_bytes(word) >> self.bit & ((1 << width) - 1),
        };
        (self.rest, self.bit) = (&self.rest[end as usize / 8..], end % 8);
        self.note_order(endian);
        value
    }

    /// Takes `len` times eight bits.
    #[inline]
    pub(crate) fn take_unaligned(
        &mut self,
        len: usize,
        endian: Endian,
    ) -> Got<impl Iterator<Item = u8> + use<'de, M>, M> {
        let (bit, next) = (self.bit, usize::from(self.bit > 0));
        let touched = len.saturating_add(next);
        let Some(bytes) = self.rest.get(..touched) else { return Err(self.short_of(touched)) };
        self.rest = &self.rest[len..];
        self.note_order(endian);
        Ok(bytes.iter().zip(&bytes[next..]).map(move |(first, second)| match endian {
            Endian::Big => first << bit | second.unbounded_shr(8 - bit),
            Endian::Little => first >> bit | second.unbounded_shl(8 - bit),
        }))
    }

    /// Takes the zeros up to the next byte.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn take_padding(&mut self, endian: Endian) -> Done<M> {
        if self.bit > 0 {
            if self.take_streamed(8 - self.bit, endian)? != 0 {
                return Err(self.fail_at(self.offset() - 1, ErrorKind::BadPadding));
            }
            self.note(Role::Padding, || Datum::Bytes);
        }
        self.start_run();
        Ok(())
    }
}

/// Fewer than eight bytes, and then zeros.
#[inline(never)]
fn last_bytes(bytes: &[u8]) -> [u8; 8] {
    let word = match (bytes.first_chunk(), bytes.last_chunk()) {
        (Some(first), Some(last)) => {
            let [first, last] = [first, last].map(|half| u64::from(u32::from_le_bytes(*half)));
            first | last << (8 * (bytes.len() - 4))
        }
        _ => bytes.iter().rev().fold(0, |word, byte| word << 8 | u64::from(*byte)),
    };
    word.to_le_bytes()
}
