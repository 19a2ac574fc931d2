//! The built-in types.

mod address;
mod array;
mod blob;
mod bytes;
#[cfg(feature = "alloc")]
mod c_string;
mod encoding;
mod float;
#[cfg(feature = "heapless")]
mod heapless;
mod last;
mod list;
#[cfg(feature = "alloc")]
mod map;
mod number;
mod option;
#[cfg(feature = "alloc")]
mod pointer;
mod reborrow;
mod sequence;
#[cfg(feature = "alloc")]
mod string;
mod text;
mod tuple;
#[cfg(feature = "alloc")]
mod vec;

pub use last::Picked;
