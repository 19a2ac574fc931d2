//! How a protocol's connections go, as data: ports, states, and the packets that change the state.
//!
//! The dissector and the capture reader follow the same rules:
//!
//! - Each direction of a connection has a state of its own. Both start in the first.
//! - A message is read as the [root](State::root) of its direction's state. If it decodes, the
//!   first of that state's transitions that it [matches](Transition) takes effect.
//! - A capture may lack the start of a connection, and UDP has none. If a direction that nothing
//!   has moved then fails to read its first message, it goes to [`Session::usual`] and tries again.

use miaonet_schema::Direction;
use miaonet_schema::layout::Type;

/// The ports and states of a protocol.
#[derive(Clone, Debug, Default)]
pub struct Session {
    /// The TCP ports that its servers listen on.
    pub tcp_ports: Vec<u16>,
    /// The same for UDP.
    pub udp_ports: Vec<u16>,
    /// The states. A connection starts in the first.
    pub states: Vec<State>,
    /// The index of the state that a connection spends most of its life in.
    pub usual: usize,
}

/// A part of a connection's life, such as its handshake.
#[derive(Clone, Debug)]
pub struct State {
    /// Its name.
    pub name: &'static str,
    /// What a client sends in it, if anything.
    pub to_server: Option<Type>,
    /// What a server sends in it, if anything.
    pub to_client: Option<Type>,
    /// The ways out of it.
    pub transitions: Vec<Transition>,
}

/// A packet that changes the state, from the next message on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transition {
    /// Which way the packet travels.
    pub sent: Way,
    /// The name of a variant of the root, or `None` for any message.
    pub variant: Option<&'static str>,
    /// What one of its fields must hold.
    pub condition: Option<Condition>,
    /// The directions that change their state.
    pub moves: Direction,
    /// The index of their new state.
    pub to: usize,
}

/// A field and its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    /// The names of the fields that lead to it, from the variant or else the root. As in an error's
    /// path, the only field of a tuple variant or a newtype is left out.
    pub path: Vec<&'static str>,
    /// An integer, the ID of an enum's variant, or 0 or 1 for a `bool`. An absent field has none.
    pub value: i128,
}

/// One direction of a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Way {
    /// From the client to the server.
    ToServer,
    /// From the server to the client.
    ToClient,
}

impl Session {
    /// One state, in which `root` travels both ways, and no port.
    pub fn of(root: Type) -> Self {
        let state = State { to_server: Some(root), to_client: Some(root), ..State::new("main") };
        Self { states: vec![state], ..Self::default() }
    }
}

impl State {
    /// A state in which nothing travels yet.
    pub const fn new(name: &'static str) -> Self {
        Self { name, to_server: None, to_client: None, transitions: Vec::new() }
    }

    /// The type of the messages that travel this way.
    pub const fn root(&self, way: Way) -> Option<Type> {
        match way {
            Way::ToServer => self.to_server,
            Way::ToClient => self.to_client,
        }
    }
}

impl Way {
    /// Both, in the order of `way as usize`.
    pub const BOTH: [Self; 2] = [Self::ToServer, Self::ToClient];

    /// The opposite direction.
    #[must_use]
    pub const fn back(self) -> Self {
        match self {
            Self::ToServer => Self::ToClient,
            Self::ToClient => Self::ToServer,
        }
    }

    /// Whether `directions` includes it.
    pub fn is_among(self, directions: Direction) -> bool {
        directions == Direction::Both || directions == self.into()
    }
}

impl From<Way> for Direction {
    fn from(way: Way) -> Self {
        match way {
            Way::ToServer => Self::ToServer,
            Way::ToClient => Self::ToClient,
        }
    }
}
