//! Room for bytes that are not in the message: on the heap, or else on the stack.

use super::format::Format;
use crate::error::ErrorKind;
use crate::heap::Scratch;

/// How many bytes a scratch holds in the format `F`.
const fn room<F: Format>() -> usize {
    match F::DEFAULTS.max_memory {
        _ if cfg!(feature = "alloc") => usize::MAX,
        crate::budget::DEFAULT_MAX_MEMORY => 512,
        max @ ..0x1_0000 => max,
        _ => 0x1_0000,
    }
}

/// Checks that `len` bytes would fit a scratch.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn check_len<F: Format>(len: usize) -> Result<(), ErrorKind> {
    let room = const { room::<F>() };
    if len <= room { Ok(()) } else { Err(ErrorKind::TooMuchMemory(room)) }
}

/// Checks that `scratch` has all that was written to it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn check<F: Format>(scratch: &Scratch<'_>) -> Result<(), ErrorKind> {
    #[cfg(not(feature = "alloc"))]
    if scratch.has_overflowed() {
        return check_len::<F>(usize::MAX);
    }
    check_len::<F>(scratch.len())
}

/// Lends `run` an empty scratch.
#[cfg(feature = "alloc")]
#[cfg_attr(not(debug_assertions), inline(always))]
#[allow(clippy::extra_unused_type_parameters, reason = "it gives the room of the other one")]
pub fn with<F: Format, T>(run: impl FnOnce(&mut Scratch<'_>) -> T) -> T {
    run(&mut Scratch::new())
}

#[cfg(not(feature = "alloc"))]
pub fn with<F: Format, T>(run: impl FnOnce(&mut Scratch<'_>) -> T) -> T {
    fn on_stack<const LEN: usize, T>(room: usize, run: impl FnOnce(&mut Scratch<'_>) -> T) -> T {
        run(&mut Scratch::new(&mut [0; LEN][..room]))
    }

    // The length of an array cannot depend on `F`, but the choice of one can.
    macro_rules! in_the_first_of {
        ($($len:literal)*) => {
            $(if const { room::<F>() <= $len } {
                on_stack::<$len, T>(const { room::<F>() }, run)
            } else)* {
                unreachable!("there is never more room")
            }
        };
    }
    in_the_first_of!(64 128 256 512 1024 2048 4096 8192 0x4000 0x8000 0x1_0000)
}
