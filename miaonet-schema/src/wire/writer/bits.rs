//! Writing what does not start or end on a byte boundary.

use super::Writer;
use crate::layout::Endian;
use crate::wire::{Done, Mode, Node};

/// The most bits that fit a word beside those of an unfinished byte.
const MAX_GATHERED: u32 = 56;

impl<M: Mode> Writer<'_, M> {
    /// How many bits there are after the [`mark`](Self::mark).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn partial_bits(&self) -> u32 {
        self.partial.1
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn bit_position(&self) -> usize {
        self.position().wrapping_mul(8) + self.partial.1 as usize
    }

    /// Tells the optimizer that a bit run starts on a byte boundary, so that its shifts are constants.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn start_run(&mut self) {
        self.partial = (0, 0);
    }

    /// Starts a new writer inside its first byte.
    #[cfg(feature = "alloc")]
    pub(crate) fn skip_bits(&mut self, count: u32) {
        self.partial = (0, count);
    }

    /// Writes 1 to 56 bits. `value` must have no others.
    ///
    /// Bits are gathered and stored together. In a stream a branch on how many are held would be
    /// mispredicted, so it goes by the widths since the last store, which are constants.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_bits(
        &mut self,
        value: u64,
        width: u32,
        endian: Endian,
        is_streamed: bool,
    ) -> Done<M> {
        let is_full = if is_streamed {
            self.gathered + width > MAX_GATHERED
        } else {
            self.partial.1 + width > 64
        };
        if is_full {
            self.store_whole_bytes(endian)?;
        }
        let (bits, held) = self.partial;
        let bits = if endian.is_big() { bits << width | value } else { bits | value << held };
        self.partial = (bits, held + width);
        // A traced run finds a full buffer at the field that fills it.
        if is_streamed && !M::TRACED {
            self.gathered += width;
        } else if is_streamed {
            self.store_whole_bytes(endian)?;
        } else if self.partial.1.is_multiple_of(8) {
            self.store_whole_bytes(endian)?;
            // What follows may have the other order, which would not shift the stored bits out.
            self.start_run();
        }
        Ok(())
    }

    /// Comes where the paths through a field of a stream meet, so that what has been gathered is a
    /// constant again. The bytes are the same without it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn rejoin_stream<N: Node>(&mut self) -> Done<M> {
        if const { N::ATTRS.in_bits } {
            self.store_gathered(const { N::ATTRS.order() })
        } else {
            Ok(())
        }
    }

    /// Leaves a stream with less than a byte held.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store_gathered(&mut self, endian: Endian) -> Done<M> {
        if !M::TRACED && self.gathered > 0 { self.store_whole_bytes(endian) } else { Ok(()) }
    }

    /// At least one bit must be held.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store_whole_bytes(&mut self, endian: Endian) -> Done<M> {
        let (bits, held) = self.partial;
        let (bytes, left) = match endian {
            // The bits that are stored now are shifted out when the next are.
            Endian::Big => ((bits << (64 - held)).to_be_bytes(), bits),
            Endian::Little => (bits.to_le_bytes(), bits.unbounded_shr(held / 8 * 8)),
        };
        (self.partial, self.gathered) = ((left, held % 8), 0);
        self.put_part(bytes, held as usize / 8)
    }

    /// Writes eight bits for each of `bytes`.
    #[inline]
    pub(crate) fn put_unaligned(&mut self, bytes: &[u8], endian: Endian) -> Done<M> {
        bytes.iter().try_for_each(|byte| self.put_bits((*byte).into(), 8, endian, true))
    }

    /// Writes zeros up to the next byte.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn pad_bits(&mut self, endian: Endian) -> Done<M> {
        if !self.partial.1.is_multiple_of(8) {
            self.put_bits(0, 8 - self.partial.1 % 8, endian, true)?;
        }
        self.store_gathered(endian)?;
        self.start_run();
        Ok(())
    }

    /// Puts `bytes` in place of eight zeros of a stream, which start `skip` bits after the mark `at`.
    /// They grow by whole bytes, so what follows keeps its bit.
    #[inline]
    pub(crate) fn widen_unaligned(
        &mut self,
        at: usize,
        skip: u32,
        bytes: &[u8],
        endian: Endian,
    ) -> Done<M> {
        let mut spread = [0; 33];
        for (index, byte) in bytes.iter().map(|byte| u16::from(*byte)).enumerate() {
            let [first, second] = match endian {
                Endian::Big => (byte << (8 - skip)).to_be_bytes(),
                Endian::Little => (byte << skip).to_le_bytes(),
            };
            spread[index] |= first;
            spread[index + 1] = second;
        }
        self.store_gathered(endian)?;
        if !M::MEASURES {
            self.with_last_byte(endian, |w| {
                let ends = [spread[0], spread[bytes.len()]];
                w.unsettled(at).iter_mut().zip(ends).for_each(|(byte, bits)| *byte |= bits);
            })?;
        }
        if bytes.len() > 1 { self.insert(at + 1, &spread[1..bytes.len()]) } else { Ok(()) }
    }

    /// Lets `patch` at the bytes of a stream, with the unfinished one among them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn with_last_byte(
        &mut self,
        endian: Endian,
        patch: impl FnOnce(&mut Self),
    ) -> Done<M> {
        self.store_gathered(endian)?;
        let (bits, held) = self.partial;
        // A buffer that cannot grow may have no room for a byte that is never begun.
        if M::TRACED && held == 0 {
            patch(self);
            return Ok(());
        }
        let shift = if endian.is_big() { 8 - held } else { 0 };
        self.put_array([(bits << shift) as u8])?;
        patch(self);
        self.partial.0 = u64::from(self.unsettled(self.mark() - 1)[0]) >> shift;
        self.retract(1);
        Ok(())
    }
}
