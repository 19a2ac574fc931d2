//! A transform that has to search for the end of each frame.

use fastrand::Rng;
use miaonet_schema::stream::{Deframer, Error, Framer, Layer};

use crate::stuffed::{SEARCHED, Stuffed};
use crate::support::*;

fn stuffed(messages: &[Message]) -> Vec<u8> {
    let mut frames = Framer::new();
    frames.set_layer(Layer::transform(Stuffed));
    messages.iter().for_each(|message| frames.push::<Message, _>(message).unwrap());
    frames.pending().into()
}

fn unstuffing() -> Deframer {
    SEARCHED.set(0);
    let mut frames = Deframer::new();
    frames.set_layer(Layer::transform(Stuffed));
    frames
}

#[test]
fn any_split_gives_the_same_packets_and_searches_each_byte_once() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let messages: Vec<_> = (0..20).map(|_| message(rng)).collect();
        let stream = stuffed(&messages);
        assert_eq!(packets::<Message, _>(&mut unstuffing(), &stream, rng), messages);
        assert_eq!(SEARCHED.get(), stream.len(), "seed {seed}");
    }
}

#[test]
fn a_new_cipher_has_the_waiting_bytes_searched_again() {
    let mut frames = unstuffing();
    frames.push(&Vec::from_iter(stuffed(&[Message::Ping]).iter().map(|byte| !byte)));
    assert_eq!(frames.next::<Message>(), Ok(None));
    frames.set_layer(Layer::cipher(|bytes| bytes.iter_mut().for_each(|byte| *byte = !*byte)));
    assert_eq!(frames.next(), Ok(Some(Message::Ping)));
}

#[test]
fn a_line_with_no_end_is_refused_at_the_limit_whatever_has_come() {
    for len in [136, 10_000] {
        let mut frames = unstuffing().with_limit(64);
        frames.push(&vec![1; len]);
        assert_eq!(frames.next::<Message>(), Err(Error::TooLarge { size: 137, limit: 64 }));
    }
}

#[test]
fn resynchronizing_searches_no_further_than_the_limit() {
    const NOISE: usize = 5000;
    let mut frames = unstuffing().with_limit(64).resynchronizing();
    frames.push(&[0xff; NOISE]);
    frames.push(&stuffed(&[Message::Ping]));
    assert_eq!((frames.next(), frames.bytes_skipped()), (Ok(Some(Message::Ping)), NOISE as u64));
    assert!(SEARCHED.get() < NOISE * 137, "{}", SEARCHED.get());
}

#[test]
fn a_long_line_is_copied_a_bounded_number_of_times() {
    const LONG: usize = 500_000;
    let (mut frames, message) = (unstuffing(), Message::Say("a".repeat(LONG)));
    let stream = stuffed(std::slice::from_ref(&message));
    let mut unread = &stream[..];
    let used = allocation_counter::measure(|| {
        while !unread.is_empty() {
            assert_eq!(frames.next::<Message>(), Ok(None));
            let len = std::io::Read::read(&mut unread, frames.room()).unwrap();
            frames.fill(len);
        }
    });
    assert!(used.bytes_total < 4 * LONG as u64, "{used:?}");
    assert!(frames.next() == Ok(Some(message)));
}
