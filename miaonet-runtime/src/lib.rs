//! Moves packets over tokio.

#![forbid(unsafe_code)]
