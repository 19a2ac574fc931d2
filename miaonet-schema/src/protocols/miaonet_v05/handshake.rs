//! The four messages that open a connection.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::{Miao, NetMod, Version};
use crate::Packet;

/// The version declared here.
pub const VERSION: Version = Version { major: 0, minor: 5, build: 0 };

/// The version that a client speaks.
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq)]
#[packet(format = Miao)]
pub struct VersionCheck {
    /// It passes if its first two numbers are the server's.
    pub version: Version,
}

impl VersionCheck {
    /// What a server of this [`VERSION`] answers.
    pub fn reply(self) -> VersionReply {
        let accepted = (self.version.major, self.version.minor) == (VERSION.major, VERSION.minor);
        VersionReply { accepted, server_version: (!accepted).then_some(VERSION) }
    }
}

/// A client's first bytes: the protocol's magic, then its version. A development build starts
/// TLS between the two.
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq)]
#[packet(format = Miao, magic = b"\x06\x03\x00\x01\x04MiaoNet+\x02\x00\x02")]
pub struct ClientHello(pub VersionCheck);

/// The server's answer to a [`ClientHello`].
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq)]
#[packet(format = Miao)]
pub struct VersionReply {
    /// Whether the client may go on. If not, the server closes the connection.
    pub accepted: bool,
    /// The version that the client would need.
    #[packet(when = !accepted)]
    pub server_version: Option<Version>,
}

/// The language of a player's game.
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[packet(format = Miao)]
pub enum LanguageCode {
    /// Simplified Chinese.
    SimplifiedChinese,
    /// English.
    English,
    /// A value that this version does not know.
    #[packet(other)]
    Other(u8),
}

/// A login code or token. It is a live credential, so never log or store it.
#[derive(Packet, Clone, Default, PartialEq, Eq)]
#[packet(format = Miao)]
pub struct AuthData(pub Vec<u8>);

/// It shows none of the bytes.
impl fmt::Debug for AuthData {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AuthData").finish_non_exhaustive()
    }
}

/// A client's login, sent once its version has been accepted.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[packet(format = Miao, frame(len = u16))]
pub struct HandshakeData {
    /// The player's language.
    pub lang_code: LanguageCode,
    /// Whether `auth_data` is a new OAuth code, and not a token from an earlier login.
    pub is_authorize: bool,
    /// The code or token. A build for a private server sends an encoded `PlayerInfo`.
    pub auth_data: AuthData,
    /// The client's mods. The game sends none.
    pub net_mods: Vec<NetMod>,
}

/// How a login went.
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[packet(format = Miao)]
pub enum AuthResult {
    /// The client may play.
    Success,
    /// The account is banned.
    Suspended,
    /// The player must log in anew.
    LoginExpired,
    /// The server cannot read the token.
    InvalidTokenData,
    /// The server failed.
    InternalServerError,
    /// A value that this version does not know.
    #[packet(other)]
    Other(u8),
}

/// The server's answer to [`HandshakeData`].
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[packet(format = Miao, frame(len = u16))]
pub struct HandshakeAck {
    /// After anything but success, the server closes the connection.
    pub result: AuthResult,
    /// A token that replaces the one that the mod has saved, whichever server sends it.
    pub auth_data: Option<AuthData>,
    /// Why the client may not join, to be shown to the player.
    pub denied_reason: Option<String>,
}
