//! The macros that mean something only with the feature `reflect`, and compile without it.

/// Says how the value of a codec converts to a type that the tools know, and back.
///
/// JSON and samples need this for a value that is neither derived nor built in. It expands to nothing
/// without the feature `reflect`, so a crate that only tests with `miaonet-tools` can have it too.
///
/// ```
/// use std::time::Duration;
///
/// struct Seconds; // a codec whose `Value` is `Duration`
///
/// miaonet_schema::reflect_as!(
///     Duration as u8, with Seconds,
///     |time| time.as_secs() as u8,
///     |seconds| Ok(Duration::from_secs(seconds.into()))
/// );
/// ```
///
/// The second closure may fail, with any error. For a type of your own, leave out `with Seconds,` and it
/// holds under every codec.
#[macro_export]
macro_rules! reflect_as {
    (@impl [$($generics:tt)*] $codec:ty, $type:ty, $as:ty, $to:expr, $from:expr) => {
        $crate::__private::if_reflect! {
            impl<$($generics)*> $crate::reflect::Reflect<'_, $codec> for $type {
                fn ty() -> $crate::reflect::Type {
                    $crate::reflect::Type::of::<$as>()
                }

                fn view(&self, look: $crate::reflect::Look<'_>) {
                    $crate::__private::StandIn::<Self, $as>::view(self, $to, look);
                }

                fn build(
                    source: $crate::reflect::Source<'_, '_>,
                ) -> ::core::result::Result<Self, $crate::reflect::Misfit> {
                    $crate::__private::StandIn::<Self, $as>::build(source, $from)
                }
            }
        }
    };
    ($type:ty as $as:ty, with $codec:ty, $to:expr, $from:expr $(,)?) => {
        $crate::reflect_as!(@impl [] $codec, $type, $as, $to, $from);
    };
    ($type:ty as $as:ty, $to:expr, $from:expr $(,)?) => {
        $crate::reflect_as!(@impl [AnyCodec] AnyCodec, $type, $as, $to, $from);
    };
}

/// Its items, which need the feature `reflect`.
#[cfg(feature = "reflect")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_reflect {
    ($($items:tt)*) => { $($items)* };
}

/// Nothing, since its items need the feature `reflect`.
#[cfg(not(feature = "reflect"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_reflect {
    ($($items:tt)*) => {};
}
