//! A second decoder, which knows a type only by its layout. Where it disagrees with the real one,
//! the layout is not the whole truth.

mod cursor;
mod expressions;
mod sequences;
mod shapes;
mod steps;

use cursor::Cursor;
use miaonet_schema::layout::Table;
use miaonet_schema::{Datum, ErrorKind, Role, Span, Trace};
use std::ops::Range;
use std::thread;

/// How a comparison that found no difference ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Agreement {
    /// Both read the same spans and values.
    Accepted,
    Refused,
    /// They agree as far as a hook, which only the real decoder can run.
    UpToHook,
    /// The real decoder ran into a limit on stack or memory, of which this one keeps no account.
    OverBudget,
}

/// Panics unless `table` reads `bytes` as the real decoder did in `trace`.
pub fn compare(table: &Table, bytes: &[u8], trace: &Trace) -> Agreement {
    use ErrorKind::{Overrun, StackLimit, TooDeep, TooMuchMemory, Truncated};

    let error = trace.error.as_ref();
    if matches!(error.map(|error| error.kind()), Some(StackLimit | TooMuchMemory(_))) {
        return Agreement::OverBudget;
    }
    let (outcome, reader) = match read(table, bytes, 4) {
        // The caller's stack is small on purpose.
        (Err(Stop::TooDeep), _) => thread::scope(|scope| {
            let roomy = thread::Builder::new().stack_size(64 << 20);
            roomy.spawn_scoped(scope, || read(table, bytes, 2048)).unwrap().join().unwrap()
        }),
        shallow => shallow,
    };
    let is_too_deep = matches!(error.map(|error| error.kind()), Some(TooDeep(_)));
    // The decoder refuses a range that is too long where it starts, and this reader where it ends.
    let is_too_long = matches!(error.map(|error| error.kind()), Some(Truncated { .. } | Overrun));
    let pieces = &reader.cursor.pieces;
    let (agrees, agreement) = match (&outcome, error) {
        (Ok(()), None) => (are_alike(pieces, &trace.spans, true), Agreement::Accepted),
        (Err(Stop::Hook), None) => (are_alike(pieces, &trace.spans, false), Agreement::UpToHook),
        (Err(Stop::Hook), Some(_)) => (true, Agreement::UpToHook),
        (Err(Stop::OverMaxDepth), _) if is_too_deep || is_too_long => (true, Agreement::Refused),
        (Err(Stop::OverMaxDepth), _) => {
            (reader.passed_a_hook && error.is_some(), Agreement::Refused)
        }
        _ if is_too_deep => (false, Agreement::Refused),
        (Ok(()), Some(_)) => (reader.passed_a_hook, Agreement::UpToHook),
        (Err(_), error) => (error.is_some(), Agreement::Refused),
    };
    let name = table.root().rust_name;
    assert!(
        agrees,
        "{name}, {bytes:02x?}\nby its layout: {outcome:?}, {pieces:?}\nin fact: {trace:?}"
    );
    agreement
}

fn read<'t>(table: &'t Table, bytes: &[u8], depth_left: usize) -> (Outcome<()>, Reader<'t>) {
    let cursor = Cursor::new(bytes.into());
    let levels = Levels { left: 128, is_stated: false };
    let mut reader = Reader { table, cursor, depth_left, levels, passed_a_hook: false };
    let outcome = reader.derived(table.root(), steps::Holder::default());
    (outcome.and_then(|_| require(reader.cursor.is_empty(), "bytes are left over")), reader)
}

struct Reader<'t> {
    table: &'t Table,
    cursor: Cursor,
    /// How many more derived types this thread's stack will hold.
    depth_left: usize,
    levels: Levels,
    /// Whether it went on past a hook that takes no bytes, but might have refused them.
    passed_a_hook: bool,
}

/// What is left of `max_depth`, and whether a type has set that.
#[derive(Clone, Copy)]
struct Levels {
    left: u32,
    is_stated: bool,
}

#[derive(Debug)]
enum Stop {
    Refused(#[expect(dead_code, reason = "it is for the failure's message")] &'static str),
    Hook,
    OverMaxDepth,
    TooDeep,
}

type Outcome<T> = Result<T, Stop>;

fn require(condition: bool, otherwise: &'static str) -> Outcome<()> {
    condition.then_some(()).ok_or(Stop::Refused(otherwise))
}

/// A decoded value, as far as expressions and keys can see it.
#[derive(Clone, Debug, PartialEq)]
enum Value {
    /// Also a `bool` or a `char`.
    Int(i128),
    /// A `u128` that no `i128` equals.
    Huge(u128),
    Float(f64),
    Text(String),
    /// Also an array, a tuple or an address, and a map as its pairs.
    List(Vec<Value>),
    Option(Option<Box<Value>>),
    /// A derived type: its ID if it is an enum, and its fields.
    Record(Option<i128>, Vec<Member>),
    /// What a hook made.
    Unknown,
}

#[derive(Clone, Debug, PartialEq)]
struct Member {
    index: usize,
    name: Option<&'static str>,
    value: Value,
}

/// This decoder's counterpart of a [`Span`].
#[derive(Debug)]
struct Piece {
    bits: Range<usize>,
    role: Role,
    datum: Datum,
    /// The innermost field with a name.
    field: Option<&'static str>,
    /// The names of its bits, if it is a set of flags.
    flags: Vec<(&'static str, u128)>,
    inner: Vec<Piece>,
}

/// Whether `pieces` say what `spans` do or, unless they `are_all`, what the first of those do.
fn are_alike(mut pieces: &[Piece], spans: &[Span], are_all: bool) -> bool {
    for span in spans {
        // A run of plain bytes is one span, and a piece for each byte.
        let run = (span.role, &span.value) == (Role::Value, &Datum::Bytes);
        let count = if run { span.bits.len() / 8 } else { 1 };
        let Some((own, rest)) = pieces.split_at_checked(count) else { return !are_all };
        let is_byte = |(piece, start): (&Piece, usize)| {
            piece.role == Role::Value && piece.bits == (start..start + 8)
        };
        let is_alike = match run {
            true => own.iter().zip(span.bits.clone().step_by(8)).all(is_byte),
            false => own[0].is_like(span, are_all),
        };
        if !is_alike {
            return false;
        }
        pieces = rest;
    }
    pieces.is_empty()
}

impl Piece {
    fn is_like(&self, span: &Span, is_whole: bool) -> bool {
        let datum = match &span.value {
            Datum::Flags(names, unnamed) => {
                let named = self.flags.iter().filter(|(name, _)| names.contains(name));
                let bits = named.fold(*unnamed, |bits, (_, flag)| bits | flag);
                i128::try_from(bits).map_or(Datum::Huge(bits), Datum::Int)
            }
            other => other.clone(),
        };
        let is_named = |name| span.path.contains(name) || span.path.contains('…');
        let inner = span.inner.as_ref().map_or(&[][..], |inner| &inner.spans);
        (&self.bits, self.role) == (&span.bits, span.role)
            // NaN does not equal itself.
            && (self.datum == datum || format!("{:?}", self.datum) == format!("{datum:?}"))
            && self.field.is_none_or(is_named)
            && are_alike(&self.inner, inner, is_whole)
    }
}
