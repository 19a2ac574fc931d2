//! What the lists of specimens need, in place of the module of this name in the laws' tests.

use crate::root::{Message, Root};
use std::any::TypeId;
use std::hash::{BuildHasherDefault, DefaultHasher};

pub type Unseeded = BuildHasherDefault<DefaultHasher>;

#[expect(dead_code, reason = "the lists implement it for the laws' tests")]
pub trait Context {
    const ALWAYS_ENCODES: bool = true;
}

pub struct Specimen {
    pub id: TypeId,
    root: fn() -> Root,
}

impl Specimen {
    pub const fn of<T: Message<C> + 'static, C: Default + 'static>() -> Self {
        Self { id: TypeId::of::<T>(), root: Root::with_context::<T, C> }
    }

    pub const fn lossy<T: Message<()> + 'static>() -> Self {
        Self::of::<T, ()>()
    }

    pub const fn inflating<T: Message<()> + 'static>() -> Self {
        Self::of::<T, ()>()
    }

    pub fn root(&self) -> Root {
        (self.root)()
    }
}

/// Declares types in a format, and lists them in a constant.
macro_rules! specimens {
    ($list:ident in $format:ty, $context:ty: $($(#[$($attr:tt)*])* $kind:ident $name:ident $body:tt $(;)?)*) => {
        $(specimens!(@declare [#[packet(format = $format)] $(#[$($attr)*])* $kind $name] $body);)*
        pub const $list: &[Specimen] = &[$(Specimen::of::<$name, $context>()),*];
    };
    (@declare [$($head:tt)*] ($($fields:tt)*)) => { #[derive(Packet, Debug, PartialEq)] $($head)* ($($fields)*); };
    (@declare [$($head:tt)*] $body:tt) => { #[derive(Packet, Debug, PartialEq)] $($head)* $body };
}

pub(crate) use specimens;
