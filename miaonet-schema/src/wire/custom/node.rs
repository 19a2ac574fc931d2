//! Users' codecs and integers, as the engine calls them.

use super::*;
use crate::budget::{Budget, DEFAULT_MAX_MEMORY};
use crate::heap::Message;
#[cfg(feature = "alloc")]
use crate::layout::{Builder, Hook, Probed, Shape};
use crate::layout::{Int, IntForm, OwnInt};
use crate::wire::format::Format;
use crate::wire::node::nodes;
use crate::wire::*;
use core::any::type_name;
use core::marker::PhantomData;

/// A codec that takes no args, as one that takes none.
pub struct Argless<X>(PhantomData<X>);

impl<X: EncodeAs<C>, C> EncodeWithArgs<C> for Argless<X> {
    type Value = X::Value;
    type Args<'x> = ();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode(
        value: &X::Value,
        out: &mut Output<'_>,
        context: &mut C,
        (): (),
    ) -> Result<(), Error> {
        X::encode(value, out, context)
    }

    #[cfg(feature = "alloc")]
    fn layout() -> Option<layout::Type> {
        X::layout()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn identity<'x>() -> (&'static str, Option<Self::Args<'x>>) {
        (type_name::<X>(), Some(()))
    }
}

impl<'de, X: DecodeAs<'de, C>, C> DecodeWithArgs<'de, C> for Argless<X> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode(input: &mut Input<'de>, context: &mut C, (): ()) -> Result<X::Value, Error> {
        X::decode(input, context)
    }
}

/// The node of a field with the codec `X`.
pub type With<X, N> = Coded<X, N, <X as EncodeWithArgs<Context<N>>>::Value>;

nodes! {
    /// `V` is the codec's value. It is a parameter so that a `V` and an `Option<V>` can both have this.
    Coded<X, N, V> has N::ATTRS;
}

/// What `Debug` makes of a codec's value, if the derive could see that it has that.
type Show<V> = fn(&V) -> Option<Message>;

#[cfg_attr(not(debug_assertions), inline(always))]
fn own_args<'x, X: EncodeWithArgs<C>, C, S>(args: Option<(S, Option<X::Args<'x>>)>) -> X::Args<'x> {
    args.and_then(|args| args.1).or(X::identity().1).expect("a codec that takes args is given them")
}

impl<X: EncodeWithArgs<Context<N>, Value = V>, N: Node, V> Put<Coded<X, N, V>> for V {
    type Args<'x> = (Show<V>, Option<X::Args<'x>>);
    type Fallback = ();
    const INFO: Info = Info::taking(Takes::ARGS);
    const SIZE: Size = Size::UNKNOWN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put<M: Mode>(
        &self,
        w: &mut Writer<'_, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<Self::Args<'_>>,
    ) -> Done<M> {
        let defaults = const { &N::Format::DEFAULTS };
        w.lend(defaults.context.is_some(), defaults.max_memory, |out| {
            X::encode(self, out, scope.context, own_args::<X, _, _>(args))
        })
    }

    #[cfg(feature = "alloc")]
    fn shape(types: &mut Builder) -> Shape {
        Shape::Custom {
            codec: Hook { path: X::identity().0, text: N::ATTRS.with.unwrap_or_default() },
            value: types.resolve(&Probed::new::<V>(None)),
            layout: X::layout().map(|layout| (layout.define)(types)),
            args: N::ATTRS.arg_range(),
        }
    }
}

impl<'de, X: DecodeWithArgs<'de, Context<N>, Value = V>, N: Node, V> Get<'de, Coded<X, N, V>>
    for V
{
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get<M: Mode>(
        r: &mut Reader<'de, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<Self::Args<'_>>,
    ) -> Got<V, M> {
        let first_span = r.spans_so_far();
        let value = r.lend(const { N::Format::DEFAULTS.max_memory }, |input| {
            X::decode(input, scope.context, own_args::<X, _, _>(args))
        })?;
        r.note_codec(first_span, || args.and_then(|(show, _)| show(&value)));
        Ok(value)
    }
}

/// The integer that `T` stores.
pub const fn custom_int<T: CustomInt>() -> Int {
    fn decode<T: CustomInt>(bytes: &mut &[u8], budget: &mut Budget) -> Result<i128, Error> {
        let mut input = Input { reader: Reader::new(bytes), max_memory: DEFAULT_MAX_MEMORY };
        input.reader.budget = *budget;
        let outcome = T::decode(&mut input);
        input.reader.take_notes();
        (*bytes, *budget) = (&bytes[input.position()..], input.reader.budget);
        outcome
    }

    let own =
        &OwnInt { name: T::NAME, path: type_name::<T>, encode: T::encode, decode: decode::<T> };
    Int { form: IntForm::Custom(own), ..Int::signed(128) }
}
