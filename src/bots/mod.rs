//! A load test: players who send a frame 60 times a second, and time each other's.

mod bot;
mod report;

use std::net::SocketAddr;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use hdrhistogram::Histogram;
use parking_lot::Mutex;
use tokio::sync::{Semaphore, mpsc, watch};
use tokio::task::JoinSet;
use tokio::time::{Instant, interval, timeout};

use self::bot::Bot;
pub use self::report::Report;
use crate::client::Error;

const FRAMES_PER_SECOND: u32 = 60;
const JOINS_AT_ONCE: usize = 64;

/// For the next bot to find its map's other players.
const JOIN_PATIENCE: Duration = Duration::from_secs(30);

/// Between the last bot being ready and the first frame, for news of the joins to arrive.
const SETTLE: Duration = Duration::from_millis(300);

/// How much load, for how long.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    /// The bots.
    pub players: NonZeroU32,
    /// The bots on each map. The last map takes those left over.
    pub per_map: NonZeroU32,
    /// For how long they send.
    pub seconds: NonZeroU32,
}

/// How far a run has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// This many bots are on their maps.
    Joined(u32),
    /// They have been sending for this long.
    Played(Duration),
}

/// What the bots of a run share.
struct Swarm {
    server: SocketAddr,
    plan: Plan,
    /// Keeps this run's maps apart from any other's.
    map_set: String,
    joining: Semaphore,
    ready: mpsc::UnboundedSender<Result<(), Error>>,
    start: watch::Sender<Option<Instant>>,
    delays: Mutex<Histogram<u64>>,
}

/// Runs the bots against a server. Fails if any cannot join; one that is dropped later is counted.
pub async fn run(
    server: SocketAddr,
    plan: Plan,
    mut progress: impl FnMut(Progress),
) -> Result<Report, Error> {
    let (ready, mut readiness) = mpsc::unbounded_channel();
    let unique = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ());
    let run = Arc::new(Swarm {
        server,
        plan,
        map_set: format!("bots-{:08x}", unique as u32),
        joining: Semaphore::new(JOINS_AT_ONCE),
        ready,
        start: watch::Sender::new(None),
        delays: Mutex::new(Histogram::new(3).expect("three digits is a valid precision")),
    });
    let mut bots = JoinSet::new();
    for index in 0..plan.players.get() {
        bots.spawn(Bot::run(Arc::clone(&run), index));
    }
    for joined in 1..=plan.players.get() {
        let next = timeout(JOIN_PATIENCE, readiness.recv()).await;
        next.ok().flatten().ok_or(miaonet_runtime::Error::TimedOut)??;
        progress(Progress::Joined(joined));
    }

    let start = Instant::now() + SETTLE;
    run.start.send_replace(Some(start));
    let mut finished = std::pin::pin!(bots.join_all());
    let mut ticks = interval(Duration::from_millis(100));
    // Those who finish first stay connected, so that their leaving delays nobody's last frames.
    let finished = loop {
        tokio::select! {
            finished = &mut finished => break finished,
            _ = ticks.tick() => progress(Progress::Played(start.elapsed())),
        }
    };
    let bots: Vec<Bot> = finished.into_iter().flatten().collect();
    Ok(Report::new(plan, &bots, &run.delays.lock()))
}
