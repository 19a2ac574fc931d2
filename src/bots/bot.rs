//! One player of a load test.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use miaonet_runtime::Connection;
use miaonet_schema::protocols::miaonet::*;
use tokio::time::{Instant, sleep_until, timeout_at};

use super::{FRAMES_PER_SECOND, Swarm};
use crate::client::handshake::{self, Joined, expected};
use crate::client::{Error, Event, Roster};

/// How late a timer may wake a bot. Any more lateness counts as delay, so that an overloaded
/// generator cannot make a server look better than it is.
const TIMER_SLACK: Duration = Duration::from_millis(2);

/// How long after its last frame a bot waits for the others'. What comes later is lost.
const GRACE: Duration = Duration::from_secs(2);

pub(super) struct Bot {
    run: Arc<Swarm>,
    connection: Connection<ToClient, ToServer>,
    roster: Roster,
    /// The other bots on its map.
    mates: u32,
    /// In microseconds, not yet in the run's histogram.
    delays: Vec<u32>,
    pub sent: u64,
    pub received: u64,
    pub failure: Option<Error>,
}

impl Bot {
    /// Joins, plays, and returns still connected. `None` if it could not join, which it reports.
    pub async fn run(run: Arc<Swarm>, index: u32) -> Option<Self> {
        let mut bot = match Self::join(Arc::clone(&run), index).await {
            Ok(bot) => bot,
            Err(error) => return run.ready.send(Err(error)).ok().and(None),
        };
        run.ready.send(Ok(())).ok()?;
        bot.failure = bot.play(index).await.err();
        bot.record_delays();
        Some(bot)
    }

    /// The frames that it receives if none is lost.
    pub fn expected(&self) -> u64 {
        self.frames() * u64::from(self.mates)
    }

    fn frames(&self) -> u64 {
        u64::from(self.run.plan.seconds.get()) * u64::from(FRAMES_PER_SECOND)
    }

    async fn join(run: Arc<Swarm>, index: u32) -> Result<Self, Error> {
        let turn = run.joining.acquire().await;
        let Joined { connection, roster, .. } =
            handshake::join(run.server, &format!("bot{index}")).await?;
        drop(turn);
        let (players, per_map) = (run.plan.players.get(), run.plan.per_map.get());
        let map = index / per_map;
        let mates = per_map.min(players - map * per_map) - 1;
        let room = PlayerLocation::new(format!("{}/{map}", run.map_set), AreaMode::Normal, "1");
        let mut bot = Self {
            run,
            connection,
            roster,
            mates,
            delays: Vec::new(),
            sent: 0,
            received: 0,
            failure: None,
        };
        if let Some(packet) = bot.roster.move_to(room) {
            bot.send(packet).await?;
        }
        let mut met = 0;
        while met < mates as usize {
            met += match bot.roster.receive(expected(bot.connection.recv().await)?)? {
                Some(Event::Met(players)) => players.len(),
                Some(Event::MapChanged(id)) => {
                    usize::from(bot.roster.player(id).is_some_and(|other| other.state.is_some()))
                }
                _ => 0,
            };
        }
        Ok(bot)
    }

    async fn play(&mut self, index: u32) -> Result<(), Error> {
        let mut start = self.run.start.subscribe();
        let start = tokio::select! {
            start = start.wait_for(Option::is_some) => start.ok().and_then(|start| *start),
            Err(error) = self.listen(Instant::now()) => return Err(error),
        };
        let Some(start) = start else { return Ok(()) };

        // Real players are out of step with each other, so each map's bots are spread over a frame.
        let period = Duration::from_secs(1) / FRAMES_PER_SECOND;
        let (players, per_map) = (
            self.run.plan.players.get(),
            self.run.plan.per_map.get().min(self.run.plan.players.get()),
        );
        let turn = f64::from(index % per_map) + f64::from(index) / f64::from(players);
        let mut due = start + period.mul_f64(turn / f64::from(per_map));
        let mut timer = std::pin::pin!(sleep_until(due));
        while self.sent < self.frames() {
            tokio::select! {
                biased;
                () = &mut timer => {}
                Err(error) = self.listen(start) => return Err(error),
            }
            self.send(stamped(Instant::now().min(due + TIMER_SLACK) - start).into()).await?;
            self.sent += 1;
            self.record_delays();
            due += period;
            timer.as_mut().reset(due);
        }

        let stragglers = async {
            while self.received < self.expected() {
                self.hear(start).await?;
            }
            Ok(())
        };
        timeout_at(due + GRACE, stragglers).await.unwrap_or(Ok(()))
    }

    async fn send(&mut self, packet: ToServer) -> Result<(), Error> {
        self.roster.sent(&packet)?;
        let sending = tokio::time::timeout(GRACE, self.connection.send(&packet));
        Ok(sending.await.unwrap_or(Err(miaonet_runtime::Error::TimedOut))?)
    }

    async fn listen(&mut self, start: Instant) -> Result<Infallible, Error> {
        loop {
            self.hear(start).await?;
        }
    }

    async fn hear(&mut self, start: Instant) -> Result<(), Error> {
        if let Some(Event::Frame(_, frame)) =
            self.roster.receive(expected(self.connection.recv().await)?)?
        {
            self.received += 1;
            self.delays.push(micros(start.elapsed()).wrapping_sub(stamp_of(&frame)));
        }
        Ok(())
    }

    fn record_delays(&mut self) {
        let mut all = self.run.delays.lock();
        for delay in self.delays.drain(..) {
            all.record(delay.into()).expect("the histogram grows to fit any u32");
        }
    }
}

/// Wraps every 71 minutes, which differences survive.
fn micros(time: Duration) -> u32 {
    time.as_micros() as u32
}

/// A frame that carries the time in its two animation fields, which no server looks at.
fn stamped(time: Duration) -> PlayerFrame {
    let stamp = micros(time);
    let (animation_frame, animation_id) = (stamp as u16, Animation((stamp >> 16) as u16));
    PlayerFrame { animation_frame, animation_id, ..PlayerFrame::default() }
}

fn stamp_of(frame: &PlayerFrame) -> u32 {
    u32::from(frame.animation_id.0) << 16 | u32::from(frame.animation_frame)
}
