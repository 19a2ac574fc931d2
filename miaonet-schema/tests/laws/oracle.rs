//! The laws, as assertions on any value and on any bytes. The fuzz targets include this file too.

#[path = "interpreter/mod.rs"]
pub mod interpreter;

use bytes::BytesMut;
use miaonet_schema::__private::{decode_fast, encode_fast, measure};
use miaonet_schema::layout::{Order, Shape, Step, Table};
use miaonet_schema::prelude::*;
use miaonet_schema::{Error, ErrorKind, Trace};
use std::any::TypeId;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Debug;

/// A context, as it is at the start of a connection.
pub trait Context: Default {
    /// Whether all that decodes must encode.
    const ALWAYS_ENCODES: bool = true;

    /// `encoded_len`, which needs a type with no context.
    fn measure<T: EncodeWith<Self>>(_: &T) -> Option<Result<usize, Error>> {
        None
    }

    /// The same, as an optimized build tries it first.
    fn measure_fast<T: EncodeWith<Self>>(_: &T) -> Option<usize> {
        None
    }
}

impl Context for () {
    fn measure<T: EncodeWith<()>>(value: &T) -> Option<Result<usize, Error>> {
        Some(value.encoded_len())
    }

    fn measure_fast<T: EncodeWith<()>>(value: &T) -> Option<usize> {
        measure(value)
    }
}

pub trait Subject<C>:
    EncodeWith<C> + for<'de> DecodeWith<'de, C> + PartialEq + Debug + 'static
{
}

impl<C, T: EncodeWith<C> + for<'de> DecodeWith<'de, C> + PartialEq + Debug + 'static> Subject<C>
    for T
{
}

/// The most memory that decoding `len` bytes may hold at once, if no item is far bigger in memory.
pub fn memory_allowed(len: usize) -> u64 {
    4096 + 512 * len as u64
}

/// What `run` returns, and the most bytes that it had allocated at once.
pub fn with_peak_memory<T>(run: impl FnOnce() -> T) -> (T, u64) {
    let mut outcome = None;
    let peak = allocation_counter::measure(|| outcome = Some(run())).bytes_max;
    (outcome.unwrap(), peak)
}

/// If `value` encodes, its bytes decode to it, and no part of them decodes to anything.
pub fn check_value<T: Subject<C>, C: Context>(value: &T) -> Result<Vec<u8>, Error> {
    let bytes = encode_every_way(value)?;
    let back = T::decode_with(&bytes, &mut C::default())
        .unwrap_or_else(|error| panic!("{value:?} gave {bytes:02x?}, which is refused: {error}"));
    assert!(is_same(&back, value), "{value:?}: {back:?}");
    let mut again = Vec::new();
    back.encode_with(&mut again, &mut C::default()).unwrap();
    // A hash map may come back in another order, and only then may its bytes.
    let is_reordered = || format!("{back:?}") != format!("{value:?}") && holds_keys::<T>();
    let is_permuted = || is_reordered() && sorted(&again) == sorted(&bytes);
    assert!(again == bytes || is_permuted(), "{value:?}: {bytes:02x?}, then {again:02x?}");
    check_whole::<T, C>(&bytes);
    Ok(bytes)
}

/// Any bytes give a value or an error within a bound on memory, and such a value encodes.
pub fn check_bytes<T: Subject<C>, C: Context>(bytes: &[u8]) -> Option<T> {
    let decode = |bytes: &[u8]| T::decode_with(bytes, &mut C::default());
    let (outcome, peak) = with_peak_memory(|| decode(bytes));
    assert!(peak <= memory_allowed(bytes.len()), "{bytes:02x?} took {peak} bytes of memory");
    let trace = Trace::of::<T, C>(bytes, &mut C::default());
    assert_eq!(trace.error.as_ref(), outcome.as_ref().err(), "{bytes:02x?}");
    match outcome {
        Ok(value) => {
            check_whole::<T, C>(bytes);
            if let Err(error) = check_value(&value) {
                assert!(!C::ALWAYS_ENCODES, "{bytes:02x?} gave {value:?}, but: {error}");
            }
            Some(value)
        }
        Err(error) => {
            check_other_decoders::<T, C>(bytes, &trace);
            assert!(error.offset() <= bytes.len() && !error.path().is_empty(), "{error}");
            if let Some(needed) = error.needed() {
                let too_few = vec![0; needed.checked_sub(1).unwrap().min(256)];
                assert!(decode(&[bytes, &too_few].concat()).is_err(), "{bytes:02x?}: {error}");
            }
            None
        }
    }
}

