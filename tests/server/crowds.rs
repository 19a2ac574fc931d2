//! Many players who each keep to their rates, and readers of 500 kB/s, on an invented clock.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;
use std::time::{Duration, Instant};

use miaonet::protocol::*;
use miaonet::server::{Config, Outlet, Rate, Rates, Server};
use miaonet_runtime::Encoded;

use crate::sim::*;

/// What the readers of a crowd share. Times are in microseconds, two to a byte.
#[derive(Default)]
struct Clock {
    now: Cell<u64>,
    longest_backlog: Cell<usize>,
}

struct Reader {
    clock: Rc<Clock>,
    done_at: Cell<u64>,
}

impl Outlet for Reader {
    fn send(&self, packet: &Encoded<ToClient>) -> bool {
        let now = self.clock.now.get();
        let backlog = self.done_at.get().saturating_sub(now) as usize / 2;
        if packet.is_expendable() && backlog > 32 << 10 {
            return false;
        }
        let backlog = backlog + packet.as_bytes().len();
        self.done_at.set(now + 2 * backlog as u64);
        self.clock.longest_backlog.update(|longest| longest.max(backlog));
        true
    }

    fn close_with(self, last_words: &[ToClient]) {
        assert_eq!(last_words, [], "a lawful player was kicked");
    }
}

/// Packets, each with the time at which its player sends it.
type Script = Vec<(u64, ToServer)>;

/// As fast as `rate` allows, less the map change that everyone starts with.
fn lawful(rate: Rate, count: u32, packet: impl Fn(u32) -> ToServer) -> Script {
    let late = |n: u32| u64::from((n + 2).saturating_sub(rate.burst.get()));
    (0..count)
        .map(|n| (late(n) * 1_000_001 / u64::from(rate.per_second.get()), packet(n)))
        .collect()
}

fn longest_move(map: u32) -> ToServer {
    let location = at(&format!("{map:/>255}"), &"r".repeat(128));
    PlayerMapChanged { location, initial_state: Some(PlayerState::default()) }.into()
}

fn say(text: &str) -> ToServer {
    SendChatMessage { content: text.into() }.into()
}

struct Crowd {
    server: Server<Reader>,
    clock: Rc<Clock>,
    start: Instant,
    backlog: usize,
}

impl Crowd {
    fn new(players: usize) -> Self {
        let mut config = Config { channels: vec!["a".into(), "b".into()], ..Config::default() };
        config.limits.players = players;
        let backlog = config.limits.backlog();
        let server = Server::new(config).unwrap();
        Self { server, clock: Rc::default(), start: Instant::now(), backlog }
    }

    fn now(&self) -> Instant {
        self.start + Duration::from_micros(self.clock.now.get())
    }

    fn join(&mut self) -> PlayerId {
        let admitted = self.server.admit(extended_hello(&"n".repeat(64)), LOOPBACK, self.now());
        while let wait @ 1.. = self.server.wait_for_room(self.now()).as_micros() {
            self.clock.now.update(|now| now + wait as u64);
        }
        let reader = Reader { clock: Rc::clone(&self.clock), done_at: Cell::new(0) };
        self.server.join(admitted.unwrap(), reader, self.now())
    }

    /// Has a player join and enter one map for each script, and plays them all, as a host would.
    /// Returns the longest that each player's packets were held.
    fn play(&mut self, scripts: &[Script]) -> Vec<Duration> {
        let ids: Vec<_> = scripts.iter().map(|_| self.join()).collect();
        self.run(&ids, &vec![vec![(0, longest_move(0))]; ids.len()]);
        self.clock.now.update(|now| now + 60_000_000);
        self.run(&ids, scripts)
    }

    fn run(&mut self, ids: &[PlayerId], scripts: &[Script]) -> Vec<Duration> {
        let (start, mut held) = (self.clock.now.get(), vec![Duration::ZERO; ids.len()]);
        let mut turns: BinaryHeap<_> = (0..ids.len()).map(|n| Reverse((start, n, 0))).collect();
        while let Some(Reverse((now, player, step))) = turns.pop() {
            let Some((sent, packet)) = scripts[player].get(step) else { continue };
            self.clock.now.set(now);
            if now < start + sent {
                turns.push(Reverse((start + sent, player, step)));
                continue;
            }
            let wait = self.server.wait_to_receive(ids[player], packet, self.now());
            if wait.is_zero() {
                let pause = self.server.receive(ids[player], packet.clone(), self.now());
                assert_eq!(pause, Duration::ZERO, "a lawful player was blamed");
                held[player] = held[player].max(Duration::from_micros(now - start - sent));
            }
            let next = step + usize::from(wait.is_zero());
            turns.push(Reverse((now + wait.as_micros() as u64, player, next)));
        }
        held
    }

