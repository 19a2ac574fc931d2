//! Samples that a fuzzer steers.

use arbitrary::{Arbitrary, Unstructured};
use miaonet_schema::reflect::{Reflect, Type, Value};
use miaonet_schema::{Encode, Error};

use super::chance::Chance;
use super::draw::Drawer;
use super::{Sampler, encodable};
use crate::twinned::Twinned;

/// A `T` that encodes, as the input of a fuzz target.
///
/// ```
/// use arbitrary::Unstructured;
/// use miaonet_schema::prelude::*;
/// use miaonet_tools::sample::Valid;
///
/// #[derive(Packet)]
/// struct Frame(bool, #[packet(when = _0)] Option<u8>);
///
/// let Valid::<Frame>(frame) = Unstructured::new(b"any bytes").arbitrary()?;
/// assert!(frame.to_bytes().is_ok());
/// # Ok::<(), arbitrary::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Valid<T>(pub T);

impl<T: Encode + for<'v> Reflect<'v>> Arbitrary<'_> for Valid<T> {
    fn arbitrary(data: &mut Unstructured<'_>) -> arbitrary::Result<Self> {
        arbitrary(data).map(Self)
    }
}

/// A `T` that encodes, with its choices made by `data`. Little data gives a small value.
///
/// # Errors
/// If the type's hooks refuse all that is tried.
pub fn arbitrary<T: Encode + for<'v> Reflect<'v>>(
    data: &mut Unstructured<'_>,
) -> arbitrary::Result<T> {
    Sampler::sample_from(Type::of::<T>(), data, |value| encodable(value, &mut Twinned::new(())))
}

impl Sampler {
    /// Like [`sample`](Self::sample), with the choices made by `data`.
    ///
    /// # Errors
    /// If the type's hooks refuse all that is tried.
    pub fn sample_from<R>(
        ty: Type,
        data: &mut Unstructured<'_>,
        encode: impl FnMut(&Value) -> Result<R, Error>,
    ) -> arbitrary::Result<R> {
        let wish = drawn(ty, data, false);
        // Repairs have their own choices, since data that has run out always makes the same.
        let mut sampler = Self::new(ty, data.arbitrary::<u16>()?.into());
        sampler.settle(wish, encode).map_err(|_| arbitrary::Error::IncorrectFormat)
    }

    /// Like [`unchecked`](Self::unchecked), with the choices made by `data`.
    pub fn unchecked_from(ty: Type, data: &mut Unstructured<'_>) -> Value {
        drawn(ty, data, true)
    }
}

fn drawn(ty: Type, data: &mut Unstructured<'_>, has_lapses: bool) -> Value {
    let mut roll = |most| data.int_in_range(0..=most).unwrap_or(0);
    let mut drawer = Drawer::new(Chance::new(&mut roll), None);
    drawer.lapses = has_lapses.then_some(8);
    drawer.root(ty, &Value::Absent)
}
