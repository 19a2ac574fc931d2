//! Turns declarations into subjects of the laws. The fuzz targets include this file too.

#![allow(dead_code, unused_imports, reason = "each list of specimens needs a part of it")]

pub use crate::oracle::Context;

use crate::oracle::{Subject, check_bytes, check_value, memory_allowed, with_peak_memory};
use crate::sampling::Sampled;
use miaonet_schema::prelude::*;
use miaonet_schema::reflect::{Reflect, Value, from_value};
use std::hash::{BuildHasherDefault, DefaultHasher};

/// A hasher with no random seed, so that a failure repeats.
pub type Unseeded = BuildHasherDefault<DefaultHasher>;

/// The laws, for one type.
pub struct Specimen {
    pub name: fn() -> &'static str,
    pub sampled: Sampled,
    /// Checks a value, and returns its bytes if it has any.
    pub check_value: fn(&Value) -> Option<Vec<u8>>,
    /// Checks some bytes, and returns whether they decode.
    pub check_bytes: fn(&[u8]) -> bool,
}

impl Specimen {
    pub const fn of<T: Subject<C> + for<'v> Reflect<'v>, C: Context>() -> Self {
        Self {
            name: std::any::type_name::<T>,
            sampled: Sampled::of::<T, C>(),
            check_value: |value| check_value(&from_value::<T>(value).unwrap()).ok(),
            check_bytes: |bytes| check_bytes::<T, C>(bytes).is_some(),
        }
    }

    /// For a type that may lose something: its bytes decode, and nothing more is lost on a second trip.
    pub const fn lossy<T: Subject<()> + for<'v> Reflect<'v>>() -> Self {
        Self {
            check_value: |value| {
                let value: T = from_value(value).unwrap();
                let bytes = value.to_bytes().ok()?;
                let settled =
                    T::decode(&bytes).unwrap_or_else(|error| panic!("{value:?}: {error}"));
                assert_eq!(check_value::<T, ()>(&settled).as_ref(), Ok(&bytes));
                Some(bytes)
            },
            ..Self::of::<T, ()>()
        }
    }

    /// For a type that may take all of its `max_memory` whatever its length.
    pub const fn inflating<T: Subject<()> + for<'v> Reflect<'v>>() -> Self {
        /// A `max_memory` of 64 KiB and the state of two inflaters, with room for vectors to double.
        const SPARE: u64 = 512 << 10;

        Self {
            check_bytes: |bytes| {
                let (outcome, peak) = with_peak_memory(|| T::decode(bytes));
                assert!(
                    peak <= SPARE + memory_allowed(bytes.len()),
                    "{bytes:02x?} took {peak} bytes"
                );
                let traced = miaonet_schema::Trace::of::<T, ()>(bytes, &mut ()).error;
                assert_eq!(traced.as_ref(), outcome.as_ref().err(), "{bytes:02x?}");
                // Fewer bytes earn less memory, so what was near the limit may not encode.
                outcome.inspect(|value| drop(check_value::<T, ()>(value))).is_ok()
            },
            ..Self::of::<T, ()>()
        }
    }
}

/// Declares types in a format, and lists them in a constant.
macro_rules! specimens {
    ($list:ident in $format:ty, $context:ty:
        $($(#[$($attr:tt)*])* $kind:ident $name:ident $body:tt $(;)?)*
    ) => {
        $(
            specimens!(@declare [#[packet(format = $format)] $(#[$($attr)*])* $kind $name] $body);
        )*
        pub const $list: &[Specimen] = &[$(Specimen::of::<$name, $context>()),*];
    };
    (@declare [$($head:tt)*] ($($fields:tt)*)) => {
        #[derive(Packet, Debug, PartialEq)] $($head)* ($($fields)*);
    };
    (@declare [$($head:tt)*] $body:tt) => {
        #[derive(Packet, Debug, PartialEq)] $($head)* $body
    };
}

pub(crate) use specimens;
