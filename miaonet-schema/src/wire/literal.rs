//! The constants and fields in an expression, as the layout has them.

use super::packet::EncodeWith;
use super::{Node, Operand, Put};
use crate::layout::{Builder, Constant, Literal, Probed};
use alloc::string::String;
use alloc::vec::Vec;
use bitflags::Flags;
use core::hash::{Hash, Hasher};

/// The type of a field with the node `N`.
pub fn probed_field<T: Put<N>, N: Node>(types: &mut Builder) -> Probed {
    Probed::new::<T>(Some(T::describe(types).value_type()))
}

pub(super) fn integer(number: impl Operand) -> Literal {
    number
        .wide()
        .0
        .map_or_else(|| Literal::Encoded(number.bits().to_be_bytes().into()), Literal::Int)
}

pub(super) fn named_flags<T: Flags<Bits: Operand>>() -> Vec<(&'static str, u128)> {
    let bits = |flags: &T| u128::try_from(flags.bits().wide().0?).ok();
    let named = T::FLAGS.iter().filter(|flag| flag.is_named());
    named.filter_map(|flag| Some((flag.name(), bits(flag.value())?))).collect()
}

pub(super) fn encoded(value: &impl EncodeWith<()>) -> Option<Literal> {
    let mut bytes = Vec::new();
    value.encode_with(&mut bytes, &mut ()).ok().map(|()| Literal::Encoded(bytes))
}

/// What `value` feeds a hasher, with lengths and discriminants alike on every machine.
pub(super) fn hashed(value: &impl Hash) -> Vec<u8> {
    struct Transcript(Vec<u8>);

    impl Hasher for Transcript {
        fn write(&mut self, bytes: &[u8]) {
            self.0.extend(bytes);
        }

        fn write_usize(&mut self, number: usize) {
            self.write(&(number as u64).to_le_bytes());
        }

        fn finish(&self) -> u64 {
            0
        }
    }

    let mut transcript = Transcript(Vec::new());
    value.hash(&mut transcript);
    transcript.0
}

#[doc(hidden)]
impl Constant {
    pub fn new(
        text: &'static str,
        value: Option<Literal>,
        debug: Option<String>,
        hashed: Option<Vec<u8>>,
    ) -> Self {
        let hashed = hashed.filter(|_| debug.is_none()).map(Literal::Hashed);
        let value = value.or(hashed).unwrap_or(Literal::Unknown);
        Self { text, debug: debug.filter(|_| !matches!(value, Literal::Int(_))), value }
    }
}

/// The [`Leaf`](crate::layout::syntax::Leaf) of a constant, in a type whose plain node is `$node`.
#[doc(hidden)]
#[macro_export]
macro_rules! __constant_leaf {
    ($text:expr, $constant:expr, $node:ty, $types:expr) => {
        match &$constant {
            __value => {
                let __probe = $crate::__private::Probe::of(__value).under::<$node>();
                let __literal = (__probe.number(__value))
                    .or_else(|| __probe.bits(__value))
                    .or_else(|| __probe.variant(__value))
                    .or_else(|| __probe.float(__value))
                    .or_else(|| __probe.text(__value))
                    .or_else(|| __probe.bytes(__value))
                    .or_else(|| __probe.encoded(__value));
                let (__debug, __hashed) = (__probe.debug(__value), __probe.hashed(__value));
                $crate::__private::syntax::Leaf::Const(
                    $crate::__private::Constant::new($text, __literal, __debug, __hashed),
                    $crate::__private::Some(__probe.probed(__probe.value_type($types))),
                )
            }
        }
    };
}
