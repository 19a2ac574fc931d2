//! The attribute language, by example: a declaration, a value, and its bytes.

mod bits;
mod containers;
mod enums;
mod expressions;
mod fields;
mod frames;
mod registry;
mod support;
mod text;
