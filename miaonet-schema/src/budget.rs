//! What one message may take in nesting and memory. Encoding keeps the same accounts as decoding,
//! so that what it writes will decode.

use crate::error::ErrorKind;
use crate::stack;

pub(crate) const DEFAULT_MAX_DEPTH: u32 = 128;
pub(crate) const DEFAULT_MAX_MEMORY: usize = 16 << 20;

/// The memory that each byte on the wire earns, on top of `max_memory`.
const MEMORY_PER_BYTE: usize = 64;

#[derive(Clone, Copy, Debug)]
pub struct Depth {
    /// How many more containers may open.
    left: u32,
    /// One more than the `max_depth` that `left` counts down, or 0 for the default.
    stated: u32,
}

/// What opening one heap container costs.
#[derive(Clone, Copy)]
pub struct Level {
    /// Whether it holds derived types, which could hold it again.
    pub recurses: bool,
    /// About how much stack one of its items takes in this build. It never affects a verdict where
    /// the stack can grow.
    pub stack: usize,
    pub max_stack: usize,
    /// Whether its format asks for more depth than the default, and so may often outgrow `max_stack`.
    pub is_deep: bool,
    /// The stack that it counts as using, which is the same in every build so that verdicts are too,
    /// and the most that all open levels may add up to.
    nominal: usize,
    max_nominal: usize,
}

impl Level {
    /// For items of `size` in memory.
    ///
    /// By default 1,024 small levels may be open, which a small stack can still drop, or 8 huge ones.
    pub const fn new(
        recurses: bool,
        size: usize,
        stack: usize,
        max_stack: usize,
        max_memory: usize,
    ) -> Self {
        let nominal = match size {
            0..1024 => 16 << 10,
            1024..0x2_0000 => 16 * size,
            _ => 2 << 20,
        };
        let max_nominal =
            if max_memory > DEFAULT_MAX_MEMORY { max_memory } else { DEFAULT_MAX_MEMORY };
        Self { recurses, stack, max_stack, is_deep: false, nominal, max_nominal }
    }

    /// Whether its items are so large that their code must not start before the stack is checked.
    #[inline]
    pub const fn is_heavy(&self) -> bool {
        self.stack > stack::UNCHECKED
    }
}

/// How the bytes at hand relate to those of the message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Provenance {
    #[default]
    Message,
    /// A transform that does not inflate made them.
    Transformed,
    /// Several such transforms did, one inside another. They earn no memory.
    Nested,
    /// They were inflated. They earn no memory, and all that is made of them counts.
    Inflated,
}

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub depth: Depth,
    /// The nominal stack of the open levels.
    nominal: usize,
    /// The lowest address that the current stack may reach, or 0 before the first container.
    pub stack_floor: usize,
    spent: usize,
    pub bytes: Bytes,
    /// Whether encoding must stop before it touches the context.
    pub bars_context: bool,
}

/// The bytes at hand.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bytes {
    pub provenance: Provenance,
    /// Where they start in the message.
    pub origin: usize,
    /// The position that has earned memory, once the bytes at hand earn none.
    earned: usize,
}

impl Default for Budget {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn default() -> Self {
        let depth = Depth { left: DEFAULT_MAX_DEPTH, stated: 0 };
        Self {
            depth,
            nominal: 0,
            stack_floor: 0,
            spent: 0,
            bytes: Bytes::default(),
            bars_context: false,
        }
    }
}

impl Budget {
    /// Enters a type whose format has this `max_depth`. A stated limit replaces the default, and
    /// can only tighten another stated one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn limit_depth(&mut self, max_depth: Option<u32>) {
        if let Some(max) = max_depth
            && (self.depth.stated == 0 || max < self.depth.left)
        {
            self.depth = Depth { left: max, stated: max.saturating_add(1) };
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn descend(&mut self, level: &Level) -> Result<(), ErrorKind> {
        let Depth { left, stated } = self.depth;
        if !level.recurses {
            Ok(())
        } else if left == 0 {
            Err(ErrorKind::TooDeep(stated.checked_sub(1).unwrap_or(DEFAULT_MAX_DEPTH)))
        } else if self.nominal > level.max_nominal - level.nominal {
            Err(ErrorKind::StackLimit)
        } else {
            self.depth.left -= 1;
            self.nominal += level.nominal;
            Ok(())
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn ascend(&mut self, level: &Level) {
        if level.recurses {
            self.depth.left += 1;
            self.nominal -= level.nominal;
        }
    }

    /// Whether the current stack has room for `level`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn has_stack_for(&mut self, level: &Level) -> bool {
        let here = stack::position();
        if self.stack_floor == 0 {
            self.stack_floor = here.saturating_sub(level.max_stack) | 1;
            return level.stack <= level.max_stack;
        }
        here.saturating_sub(level.stack) >= self.stack_floor
    }

    /// Takes over what `child` spent, and none of what it may have left open.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn settle(&mut self, child: &Self) {
        self.spent = child.spent;
    }

    /// Goes on to bytes that start at `origin`, and that a transform with `provenance` made.
    #[inline]
    pub fn enter(&mut self, origin: usize, provenance: Provenance) {
        let outer = self.bytes;
        let provenance = match (outer.provenance, provenance) {
            (Provenance::Transformed, Provenance::Transformed) => Provenance::Nested,
            (outer, inner) => outer.max(inner),
        };
        let earned = if outer.provenance >= Provenance::Nested { outer.earned } else { origin };
        self.bytes = Bytes { provenance, origin, earned };
    }

    /// How much more may be spent on what ends at `position` in the message.
    #[inline]
    pub fn left(&self, position: usize, max: usize) -> Option<usize> {
        let Bytes { provenance, earned, .. } = self.bytes;
        let position = if provenance >= Provenance::Nested { earned } else { position };
        max.saturating_add(position.saturating_mul(MEMORY_PER_BYTE)).checked_sub(self.spent)
    }

    /// Counts `size` bytes of memory, for what ends at `position` in the message.
    #[inline]
    pub fn charge(&mut self, size: usize, position: usize, max: usize) -> Result<(), ErrorKind> {
        self.spent = self.spent.saturating_add(size);
        match self.left(position, max) {
            Some(_) => Ok(()),
            None => Err(ErrorKind::TooMuchMemory(max)),
        }
    }
}

/// Whether a value of `size` in memory can be out of proportion to its bits on the wire.
pub const fn is_bloated(size: usize, min_bits: usize) -> bool {
    size > (MEMORY_PER_BYTE / 8).saturating_mul(if min_bits == 0 { 8 } else { min_bits })
}

/// How many of `count` items of `size` to reserve room for, on the strength of `bytes` of input.
#[cfg(feature = "alloc")]
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn reservation(count: usize, size: usize, bytes: usize) -> usize {
    count.min(bytes.saturating_mul(MEMORY_PER_BYTE) / size.max(1))
}
