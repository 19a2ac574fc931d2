//! A MiaoNet client. [`Roster`] is its state, with no I/O, and [`Client`] runs it on a socket.
//!
//! ```no_run
//! use miaonet::client::{Client, Event};
//! use miaonet::protocol::{AreaMode, PlayerLocation};
//!
//! # async fn play() -> Result<(), miaonet::client::Error> {
//! let mut client = Client::connect("127.0.0.1:21473", "Madeline").await?;
//! client.move_to(PlayerLocation::new("Celeste/1-ForsakenCity", AreaMode::Normal, "1"))?;
//! client.say("Anyone here?")?;
//! while let Some(event) = client.next_event().await? {
//!     if let Event::Frame(player, frame) = event {
//!         println!("player {player} is at {:?}", frame.position);
//!     }
//! }
//! # Ok(())
//! # }
//! ```

mod error;
mod event;
mod handle;
pub(crate) mod handshake;
mod roster;

pub use self::error::{Error, Violation};
pub use self::event::Event;
pub use self::handle::Client;
pub use self::roster::{Player, Roster};
