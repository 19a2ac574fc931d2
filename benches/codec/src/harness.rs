//! Checks each contender, then times them all in interleaved rounds and keeps the minimum.

use crate::rng::Rng;
use miaonet_schema::prelude::*;
use std::fmt::Debug;
use std::hint::black_box;
use std::time::{Duration, Instant};

const SAMPLE: Duration = Duration::from_millis(1);

/// What the environment says of a run.
pub fn setting(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |value| value.parse().expect(name))
}

/// Whether the command line asks for the workload `name`. Its first argument is the table.
pub fn is_wanted(name: &str) -> bool {
    std::env::args().len() <= 2 || std::env::args().skip(2).any(|arg| arg == name)
}

pub trait Workload: Clone + Debug + 'static {
    const NAME: &str;
    const BATCH: usize = 256;

    fn generate(rng: &mut Rng) -> Self;

    /// `SCALE` makes a batch too long for the branch predictor to learn.
    fn batch() -> Vec<Self> {
        let mut rng = Rng::new(setting("SEED", 0x5eed) as u64);
        (0..Self::BATCH * setting("SCALE", 1)).map(|_| Self::generate(&mut rng)).collect()
    }
}

/// One contender's way to encode and decode the workload `W`.
pub trait Codec<W> {
    /// The contender's own message type; converting to it is not timed.
    type Message: From<W> + PartialEq + Debug + 'static;
    type Error: Debug;

    /// Appends to `out`.
    fn encode(message: &Self::Message, out: &mut Vec<u8>) -> Result<(), Self::Error>;
    fn decode(input: &[u8]) -> Result<Self::Message, Self::Error>;

    /// Whether `input` starts with a valid message.
    fn accepts(input: &[u8]) -> bool {
        Self::decode(input).is_ok()
    }
}

/// Our derive. It alone also checks that no bytes are left over.
pub struct Derived;

impl<W: Encode + for<'de> Decode<'de> + PartialEq + Debug + 'static> Codec<W> for Derived {
    type Message = W;
    type Error = miaonet_schema::Error;

    #[inline]
    fn encode(message: &W, out: &mut Vec<u8>) -> Result<(), Self::Error> {
        message.encode(out)
    }

    #[inline]
    fn decode(input: &[u8]) -> Result<W, Self::Error> {
        W::decode(input)
    }

    fn accepts(input: &[u8]) -> bool {
        W::decode_prefix(input).is_ok()
    }
}

/// What the hand-written contenders can fail with.
#[derive(Clone, Copy, Debug)]
pub enum Error {
    Truncated,
    Invalid,
    TooLong,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl From<bytes::TryGetError> for Error {
    fn from(_: bytes::TryGetError) -> Self {
        Self::Truncated
    }
}

/// Implements [`Codec`] for each workload from a pair of free functions.
macro_rules! hand_written {
    ($contender:ty { $($workload:ty => $encode:expr, $decode:expr;)* }) => {$(
        impl crate::harness::Codec<$workload> for $contender {
            type Message = $workload;
            type Error = crate::harness::Error;

            #[inline]
            fn encode(message: &$workload, out: &mut Vec<u8>) -> crate::harness::Result<()> {
                $encode(message, out)
            }

            #[inline]
            fn decode(input: &[u8]) -> crate::harness::Result<$workload> {
                $decode(input)
            }
        }
    )*};
}
pub(crate) use hand_written;

/// Things to time together, each under an operation and a contender.
#[derive(Default)]
pub struct Cases(Vec<Case>);

struct Case {
    key: (&'static str, &'static str),
    messages: usize,
    /// Runs the batch once.
    pass: Box<dyn FnMut()>,
}

impl Case {
    /// Nanoseconds per message over `passes` runs of the batch.
    fn sample(&mut self, passes: usize) -> f64 {
        let start = Instant::now();
        (0..passes).for_each(|_| (self.pass)());
        start.elapsed().as_nanos() as f64 / (passes * self.messages) as f64
    }

    fn passes_per_sample(&mut self) -> usize {
        let best = (0..5).map(|_| self.sample(2)).fold(f64::MAX, f64::min);
        (SAMPLE.as_nanos() as f64 / (best * self.messages as f64)).ceil() as usize
    }
}

impl Cases {
    pub fn add(
        &mut self,
        operation: &'static str,
        contender: &'static str,
        messages: usize,
        pass: impl FnMut() + 'static,
    ) {
        self.0.push(Case { key: (operation, contender), messages, pass: Box::new(pass) });
    }

