//! Valid values of any derived type, drawn from its layout. `docs/samples.md` says what they reach.
//!
//! ```
//! use miaonet_schema::prelude::*;
//!
//! #[derive(Packet)]
//! struct Join {
//!     room: u32,
//!     #[packet(when = room == 4242, max = 8)]
//!     password: Option<String>,
//! }
//!
//! let joins: Vec<Join> = miaonet_tools::samples(1).take(50).collect();
//! assert!(joins.iter().all(|join| join.to_bytes().is_ok()));
//! assert!(joins.iter().any(|join| join.password.is_some()));
//! ```
//!
//! One walk, in `draw`, makes a value. It may be given a *wish*: an earlier value with parts changed
//! or made [`Value::Absent`], of which it keeps all that is valid. So meeting a condition (`steer`),
//! answering the encoder (`repair`) and shrinking each edit a value, and have it drawn again.

mod allowed;
mod chance;
mod command;
mod defeated;
mod draw;
mod evaluate;
#[cfg(feature = "arbitrary")]
mod fuzzing;
mod lists;
mod numbers;
mod record;
mod repair;
mod solve;
mod steer;
mod text;

pub use defeated::Defeated;
pub(crate) use draw::settled;
#[cfg(feature = "arbitrary")]
pub use fuzzing::{Valid, arbitrary};

use fastrand::Rng;
use miaonet_schema::reflect::{Reflect, Type, Value, from_value};
use miaonet_schema::{Encode, EncodeWith, Error};

use chance::Chance;
use draw::{Decks, Drawer, Lost};
use repair::Repairer;

use crate::twinned::Twinned;

/// How often the encoder may refuse one sample before the sampler gives up.
const MAX_REFUSALS: usize = 2000;

/// Endless values of `T` that encode. A seed always gives the same ones.
///
/// # Panics
/// The iterator panics with the words of [`Defeated`], if the type's hooks refuse all that it tries.
pub fn samples<T: Encode + for<'v> Reflect<'v>>(seed: u64) -> impl Iterator<Item = T> {
    samples_with(seed, ())
}

/// Like [`samples`], for a type with a context. The values encode in turn, starting with `context`.
///
/// # Panics
/// As for [`samples`].
pub fn samples_with<T, C>(seed: u64, context: C) -> impl Iterator<Item = T>
where
    T: EncodeWith<C> + for<'v> Reflect<'v>,
    C: Clone,
{
    let (mut sampler, mut context) = (Sampler::new(Type::of::<T>(), seed), Twinned::new(context));
    std::iter::repeat_with(move || {
        let sample = sampler.sample(|value| encodable(value, &mut context));
        sample.unwrap_or_else(|defeated| panic!("{defeated}"))
    })
}

/// The `T` that `value` stands for, if it encodes. Only then does `context` change.
fn encodable<T, C>(value: &Value, context: &mut Twinned<C>) -> Result<T, Error>
where
    T: EncodeWith<C> + for<'v> Reflect<'v>,
    C: Clone,
{
    let value: T = from_value(value)?;
    let encode = |context: &mut C| value.encode_with(&mut Vec::new(), context);
    if size_of::<C>() == 0 { encode(context.get_mut()) } else { context.try_change(encode) }?;
    Ok(value)
}

/// Draws the values of one type as [`Value`]s, which suits a type that borrows or is known only at
/// run time.
///
/// ```
/// use miaonet_schema::prelude::*;
/// use miaonet_schema::reflect::{Type, from_value};
/// use miaonet_tools::sample::Sampler;
///
/// #[derive(Packet)]
/// struct Say<'a>(#[packet(len = 3)] &'a str);
///
/// let mut sampler = Sampler::new(Type::of::<Say>(), 1);
/// let bytes = sampler.sample(|value| from_value::<Say>(value)?.to_bytes())?;
/// assert_eq!(bytes.len(), 3);
/// # Ok::<(), miaonet_tools::sample::Defeated>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sampler {
    ty: Type,
    rng: Rng,
    decks: Decks,
    /// How many samples have been asked for. The variants of the outermost type take turns.
    turn: usize,
}

impl Sampler {
    /// A sampler of `ty`. A seed always gives the same values.
    pub fn new(ty: Type, seed: u64) -> Self {
        Self { ty, rng: Rng::with_seed(seed), decks: Decks::new(), turn: 0 }
    }

    /// Draws a value that `encode` accepts, and returns what that made of it.
    ///
    /// Only hooks, and sizes that the layout cannot foresee, make it call `encode` again. A context
    /// should be copied for each call, and the copy kept on success.
    ///
    /// # Errors
    /// If it finds none of the variant whose turn it is. The next call goes on with the next variant.
    pub fn sample<R>(
        &mut self,
        encode: impl FnMut(&Value) -> Result<R, Error>,
    ) -> Result<R, Defeated> {
        let blank = match self.ty {
            Type::Derived(root) => {
                Value::Record(self.turn % root.variants().len().max(1), Vec::new())
            }
            _ => Value::Absent,
        };
        self.turn += 1;
        self.settle(blank, encode)
    }

    /// Draws a value that the Rust type can hold, but that often breaks a rule of the wire format: all
    /// its fields, or a few, are drawn with no regard to that.
    pub fn unchecked(&mut self) -> Value {
        let mut roll = |most| self.rng.u64(..=most);
        let mut drawer = Drawer::new(Chance::new(&mut roll), Some(&mut self.decks));
        drawer.lapses = Some(drawer.chance.pick(&[1, 3, 8]));
        drawer.root(self.ty, &Value::Absent)
    }

    /// Draws from `wish`, and repairs the value until `encode` accepts it.
    fn settle<R>(
        &mut self,
        mut wish: Value,
        mut encode: impl FnMut(&Value) -> Result<R, Error>,
    ) -> Result<R, Defeated> {
        let mut roll = |most| self.rng.u64(..=most);
        let mut drawer = Drawer::new(Chance::new(&mut roll), Some(&mut self.decks));
        let mut repairer = Repairer::new(self.ty);
        for _ in 0..MAX_REFUSALS {
            let value = drawer.root(self.ty, &wish);
            wish = match drawer.lost {
                Some(Lost::Foreign(foreign)) => return Err(Defeated::by_foreign(self.ty, foreign)),
                Some(Lost::TooLarge) => repair::blank(&wish),
                None => match encode(&value) {
                    Ok(encoded) => return Ok(encoded),
                    Err(error) => repairer.repair(value, error, &mut drawer),
                },
            };
        }
        Err(repairer.give_up())
    }
}
