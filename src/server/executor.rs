//! A tokio runtime that suits a relay.

use std::cell::Cell;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};
use std::{io, thread};

use tokio::runtime::{Builder, Runtime};

/// How often a thread may run out of work in one millisecond before it counts as busy.
const WAITS_PER_TICK: u32 = 3;

/// A runtime on this many threads, or on one for each core, for [`Host::serve`](super::Host::serve).
///
/// Any runtime will do, but this one uses less CPU under load. Waking for each frame costs as much as
/// relaying it, and gains nothing when its viewers' next writes are waiting for a timer anyway. So a
/// busy thread sleeps until the timer's next millisecond, and then reads all that has come.
pub fn executor(threads: Option<NonZeroUsize>) -> io::Result<Runtime> {
    let threads = threads.or_else(|| thread::available_parallelism().ok());
    let mut builder = Builder::new_current_thread();
    if let Some(threads @ 2..) = threads.map(NonZeroUsize::get) {
        builder = Builder::new_multi_thread();
        builder.worker_threads(threads);
    }
    // Tokio's timer counts its milliseconds from about now.
    let epoch = Instant::now();
    builder.enable_all().on_thread_park(move || thread::sleep(nap(epoch.elapsed()))).build()
}

/// How long a thread that has run out of work should sleep before it waits for more.
fn nap(now: Duration) -> Duration {
    thread_local! {
        static TICK_AND_WAITS: Cell<(u64, u32)> = const { Cell::new((0, 0)) };
    }
    let tick = now.as_millis() as u64;
    let (last_tick, waits) = TICK_AND_WAITS.get();
    let waits = if tick == last_tick { waits + 1 } else { 1 };
    TICK_AND_WAITS.set((tick, waits));
    if waits > WAITS_PER_TICK { Duration::from_millis(tick + 1) - now } else { Duration::ZERO }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_busy_thread_naps_and_only_until_the_next_millisecond() {
        let naps = [1100, 1200, 1300, 1400, 2050].map(|now| nap(Duration::from_micros(now)));
        assert_eq!(naps.map(|nap| nap.as_micros()), [0, 0, 0, 600, 0]);
    }
}
