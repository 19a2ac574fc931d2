//! The bundled protocols, against bytes from other implementations.

mod json;
#[cfg(feature = "miaonet")]
mod miaonet;
