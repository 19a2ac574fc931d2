//! The built-in types.

mod address;
mod array;
mod blob;
mod bytes;
mod encoding;
mod float;
mod last;
mod list;
mod map;
mod number;
mod option;
mod pointer;
mod sequence;
mod text;
mod tuple;

pub use last::Picked;
