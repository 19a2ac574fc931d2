//! Turns declarations into subjects of the laws. The fuzz targets include this file too.

use crate::oracle::{Context, Subject, check_bytes, check_value};
use crate::sample::{Dice, Sample};

/// The laws, for one type.
pub struct Specimen {
    pub name: fn() -> &'static str,
    /// Checks a random value, and returns its bytes if it has any.
    pub check_sample: fn(&mut Dice<'_>) -> Option<Vec<u8>>,
    /// Checks some bytes, and returns whether they decode.
    pub check_bytes: fn(&[u8]) -> bool,
}

impl Specimen {
    pub const fn of<T: Subject<C> + Sample, C: Context>() -> Self {
        Self {
            name: std::any::type_name::<T>,
            check_sample: |dice| check_value(&T::sample(dice)).ok(),
            check_bytes: |bytes| check_bytes::<T, C>(bytes).is_some(),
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
            derive_sample!($kind $name $body);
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
