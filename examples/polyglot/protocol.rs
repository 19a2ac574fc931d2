//! The one declaration that the server and all three clients speak.

use miaonet_schema::prelude::*;

#[derive(Format)]
#[format(endian = big, text(len = u8), list(count = u8))]
struct Scoreboard;

/// What a client asks.
#[derive(Packet, Debug, PartialEq)]
#[packet(format = Scoreboard, frame(len = u16))]
pub enum Request {
    /// Records a score, if it is the player's best.
    Submit(Entry),
    /// Asks for the best players.
    Top {
        /// How many, at most.
        #[packet(min = 1, max = 10)]
        count: u8,
    },
}

/// The server's answer to each request.
#[derive(Packet, Debug, PartialEq)]
#[packet(format = Scoreboard, frame(len = u16))]
pub enum Reply {
    /// Where the player now stands.
    Ranked {
        /// The best is 1. A player who is not on the board has none.
        #[packet(none = 0)]
        rank: Option<u8>,
    },
    /// The best players, from the top.
    Board {
        /// One for each player.
        entries: Vec<Entry>,
    },
}

/// A player's score.
#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(format = Scoreboard)]
pub struct Entry {
    /// The player's name.
    #[packet(min = 1, max = 32)]
    pub name: String,
    /// More is better.
    #[packet(repr = varint)]
    pub score: u32,
}
