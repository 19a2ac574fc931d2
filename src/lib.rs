//! A MiaoNet server and client, and a packet inspector.
//!
//! MiaoNet 0.1.0 is a multiplayer protocol for the game Celeste. The [`server`] and the [`client`]
//! are each a state machine with no I/O, and a thin layer that joins it to a socket. The packets are
//! in [`protocol`].

#![forbid(unsafe_code)]

pub mod bots;
pub mod client;
mod command;
mod hooks;
pub mod inspect;
pub mod server;
mod text;

pub use miaonet_schema::protocols::miaonet as protocol;
pub use miaonet_tools::{Plain, resolve};

pub use self::command::{Command, CommandError, Target};
pub use self::text::Whereabouts;

// Runs the code in the manual. This package has all the crates and features that it uses.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    mod readme {}
    #[doc = include_str!("../miaonet-schema/manual/guide.md")]
    mod guide {}
    #[doc = include_str!("../miaonet-schema/manual/attributes.md")]
    mod attributes {}
    #[doc = include_str!("../miaonet-schema/manual/numbers.md")]
    mod numbers {}
    #[doc = include_str!("../miaonet-schema/manual/fields.md")]
    mod fields {}
    #[doc = include_str!("../miaonet-schema/manual/enums.md")]
    mod enums {}
    #[doc = include_str!("../miaonet-schema/manual/framing.md")]
    mod framing {}
    #[doc = include_str!("../miaonet-schema/manual/transforms.md")]
    mod transforms {}
    #[doc = include_str!("../miaonet-schema/manual/custom.md")]
    mod custom {}
    #[doc = include_str!("../miaonet-schema/manual/embedded.md")]
    mod embedded {}
    #[doc = include_str!("../miaonet-schema/manual/evolving.md")]
    mod evolving {}
    #[doc = include_str!("../docs/json.md")]
    mod json {}
    #[doc = include_str!("../docs/samples.md")]
    mod samples {}
    #[doc = include_str!("../docs/migrating.md")]
    mod migrating {}
    #[doc = include_str!("../docs/runtime.md")]
    mod runtime {}
    #[doc = include_str!("../docs/tools.md")]
    mod tools {}
    #[doc = include_str!("../docs/layers.md")]
    mod layers {}
    #[doc = include_str!("../docs/streams.md")]
    mod streams {}
}
