//! State that lasts as long as the stream.

use fastrand::Rng;
use miaonet_schema::prelude::*;
use miaonet_schema::stream::Deframer;
use miaonet_schema::{DecodeAs, EncodeAs, Error, Input, Output};

use crate::support::*;

/// Sends a number as its difference from the one before, which is the context.
struct Delta;

impl EncodeAs<u8> for Delta {
    type Value = u8;

    fn encode(value: &u8, output: &mut Output<'_>, previous: &mut u8) -> Result<(), Error> {
        output.bytes(&[value.wrapping_sub(std::mem::replace(previous, *value))])
    }
}

impl DecodeAs<'_, u8> for Delta {
    fn decode(input: &mut Input<'_>, previous: &mut u8) -> Result<u8, Error> {
        let [delta] = input.array()?;
        *previous = previous.wrapping_add(delta);
        Ok(*previous)
    }
}

#[derive(Format)]
#[format(context = u8)]
struct Stateful;

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Stateful, magic = [0xfe], frame(len = u8))]
struct Sample(#[packet(with = Delta)] u8, bool);

fn levels(mut frames: Deframer<u8>, stream: &[u8], seed: u64) -> Vec<Option<u8>> {
    let results = deframe::<Sample, _>(&mut frames, stream, &mut Rng::with_seed(seed));
    results.into_iter().map(|result| result.ok().map(|sample| sample.0)).collect()
}

/// The second frame changes the context before its `bool` fails.
const STREAM: &[u8] = b"\xfe\x02\x05\x01\xfe\x02\x40\x07\xfe\x02\x03\x00";

#[test]
fn neither_a_partial_frame_nor_a_skipped_one_changes_the_context() {
    let frames = || Deframer::with_context(10);
    for seed in 0..30 {
        assert_eq!(levels(frames(), STREAM, seed), [Some(15), None]);
        assert_eq!(levels(frames().skipping_malformed(), STREAM, seed), [Some(15), None, Some(18)]);
        assert_eq!(levels(frames().resynchronizing(), STREAM, seed), [Some(15), Some(18)]);
    }
}
