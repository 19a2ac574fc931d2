//! A protocol's defaults, and the context that its types see.

use super::Attrs;
use crate::layout::{Endian, Int, Source};
use crate::{budget, stack};
use core::marker::PhantomData;

/// A protocol's defaults. Implement it with [`#[derive(Format)]`](derive@crate::Format).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a format",
    note = "declare one with `#[derive(Format)] #[format(endian = little)] struct {Self};`"
)]
pub trait Format {
    /// The `context = …` type, or `()`.
    type Context;
    /// The integer type that holds the format's `tag`.
    type Id;
    #[doc(hidden)]
    const DEFAULTS: Defaults;
}

/// Lets a format take what it needs from the context `C`: all of it, or nothing.
#[diagnostic::on_unimplemented(
    message = "the format `{Self}` needs its own context, not `{C}`",
    note = "call `encode_with` or `decode_with` with the format's `context` type",
    note = "a type that holds this one needs a format with the same `context`"
)]
pub trait Uses<C>: Format {
    /// The context that this format's types see.
    fn narrow(context: &mut C) -> &mut Self::Context;
}

/// The integer type with this width and sign.
pub type IntegerOf<const BITS: u32, const SIGNED: bool> = <() as Integers<BITS, SIGNED>>::Type;

pub trait Integers<const BITS: u32, const SIGNED: bool> {
    type Type;
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl Integers<{ <$type>::BITS }, { <$type>::MIN != 0 }> for () {
            type Type = $type;
        }
    )*};
}

integers!(u8 u16 u32 u64 u128 i8 i16 i32 i64 i128);

/// What a format says.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Defaults {
    /// Whether a declaration said anything at all.
    pub stated: bool,
    /// Whether it named a format or a byte order.
    pub order_stated: bool,
    /// Gives the full name of the context.
    pub context: Option<fn() -> &'static str>,
    /// Whether the type that has it is a bit stream.
    pub bits: bool,
    pub endian: Endian,
    pub tag: Int,
    pub text: &'static Attrs,
    pub list: &'static Attrs,
    pub max_depth: Option<u32>,
    pub max_memory: usize,
    pub max_stack: usize,
}

impl Defaults {
    pub const UNSTATED: Self = Self {
        stated: false,
        order_stated: false,
        context: None,
        bits: false,
        endian: Endian::Little,
        tag: Int::unsigned(8),
        text: &Attrs { len: Some(Source::prefix(Int::VARINT)), ..Attrs::NONE },
        list: &Attrs { count: Some(Source::prefix(Int::VARINT)), ..Attrs::NONE },
        max_depth: None,
        max_memory: budget::DEFAULT_MAX_MEMORY,
        max_stack: stack::DEFAULT_MAX_STACK,
    };

    /// The context of a format that has none.
    #[inline]
    pub fn no_context<'a>() -> &'a mut () {
        crate::raw::unit()
    }
}

/// What stands around the outermost type: no defaults, and the caller's context.
pub struct Root<C>(PhantomData<C>);

/// The format of a type that names none.
pub type Unstated = Root<()>;

impl<C> Format for Root<C> {
    type Context = C;
    type Id = u8;
    const DEFAULTS: Defaults = Defaults::UNSTATED;
}

impl<C> Uses<C> for Unstated {
    #[inline]
    fn narrow(_: &mut C) -> &mut () {
        Defaults::no_context()
    }
}
