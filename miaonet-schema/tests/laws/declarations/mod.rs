//! The derive works wherever Rust lets a type be declared, and adds no warning.

#![forbid(unsafe_code)]
#![deny(warnings, clippy::pedantic, clippy::nursery, rust_2018_idioms, unused_qualifications)]
#![deny(trivial_casts, trivial_numeric_casts, unused_lifetimes, unused_results)]

mod generics;
mod names;
mod places;
