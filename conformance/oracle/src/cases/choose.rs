//! Picks a root's cases. Of many corruptions and bad values, it keeps a few for each way of failing.

use super::{Case, Connection, Input, values};
use crate::answer::Answer;
use crate::notation::{Leeway, Term};
use crate::{corrupt, types, unfit};
use corpus::Root;
use fastrand::Rng;
use miaonet_schema::layout::{Encoding, Shape, Table, ValueType};
use miaonet_schema::reflect::Value;
use miaonet_tools::sample::Sampler;
use std::collections::{HashMap, HashSet};

const SEED: u64 = 1;
/// Longer messages are neither cut nor corrupted.
const MAX_CHANGED_BYTES: usize = 1500;
const TRIED_CORRUPTIONS: usize = 30;
const KEPT_PER_ERROR: usize = 2;
const KEPT_PER_SUCCESS: usize = 24;
const MOST_DEFEATS: usize = 2;
const SESSIONS: usize = 6;
const SESSION_LEN: usize = 12;

/// The cases for `root`, which are the same from run to run.
pub fn of(root: &Root) -> Vec<Case> {
    let table = &root.layout.table();
    let (sampler, rng) = (Sampler::new(root.ty, SEED), Rng::with_seed(SEED));
    let (defeats, cases, kept, seen) = Default::default();
    let mut chooser = Chooser { root, table, sampler, defeats, rng, cases, kept, seen };
    let count = (4 * table.root().variants.len()).clamp(24, 320);
    if types::has_shape(table, is_multibyte) {
        chooser.common_texts(count);
        return chooser.cases;
    }
    chooser.vectors();
    for spare in [0, 1, 2, 4, 8] {
        chooser.change(&vec![0; root.layout.min_len + spare]);
    }
    for _ in 0..count {
        chooser.sample();
    }
    for _ in 0..10 * count {
        let value = chooser.sampler.unchecked();
        chooser.offer_value(&value);
    }
    for _ in (0..SESSIONS).filter(|_| table.root().context.is_some()) {
        chooser.session();
    }
    chooser.cases
}

fn is_multibyte(shape: &Shape) -> bool {
    matches!(shape, Shape::Text { encoding: Encoding::Legacy(encoding), .. } if !encoding.is_single_byte())
}

struct Chooser<'a> {
    root: &'a Root,
    table: &'a Table,
    sampler: Sampler,
    defeats: usize,
    rng: Rng,
    cases: Vec<Case>,
    /// How many offers have been kept for each kind of outcome.
    kept: HashMap<String, usize>,
    seen: HashSet<Vec<u8>>,
}

