//! Binary protocols, declared on Rust types.
