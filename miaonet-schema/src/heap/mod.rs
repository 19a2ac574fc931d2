//! What lies on the heap if there is one, and what stands in for it if not.

core::cfg_select! {
    feature = "alloc" => {
        pub(crate) use alloc::boxed::Box as Held;

        /// A user's words for an error: a `String` or, without the feature `alloc`, nothing.
        pub type Message = alloc::string::String;

        /// Where a [`Transform`](crate::Transform) writes: a `Vec<u8>` or, without the feature
        /// `alloc`, room on the stack with the same methods for appending.
        pub type Scratch<'a> = alloc::vec::Vec<u8>;

        /// Makes a value in its place on the heap, where `Held::new` would copy it there.
        #[inline(always)]
        pub(crate) fn hold<T>(make: impl FnOnce() -> T) -> Held<T> {
            Held::write(Held::new_uninit(), make())
        }

        pub(crate) fn message(words: impl core::fmt::Display) -> Message {
            alloc::string::ToString::to_string(&words)
        }
    }
    _ => {
        pub(crate) use absent::{Held, hold, message};
        pub use absent::{Message, Scratch};
    }
}

#[cfg(not(feature = "alloc"))]
mod absent;

/// Its items, if this crate has an allocator. The derive cannot see this crate's features.
#[cfg(feature = "alloc")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_alloc {
    ($($items:tt)*) => { $($items)* };
}

#[cfg(not(feature = "alloc"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_alloc {
    ($($items:tt)*) => {};
}