impl<'a> Chooser<'a> {
    fn connect(&self) -> Connection<'a> {
        Connection::new(self.root, self.table)
    }

    fn is_lossy(&self) -> bool {
        types::has_shape(self.table, |shape| {
            matches!(shape, Shape::Scaled { .. } | Shape::Defaulted { ignorable: true, .. })
        })
    }

    fn can_stream(&self) -> bool {
        !self.table.root().open_ended
    }

    /// A good value and its bytes, on a connection that has sent those of `history`.
    fn draw(&mut self, history: &[(Value, Vec<u8>)]) -> Option<(Value, Vec<u8>)> {
        let encode = |value: &Value| {
            let mut codec = (self.root.codec)();
            history.iter().try_for_each(|(earlier, _)| codec.encode(earlier).map(drop))?;
            let bytes = codec.encode(value)?;
            Ok((codec.held(value).expect("it has encoded"), bytes))
        };
        // The sampler tries long before it gives up, so a type that defeats it gets few turns.
        if self.defeats > self.table.root().variants.len() + MOST_DEFEATS {
            return None;
        }
        let drawn = self.sampler.sample(encode).inspect_err(|defeat| {
            if self.defeats == 0 {
                eprintln!("note: {defeat}");
            }
            self.defeats += 1;
        });
        drawn.ok()
    }

    fn vectors(&mut self) {
        for session in &self.root.sessions {
            let mut connection = self.connect();
            for bytes in session {
                self.cases.push(connection.whole(bytes));
                if !self.cases.last().is_some_and(Case::is_good) {
                    break;
                }
            }
            let Some(first) = session.first() else { continue };
            self.stream(first);
            if let Ok(value) = (self.root.codec)().decode(first) {
                self.cases.push(self.connect().encode(&value));
                values::grafts(&value).for_each(|deeper| self.offer_value(&deeper));
                self.change(first);
            }
        }
        for bomb in &self.root.bombs {
            let case = self.connect().whole(bomb);
            assert_eq!(case.expected, Answer::Either, "Rust's budget refuses a bomb");
            self.cases.push(Case { expected: Answer::Refusal, ..case });
        }
    }

    /// Decodes a message from a stream in which more follows.
    fn stream(&mut self, bytes: &[u8]) {
        if self.can_stream() {
            self.cases.push(self.connect().prefix(&[bytes, &[0xff, 0x01]].concat()));
        }
    }

    fn sample(&mut self) {
        let Some((value, bytes)) = self.draw(&[]) else { return };
        self.cases.push(self.connect().encode(&value));
        if self.seen.insert(bytes.clone()) {
            let case = self.connect().whole(&bytes);
            // The oracle must itself be right.
            let is_read_back = match &case.expected {
                Answer::Value { value: read, .. } => {
                    Term::of_root(self.table, &value).admits(read, Leeway::default())
                        || self.is_lossy()
                }
                other => *other == Answer::Either,
            };
            assert!(is_read_back, "Rust's {} gives {}", self.table.root().name, case.expected);
            self.cases.push(case);
            self.stream(&bytes);
            self.change(&bytes);
            self.spoil(&value);
        }
    }

    fn change(&mut self, message: &[u8]) {
        if message.len() > MAX_CHANGED_BYTES {
            return;
        }
        let step = 1 + message.len() / 16;
        let cuts = (0..message.len()).rev().step_by(step).map(|len| message[..len].to_vec());
        let corruptions =
            corrupt::corruptions(self.root, message, TRIED_CORRUPTIONS, &mut self.rng);
        for bytes in cuts.chain(corruptions) {
            if self.seen.insert(bytes.clone())
                && self.offer(self.connect().whole(&bytes))
                && self.can_stream()
            {
                self.cases.push(self.connect().prefix(&bytes));
            }
        }
    }

    fn spoil(&mut self, value: &Value) {
        // A field that is dropped is not looked at.
        if types::has_shape(self.table, |shape| {
            matches!(shape, Shape::Defaulted { ignorable: true, .. })
        }) {
            return;
        }
        let (term, ty) =
            (Term::of_root(self.table, value), ValueType::Derived(self.table.roots[0]));
        if let Some(spoiled) = self.rng.choice(unfit::spoilings(self.table, &term, &ty)) {
            self.cases.push(self.connect().case(Input::Value(spoiled), Answer::Refusal));
        }
    }

    fn offer_value(&mut self, value: &Value) {
        if let Some(value) = (self.root.codec)().held(value) {
            self.offer(self.connect().encode(&value));
        }
    }

    /// Keeps a case unless there are enough like it, and says whether it did.
    fn offer(&mut self, case: Case) -> bool {
        let (outcome, most) = match (&case.expected, &case.input) {
            (Answer::Error { path, message, .. }, _) => {
                let place = path.rsplit('.').take(2).map(|field| field.split('[').next());
                let cause =
                    message.split(' ').filter(|word| word.bytes().all(|c| c.is_ascii_alphabetic()));
                (
                    format!("{:?} {}", Vec::from_iter(place), String::from_iter(cause)),
                    KEPT_PER_ERROR,
                )
            }
            (Answer::Either, _) => ("either".into(), KEPT_PER_ERROR),
            (Answer::Value { bytes, .. }, Input::Whole(input)) if bytes.as_ref() != Some(input) => {
                ("comes back changed".into(), KEPT_PER_SUCCESS)
            }
            _ => ("good".into(), KEPT_PER_SUCCESS),
        };
        let way = if matches!(case.input, Input::Value(_)) { "encode" } else { "decode" };
        let kept = self.kept.entry(format!("{way} {outcome}")).or_default();
        let is_kept = *kept < most;
        if is_kept {
            *kept += 1;
            self.cases.push(case);
        }
        is_kept
    }

    /// Messages that share a context, sent and then received.
    fn session(&mut self) {
        let mut history = Vec::new();
        for _ in 0..SESSION_LEN {
            let next = self.draw(&history);
            history.extend(next);
        }
        let (mut sender, mut receiver) = (self.connect(), self.connect());
        self.cases.extend(history.iter().map(|(value, _)| sender.encode(value)));
        for (_, bytes) in &history {
            // Part of a framed message must leave the context as it was.
            if self.table.root().framed && self.can_stream() && !bytes.is_empty() {
                self.cases.push(receiver.prefix(&bytes[..bytes.len() - 1]));
                self.cases.push(receiver.prefix(bytes));
            } else {
                self.cases.push(receiver.whole(bytes));
            }
        }
    }

    /// Good messages whose text every platform's table for an encoding has.
    fn common_texts(&mut self, count: usize) {
        const TEXTS: [&str; 5] = ["", "a", "abc", "猫", "a表b"];

        for _ in 0..count {
            let Some((mut value, _)) = self.draw(&[]) else { continue };
            values::replace_texts(&mut value, &mut || TEXTS[self.rng.usize(..TEXTS.len())]);
            if let Ok(bytes) = (self.root.codec)().encode(&value) {
                self.cases.extend([self.connect().encode(&value), self.connect().whole(&bytes)]);
            }
        }
    }
}
