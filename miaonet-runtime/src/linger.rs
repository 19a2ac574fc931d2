//! Closing without losing the last packets.

use std::future::pending;
use std::time::Duration;

use tokio::io::{self, AsyncRead, AsyncReadExt};

use crate::Error;

/// How much of a departing peer's input is worth reading, in order to see its end.
const DISCARD_LIMIT: u64 = 1024 * 1024;

/// Waits for `writing` to finish and for the peer to close, for `timeout` at most.
///
/// Closing a TCP socket that has unread input resets it, which destroys whatever the peer has not
/// read yet: typically the packet that says why it was dismissed.
pub(crate) async fn linger(
    writing: impl Future<Output = Result<(), Error>>,
    input: impl AsyncRead + Unpin,
    timeout: Duration,
) -> Result<(), Error> {
    let mut outcome = Err(Error::TimedOut);
    let write = async {
        outcome = writing.await;
        if outcome.is_ok() { Ok(()) } else { Err(()) }
    };
    let discard = async {
        if let Ok(DISCARD_LIMIT) = io::copy(&mut input.take(DISCARD_LIMIT), &mut io::sink()).await {
            pending::<()>().await;
        }
        Ok(())
    };
    // A peer that has everything but is slow to close is no failure, so only the writing counts.
    let _ = tokio::time::timeout(timeout, async { tokio::try_join!(write, discard) }).await;
    outcome
}
