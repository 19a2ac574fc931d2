//! The built-in types.

mod address;
mod array;
pub(crate) mod blob;
mod bytes;
mod list;
mod map;
mod number;
mod option;
mod pointer;
mod sequence;
mod text;
mod tuple;
