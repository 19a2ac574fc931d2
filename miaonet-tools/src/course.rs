//! Follows a direction of a connection through the protocol's states, a message at a time.

use std::cell::OnceCell;

use miaonet_codegen::session::{Transition, Way};
use miaonet_schema::reflect::Value;
use miaonet_schema::{Explanation, stream};

use crate::root::{Boxed, Context, Root};
use crate::tools::choose;
use crate::twinned::Twinned;
use crate::{Error, Options, Side, Tools, protocol};

const DEFAULT_LIMIT: usize = 8 << 20;

/// Lower, since a message with no frame is decoded again each time that more of it comes.
const UNFRAMED_LIMIT: usize = 64 << 10;

/// A protocol, and what the options say about reading it.
pub(crate) struct Course<'a> {
    pub tools: &'a Tools,
    /// The state to start in, if one was asked for.
    pub start: Option<usize>,
    pub limit: Option<usize>,
}

/// One direction of a connection.
pub(crate) struct Speaker<'a> {
    course: &'a Course<'a>,
    pub way: Way,
    pub state: usize,
    /// It is made when it is first needed.
    context: Option<Twinned<Context>>,
}

/// Where a message ends.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    /// Where it says.
    Stream,
    /// With the bytes.
    Whole,
    /// Where it says if it has a frame, and otherwise with the bytes.
    Datagram,
}

/// An attempt to read a message.
pub(crate) struct Reading<'a> {
    pub root: &'a Root,
    /// The message, or all the bytes if its end is not known.
    pub bytes: &'a [u8],
    pub decoded: Result<Boxed<'a>, Fault>,
    /// The context from before it, if that was asked for and can have changed.
    before: Option<Context>,
    /// Whether `before` has since been used to decode it again.
    is_replayed: bool,
    value: OnceCell<Value>,
}

pub(crate) enum Fault {
    /// More bytes may mend it.
    Incomplete(miaonet_schema::Error),
    /// Its own bytes are wrong, and the next message starts after them.
    Skipped(miaonet_schema::Error),
    /// There is no telling where the next one starts.
    Malformed(miaonet_schema::Error),
    /// It is over this limit.
    TooLong(usize),
    /// Its type does not suit a stream.
    Endless,
}

impl Tools {
    pub(crate) fn course(&self, options: &Options) -> Result<Course<'_>, Error> {
        let states = || self.session.states.iter().map(|state| state.name).zip(0..);
        let start = match (&options.state, options.handshake) {
            (Some(name), _) => Some(choose("state", name, states().collect())?),
            (None, Some(_)) if states().count() == 1 => {
                return Err(Error::Usage(format!("{} has no handshake", self.name)));
            }
            (None, Some(side)) => self.first_state(side.sends()),
            (None, None) => None,
        };
        Ok(Course { tools: self, start, limit: options.limit.or(self.limit) })
    }

    /// The first state in which anything travels this way.
    pub(crate) fn first_state(&self, way: Way) -> Option<usize> {
        self.state_roots.iter().position(|roots| roots[way as usize].is_some())
    }
}