    /// The longest announcement and a part of a write must fit as well.
    #[track_caller]
    fn assert_all_kept_up(&self) {
        let longest = self.clock.longest_backlog.get();
        assert!(longest + (96 << 10) < self.backlog, "{longest} of {} bytes", self.backlog);
    }
}

#[test]
fn no_kind_of_lawful_traffic_outruns_a_reader_whatever_the_number_of_players() {
    let Rates { actions, chat, frame_events, .. } = Rates::default();
    let text = "x".repeat(498);
    let cases = [
        (3, lawful(actions, 2000, longest_move)),
        (17, [lawful(actions, 199, longest_move), lawful(chat, 29, |_| say(&text))].concat()),
        (60, lawful(actions, 400, longest_move)),
        (200, lawful(actions, 30, |n| PlayerChannelMove { channel_id: n as i32 % 2 }.into())),
        (40, lawful(actions, 300, |_| SendEmoteText { text: text.clone() }.into())),
        (40, lawful(actions, 300, |_| room(&"r".repeat(128)).into())),
        (40, lawful(frame_events, 1200, |_| dash(1.0, 1).into())),
        (300, lawful(chat, 60, |_| say(&format!("/msg 2 {text}")))),
    ];
    for (players, script) in cases {
        let mut crowd = Crowd::new(players);
        let held = crowd.play(&vec![script; players]);
        crowd.assert_all_kept_up();
        assert!(held.iter().any(|time| !time.is_zero()), "{players} players were no strain");
    }
}

#[test]
fn the_answers_to_a_players_own_requests_do_not_outrun_them_or_hold_up_others() {
    let Rates { actions, chat, .. } = Rates::default();
    for script in [lawful(chat, 29, |_| say("/who")), lawful(actions, 199, |_| longest_move(0))] {
        let mut scripts = vec![vec![]; 400];
        (scripts[0], scripts[1]) = (script, vec![(100_000, say("hi")), (0, room("2").into())]);
        let mut crowd = Crowd::new(scripts.len());
        let held = crowd.play(&scripts);
        crowd.assert_all_kept_up();
        assert!(!held[0].is_zero() && held[1] <= Duration::from_millis(100), "{:?}", &held[..2]);
    }
}

#[test]
fn coming_and_going_does_not_outrun_a_reader() {
    let mut crowd = Crowd::new(2);
    crowd.join();
    for _ in 0..10_000 {
        let id = crowd.join();
        crowd.server.disconnect(id, None);
    }
    crowd.assert_all_kept_up();
}

#[test]
fn a_flood_holds_up_only_those_who_make_it() {
    let Rates { actions, .. } = Rates::default();
    let ordinary = (0..600).map(|n| {
        let packet = match n % 60 {
            10 => room("2").into(),
            20 => say("Is it busy today?"),
            30 | 40 | 50 => dash(1.0, 1).into(),
            _ => frame(1.0).into(),
        };
        (n * 16_667, packet)
    });
    let mut scripts = vec![lawful(actions, 300, longest_move); 50];
    scripts[0] = ordinary.collect();
    let held = Crowd::new(scripts.len()).play(&scripts);
    assert_eq!(held[0], Duration::ZERO);
    assert!(held[1..].iter().all(|time| (1..20).contains(&time.as_secs())), "{held:?}");
}

#[test]
fn ordinary_play_on_a_crowded_map_is_never_held() {
    let script: Script = (0..60)
        .map(|n| (n * 16_667, if n % 15 == 0 { dash(1.0, 1) } else { frame(1.0) }.into()))
        .collect();
    assert_eq!(Crowd::new(150).play(&vec![script; 150]), [Duration::ZERO; 150]);
}
