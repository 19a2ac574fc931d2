//! Times miaonet-runtime beside the usual hand-assembled stack: tokio-util's `LengthDelimitedCodec`
//! with binrw, channels and a map of pending calls. Both put the same bytes on the wire.
//!
//! `cargo run --release --manifest-path benches/runtime/Cargo.toml [FILTER]`
//!
//! Everything runs on one thread, whose CPU time is the work of both ends, the kernel's included.

mod borrowed;
mod codec;
mod connection;
mod fan_out;
mod message;
mod requests;
mod roster;

use std::time::Duration;

use message::Message;

const ROUNDS: usize = 25;

struct Table {
    filter: String,
}

impl Table {
    /// Prints the best time of each contender for one of `count` items. They take turns, so that
    /// a busy spell of the machine hits both.
    async fn row(
        &self,
        name: &str,
        count: usize,
        ours: impl AsyncFn() -> Duration,
        usual: impl AsyncFn() -> Duration,
    ) {
        if !name.contains(&self.filter) {
            return;
        }
        let mut best = [Duration::MAX; 2];
        for _ in 0..ROUNDS {
            best = [best[0].min(ours().await), best[1].min(usual().await)];
        }
        let [ours, usual] = best.map(|time| time.as_nanos() as f64 / count as f64);
        println!("| {name:<32} | {ours:>10.1} | {usual:>10.1} | {:>6.2}× |", usual / ours);
    }
}

async fn time_all(table: Table) {
    println!(
        "| {:<32} | {:>10} | {:>10} | {:>7} |",
        "Per packet", "Ours, ns", "Usual, ns", "Ratio"
    );
    println!("|{:-<34}|{:->12}|{:->12}|{:->9}|", "", ":", ":", ":");
    let sizes = [
        ("small", Message::small(), 400_000),
        ("1 KB", Message::chunk(1000), 40_000),
        ("40 KB", Message::chunk(40_000), 2000),
        ("500 KB", Message::chunk(500_000), 160),
    ];
    for (size, message, count) in &sizes {
        message.check_both_stacks_agree();
        connection::row(&table, size, message, *count).await;
        codec::row(&table, size, message, *count).await;
        fan_out::row(&table, size, message, *count).await;
        requests::rows(&table, size, message, *count).await;
    }
    for (size, bytes, count) in [("40 KB", 40_000, 2000), ("500 KB", 500_000, 160)] {
        let message = Message::shared(bytes);
        message.check_both_stacks_agree();
        connection::row(&table, &format!("{size} in `Bytes`"), &message, count).await;
    }
    connection::bare_row(&table, "500 KB", &Message::chunk(500_000), 160).await;
    borrowed::rows(&table).await;
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    time_all(Table { filter: std::env::args().nth(1).unwrap_or_default() }).await;
}
