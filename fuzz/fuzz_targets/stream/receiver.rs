//! Feeds a deframer in pieces, and notes all that it gives.

use std::sync::mpsc;

use miaonet_fuzz::oracle::Subject;
use miaonet_schema::Encode;
use miaonet_schema::stream::{Deframer, Error, Layer, Memory};

pub const ARRAY: usize = 100;

#[derive(Clone, Copy, PartialEq)]
pub enum Recovery {
    Stop,
    SkipFrame,
    SkipByte,
}

/// A layer that both ends switch on after so many packets.
pub struct Switch {
    pub after: usize,
    pub layer: fn(u8) -> Layer,
    pub setting: u8,
}

impl Switch {
    pub fn layers_after(switches: &[Self], count: usize) -> impl Iterator<Item = Layer> {
        let due = switches.iter().filter(move |switch| switch.after == count);
        due.map(|switch| (switch.layer)(switch.setting))
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct Found {
    /// Each encoded again.
    pub packets: Vec<Vec<u8>>,
    pub skipped_frames: Vec<Vec<u8>>,
    pub tapped: Vec<Vec<u8>>,
    pub bytes_used: u64,
    pub is_clean: bool,
}

#[derive(Clone, Copy)]
pub struct Receiver<'a> {
    pub limit: usize,
    pub recovery: Recovery,
    /// The sizes of the pieces less one, over and over. With none, the stream comes in one piece.
    pub splits: &'a [u8],
    pub tap_after: usize,
}

impl Receiver<'_> {
    pub fn unsplit(self) -> Self {
        Self { splits: &[], ..self }
    }

    pub fn on_heap<T: Subject<()>>(self, stream: &[u8], switches: &[Switch]) -> Found {
        let (tap, tapped) = mpsc::channel();
        let switch = |frames: &mut Deframer, count| {
            Switch::layers_after(switches, count).for_each(|layer| frames.set_layer(layer));
            if count == self.tap_after {
                let tap = tap.clone();
                frames.set_layer(Layer::tap(move |frame| tap.send(frame.into()).unwrap()));
            }
        };
        // A piece's size also picks one of the ways to hand it over.
        let give = |frames: &mut Deframer, piece: &[u8]| {
            match piece.len() % 3 {
                0 => return copy_to_room(frames, piece),
                1 => frames.push(piece),
                _ => frames.read_with(|buffer| buffer.extend_from_slice(piece)),
            }
            piece.len()
        };
        let found = self.receive::<T, _>(Deframer::new(), stream, give, switch);
        Found { tapped: tapped.try_iter().collect(), ..found }
    }

    pub fn in_array<T: Subject<()>>(self, stream: &[u8]) -> Found {
        self.receive::<T, _>(Deframer::fixed::<ARRAY>(), stream, copy_to_room, |_, _| {})
    }

    /// `give` says how much of a piece was taken. `switch` is told each count of packets, from zero.
    fn receive<T: Subject<()>, M: Memory>(
        self,
        frames: Deframer<(), M>,
        mut stream: &[u8],
        give: impl Fn(&mut Deframer<(), M>, &[u8]) -> usize,
        switch: impl Fn(&mut Deframer<(), M>, usize),
    ) -> Found {
        let frames = frames.with_limit(self.limit);
        let frames = &mut match self.recovery {
            Recovery::Stop => frames,
            Recovery::SkipFrame => frames.skipping_malformed(),
            Recovery::SkipByte => frames.resynchronizing(),
        };
        let (mut found, mut splits) = (Found::default(), self.splits.iter().cycle());
        let mut is_finished = false;
        switch(frames, 0);
        found.is_clean = loop {
            match frames.next::<T>() {
                Ok(Some(packet)) => {
                    found.packets.push(packet.to_bytes().unwrap());
                    switch(frames, found.packets.len());
                }
                Ok(None) if is_finished => break true,
                Ok(None) if stream.is_empty() => {
                    frames.finish();
                    is_finished = true;
                }
                Ok(None) => {
                    let len = splits.next().map_or(usize::MAX, |split| 1 + usize::from(*split));
                    let taken = give(frames, &stream[..stream.len().min(len)]);
                    stream = &stream[taken..];
                }
                Err(Error::Skipped { frame, .. }) => found.skipped_frames.push(frame),
                Err(_) => break false,
            }
        };
        assert!(found.is_clean || self.recovery != Recovery::SkipByte, "noise stopped the stream");
        assert!(found.skipped_frames.is_empty() || self.recovery != Recovery::Stop);
        assert!(!found.is_clean || frames.pending().is_empty(), "bytes were held back");
        Found { bytes_used: frames.bytes_received() + frames.bytes_skipped(), ..found }
    }
}

fn copy_to_room<M: Memory>(frames: &mut Deframer<(), M>, mut piece: &[u8]) -> usize {
    let len = std::io::Read::read(&mut piece, frames.room()).unwrap();
    assert!(len > 0, "it wants bytes, but has no room");
    frames.fill(len);
    len
}
