//! Complete protocols, each behind the feature of its name and declared with the public API alone.

#[cfg(feature = "blockoffensive")]
pub mod blockoffensive;
#[cfg(feature = "serde")]
pub mod json;
#[cfg(feature = "miaonet")]
pub mod miaonet;
#[cfg(feature = "miaonet_v05")]
pub mod miaonet_v05;
