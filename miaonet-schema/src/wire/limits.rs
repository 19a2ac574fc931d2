//! Limits on nesting and memory. Encoding keeps them too, so that what it writes will decode.

use crate::ErrorKind;

pub(crate) const DEFAULT_MAX_DEPTH: u32 = 128;

/// The stack that nested values may use. The rest of a 2 MiB thread is left to the caller.
const MAX_STACK: usize = 3 << 19;

/// The most copies of a value that one level of nesting keeps on the stack, in a debug build.
const COPIES_PER_LEVEL: usize = 16;

/// The memory that one byte on the wire may always become.
const MEMORY_PER_BYTE: usize = 64;

#[derive(Clone, Copy)]
pub struct Depth {
    /// How many more containers may open.
    left: u32,
    /// One more than the `max_depth` that `left` counts down, or 0 for the default.
    stated: u32,
}

#[derive(Clone, Copy)]
pub struct Limits {
    pub depth: Depth,
    /// An address in the frame of the outermost container, or 0 before there is one.
    stack_base: usize,
    bloat: usize,
}

impl Default for Limits {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn default() -> Self {
        Self { depth: Depth { left: DEFAULT_MAX_DEPTH, stated: 0 }, stack_base: 0, bloat: 0 }
    }
}

impl Limits {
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

    /// Opens a heap container of derived types, which take `size` in memory.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn descend(&mut self, size: usize) -> Result<(), ErrorKind> {
        let Depth { left, stated } = self.depth;
        if left == 0 {
            return Err(ErrorKind::TooDeep(stated.checked_sub(1).unwrap_or(DEFAULT_MAX_DEPTH)));
        }
        self.depth.left -= 1;
        // A count of levels cannot bound the stack when each level holds a huge array.
        let marker = 0u8;
        let here = (&raw const marker).addr();
        if self.stack_base == 0 {
            self.stack_base = here;
        }
        // Leave room for the next level, and for the outermost, which lies above the base. Neither
        // takes more than all those in between.
        let used = self.stack_base.abs_diff(here);
        let expected = used + size.saturating_mul(2 * COPIES_PER_LEVEL).min(2 * used);
        if expected > MAX_STACK { Err(ErrorKind::StackLimit) } else { Ok(()) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn ascend(&mut self) {
        self.depth.left += 1;
    }

    /// Counts the `size` of a [bloated](is_bloated) value that ends at `position`.
    #[inline]
    pub fn charge(&mut self, size: usize, position: usize, max: usize) -> Result<(), ErrorKind> {
        self.bloat = self.bloat.saturating_add(size);
        let allowed = max.saturating_add(position.saturating_mul(MEMORY_PER_BYTE));
        if self.bloat > allowed { Err(ErrorKind::TooMuchMemory(max)) } else { Ok(()) }
    }
}

/// Whether a value of `size` in memory can be out of proportion to its bytes on the wire.
pub const fn is_bloated(size: usize, min_len: usize) -> bool {
    size > MEMORY_PER_BYTE.saturating_mul(if min_len == 0 { 1 } else { min_len })
}

/// How many of `count` items of `size` to reserve room for, on the strength of `bytes` of input.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn reservation(count: usize, size: usize, bytes: usize) -> usize {
    count.min(bytes.saturating_mul(MEMORY_PER_BYTE) / size.max(1))
}
