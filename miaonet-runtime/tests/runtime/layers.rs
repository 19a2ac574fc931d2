//! Transforms, ciphers and taps, switched on in mid-stream.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use futures_util::FutureExt;
use miaonet_runtime::{Encoded, Error, Inbox, Layer, Outbox, OutboxConfig, Reader, Sent};
use miaonet_schema::prelude::*;
use miaonet_schema::stream::FrameTransform;
use tokio::io::{AsyncReadExt, DuplexStream};

use crate::support::*;

/// A packet, or one after which both ends switch a layer on.
#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(frame(len = varint))]
enum Step {
    Data(#[packet(len = rest)] Vec<u8>),
    Compress(u8),
    Encrypt(u64),
}

#[derive(Packet)]
#[packet(frame(len = varint))]
enum LentStep<'a> {
    Data(#[packet(len = rest)] &'a [u8]),
    Compress(u8),
    Encrypt(u64),
}

impl From<LentStep<'_>> for Step {
    fn from(step: LentStep<'_>) -> Self {
        match step {
            LentStep::Data(bytes) => Self::Data(bytes.into()),
            LentStep::Compress(threshold) => Self::Compress(threshold),
            LentStep::Encrypt(key) => Self::Encrypt(key),
        }
    }
}

impl Step {
    fn random(rng: &mut Rng) -> Self {
        match rng.u8(..8) {
            0 => Self::Compress(rng.u8(..)),
            1 => Self::Encrypt(rng.u64(..)),
            2 if rng.u8(..10) == 0 => Self::Data(vec![rng.u8(..); 17_000]),
            _ => Self::Data((0..rng.usize(..400) >> rng.u8(..6)).map(|_| rng.u8(..4)).collect()),
        }
    }

    fn layer(&self) -> Option<Layer> {
        match *self {
            Self::Data(_) => None,
            Self::Compress(threshold) => Some(Layer::zlib(threshold.into())),
            Self::Encrypt(key) => Some(cipher(key)),
        }
    }
}

/// A byte that it misses, or sees twice, garbles all that follows.
fn cipher(key: u64) -> Layer {
    let mut stream = Rng::with_seed(key);
    Layer::cipher(move |bytes| bytes.iter_mut().for_each(|byte| *byte ^= stream.u8(..)))
}

type Frames = Arc<Mutex<Vec<Vec<u8>>>>;

fn tap() -> (Layer, Frames) {
    let frames = Frames::default();
    let seen = Arc::clone(&frames);
    (Layer::tap(move |frame| seen.lock().unwrap().push(frame.into())), frames)
}

enum Sender {
    Connection(Pipe<Step>),
    Outbox(#[expect(dead_code, reason = "it owns the pipe")] Box<dyn Send>, Outbox<Step>),
}

impl Sender {
    /// Each call is polled only once.
    fn send(&mut self, step: &Step, rng: &mut Rng) {
        match self {
            Self::Connection(near) => {
                let sent = match rng.bool() {
                    true => near.send(step).now_or_never(),
                    false => near.feed(step).now_or_never(),
                };
                sent.transpose().unwrap();
                step.layer().into_iter().for_each(|layer| near.set_outgoing_layer(layer));
            }
            Self::Outbox(_, outbox) => {
                match rng.bool() {
                    true => outbox.send(step).unwrap(),
                    false => _ = outbox.send_encoded(&Encoded::new(step).unwrap()).unwrap(),
                }
                step.layer().into_iter().for_each(|layer| outbox.set_layer(layer));
            }
        }
    }

    fn with_outbox(self) -> Self {
        let Self::Connection(near) = self else { return self };
        let config = OutboxConfig { interval: millis(0), ..OutboxConfig::default() };
        let (inbox, outbox) = near.split_with_outbox(config);
        Self::Outbox(Box::new(inbox), outbox)
    }