/// Buffers with no room, just enough and plenty take different paths, which must agree.
fn encode_every_way<T: Subject<C>, C: Context>(value: &T) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let outcome = value.encode_with(&mut bytes, &mut C::default());
    assert!(outcome.is_ok() || bytes.is_empty(), "{value:?} left {bytes:02x?}");
    for room in [bytes.len() / 2, bytes.len(), bytes.len() + 64] {
        let mut out = BytesMut::with_capacity(1 + room);
        out.extend_from_slice(&[0xaa]);
        assert_eq!(value.encode_with(&mut out, &mut C::default()), outcome, "{value:?}");
        assert_eq!((out[0], &out[1..]), (0xaa, &bytes[..]), "{value:?}");

        let mut out = vec![0xaa; room];
        let written =
            value.encode_to_slice_with(&mut out, &mut C::default()).map(|len| &out[..len]);
        if outcome.is_ok() && room < bytes.len() {
            assert_eq!(written.unwrap_err().kind(), &ErrorKind::BufferFull, "{value:?}");
        } else {
            assert_eq!(written, outcome.clone().map(|()| &bytes[..]), "{value:?}");
        }

        // The fast encoder may give up, but then writes nothing.
        let mut out = Vec::with_capacity(1 + room);
        out.push(0xaa);
        let is_done =
            !T::HAS_CONTEXT && encode_fast::<T, T, C>(value, &mut out, &mut C::default()).is_ok();
        assert!(!is_done || outcome.is_ok(), "only the fast encoder takes {value:?}");
        assert_eq!(
            (out[0], &out[1..]),
            (0xaa, if is_done { &bytes[..] } else { &[] }),
            "{value:?}"
        );
    }
    if let Some(len) = C::measure(value) {
        assert_eq!(len, outcome.clone().map(|()| bytes.len()), "{value:?}");
    }
    if let Some(len) = C::measure_fast(value) {
        assert_eq!(Ok(len), outcome.clone().map(|()| bytes.len()), "{value:?}");
    }
    outcome.map(|()| bytes)
}

/// What must be true of bytes that decode.
fn check_whole<T: Subject<C>, C: Context>(bytes: &[u8]) {
    assert!(T::FIXED_LEN.is_none_or(|len| len == bytes.len()), "{bytes:02x?}");
    let trace = Trace::of::<T, C>(bytes, &mut C::default());
    let covered = trace.spans.last().map_or(0, |span| span.bits.end);
    assert_eq!((&trace.error, covered), (&None, 8 * bytes.len()), "{bytes:02x?}");
    check_other_decoders::<T, C>(bytes, &trace);

    let rest_of = |bytes: &[u8]| {
        T::decode_prefix_with(bytes, &mut C::default()).map(|(_, rest)| rest.to_vec())
    };
    if !T::OPEN_ENDED {
        assert_eq!(rest_of(&[bytes, &[0xff; 9]].concat()), Ok(vec![0xff; 9]), "{bytes:02x?}");
    }
    for missing in (1..=bytes.len()).step_by(1 + bytes.len() / 12) {
        let needed = rest_of(&bytes[..bytes.len() - missing]).err().and_then(|cut| cut.needed());
        assert!(
            needed.map_or(T::OPEN_ENDED, |needed| (1..=missing).contains(&needed)),
            "{bytes:02x?} less {missing} needs {needed:?}"
        );
    }
}

/// The layout reads what the real decoder did in `trace`. So does the fast decoder, which a debug
/// build never calls, unless it gives up.
fn check_other_decoders<T: Subject<C>, C: Context>(bytes: &[u8], trace: &Trace) {
    with_table::<T, _>(|table| interpreter::compare(table, bytes, trace));
    if T::HAS_CONTEXT {
        return;
    }
    for whole in [true, false] {
        let (context, mut rest) = (&mut C::default(), bytes);
        let Some(fast) = decode_fast::<T, C>(bytes, context, whole, &mut rest) else { continue };
        let traced = Trace::of_prefix::<T, C>(bytes, context);
        assert_eq!((traced.error, traced.len), (None, bytes.len() - rest.len()), "{bytes:02x?}");
        assert!(!whole || trace.error.is_none(), "only the fast decoder takes {bytes:02x?}");
        let (value, _) = T::decode_prefix_with(bytes, context).unwrap();
        assert!(is_same(&fast, &value), "{bytes:02x?} gave {fast:?} and {value:?}");
    }
}

/// NaN does not equal itself.
fn is_same<T: PartialEq + Debug>(a: &T, b: &T) -> bool {
    a == b || format!("{a:?}") == format!("{b:?}")
}

fn with_table<T: Packet + 'static, R>(read: impl FnOnce(&Table) -> R) -> R {
    thread_local!(static TABLES: RefCell<BTreeMap<TypeId, Table>> = RefCell::default());

    TABLES.with_borrow_mut(|tables| {
        read(tables.entry(TypeId::of::<T>()).or_insert_with(|| T::layout().table()))
    })
}

/// Whether there is a hashed map or set anywhere in a `T`.
fn holds_keys<T: Packet + 'static>() -> bool {
    fn is_keyed(shape: &Shape) -> bool {
        matches!(shape, Shape::List { order: Order::Hashed, .. })
            || shape.children().iter().any(is_keyed)
    }

    with_table::<T, _>(|table| {
        let variants = table.types.iter().flat_map(|of| &of.variants).map(|variant| &variant.steps);
        let mut steps = table.types.iter().map(|of| &of.steps).chain(variants).flatten();
        steps.any(|step| matches!(step, Step::Field(field) if is_keyed(&field.shape)))
    })
}

fn sorted(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes.sort_unstable();
    bytes
}
