//! The figures of a load test.

use std::fmt;

use hdrhistogram::Histogram;
use serde::Serialize;

use super::Plan;
use super::bot::Bot;

/// What a run measured. Displays as a table. The delays are absent if no frame arrived.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    /// The bots.
    pub players: u32,
    /// The bots on each map.
    pub per_map: u32,
    /// For how long they sent.
    pub seconds: u32,
    /// The frames that they sent.
    pub frames_sent: u64,
    /// The frames that they would have received from a perfect server.
    pub frames_expected: u64,
    /// The frames that they received.
    pub frames_received: u64,
    /// Frames received each second, by all of them together.
    pub frames_per_second: f64,
    /// The share of the expected frames that did not arrive, from 0 to 1.
    pub loss: f64,
    /// The median delay from one bot to another, in milliseconds.
    pub p50_ms: Option<f64>,
    /// The delay that 90% of frames were within.
    pub p90_ms: Option<f64>,
    /// The delay that 99% of frames were within.
    pub p99_ms: Option<f64>,
    /// The longest delay.
    pub max_ms: Option<f64>,
    /// The bots whose connection ended early.
    pub dropped_players: usize,
    /// Why one of those ended.
    pub first_error: Option<String>,
}

impl Report {
    pub(super) fn new(plan: Plan, bots: &[Bot], delays: &Histogram<u64>) -> Self {
        let total = |count: fn(&Bot) -> u64| bots.iter().map(count).sum::<u64>();
        let (expected, received) = (total(Bot::expected), total(|bot| bot.received));
        let delay = |share| (received > 0).then(|| delays.value_at_quantile(share) as f64 / 1000.0);
        let failures = || bots.iter().filter_map(|bot| bot.failure.as_ref());
        Self {
            players: plan.players.get(),
            per_map: plan.per_map.get(),
            seconds: plan.seconds.get(),
            frames_sent: total(|bot| bot.sent),
            frames_expected: expected,
            frames_received: received,
            frames_per_second: received as f64 / f64::from(plan.seconds.get()),
            loss: expected.saturating_sub(received) as f64 / expected.max(1) as f64,
            p50_ms: delay(0.5),
            p90_ms: delay(0.9),
            p99_ms: delay(0.99),
            max_ms: delay(1.0),
            dropped_players: failures().count(),
            first_error: failures().next().map(ToString::to_string),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "players          {}, {} to a map", self.players, self.per_map)?;
        writeln!(f, "frames sent      {} in {} s", self.frames_sent, self.seconds)?;
        writeln!(f, "frames received  {} of {}", self.frames_received, self.frames_expected)?;
        writeln!(f, "frames a second  {:.0}", self.frames_per_second)?;
        writeln!(f, "loss             {:.3}%", self.loss * 100.0)?;
        let delays = [self.p50_ms, self.p90_ms, self.p99_ms, self.max_ms];
        for (name, delay) in ["p50", "p90", "p99", "max"].into_iter().zip(delays) {
            if let Some(delay) = delay {
                writeln!(f, "delay {name}        {delay:.2} ms")?;
            }
        }
        write!(f, "dropped players  {}", self.dropped_players)
    }
}