    fn flush(&mut self, is_done: bool) {
        match self {
            Self::Connection(near) if is_done => {
                near.shutdown().now_or_never().transpose().unwrap();
            }
            Self::Connection(near) => _ = near.flush().now_or_never().transpose().unwrap(),
            Self::Outbox(_, outbox) if is_done => outbox.shutdown(),
            Self::Outbox(..) => {}
        }
    }
}

enum Receiver {
    Connection(Pipe<Step>),
    Reader(Reader<Step, DuplexStream>),
    Inbox(Inbox<Step, DuplexStream>),
}

impl Receiver {
    /// Polls one call once. It is ready with `None` at the end of the stream.
    fn poll(&mut self, rng: &mut Rng) -> Option<Option<Step>> {
        macro_rules! poll {
            ($far:ident, $set_layer:ident) => {{
                let step = match rng.bool() {
                    true => $far.recv().now_or_never()?.unwrap(),
                    false => ($far.recv_borrowed::<LentStep<'_>>().now_or_never()?.unwrap())
                        .map(Step::from),
                };
                step.iter().filter_map(Step::layer).for_each(|layer| $far.$set_layer(layer));
                Some(step)
            }};
        }
        match self {
            Self::Connection(far) => poll!(far, set_incoming_layer),
            Self::Reader(far) => poll!(far, set_incoming_layer),
            Self::Inbox(far) => poll!(far, set_layer),
        }
    }

    fn split(self, rng: &mut Rng) -> Self {
        match self {
            Self::Connection(far) if rng.bool() => Self::Reader(far.split().0),
            Self::Connection(far) => Self::Inbox(far.split_with_outbox(OutboxConfig::default()).0),
            half => half,
        }
    }
}

#[tokio::test]
async fn any_split_cancellation_and_switch_loses_and_repeats_nothing() {
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let steps: Vec<_> = (0..25).map(|_| Step::random(rng)).collect();
        let (mut near, mut far) = pair::<Step, Step>([1, 3, 7, 64, 5000, 1 << 20][rng.usize(..6)]);
        let ((outgoing, sent), (incoming, arrived)) = (tap(), tap());
        near.set_outgoing_layer(outgoing);
        far.set_incoming_layer(incoming);
        let far = match rng.u8(..3) {
            0 => far.resynchronizing(),
            1 => far.skipping_malformed(),
            _ => far,
        };

        let (mut near, mut far) = (Sender::Connection(near), Receiver::Connection(far));
        let (mut unsent, mut received) = (steps.iter(), vec![]);
        // A receiver that is seldom polled has read far ahead when it switches.
        let (outbox_at, split_at, eagerness) = (rng.usize(..40), rng.usize(..40), rng.u8(1..8));
        loop {
            if unsent.len() == outbox_at {
                near = near.with_outbox();
            }
            // Not at once, so that it may come in the middle of a frame.
            if received.len() >= split_at && rng.u8(..8) == 0 {
                far = far.split(rng);
            }
            match rng.u8(..10) {
                0 => near.flush(unsent.len() == 0),
                1 => tokio::task::yield_now().await,
                turn if turn > eagerness + 1 && unsent.len() > 0 => {
                    near.send(unsent.next().unwrap(), rng);
                }
                _ => match far.poll(rng) {
                    Some(None) => break,
                    step => received.extend(step.flatten()),
                },
            }
        }
        assert!(received == steps, "seed {seed}");
        let frames: Vec<_> = steps.iter().map(|step| step.to_bytes().unwrap()).collect();
        assert!(*sent.lock().unwrap() == frames && *arrived.lock().unwrap() == frames, "{seed}");
    }
}

#[tokio::test]
async fn an_inbox_and_its_outbox_switch_types_and_layers_with_bytes_already_read() {
    let (near, mut far) = pair::<Text, Text>(4096);
    far.feed(&text("hello")).await.unwrap();
    let mut far = far.switch::<Step, Step>();
    far.set_layers(cipher(1), cipher(2));
    far.send(&Step::Compress(9)).await.unwrap();

    let (mut inbox, outbox) = near.split_with_outbox(OutboxConfig::default());
    assert_eq!(inbox.recv().await.unwrap(), Some(text("hello")));
    let (mut inbox, outbox) = (inbox.switch::<Step>(), outbox.switch::<Step>());
    inbox.set_layer(cipher(2));
    outbox.set_layer(cipher(1));
    assert_eq!(inbox.recv().await.unwrap(), Some(Step::Compress(9)));
    outbox.send(&Step::Compress(8)).unwrap();
    assert_eq!(far.recv().await.unwrap(), Some(Step::Compress(8)));
}

static WRAPPED: AtomicUsize = AtomicUsize::new(0);

/// Puts its byte and a length before each frame.
#[derive(Clone, PartialEq)]
struct Marked(u8);

impl FrameTransform for Marked {
    fn wrap(&self, frame: &[u8], out: &mut Vec<u8>) -> Result<(), miaonet_schema::Error> {
        WRAPPED.fetch_add(1, Relaxed);
        out.extend([self.0, frame.len() as u8].iter().chain(frame));
        Ok(())
    }

