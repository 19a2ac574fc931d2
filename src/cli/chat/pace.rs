//! Sending pasted or piped lines no faster than the server allows.

use std::time::Duration;

use miaonet::server::{FLOOD_WARNING, Rates};
use tokio::time::Instant;

/// How long to wait for the server to answer a line.
pub const ECHO_PATIENCE: Duration = Duration::from_secs(2);

/// A little under one line a second, which is the lowest rate that a server can set.
const SLOWEST: Duration = Duration::from_millis(1050);

/// Long enough for a server to forget that it had to slow a player, at any rate.
const APOLOGY: Duration = Duration::from_millis(2100);

/// Keeps within the default rate, and within any rate once the server has complained. One line is
/// on its way at a time, so that a complaint comes before it is too late.
pub struct Pace {
    interval: Duration,
    /// How far ahead of the steady rate lines may be.
    lead: Duration,
    /// When the next line is due at the steady rate.
    due: Instant,
    unanswered_since: Option<Instant>,
}

impl Pace {
    pub fn new(now: Instant) -> Self {
        let rate = Rates::default().chat;
        let interval = Duration::from_secs(1) / rate.per_second.get();
        // The rest of the burst is for joining, and for lines that the network bunches together.
        let lead = interval * (rate.burst.get() * 4 / 5);
        Self { interval, lead, due: now, unanswered_since: None }
    }

    /// How long until the next line may be sent.
    pub fn wait(&self, now: Instant) -> Duration {
        let answer = self.unanswered_since.map_or(now, |sent| sent + ECHO_PATIENCE);
        (self.due - now).saturating_sub(self.lead).max(answer - now)
    }

    pub fn sent(&mut self, now: Instant) {
        (self.due, self.unanswered_since) = (self.due.max(now) + self.interval, Some(now));
    }

    pub fn answered(&mut self) {
        self.unanswered_since = None;
    }

    /// Takes a line from the server itself, which is how it warns and how it refuses.
    pub fn told(&mut self, text: &str, now: Instant) {
        if text == FLOOD_WARNING {
            (self.interval, self.lead, self.due) = (SLOWEST, Duration::ZERO, now + APOLOGY);
        }
        self.answered();
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::rc::Rc;

    use miaonet::protocol::*;
    use miaonet::server::{Config, Outlet, Rate, Server};
    use miaonet_runtime::Encoded;
    use miaonet_schema::prelude::*;

    use super::*;

    #[derive(Clone, Default)]
    struct Lines(Rc<RefCell<Vec<ChatMessage>>>);

    impl Outlet for Lines {
        fn send(&self, packet: &Encoded<ToClient>) -> bool {
            if let ToClient::ChatMessage(line) = ToClient::decode(packet.as_bytes()).unwrap() {
                self.0.borrow_mut().push(line);
            }
            true
        }

        fn close_with(self, last_words: &[ToClient]) {
            panic!("kicked: {last_words:?}");
        }
    }

    /// The warnings that 500 lines get, and the seconds that they take.
    fn send_all(config: Config) -> (u32, u64) {
        let (mut server, lines) = (Server::new(config).unwrap(), Lines::default());
        let start = Instant::now();
        let admitted = server.admit(HandshakeData::new("a"), [127, 0, 0, 1].into(), start.into());
        let id = server.join(admitted.unwrap(), lines.clone(), start.into());
        let (mut pace, mut now, mut reads_at, mut warnings) = (Pace::new(start), start, start, 0);
        for _ in 0..500 {
            now += pace.wait(now);
            pace.sent(now);
            now = now.max(reads_at);
            let line = SendChatMessage { content: "a".into() };
            reads_at = now + server.receive(id, line.into(), now.into());
            let heard = lines.0.take();
            let (echo, before) = heard.split_last().unwrap();
            assert_eq!(echo.content, "a");
            for warning in before {
                pace.told(&warning.content, now);
                warnings += 1;
            }
            pace.answered();
        }
        (warnings, (now - start).as_secs())
    }

    #[test]
    fn a_server_with_the_defaults_never_complains() {
        assert_eq!(send_all(Config::default()), (0, (500 - 25) / 5));
    }

    #[test]
    fn a_stricter_server_complains_once_and_never_kicks() {
        for (per_second, burst) in [(1, 1), (1, 30), (2, 5), (4, 30), (5, 2)] {
            let mut config = Config::default();
            config.rates.chat = Rate::new(per_second, burst);
            config.times.flood_patience = Duration::ZERO;
            assert_eq!(send_all(config).0, 1);
        }
    }
}
