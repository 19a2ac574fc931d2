//! The lock against the bytes: wherever it passes an edit, the new declaration must read what the
//! old one writes, to the same values.
//!
//! A family is a declaration and some edits of it. Each member is tried against each other one, in
//! each of several surroundings, on seeded values.

mod edits;
mod values;

use std::collections::BTreeSet;
use std::fmt::Debug;

use miaonet_schema::WireRecord;
use miaonet_schema::prelude::*;
use miaonet_schema::reflect::Reflect;

/// How many values of each declaration are drawn.
const SAMPLES: usize = 300;

#[derive(Packet, Debug)]
struct Followed<T>(T, #[packet(when = remaining)] Option<u8>);

#[derive(Packet, Debug)]
struct Measured<T>(#[packet(len = u8)] T, u8);

/// A declaration in one surrounding, without its type.
struct Declared {
    source: &'static str,
    record: WireRecord,
    /// What `Debug` prints of a message.
    read: fn(&[u8]) -> Option<String>,
    /// Messages that it writes.
    samples: fn() -> BTreeSet<Vec<u8>>,
}

impl Declared {
    fn new<T>(source: &'static str) -> Self
    where
        T: Encode + for<'a> Decode<'a> + for<'a> Reflect<'a> + Debug,
    {
        let read = |bytes: &[u8]| T::decode(bytes).ok().map(|value| format!("{value:?}"));
        let samples = || {
            let values = miaonet_tools::samples::<T>(11).take(SAMPLES);
            values.map(|value| value.to_bytes().unwrap()).collect()
        };
        Self { source, record: WireRecord::of::<T>(), read, samples }
    }

    /// How `new` fails to read `bytes` as this does.
    fn disagreement(&self, new: &Self, bytes: &[u8]) -> Option<String> {
        let was = (self.read)(bytes).expect("what encodes, decodes");
        match (new.read)(bytes) {
            None => Some(format!("{was} is refused")),
            Some(now) if values::agree(&was, &now, new.source) => None,
            Some(now) => Some(format!("{was} is read as {now}")),
        }
    }
}

/// Each row is a test. Its members are in braces: types, which get the derives, and then any
/// other items in `with { … }`. The message is `P`.
macro_rules! families {
    ($($name:ident: $({ $($type:item)* } $(with { $($item:item)* })?),+;)*) => {$(
        #[test]
        #[allow(dead_code)]
        fn $name() {
            use $crate::differential::{Declared, Followed, Measured, check};
            check(&[$({
                $(#[derive(miaonet_schema::Packet, Debug)] $type)*
                $($($item)*)?
                let source = stringify!($($type)*);
                [
                    Declared::new::<P>(source),
                    Declared::new::<Followed<P>>(source),
                    Declared::new::<Measured<P>>(source),
                ]
            }),+]);
        }
    )*};
}
use families;

fn check(family: &[[Declared; 3]]) {
    let mut faults = Vec::new();
    let (mut passed, mut refuted) = (0, 0);
    for (index, member) in family.iter().enumerate() {
        for (surrounding, old) in member.iter().enumerate() {
            let samples = (old.samples)();
            assert!(samples.len() > 1, "too few values of {}", old.source);
            let stored: WireRecord = old.record.to_string().parse().unwrap();
            for (other, new) in family.iter().map(|member| &member[surrounding]).enumerate() {
                let breaks = stored.breaks(&new.record);
                assert_eq!(breaks, old.record.breaks(&new.record), "{stored}");
                assert!(other != index || breaks.is_empty(), "{breaks:?}\n{stored}");
                if !breaks.is_empty() && refuted > 0 {
                    continue;
                }
                let fault = samples.iter().find_map(|bytes| old.disagreement(new, bytes));
                match (breaks.is_empty(), fault) {
                    (true, None) => passed += usize::from(other != index),
                    (true, Some(fault)) => {
                        faults.push(format!("from {}\n  to {}\n{fault}", old.source, new.source));
                    }
                    (false, fault) => refuted += usize::from(fault.is_some()),
                }
            }
        }
    }
    assert!(
        faults.is_empty(),
        "the lock passes {} breaks:\n\n{}",
        faults.len(),
        faults.join("\n\n")
    );
    assert!(passed > 0 && refuted > 0, "a family needs both: {passed} pass and {refuted} break");
}
