//! A MiaoNet server. [`Server`] is its rules, and [`Host`] runs them on a socket.
//!
//! ```
//! use miaonet::client::Client;
//! use miaonet::server::{Config, Host};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let listener = miaonet_runtime::listen("127.0.0.1:0".parse()?)?;
//! let address = listener.local_addr()?;
//! let host = Host::new(Config::default())?;
//! tokio::spawn(host.serve(listener, std::future::pending()));
//!
//! let client = Client::connect(address, "Madeline").await?;
//! assert_eq!(client.roster().channels()[0].name, "main");
//! # Ok(())
//! # }
//! ```

mod config;
pub mod console;
mod executor;
mod host;
mod metrics;
mod rules;
mod sizes;

pub use self::config::{Caps, Config, ConfigError, DEFAULT_METRICS_PORT, Rate, Rates, Times};
pub use self::executor::executor;
pub use self::host::Host;
pub use self::rules::{Admitted, Denial, FLOOD_WARNING, Outlet, Player, Server};
