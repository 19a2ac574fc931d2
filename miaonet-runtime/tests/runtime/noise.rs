//! Connections that go on after bad bytes.

use std::io::{self, ErrorKind};

use futures_util::{FutureExt, StreamExt, stream};
use miaonet_runtime::{Caller, Connection, Error, OutboxConfig, Request};
use miaonet_schema::prelude::*;
use tokio::io::{AsyncWriteExt, duplex};
use tokio_util::io::StreamReader;

use crate::stateful::*;
use crate::support::*;

fn sum(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |sum, byte| sum.wrapping_add(*byte))
}

#[derive(Packet, Debug, PartialEq)]
#[packet(magic = [0xfe], frame(len = u8), checksum(repr = u8, with = sum))]
struct Serial(#[packet(len = rest)] Vec<u8>);

/// Three frames, each behind a false start. The last of those claims more than ever comes.
const NOISY: &[u8] =
    b"\xfe\x03\xfe\x02\x07\x07\xfe\x02\x07\x00\xfe\x02\x08\x08\xfe\x40\xfe\x02\x09\x09";

#[tokio::test]
async fn no_frame_is_lost_behind_a_false_start_in_any_split() {
    for capacity in 1..=NOISY.len() {
        let (near, mut far) = duplex(capacity);
        tokio::spawn(async move { far.write_all(NOISY).await });
        let connection = Connection::<(), (), _>::new(near).resynchronizing();
        let (mut reader, _writer) = connection.switch::<Serial, ()>().split();
        let bodies: Vec<_> = (&mut reader).map(|packet| packet.unwrap().0).collect().await;
        assert_eq!((bodies, reader.bytes_skipped()), (vec![vec![7], vec![8], vec![9]], 8));
    }
}

/// Gives `bytes`, and then fails.
fn unplugged_after(bytes: &'static [u8]) -> impl tokio::io::AsyncRead + Unpin {
    StreamReader::new(stream::iter([Ok(bytes), Err(io::Error::from(ErrorKind::BrokenPipe))]))
}

#[tokio::test]
async fn a_failed_read_is_reported_after_the_frames_behind_a_false_start() {
    let connection = Connection::<Serial, (), _>::new(unplugged_after(NOISY));
    let results: Vec<_> = connection.resynchronizing().collect().await;
    assert_matches!(&results[..], [Ok(_), Ok(_), Ok(Serial(last)), Err(Error::Io(_))] if last == &[9]);

    let mut strict = Connection::<Serial, (), _>::new(unplugged_after(b"\xfe\x40"));
    assert_matches!(strict.recv().await, Err(Error::Io(_)));
    assert_matches!(strict.recv().await, Err(Error::Closed));
}

#[tokio::test]
async fn a_skipped_frame_is_handed_over_and_leaves_the_context_alone() {
    let (connection, _) = fed::<Sample>(b"\x02\x05\x00\x03\x40\x01\xff\x02\x03\x00\x09").await;
    let connection = connection.with_contexts(Previous(1), ()).skipping_malformed();
    assert_matches!(
        &connection.collect::<Vec<_>>().await[..],
        [
            Ok(Sample { level: 6, .. }),
            Err(Error::Skipped { frame, cause }),
            Ok(Sample { level: 9, .. }),
            Err(Error::Truncated { received: 1 }),
        ] if frame == b"\x03\x40\x01\xff" && cause.path() == "Sample.unit"
    );
}

#[tokio::test]
async fn a_flood_of_bad_frames_lets_other_tasks_run() {
    let (connection, _far) = fed::<Text>(&b"\0\x01\xff".repeat(2000)).await;
    let mut connection = connection.skipping_malformed();
    let in_one_turn = std::iter::from_fn(|| connection.recv().now_or_never()).count();
    assert!((1..2000).contains(&in_one_turn), "{in_one_turn}");
}

#[tokio::test]
#[should_panic(expected = "give the context before")]
async fn a_context_cannot_silently_undo_the_option() {
    let _ = fed::<Sample>(&[]).await.0.resynchronizing().with_contexts(Previous(1), ());
}

struct Echo;

impl Request<Text, Text> for Echo {
    type Response = ();

    fn into_packet(self, id: u32) -> Text {
        text(id)
    }

    fn response_id(packet: &Text) -> Option<u32> {
        packet.0.parse().ok()
    }

    fn into_response(_: Text) -> Option<()> {
        Some(())
    }
}

#[tokio::test]
async fn a_call_outlasts_a_skipped_frame_which_arrives_as_unsolicited() {
    let (connection, mut far) = fed::<Text>(b"\0\x01\xff").await;
    let (inbox, outbox) =
        connection.skipping_malformed().split_with_outbox(OutboxConfig::default());
    let (caller, mut unsolicited) = Caller::spawn(inbox, outbox);
    assert_matches!(unsolicited.recv().await, Err(Error::Skipped { .. }));
    let (answer, written) = tokio::join!(biased; caller.call(Echo), far.write_all(b"\0\x011"));
    assert_matches!((answer, written), (Ok(()), Ok(())));
    far.shutdown().await.unwrap();
    assert_matches!(unsolicited.recv().await, Ok(None));
}

#[derive(Packet, Debug, PartialEq)]
#[packet(magic = [0xfe], frame(len = u8), checksum(repr = u8, with = sum))]
struct LentSerial<'a>(#[packet(len = rest)] &'a [u8]);

#[tokio::test]
async fn borrowed_frames_are_found_behind_false_starts_too() {
    for capacity in 1..=NOISY.len() {
        let (near, mut far) = duplex(capacity);
        tokio::spawn(async move { far.write_all(NOISY).await });
        let mut connection = Connection::<(), (), _>::new(near).resynchronizing();
        for body in 7..=9 {
            assert_eq!(connection.recv_borrowed().await.unwrap(), Some(LentSerial(&[body])));
        }
        assert_eq!(connection.recv_borrowed::<LentSerial<'_>>().await.unwrap(), None);
    }
}

#[test]
fn one_borrowing_call_outlasts_any_noise_in_bounded_memory() {
    let stream = [&b"\xfe\x03\x01".repeat(100_000)[..], b"\xfe\x02\x07\x07"].concat();
    let mut connection = Connection::<(), (), _>::new(&stream[..]).resynchronizing();
    let used = allocation_counter::measure(|| {
        let packet = connection.recv_borrowed().now_or_never().unwrap();
        assert_eq!(packet.unwrap(), Some(LentSerial(&[7])));
    });
    assert!(used.bytes_max < 64 * 1024, "{used:?}");
}
