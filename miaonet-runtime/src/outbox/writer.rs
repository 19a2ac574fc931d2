//! The task that empties one queue: write, rest, write what gathered meanwhile.

use std::future::poll_fn;
use std::io;
use std::pin::pin;
use std::sync::Arc;

use tokio::io::{AsyncWrite, AsyncWriteExt};
use tokio::time::{Sleep, sleep};

use super::batch::Batch;
use super::{OutboxConfig, Queue};

/// Writes until the queue is closed and empty. An error goes to the queue, and its kind is returned.
pub(super) async fn run(
    queue: Arc<Queue>,
    output: impl AsyncWrite + Unpin,
) -> Result<(), io::ErrorKind> {
    let Err(error) = write_batches(&queue, output).await else { return Ok(()) };
    // The peer may have said why it left. Let the runtime notice that before the owner is told.
    tokio::task::yield_now().await;
    let kind = error.kind();
    queue.abandon(error);
    Err(kind)
}

async fn write_batches(queue: &Queue, mut output: impl AsyncWrite + Unpin) -> io::Result<()> {
    let OutboxConfig { limit, lag, interval, .. } = queue.config;
    // Resting beyond this would make a prompt peer look slow.
    let full_batch = (limit.min(lag) / 2).max(1);
    let (mut batch, mut cipher) = (Batch::default(), None);
    let mut rest = pin!(None::<Sleep>);

    while poll_fn(|cx| {
        if rest.as_mut().as_pin_mut().is_some_and(|rest| rest.poll(cx).is_ready()) {
            rest.set(None);
        }
        queue.poll_batch(cx, if rest.is_some() { full_batch } else { 1 }, &mut batch)
    })
    .await
    {
        if !interval.is_zero() {
            rest.set(Some(sleep(interval)));
        }
        batch.encipher(&mut cipher);
        batch.drain_to(&mut output, |left| queue.set_unwritten(left)).await?;
    }
    output.shutdown().await
}
