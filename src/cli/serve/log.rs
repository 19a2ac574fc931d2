//! A log that never makes the server wait, not even to exit.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::Duration;

use metrics::{Counter, counter, describe_counter};
use parking_lot::Mutex;
use tracing::level_filters::LevelFilter;

/// The lines that wait for a stalled reader. More are dropped.
const BACKLOG: usize = 8192;

/// Lines on their way to standard error, which a thread of its own writes.
pub struct Log {
    queue: Arc<Queue>,
    /// Disconnects when that thread has written all.
    written: Receiver<()>,
}

struct Queue {
    /// `None` once the log is closed.
    lines: Mutex<Option<SyncSender<Vec<u8>>>>,
    /// The dropped lines that the log has yet to mention.
    untold: AtomicU64,
    dropped: Counter,
}

impl Log {
    /// Takes all of `tracing`'s events from now on.
    pub fn start(level: LevelFilter) -> Self {
        const DROPPED: &str = "miaonet_log_lines_dropped_total";
        describe_counter!(DROPPED, "Lines that the log's reader was too slow for");
        let (lines, waiting) = mpsc::sync_channel(BACKLOG);
        let (lines, untold) = (Mutex::new(Some(lines)), AtomicU64::new(0));
        let queue = Arc::new(Queue { lines, untold, dropped: counter!(DROPPED) });
        let (writing, written) = mpsc::channel();
        let shared = Arc::clone(&queue);
        thread::spawn(move || {
            let _writing = writing;
            shared.write_out(&waiting);
        });
        let subscriber = tracing_subscriber::fmt().with_max_level(level).with_target(false);
        subscriber.with_writer(Arc::clone(&queue)).init();
        Self { queue, written }
    }

    /// Waits for the last lines to be written, but no longer than `patience`.
    pub fn close(self, patience: Duration) {
        self.queue.lines.lock().take();
        let _ = self.written.recv_timeout(patience);
    }
}

impl Queue {
    fn write_out(&self, waiting: &Receiver<Vec<u8>>) {
        while let Ok(first) = waiting.recv() {
            // A gap is mentioned after the lines that came before it.
            for line in [first].into_iter().chain(waiting.try_iter().take(BACKLOG)) {
                if io::stderr().write_all(&line).is_err() {
                    self.dropped.increment(1);
                }
            }
            if let count @ 1.. = self.untold.swap(0, Ordering::Relaxed) {
                let _ = writeln!(io::stderr(), "{count} lines were dropped: the log was not read");
            }
        }
    }
}

/// The subscriber writes each line in one call.
impl Write for &Queue {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if self.lines.lock().as_ref().is_some_and(|lines| lines.try_send(line.into()).is_err()) {
            self.untold.fetch_add(1, Ordering::Relaxed);
            self.dropped.increment(1);
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
