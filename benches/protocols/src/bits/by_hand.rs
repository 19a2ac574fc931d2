//! A reader that loads a word at a time, and a writer with an accumulator. They make our checks.

use super::{DEGREES, Entity, Item, METRES, Snapshot};
use crate::harness::{Error, Result, hand_written};

pub struct ByHand;

hand_written!(ByHand { Snapshot => encode, decode; });

struct Reader<'a> {
    bytes: &'a [u8],
    /// In bits.
    position: usize,
}

impl Reader<'_> {
    /// Takes 1 to 32 bits.
    #[inline(always)]
    fn take(&mut self, width: usize) -> Result<u32> {
        let rest = &self.bytes[self.position / 8..];
        let word = match rest.first_chunk() {
            Some(word) => u64::from_be_bytes(*word),
            None => last_word(rest, self.position % 8 + width)?,
        };
        let value = word << (self.position % 8) >> (64 - width);
        self.position += width;
        Ok(value as u32)
    }

    #[inline(always)]
    fn position(&mut self) -> Result<f32> {
        Ok(((self.take(18)? << 14) as i32 >> 14) as f32 * METRES)
    }

    /// A count is small, so reserving for it is safe.
    #[inline(always)]
    fn list<T>(&mut self, width: usize, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let count = self.take(width)? as usize;
        let mut items = Vec::with_capacity(count);
        for _ in 0..count {
            items.push(item(self)?);
        }
        Ok(items)
    }
}

#[cold]
fn last_word(rest: &[u8], bits_needed: usize) -> Result<u64> {
    let mut word = [0; 8];
    word[..rest.len()].copy_from_slice(rest);
    if bits_needed <= 8 * rest.len() { Ok(u64::from_be_bytes(word)) } else { Err(Error::Truncated) }
}

fn decode(bytes: &[u8]) -> Result<Snapshot> {
    let r = &mut Reader { bytes, position: 0 };
    let tick = r.take(16)? as u16;
    let entities = r.list(6, |r| {
        Ok(Entity {
            id: r.take(10)? as u16,
            x: r.position()?,
            y: r.position()?,
            yaw: r.take(8)? as f32 * DEGREES,
            health: if r.take(1)? == 1 { Some(r.take(7)? as u8) } else { None },
            crouching: r.take(1)? == 1,
            items: r.list(3, |r| Ok(Item { kind: r.take(5)? as u8, amount: r.take(6)? as u8 }))?,
        })
    })?;
    match r.position.wrapping_neg() % 8 {
        padding @ 1.. if r.take(padding)? != 0 => Err(Error::Invalid),
        _ => Ok(Snapshot { tick, entities }),
    }
}

struct Writer<'a> {
    out: &'a mut Vec<u8>,
    /// Its lowest `held` bits are not in `out` yet.
    pending: u64,
    held: usize,
}

impl Writer<'_> {
    /// Appends 1 to 32 bits.
    #[inline(always)]
    fn put(&mut self, width: usize, value: u64) -> Result<()> {
        if value >> width != 0 {
            return Err(Error::Invalid);
        }
        (self.pending, self.held) = (self.pending << width | value, self.held + width);
        if self.held >= 32 {
            self.held -= 32;
            self.out.extend_from_slice(&((self.pending >> self.held) as u32).to_be_bytes());
        }
        Ok(())
    }

    /// Appends the nearest number of steps, ties to even. `least` is the lowest that fits.
    #[inline(always)]
    fn steps(&mut self, width: usize, least: i32, steps: f32) -> Result<()> {
        /// A sum with this has no room for a fraction, and holds the integer in its low bits.
        const ROUNDER: f32 = (3 << 22) as f32;

        let steps = (steps + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits());
        if steps.wrapping_sub(least as u32) >> width != 0 {
            return Err(Error::Invalid);
        }
        self.put(width, u64::from(steps) & ((1 << width) - 1))
    }
}

fn encode(snapshot: &Snapshot, out: &mut Vec<u8>) -> Result<()> {
    let mut w = Writer { out, pending: 0, held: 0 };
    w.put(16, snapshot.tick.into())?;
    w.put(6, snapshot.entities.len() as u64)?;
    for entity in &snapshot.entities {
        w.put(10, entity.id.into())?;
        w.steps(18, -1 << 17, entity.x / METRES)?;
        w.steps(18, -1 << 17, entity.y / METRES)?;
        w.steps(8, 0, entity.yaw / DEGREES)?;
        w.put(1, entity.health.is_some().into())?;
        if let Some(health) = entity.health {
            w.put(7, health.into())?;
        }
        w.put(1, entity.crouching.into())?;
        w.put(3, entity.items.len() as u64)?;
        for item in &entity.items {
            w.put(5, item.kind.into())?;
            w.put(6, item.amount.into())?;
        }
    }
    let last = (w.pending << (32 - w.held)) as u32;
    w.out.extend_from_slice(&last.to_be_bytes()[..w.held.div_ceil(8)]);
    Ok(())
}