impl<'a> Course<'a> {
    pub fn speaker(&'a self, way: Way, state: usize) -> Speaker<'a> {
        Speaker { course: self, way, state, context: None }
    }

    /// The direction that the options pick, for a command that sees only one.
    pub fn lone_speaker(&'a self, options: &Options) -> Result<Speaker<'a>, Error> {
        let state = self.start.unwrap_or(self.tools.session.usual);
        let way = match (options.handshake.or(options.from), self.tools.state_roots[state]) {
            (Some(side), _) => side.sends(),
            (None, [None, _]) => Way::ToClient,
            (None, [up, down]) if down.is_none() || up == down => Way::ToServer,
            _ => {
                let text =
                    "each side sends a type of its own: pass `--from client` or `--from server`";
                return Err(Error::Usage(text.into()));
            }
        };
        Ok(self.speaker(way, state))
    }

    /// The size of the largest message that ends with its bytes.
    pub fn whole_limit(&self) -> usize {
        self.limit.unwrap_or(DEFAULT_LIMIT)
    }
}

impl<'a> Speaker<'a> {
    /// The type of its next message.
    pub fn root(&self) -> Result<&'a Root, Error> {
        let tools = self.course.tools;
        tools.root(self.state, self.way).ok_or_else(|| {
            let (side, state) = (Side::of(self.way).name(), tools.session.states[self.state].name);
            Error::Usage(format!("a {side} sends nothing in the state {state}"))
        })
    }

    pub fn context(&mut self) -> &mut Context {
        self.twinned().get_mut()
    }

    fn twinned(&mut self) -> &mut Twinned<Context> {
        let first = &self.course.tools.contexts[self.way as usize];
        self.context.get_or_insert_with(|| Twinned::new(first.clone()))
    }

    /// Frees the context.
    pub fn close(&mut self) {
        self.context = None;
    }

    /// Fills `out` with `value`. If that fails, the context is as it was.
    pub fn try_encode(
        &mut self,
        root: &Root,
        value: &Value,
        out: &mut Vec<u8>,
    ) -> Result<(), miaonet_schema::Error> {
        let mut encode = |context: &mut Context| {
            out.clear();
            (root.encode)(value, context, out)
        };
        if root.has_context { self.twinned().try_change(encode) } else { encode(self.context()) }
    }

    /// Reads the `root` at the front of `bytes`, which are not empty. If it `keeps_context`, the
    /// reading can be explained or [undone](Self::undo).
    pub fn read<'b>(
        &mut self,
        root: &'b Root,
        bytes: &'b [u8],
        extent: Extent,
        keeps_context: bool,
    ) -> Reading<'b> {
        let default = if root.is_framed() { DEFAULT_LIMIT } else { UNFRAMED_LIMIT };
        let limit = self.course.limit.unwrap_or(default);
        let before = (keeps_context && root.has_context).then(|| self.twinned().lend());
        let context = self.context();
        let mut rest = bytes;
        let is_whole = extent == Extent::Whole || extent == Extent::Datagram && !root.is_framed();
        let decoded = match root.scan {
            _ if is_whole => (root.decode)(bytes, context).map_err(Fault::Skipped),
            None => Err(Fault::Endless),
            Some(scan) => scan(&mut rest, limit, context).map_err(|error| match error {
                stream::Error::Truncated { cause, .. } => Fault::Incomplete(cause),
                stream::Error::TooLarge { limit, .. } => Fault::TooLong(limit),
                error if rest.len() < bytes.len() => Fault::Skipped(error.into()),
                error => Fault::Malformed(error.into()),
            }),
        };
        let bytes =
            if rest.len() < bytes.len() { &bytes[..bytes.len() - rest.len()] } else { bytes };
        Reading { root, bytes, decoded, before, is_replayed: false, value: OnceCell::new() }
    }

    /// Puts the context back as it was before `reading`.
    pub fn undo(&mut self, reading: &Reading<'_>) {
        if let Some(before) = &reading.before {
            self.context = Some(Twinned::new(before.clone()));
        }
    }

    /// Takes back the context that its latest `reading` kept, for the next one to use.
    pub fn recycle(&mut self, reading: &mut Reading<'_>) {
        let Some(mut copy) = reading.before.take() else { return };
        let is_equal = match reading.decoded {
            Ok(_) => reading.is_replayed || (reading.root.decode)(reading.bytes, &mut copy).is_ok(),
            // A frame does not touch the context until it is whole.
            Err(Fault::Incomplete(_)) => !reading.is_replayed,
            Err(_) => false,
        };
        if is_equal {
            self.twinned().give_back(copy);
        }
    }

    /// The transition that a message of this state sets off. Its value is asked for only if needed.
    pub fn transition<'v>(
        &self,
        root: &Root,
        value: impl Fn() -> Option<&'v Value>,
    ) -> Option<&'a Transition> {
        let variant = || Some(root.variant_of(value()?)?.name);
        let holds =
            |condition| value().is_some_and(|it| protocol::holds(condition, &root.table, it));
        self.course.tools.session.states[self.state].transitions.iter().find(|transition| {
            transition.sent == self.way
                && transition.variant.is_none_or(|name| variant() == Some(name))
                && transition.condition.as_ref().is_none_or(holds)
        })
    }

    /// Takes a transition, and says whether that was for this direction.
    pub fn follow(&mut self, transition: Option<&Transition>) -> bool {
        let own = transition.filter(|transition| self.way.is_among(transition.moves));
        self.state = own.map_or(self.state, |transition| transition.to);
        own.is_some()
    }
}

impl<'a> Reading<'a> {
    /// Decodes it again, to say what each byte means. A type with no context takes the `spare` one.
    pub fn explain(&mut self, spare: &mut Context) -> Explanation<'a> {
        self.is_replayed = true;
        (self.root.explain)(self.bytes, self.before.as_mut().unwrap_or(spare))
    }

    /// The message, if it decoded.
    pub fn value(&self) -> Option<&Value> {
        let decoded = self.decoded.as_ref().ok()?;
        Some(self.value.get_or_init(|| decoded.to_value()))
    }
}
