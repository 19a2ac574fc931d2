//! Room on the stack, so that no verdict depends on the caller's thread or on the build profile.
//!
//! A message takes at most `max_stack` of its caller's stack. Beyond that it goes on in segments of
//! its own or, where there can be none, is refused. The segments are corosensei's, which needs no C
//! compiler.

/// What may be put on the stack with no check.
pub const UNCHECKED: usize = 32 << 10;

/// About how much stack it takes to hold a value of `size`, and to return it through a few calls.
pub const fn for_value(size: usize) -> usize {
    size.saturating_mul(if cfg!(debug_assertions) { 12 } else { 4 })
}

/// The same, for each field of a type. An unoptimized function has room for all variants at once.
pub const fn for_field(size: usize) -> usize {
    if cfg!(debug_assertions) { size.saturating_mul(5).saturating_add(256) } else { 0 }
}

/// Runs what takes about `need` bytes of stack before it comes to any container.
pub fn with_room_for<T>(need: usize, run: impl FnOnce() -> T) -> T {
    let (mut run, mut outcome) = (Some(run), None);
    let once: &mut dyn FnMut(usize) = &mut |_| {
        if let Some(run) = run.take() {
            outcome = Some(run());
        }
    };
    // If it were inlined, its frame would be on this stack whatever came of it.
    let once = core::hint::black_box(once);
    if need > UNCHECKED {
        on_new_segment(need, once);
    }
    once(0);
    outcome.expect("it has run by now")
}

/// An address in the caller's frame. Stacks grow downwards on all of Rust's targets.
#[inline(always)]
pub fn position() -> usize {
    let marker = 0u8;
    (&raw const marker).addr()
}

pub use segments::{DEFAULT_MAX_STACK, on_new_segment};

core::cfg_select! {
    // These are the targets for which Cargo.toml names corosensei.
    all(
        feature = "std",
        not(miri),
        any(
            all(windows, any(target_arch = "x86", target_arch = "x86_64")),
            all(unix, any(target_arch = "x86_64", target_arch = "aarch64")),
            all(target_os = "linux", any(target_arch = "x86", target_arch = "arm", target_arch = "riscv64")),
        ),
    ) => {
        mod segments {
            use core::cell::Cell;
            use corosensei::stack::DefaultStack;

            pub const DEFAULT_MAX_STACK: usize = 64 << 10;

            /// What a segment has for nested values, beyond the one that it is made for.
            const ROOM: usize = 1 << 20;
            /// What it keeps for users' code, for drops, and for what goes on it unchecked.
            const MARGIN: usize = 512 << 10;
            /// A larger segment is not kept.
            const MAX_SPARE: usize = 64 << 20;

            std::thread_local! {
                /// Each item of a long list may need a segment, and mapping one for each is slow.
                static SPARE: Cell<Option<(DefaultStack, usize)>> = const { Cell::new(None) };
            }

            /// Calls `run` with the floor of a stack that has room for about `need` bytes. It is not
            /// called if there can be no such stack.
            #[cold]
            pub fn on_new_segment(need: usize, run: &mut dyn FnMut(usize)) {
                // Pages that are never touched cost nothing, and `need` is only an estimate.
                let wanted = need.saturating_mul(4).saturating_add(ROOM + MARGIN);
                let spare = SPARE.try_with(Cell::take).ok().flatten().filter(|spare| spare.1 >= wanted);
                let new = || Some((DefaultStack::new(wanted.min(isize::MAX as usize)).ok()?, wanted));
                let Some((mut segment, size)) = spare.or_else(new) else { return };
                let usable = size - MARGIN - 2 * need;
                corosensei::on_stack(&mut segment, || run(super::position() - usable));
                if size <= MAX_SPARE {
                    _ = SPARE.try_with(|spare| spare.set(Some((segment, size))));
                }
            }
        }
    }
    _ => {
        mod segments {
            /// Leaves a quarter of the 1 MiB that wasm and Windows give.
            pub const DEFAULT_MAX_STACK: usize = 768 << 10;

            pub fn on_new_segment(_need: usize, _run: &mut dyn FnMut(usize)) {}
        }
    }
}
