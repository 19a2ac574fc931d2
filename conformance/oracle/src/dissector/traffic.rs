//! One capture for all the cases of a suite.

use super::cases::{Case, Expected};
use anyhow::Result;
use corpus::Root;
use miaonet_codegen::Generator;
use miaonet_codegen::session::{Condition, Session, State, Transition, Way};
use miaonet_schema::Direction;
use miaonet_schema::layout::Table;
use miaonet_schema::prelude::*;
use shark::{Capture, Connection, MAX_PAYLOAD};
use std::ops::Range;

const PORT: u16 = 7000;
const SEGMENTS: usize = 3;

/// Each conversation starts with this, which leads to the state for one root.
#[derive(Packet)]
struct ChosenRoot {
    index: u16,
}

/// A case in the capture.
pub struct Sent<'a> {
    pub case: &'a Case,
    pub frames: Range<usize>,
    /// Whether it is the first of its conversation that could be sent.
    pub is_fresh: bool,
    pub is_stream: bool,
}

#[derive(Default)]
pub struct Traffic {
    pub capture: Capture,
    /// For `replay.lua`.
    pub datagrams: String,
    /// Cases that no packet can carry: empty ones, and long ones of a type that no stream can.
    pub unsent: usize,
    /// The conversation that datagrams go on with, and what `replay.lua` calls it.
    udp: Option<(Connection, usize)>,
}

/// For a dissector with a state for each root.
pub fn generator(name: &str, roots: &[Root]) -> Generator {
    let choice = |index: usize| Transition {
        sent: Way::ToServer,
        variant: None,
        condition: Some(Condition { path: vec!["index"], value: index as i128 }),
        moves: Direction::Both,
        to: index + 1,
    };
    let first = State {
        to_server: Some(ChosenRoot::layout()),
        transitions: (0..roots.len()).map(choice).collect(),
        ..State::new("choosing")
    };
    let layouts = roots.iter().map(|root| root.layout);
    let others = layouts.clone().map(|ty| State { to_server: Some(ty), ..State::new(ty.name) });
    let states = [first].into_iter().chain(others).collect();
    let session = Session { tcp_ports: vec![PORT], udp_ports: vec![PORT], states, usual: 0 };
    Generator::new(name, layouts.chain([ChosenRoot::layout()])).session(session)
}

/// Whether a datagram may hold several messages of the root.
pub fn is_framed(table: &Table) -> bool {
    table.root().framed && table.root().fixed_len != Some(0)
}

impl Traffic {
    /// Whole messages go in datagrams. Prefixes, and what is too long for one, go in a stream.
    pub fn send<'a>(
        &mut self,
        index: usize,
        root: &Root,
        cases: &'a [Case],
    ) -> Result<Vec<Sent<'a>>> {
        let (choice, table) =
            (ChosenRoot { index: index.try_into()? }.to_bytes()?, root.layout.table());
        let can_stream = !table.root().open_ended && root.layout.fixed_len != Some(0);
        let mut sent = Vec::new();
        for (number, run) in cases.chunk_by(|_, next| !next.is_fresh).enumerate() {
            if number == 0 || table.root().context.is_some() {
                self.udp = None;
            }
            let mut is_fresh = true;
            for case in run {
                let is_long = case.bytes.len() > MAX_PAYLOAD;
                let is_stream = run.len() == 1 && can_stream && (case.is_prefix || is_long);
                // The dissector awaits the end of a bad frame, to find the next. These bytes also come whole.
                let is_bad_frame = is_framed(&table) && case.expected == Expected::Error;
                let fits_a_datagram = is_framed(&table) && case.expected != Expected::Incomplete;
                if case.bytes.is_empty() || is_long && !is_stream {
                    self.unsent += 1;
                    continue;
                } else if case.is_prefix && (is_bad_frame || !is_stream && !fits_a_datagram) {
                    continue;
                }
                let frames = match is_stream {
                    true => self.stream(&choice, &case.bytes),
                    false => self.datagram(&choice, &case.bytes),
                };
                let is_fresh = std::mem::take(&mut is_fresh);
                sent.push(Sent { case, frames, is_fresh, is_stream });
            }
        }
        Ok(sent)
    }

    fn datagram(&mut self, choice: &[u8], bytes: &[u8]) -> Range<usize> {
        let first = self.udp.is_none().then_some(choice);
        let (connection, client) =
            self.udp.get_or_insert_with(|| (self.capture.udp(PORT), self.datagrams.len()));
        let mut frame = 0;
        for payload in first.into_iter().chain([bytes]) {
            frame = self.capture.send(connection, Way::ToServer, payload);
            self.datagrams += &format!("{client} {}\n", hex::encode(payload));
        }
        frame..frame + 1
    }

    fn stream(&mut self, choice: &[u8], bytes: &[u8]) -> Range<usize> {
        let mut connection = self.capture.tcp(PORT);
        let first = self.capture.send(&mut connection, Way::ToServer, choice) + 1;
        let mut last = first;
        for segment in bytes.chunks(bytes.len().div_ceil(SEGMENTS).min(MAX_PAYLOAD)) {
            last = self.capture.send(&mut connection, Way::ToServer, segment);
        }
        first..last + 1
    }
}