    fn measure(&self, _: &[u8], _: usize) -> Result<Option<usize>, miaonet_schema::Error> {
        unreachable!("nothing is received")
    }

    fn unwrap(&self, _: &[u8], _: &mut Vec<u8>, _: usize) -> Result<(), miaonet_schema::Error> {
        unreachable!("nothing is received")
    }
}

#[tokio::test]
async fn a_fan_out_wraps_each_frame_once_for_all_equal_transforms() {
    let marks = [Some(7), None, Some(8), Some(7), Some(7), Some(8)];
    let mut peers = marks.map(|mark| {
        let (mut near, far) = pair::<Text, Text>(64);
        mark.into_iter().for_each(|mark| near.set_outgoing_layer(Layer::transform(Marked(mark))));
        (near.split_with_outbox(OutboxConfig::default()), far.into_parts().0)
    });
    let broadcast = |packets: &Encoded<Text>| {
        peers
            .iter()
            .for_each(|((_, outbox), _)| _ = outbox.send_encoded(&packets.clone()).unwrap());
    };
    let mut packets = Encoded::new(&text("a")).unwrap();
    broadcast(&packets);
    packets.push(&text("b")).unwrap();
    broadcast(&packets);
    packets.clear();
    packets.push(&text("c")).unwrap();
    broadcast(&packets);
    assert_eq!(WRAPPED.load(Relaxed), 2 * 4);

    for (mark, (_, far)) in marks.iter().zip(&mut peers) {
        let frame = |letter| mark.iter().flat_map(|mark| [*mark, 3]).chain([0, 1, letter]);
        let expected: Vec<u8> = b"aabc".iter().copied().flat_map(frame).collect();
        let mut found = vec![0; expected.len()];
        far.read_exact(&mut found).await.unwrap();
        assert_eq!(found, expected);
    }
}

#[tokio::test]
async fn a_cipher_sees_neither_skipped_packets_nor_those_that_an_overflow_drops() {
    let (mut near, mut far) = pair::<Text, Text>(64);
    near.set_outgoing_layer(cipher(1));
    far.set_incoming_layer(cipher(1));
    let (_inbox, outbox) =
        near.split_with_outbox(OutboxConfig { limit: 12, lag: 2, ..OutboxConfig::default() });
    outbox.send(&text("dropped")).unwrap();
    assert_eq!(outbox.send_expendable(&text("x")).unwrap(), Sent::Skipped);
    assert_matches!(outbox.send(&text("too much")), Err(Error::Overflow { .. }));
    outbox.close_with(&[text("bye")]).unwrap();
    assert_eq!(receive_all(far).await, [text("bye")]);
}

#[tokio::test]
async fn no_last_words_follow_an_overflow_that_dropped_the_packet_before_a_switch() {
    for switch in [Step::Compress(1), Step::Encrypt(1)] {
        let (near, far) = pair::<Step, Step>(64);
        let (mut inbox, outbox) =
            near.split_with_outbox(OutboxConfig { limit: 20, ..OutboxConfig::default() });
        outbox.send(&switch).unwrap();
        outbox.set_layer(switch.layer().unwrap());
        assert_matches!(outbox.send(&Step::Data((0..30).collect())), Err(Error::Overflow { .. }));
        assert_matches!(outbox.close_with(&[Step::Data(vec![])]), Err(Error::Closed));
        assert_matches!(inbox.recv().await, Err(Error::Overflow { .. }));
        assert_eq!(receive_all(far).await, []);
    }
}

#[tokio::test]
async fn the_limit_counts_a_frame_as_it_inflates() {
    let (mut near, far) = pair::<Step, Step>(4096);
    let mut far = far.with_frame_limit(1000);
    near.set_outgoing_layer(Layer::zlib(0));
    far.set_incoming_layer(Layer::zlib(0));
    let mut rng = Rng::with_seed(0);
    let grows_when_compressed = Step::Data((0..997).map(|_| rng.u8(..)).collect());
    near.send(&grows_when_compressed).await.unwrap();
    near.send(&Step::Data(vec![0; 998])).await.unwrap();
    assert_eq!(far.recv().await.unwrap(), Some(grows_when_compressed));
    assert_matches!(far.recv().await, Err(Error::TooLarge { size: 1001, limit: 1000 }));
}
