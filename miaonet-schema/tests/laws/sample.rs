//! Random values that lean towards the edges, including many that must not encode.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::{BuildHasherDefault, DefaultHasher, Hash};
use std::marker::PhantomData;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::num::NonZero;
use std::rc::Rc;
use std::sync::Arc;

/// A hasher with no random seed, so that a failure repeats.
pub type Unseeded = BuildHasherDefault<DefaultHasher>;

pub struct Dice<'a> {
    /// Gives a number below its argument, which is at most 256.
    roll: &'a mut dyn FnMut(usize) -> usize,
    /// How many more items there may be, so that recursive values end.
    fuel: usize,
}

impl<'a> Dice<'a> {
    pub fn new(roll: &'a mut dyn FnMut(usize) -> usize) -> Self {
        Self { roll, fuel: 400 }
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[(self.roll)(choices.len())]
    }

    fn spend(&mut self, wanted: usize) -> usize {
        let granted = wanted.min(self.fuel);
        self.fuel -= granted;
        granted
    }

    /// Mostly tiny; now and then past where a varint widens, a `u8` ends or a vector path starts.
    fn len(&mut self) -> usize {
        let wanted = match (self.roll)(24) {
            23 => self.pick(&[16, 63, 64, 65, 127, 128, 255, 256]),
            22 => (self.roll)(12),
            roll => roll % 4,
        };
        self.spend(wanted)
    }

    fn bits(&mut self, width: u32) -> u128 {
        let power = 1u128 << (self.roll)(width as usize);
        match (self.roll)(12) {
            0..=5 => (self.roll)(4) as u128,
            6 => (self.roll)(256) as u128,
            7 => !((self.roll)(4) as u128),
            8 => power,
            9 => self.pick(&[power - 1, !power, power.wrapping_neg()]),
            _ => (0..width / 8).fold(0, |bits, _| bits << 8 | (self.roll)(256) as u128),
        }
    }

    fn items<T: Sample, C: FromIterator<T>>(&mut self) -> C {
        (0..self.len()).map(|_| T::sample(self)).collect()
    }
}

pub trait Sample: Sized {
    fn sample(dice: &mut Dice<'_>) -> Self;
}

macro_rules! samples {
    (|$dice:ident| $([$($generics:tt)*] $type:ty => $value:expr;)*) => {$(
        impl<$($generics)*> Sample for $type {
            fn sample($dice: &mut Dice<'_>) -> Self {
                $value
            }
        }
    )*};
}

macro_rules! integers {
    ($($type:ty)*) => {
        samples! { |dice| $(
            [] $type => dice.bits(Self::BITS) as Self;
            [] NonZero<$type> => Self::new(Sample::sample(dice)).unwrap_or(Self::MAX);
        )* }
    };
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

/// Terminators, padding, and characters that some encoding lacks, splits or maps one way only.
const CHARS: &[char] = &[
    'a',
    '\\',
    ' ',
    '\0',
    '\r',
    '\n',
    '\x1b',
    '\u{80}',
    'é',
    '¥',
    'ÿ',
    'Ā',
    '€',
    '‾',
    '猫',
    '表',
    'ｱ',
    '\u{e5e5}',
    '\u{feff}',
    '\u{fffd}',
    '😀',
    '\u{10ffff}',
];

samples! { |dice|
    [] bool => dice.pick(&[false, true]);
    [] char => dice.pick(CHARS);
    [] f32 => if bool::sample(dice) { Self::from_bits(u32::sample(dice)) } else { i8::sample(dice).into() };
    [] f64 => if bool::sample(dice) { Self::from_bits(u64::sample(dice)) } else { i8::sample(dice).into() };
    [] Ipv4Addr => u32::sample(dice).into();
    [] Ipv6Addr => u128::sample(dice).into();
    [] String => {
        let alphabet = &CHARS[..dice.pick(&[1, 1, 2, 6, 11, CHARS.len()])];
        (0..dice.len()).map(|_| dice.pick(alphabet)).collect()
    };
    [] Box<str> => String::sample(dice).into();
    [] Rc<str> => String::sample(dice).into();
    [] Arc<str> => String::sample(dice).into();
    [] bytes::Bytes => Vec::sample(dice).into();
    [] bytes::BytesMut => dice.items::<u8, _>();
    [T: Sample] Option<T> => (bool::sample(dice) && dice.spend(1) == 1).then(|| T::sample(dice));
    [T: Sample] Box<T> => T::sample(dice).into();
    [T: Sample] Rc<T> => T::sample(dice).into();
    [T: Sample] Arc<T> => T::sample(dice).into();
    [T: Sample] Vec<T> => dice.items();
    [T: Sample] VecDeque<T> => dice.items();
    [T: Sample] Box<[T]> => dice.items::<T, _>();
    [T: Sample] Rc<[T]> => dice.items();
    [T: Sample] Arc<[T]> => dice.items();
    [T: Sample + Ord] BTreeSet<T> => dice.items();
    [T: Sample + Eq + Hash] HashSet<T, Unseeded> => dice.items();
    [K: Sample + Ord, V: Sample] BTreeMap<K, V> => dice.items();
    [K: Sample + Eq + Hash, V: Sample] HashMap<K, V, Unseeded> => dice.items();
    [T: Sample, const N: usize] [T; N] => std::array::from_fn(|_| T::sample(dice));
    [A: Sample, B: Sample] (A, B) => (A::sample(dice), B::sample(dice));
}

samples! { |_dice|
    [] () => ();
    [T] PhantomData<T> => PhantomData;
}

#[cfg(feature = "compact_str")]
samples! { |dice| [] compact_str::CompactString => String::sample(dice).into(); }

#[cfg(feature = "indexmap")]
samples! { |dice|
    [T: Sample + Eq + Hash] indexmap::IndexSet<T> => dice.items();
    [K: Sample + Eq + Hash, V: Sample] indexmap::IndexMap<K, V> => dice.items();
}

#[cfg(feature = "uuid")]
samples! { |dice| [] uuid::Uuid => Self::from_u128(u128::sample(dice)); }

/// Implements [`Sample`] for a struct, or for an enum of unit and tuple variants.
macro_rules! derive_sample {
    (struct $name:ident ($($(#[$attr:meta])* $type:ty),* $(,)?)) => {
        derive_sample!($name: |dice| Self($(<$type>::sample(dice)),*));
    };
    (struct $name:ident { $($(#[$attr:meta])* $field:ident: $type:ty),* $(,)? }) => {
        derive_sample!($name: |dice| Self { $($field: <$type>::sample(dice)),* });
    };
    (enum $name:ident {
        $($(#[$attr:meta])* $variant:ident $(($($(#[$inner:meta])* $type:ty),* $(,)?))?),* $(,)?
    }) => {
        derive_sample!($name: |dice| dice.pick::<fn(&mut Dice<'_>) -> Self>(&[
            $(|_dice| Self::$variant $(($(<$type>::sample(_dice)),*))?),*
        ])(dice));
    };
    ($name:ident: |$dice:ident| $value:expr) => {
        impl Sample for $name {
            fn sample($dice: &mut Dice<'_>) -> Self {
                $value
            }
        }
    };
}

pub(crate) use derive_sample;
