//! The bundled protocols, against bytes from other implementations.

#[cfg(feature = "blockoffensive")]
mod blockoffensive;
mod json;
#[cfg(feature = "miaonet")]
mod miaonet;
#[cfg(feature = "miaonet_v05")]
mod miaonet_v05;
#[cfg(any(feature = "blockoffensive", feature = "miaonet"))]
mod reflected;
