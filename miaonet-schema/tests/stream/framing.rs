//! A deframer that stops at the first fault.

use fastrand::Rng;
use miaonet_schema::ErrorKind;
use miaonet_schema::prelude::*;
use miaonet_schema::stream::{Deframer, Error, Scanner};

use crate::support::*;

#[derive(Packet, Debug, PartialEq)]
#[packet(endian = big, frame(len = u32))]
struct Borrowed<'a>(#[packet(len = rest)] &'a [u8]);

#[test]
fn any_split_gives_the_same_packets() {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let messages: Vec<_> = (0..30).map(|_| message(rng)).collect();
        let (stream, frames) = (concatenated(&messages), &mut Deframer::new());
        assert_eq!(packets::<Message, _>(frames, &stream, rng), messages, "seed {seed}");
        assert_eq!((frames.bytes_received(), frames.bytes_skipped()), (stream.len() as u64, 0));

        let greeting = |_| Greeting {
            name: word(rng),
            lucky_numbers: (0..rng.u8(..5)).map(|_| rng.u16(..)).collect(),
        };
        let greetings: Vec<_> = (0..10).map(greeting).collect();
        let found = packets::<Greeting, _>(frames, &concatenated(&greetings), rng);
        assert_eq!(found, greetings, "seed {seed}");
    }
}

#[test]
fn any_split_of_a_damaged_stream_ends_in_the_same_error() {
    let mut failures = 0;
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let mut stream = concatenated(&(0..8).map(|_| message(rng)).collect::<Vec<_>>());
        let place = rng.usize(..stream.len());
        stream[place] = rng.u8(..);
        let mut run = || deframe::<Message, _>(&mut Deframer::new().with_limit(999), &stream, rng);
        let first = run();
        failures += usize::from(first.last().unwrap().is_err());
        (0..5).for_each(|_| assert_eq!(run(), first, "seed {seed}"));
    }
    assert!(failures > 150, "{failures}");
}

#[test]
fn a_packet_borrows_from_the_buffer_and_nothing_is_allocated() {
    let mut frames = Deframer::new();
    let mut round = || {
        frames.push(b"\0\0\0\x02hi");
        let (packet, bytes) = frames.next_with_bytes::<Borrowed<'_>>().unwrap().unwrap();
        assert_eq!(bytes, b"\0\0\0\x02hi");
        assert!(std::ptr::eq(packet.0, &bytes[4..]));
        assert_eq!(frames.next::<Borrowed<'_>>(), Ok(None));
    };
    round();
    assert_eq!(allocation_counter::measure(|| (0..100).for_each(|_| round())).count_total, 0);
}

#[test]
fn the_limit_counts_the_header_and_is_known_from_it() {
    let mut frames = Deframer::new().with_limit(6);
    frames.push(b"\0\0\0\x02hi\0\0\0\x03");
    assert_eq!(frames.next(), Ok(Some(Borrowed(b"hi"))));
    assert_eq!(frames.next::<Borrowed<'_>>(), Err(Error::TooLarge { size: 7, limit: 6 }));

    let mut frames = Deframer::new();
    frames.push(&[0, 0x10, 0, 0]);
    let error = frames.next::<Borrowed<'_>>().unwrap_err();
    assert_eq!(error, Error::TooLarge { size: 1_048_580, limit: 1_048_576 });
    assert_eq!(
        miaonet_schema::Error::from(error).to_string(),
        "a byte length of 1048580 is above the maximum of 1048576"
    );

    let mut frames = Deframer::new();
    frames.push(&[b'a'; 70_000]);
    assert_eq!(frames.next::<Greeting>(), Err(Error::TooLarge { size: 65_537, limit: 65_536 }));
}

#[test]
fn an_end_inside_a_packet_is_an_error_until_more_comes() {
    let mut frames = Deframer::new();
    frames.push(b"\x01\x02h");
    assert_eq!(frames.next::<Message>(), Ok(None));
    frames.finish();
    let Err(Error::Truncated { received: 3, cause }) = frames.next::<Message>() else { panic!() };
    assert_eq!(cause.needed(), Some(1));
    frames.push(b"i\x01");
    assert_eq!(frames.next(), Ok(Some(Message::Say("hi".into()))));
    assert_eq!(frames.next::<Message>(), Ok(None));
}

#[test]
fn a_malformed_packet_stays_and_can_be_shown_alone() {
    let mut frames = Deframer::new();
    frames.push(b"\x02\x03\x07\0\0\0\0");
    for _ in 0..2 {
        let Err(Error::Malformed(cause)) = frames.next::<Message>() else { panic!() };
        assert_eq!(cause.offset(), 2);
    }
    assert_eq!(frames.bad_packet::<Message>(), b"\x02\x03\x07\0\0");
    assert_eq!(frames.pending().len(), 7);
}

#[test]
fn what_one_type_waits_for_does_not_hold_back_another() {
    let mut frames = Deframer::new();
    frames.push(b"\0\0\x01\0");
    assert_eq!(frames.next::<Borrowed<'_>>(), Ok(None));
    assert_eq!(frames.next(), Ok(Some(Message::Ping)));
}

#[test]
fn a_large_frame_that_trickles_in_is_decoded_once_and_its_memory_is_given_back() {
    let (bytes, mut frames) = (Borrowed(&[7; 1_000_000]).to_bytes().unwrap(), Deframer::new());
    let used = allocation_counter::measure(|| {
        let sizes = bytes.chunks(50).filter_map(|piece| {
            frames.push(piece);
            frames.next::<Borrowed<'_>>().unwrap().map(|packet| packet.0.len())
        });
        assert!(sizes.eq([1_000_000]));
        frames.push(&[0]);
    });
    // Every attempt to decode too early would allocate an error.
    assert!(used.count_total < 40 && used.bytes_current <= 64 * 1024, "{used:?}");
}

#[test]
fn a_datagram_holds_many_frames_or_one_packet_and_an_error_uses_it_up() {
    let (mut scanner, mut datagram) = (Scanner::new(), &b"\0\0\0\0\x01\x05hi"[..]);
    assert_eq!(scanner.next_in_datagram(&mut datagram), Ok(Some(Message::Ping)));
    assert_eq!(scanner.next_in_datagram(&mut datagram), Ok(Some(Message::Ping)));
    let cut = scanner.next_in_datagram::<Message>(&mut datagram);
    assert!(matches!(cut, Err(Error::Truncated { received: 4, .. })), "{cut:?}");
    assert_eq!(scanner.next_in_datagram::<Message>(&mut datagram), Ok(None));

    let two = scanner.next_in_datagram::<Greeting>(&mut &b"a\0\0\0b\0\0\0"[..]);
    let Err(Error::Malformed(cause)) = two else { panic!("{two:?}") };
    assert!(matches!(cause.kind(), ErrorKind::TrailingBytes(_)), "{cause}");
}
