//! Every flow of a capture, in bounded memory.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::net::SocketAddr;

use etherparse::TcpSlice;

use super::flow::{Ends, Flow, Transport};
use crate::Error;
use crate::course::Course;
use crate::traffic::{Report, Stamp};

/// How many flows are remembered. Closed ones are among them, or what they resent would look new.
const MAX_FLOWS: usize = 16_384;

/// What all flows together may hold of early segments and unfinished messages.
const MAX_HELD: usize = 32 << 20;

/// The lower address comes first.
type Key = (Transport, SocketAddr, SocketAddr);

pub(super) struct Flows<'a> {
    course: &'a Course<'a>,
    flows: HashMap<Key, Box<Flow<'a>>>,
    held: usize,
    max_held: usize,
}

impl<'a> Flows<'a> {
    pub fn new(course: &'a Course<'a>) -> Self {
        let max_held = MAX_HELD.max(course.limit.unwrap_or(0).saturating_mul(4));
        Self { course, flows: HashMap::new(), held: 0, max_held }
    }

    pub fn segment(
        &mut self,
        ends: Ends,
        segment: &TcpSlice<'_>,
        is_cut: bool,
        stamp: Stamp,
        report: &mut Report<'_>,
    ) -> Result<(), Error> {
        match self.flows.get(&key(ends)) {
            Some(flow) if flow.is_replaced_by(ends, segment) => self.remove(key(ends), report)?,
            None if segment.payload().is_empty() && !segment.syn() => return Ok(()),
            _ => {}
        }
        let is_answer = segment.syn() && segment.ack();
        self.update(ends, is_answer, stamp, report, |flow, report| {
            flow.segment(ends, segment, is_cut, report)
        })
    }

    pub fn datagram(
        &mut self,
        ends: Ends,
        bytes: &[u8],
        stamp: Stamp,
        report: &mut Report<'_>,
    ) -> Result<(), Error> {
        self.update(ends, false, stamp, report, |flow, report| flow.datagram(ends, bytes, report))
    }

    pub fn finish(&mut self, report: &mut Report<'_>) -> Result<(), Error> {
        self.keys_by(|flow| flow.stamp).into_iter().try_for_each(|key| self.remove(key, report))
    }

    fn update(
        &mut self,
        ends: Ends,
        is_answer: bool,
        stamp: Stamp,
        report: &mut Report<'_>,
        change: impl FnOnce(&mut Flow<'a>, &mut Report<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let new = || Box::new(Flow::new(self.course, ends, is_answer, stamp));
        let flow = self.flows.entry(key(ends)).or_insert_with(new);
        let others = self.held - flow.held();
        flow.stamp = stamp;
        change(flow, report)?;
        self.held = others + flow.held();
        if self.flows.len() > MAX_FLOWS {
            self.forget_the_quietest(report)?;
        }
        if self.held > self.max_held {
            self.release_the_largest(report)?;
        }
        Ok(())
    }

    /// Forgets a quarter of the flows at once, so that sorting is rare.
    fn forget_the_quietest(&mut self, report: &mut Report<'_>) -> Result<(), Error> {
        let keys = self.keys_by(|flow| (!flow.is_closed(), flow.stamp));
        keys[..MAX_FLOWS / 4].iter().try_for_each(|&key| self.remove(key, report))
    }

    /// Frees a quarter of the memory at once, for the same reason.
    fn release_the_largest(&mut self, report: &mut Report<'_>) -> Result<(), Error> {
        for key in self.keys_by(|flow| (Reverse(flow.held()), flow.stamp)) {
            let Some(flow) = self.flows.get_mut(&key) else { continue };
            let before = flow.held();
            flow.release(before / 2, report)?;
            self.held = self.held - before + flow.held();
            if self.held <= self.max_held / 4 * 3 {
                break;
            }
        }
        Ok(())
    }

    fn remove(&mut self, key: Key, report: &mut Report<'_>) -> Result<(), Error> {
        let Some(mut flow) = self.flows.remove(&key) else { return Ok(()) };
        self.held -= flow.held();
        flow.finish(report)
    }

    fn keys_by<T: Ord>(&self, rank: impl Fn(&Flow<'_>) -> T) -> Vec<Key> {
        let mut keys: Vec<_> = self.flows.keys().copied().collect();
        keys.sort_by_cached_key(|key| rank(&self.flows[key]));
        keys
    }
}

fn key(Ends { transport, from, to, .. }: Ends) -> Key {
    (transport, from.min(to), from.max(to))
}
