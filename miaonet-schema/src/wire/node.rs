//! The traits between a field's attributes and its type.

use super::{Attrs, Done, Frame, Got, Mode, Reader, ScopeOf, Size, Takes, Writer};
use crate::Format;
use crate::layout::{Int, Shape, Source};
use crate::raw::Pod;
use core::marker::PhantomData;

/// The attributes of one value, with links to those of what it holds.
pub trait Node {
    /// The format of the derived type that the value is in.
    type Format: Format;
    /// The node of a container's items, or of a map's values.
    type Item: Node<Format = Self::Format>;
    type Key: Node<Format = Self::Format>;
    /// The attributes of what an `Option` holds.
    type Inner: Node<Format = Self::Format>;
    const ATTRS: Attrs;
}

pub type Context<N> = <<N as Node>::Format as Format>::Context;

/// The attributes `N`, on a value that uses its own codec and not a custom one.
pub struct Own<N>(PhantomData<N>);

impl<N: Node> Node for Own<N> {
    type Format = N::Format;
    type Item = N::Item;
    type Key = N::Key;
    type Inner = N::Inner;
    const ATTRS: Attrs = N::ATTRS;
}

/// No attributes, in the format `F`.
pub struct Plain<F>(PhantomData<F>);

impl<F: Format> Node for Plain<F> {
    type Format = F;
    type Item = Own<Self>;
    type Key = Own<Self>;
    type Inner = Self;
    const ATTRS: Attrs = Attrs { endian: Some(F::DEFAULTS.endian), ..Attrs::NONE };
}

/// Only the attributes that reach through the container `N`.
pub struct Inherited<N>(PhantomData<N>);

impl<N: Node> Node for Inherited<N> {
    type Format = N::Format;
    type Item = Own<Self>;
    type Key = Own<Self>;
    type Inner = Self;
    const ATTRS: Attrs = Attrs::NONE.within(&N::ATTRS);
}

/// The attributes of the `Option` `N`, less those that it uses itself.
pub struct InsideOption<N>(PhantomData<N>);

impl<N: Node> Node for InsideOption<N> {
    type Format = N::Format;
    type Item = N::Item;
    type Key = N::Key;
    type Inner = Self;
    const ATTRS: Attrs = N::ATTRS.inside_option();
}

/// What a type says of itself without looking into derived types, which may hold themselves.
#[derive(Clone, Copy)]
pub struct Info {
    pub takes: Takes,
    /// The prefix or tag that it starts with, for `none`.
    pub lead: Option<Source>,
    /// The region that its format puts around text or a list with no ending of its own.
    pub default_region: Option<Frame>,
    pub max_depth: Option<u32>,
    /// Whether it is itself a derived type.
    pub is_derived: bool,
}

impl Info {
    pub const fn taking(takes: Takes) -> Self {
        Self { takes, lead: None, default_region: None, max_depth: None, is_derived: false }
    }
}

/// Why some attributes do not suit a type.
pub type Fault = Option<&'static str>;

/// How many values convert at once.
pub struct Bulk<T> {
    pub(crate) pod: Pod<T>,
    pub(crate) form: BulkForm,
}

#[derive(Clone, Copy)]
pub(crate) enum BulkForm {
    /// They are stored as in memory, or with each number reversed.
    Copy { swap: bool },
    /// They are varints of 32 bits.
    Varint { zigzag: bool },
}

pub type NoArgs = Option<()>;

/// Encoding under the attributes `N`, but for those that [`Field`](super::Field) applies.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no wire format here",
    note = "add `#[derive(Packet)]` to it; if it is a parameter of a type in a list or pointer, name the field's type through a type alias"
)]
pub trait Put<N: Node>: Sized {
    /// What `args(…)` hands it. It gets `None` only if it takes none.
    type Args<'x>: Copy;
    const INFO: Info;
    const SIZE: Size;
    const FAULT: Fault = None;
    /// How it is stored, if it is just an integer. It then has `put_int` and `get_int`.
    const INTEGER: Option<Int> = None;
    const BULK: Option<Bulk<Self>> = None;

    fn put<M: Mode>(
        &self,
        w: &mut Writer<'_, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<Self::Args<'_>>,
    ) -> Done<M>;

    /// Writes it as `int`, and refuses if it is the `reserved` value.
    fn put_int<M: Mode>(&self, _: &mut Writer<'_, M>, _: Int, _reserved: Option<i128>) -> Done<M> {
        unreachable!("only a type with an INTEGER is written as one")
    }

    fn shape() -> Shape;
}

/// Compiles only if a field of type `T` can have the attributes `N`.
pub const fn has_wire_format<T: Get<'static, N>, N: Node>() {}

/// The type itself. If `OPEN` did not compile, the compiler says nothing more of this type.
pub trait Gate<const OPEN: bool> {
    type Value;
}

impl<T, const OPEN: bool> Gate<OPEN> for T {
    type Value = T;
}

/// Decoding under the attributes `N`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no wire format here",
    label = "cannot be encoded and decoded",
    note = "add `#[derive(Packet)]` to it, or give the field a codec with `#[packet(with = …)]` whose `Value` is this type",
    note = "of references, only `&str` and `&[u8]` can be decoded"
)]
pub trait Get<'de, N: Node>: Put<N> {
    fn get<M: Mode>(
        r: &mut Reader<'de, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<Self::Args<'_>>,
    ) -> Got<Self, M>;

    fn get_int<M: Mode>(_: &mut Reader<'de, M>, _: Int) -> Got<Self, M> {
        unreachable!("only a type with an INTEGER is read as one")
    }
}