    pub fn run(&mut self, rounds: usize) -> Times {
        let passes: Vec<_> = self.0.iter_mut().map(Case::passes_per_sample).collect();
        let mut best: Vec<_> = self.0.iter().map(|case| (case.key, f64::MAX)).collect();
        for _ in 0..setting("ROUNDS", rounds) {
            for ((case, &passes), (_, best)) in self.0.iter_mut().zip(&passes).zip(&mut best) {
                (case.pass)(); // Brings this contender's data back into cache.
                *best = best.min(case.sample(passes));
            }
        }
        if std::env::var_os("RAW").is_some() {
            for ((operation, contender), time) in &best {
                println!("{operation}\t{contender}\t{time}");
            }
        }
        Times(best)
    }
}

pub struct Times(Vec<((&'static str, &'static str), f64)>);

impl Times {
    /// The best nanoseconds per message of any of `contenders`, or infinity if none ran.
    pub fn best(&self, operation: &str, contenders: &[&str]) -> f64 {
        let theirs =
            self.0.iter().filter(|((op, name), _)| *op == operation && contenders.contains(name));
        theirs.map(|(_, time)| *time).fold(f64::INFINITY, f64::min)
    }
}

pub fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

/// The contenders on one workload. The first is the reference for the others' bytes.
pub struct Bench<W: 'static> {
    pub batch: &'static [W],
    pub wire: &'static [Vec<u8>],
    accepts: fn(&[u8]) -> bool,
    pub cases: Cases,
}

impl<W: Workload> Bench<W> {
    pub fn new<C: Codec<W> + 'static>(name: &'static str) -> Self {
        // Leaked so that borrowing decoders can be timed on the same bytes.
        let batch = W::batch().leak();
        let encode = |message: &W| {
            let mut out = Vec::new();
            C::encode(&message.clone().into(), &mut out).unwrap();
            out
        };
        let wire = batch.iter().map(encode).collect::<Vec<_>>().leak();
        Self { batch, wire, accepts: C::accepts, cases: Cases::default() }.add::<C>(name)
    }

    pub fn add<C: Codec<W> + 'static>(mut self, name: &'static str) -> Self {
        let messages: Vec<C::Message> = self.batch.iter().cloned().map(Into::into).collect();
        let mut out = Vec::new();
        for (message, bytes) in messages.iter().zip(self.wire) {
            C::encode(message, &mut out).unwrap();
            assert_eq!(&C::decode(bytes).unwrap(), message, "{name}: {}", W::NAME);
        }
        assert!(out == self.wire.concat(), "{name}: the bytes of {} differ", W::NAME);
        self.cases.add("encode", name, messages.len(), move || {
            out.clear();
            for message in &messages {
                black_box(&C::encode(black_box(message), black_box(&mut out)));
            }
        });
        self.time_decode("decode", name, C::decode)
    }

    /// Adds a decoder whose output prints like `W` but may hold another string type.
    pub fn add_decoder<T: Debug, E: Debug>(
        self,
        operation: &'static str,
        name: &'static str,
        decode: impl Fn(&'static [u8]) -> Result<T, E> + 'static,
    ) -> Self {
        for (bytes, value) in self.wire.iter().zip(self.batch) {
            assert_eq!(format!("{:?}", decode(bytes).unwrap()), format!("{value:?}"), "{name}");
        }
        self.time_decode(operation, name, decode)
    }

    /// Asserts that `C` and the reference accept the same cut and corrupted messages, so that no
    /// speed comes from a skipped check. Not for peers that abort on a large count.
    pub fn check_validation<C: Codec<W>>(self) -> Self {
        let mut rng = Rng::new(1);
        for bytes in self.wire.iter().cycle().take(4096) {
            let mut corrupt = bytes.clone();
            corrupt[rng.range(0, bytes.len() - 1)] = rng.range(0, 255) as u8;
            for input in [&corrupt, &bytes[..rng.range(0, bytes.len() - 1)]] {
                assert_eq!(C::accepts(input), (self.accepts)(input), "{}: {input:02x?}", W::NAME);
            }
        }
        self
    }

    pub fn time_decode<T>(
        mut self,
        operation: &'static str,
        name: &'static str,
        decode: impl Fn(&'static [u8]) -> T + 'static,
    ) -> Self {
        let wire = self.wire;
        self.cases.add(operation, name, wire.len(), move || {
            for bytes in wire {
                black_box(&decode(black_box(bytes)));
            }
        });
        self
    }
}
