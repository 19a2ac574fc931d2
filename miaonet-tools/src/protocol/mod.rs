//! What a user says of a protocol.

mod trigger;

use std::any::TypeId;
use std::marker::PhantomData;

use miaonet_codegen::Language;
use miaonet_codegen::session::{Session, State, Way};

pub use self::trigger::Trigger;
pub(crate) use self::trigger::holds;
use crate::root::{Context, Inspect, Root};
use crate::{Error, Tools};

/// A protocol: its types, its ports and, if it has them, its states and contexts.
///
/// ```no_run
/// # use miaonet_schema::prelude::*;
/// # #[derive(Packet)] struct Hello(u8);
/// # #[derive(Packet)] struct Chat(String);
/// fn main() -> std::process::ExitCode {
///     miaonet_tools::Protocol::of::<Chat>("chat").and::<Hello>().port(7000).main()
/// }
/// ```
///
/// A type that borrows is named with `'static`, as in `Chat<'static>`. `C` is the type of the context.
#[must_use]
pub struct Protocol<C = ()> {
    tools: Tools,
    /// Each way out of a state, and the name of the state that it leads to. With no trigger, any
    /// message moves its own direction.
    exits: Vec<(usize, Option<Trigger>, &'static str)>,
    context: PhantomData<C>,
}

impl Protocol {
    /// A protocol in which `T` travels both ways. `name` is that of the generated code.
    pub fn of<T: Inspect>(name: &'static str) -> Self {
        Self::new(name).both_ways::<T>()
    }

    /// A protocol with no types yet.
    pub fn new(name: &'static str) -> Self {
        Self::with_context(name, ())
    }
}

impl<C: Clone + Send + Sync + 'static> Protocol<C> {
    /// A protocol with no types yet, whose format has a `context`. Each direction of each connection
    /// starts with a copy of this one, and keeps it through all states.
    pub fn with_context(name: &'static str, context: C) -> Self {
        Self::with_contexts(name, context.clone(), context)
    }

    /// Like [`with_context`](Self::with_context), where the two directions start differently.
    pub fn with_contexts(name: &'static str, to_server: C, to_client: C) -> Self {
        let tools = Tools {
            name,
            title: Some(format!("{name} reference")),
            roots: Vec::new(),
            session: Session::default(),
            state_roots: Vec::new(),
            contexts: [to_server, to_client].map(Context::new),
            hooks: Vec::new(),
            limit: None,
        };
        Self { tools, exits: Vec::new(), context: PhantomData }
    }

    /// Adds a type for `--type` to pick, which the reference and the generated code have too.
    pub fn and<T: Inspect<C>>(mut self) -> Self {
        self.root::<T>();
        self
    }

    /// Gives `T` another name in JSON and on the command line. A registry's packets keep their own.
    pub fn named<T: Inspect<C>>(mut self, name: &'static str) -> Self {
        let index = self.root::<T>();
        self.tools.roots[index].name = name;
        self
    }

    /// Adds a port that servers listen on, for both TCP and UDP.
    pub fn port(self, port: u16) -> Self {
        self.tcp_port(port).udp_port(port)
    }

    /// Adds a port for TCP alone.
    pub fn tcp_port(mut self, port: u16) -> Self {
        self.tools.session.tcp_ports.push(port);
        self
    }

    /// Adds a port for UDP alone.
    pub fn udp_port(mut self, port: u16) -> Self {
        self.tools.session.udp_ports.push(port);
        self
    }

    /// Starts a state, which the calls after this one describe.
    ///
    /// A connection begins in the first. The last is the usual one, which is assumed of hex and of
    /// a capture that lacks the beginning.
    pub fn state(mut self, name: &'static str) -> Self {
        self.push_state(name);
        self
    }

    /// Says what a client sends in this state.
    pub fn to_server<T: Inspect<C>>(self) -> Self {
        self.travels::<T>(Way::ToServer)
    }

    /// Says what a server sends in this state.
    pub fn to_client<T: Inspect<C>>(self) -> Self {
        self.travels::<T>(Way::ToClient)
    }

    /// Says what both send in this state.
    pub fn both_ways<T: Inspect<C>>(self) -> Self {
        self.to_server::<T>().to_client::<T>()
    }

    /// Says that each side sends one message in this state, and then goes on to the state `next`.
    pub fn then(self, next: &'static str) -> Self {
        self.exit(None, next)
    }

    /// Says that a packet moves the connection from this state to `next`. It is given by its name,
    /// or as a [`Trigger`]. The first that matches counts.
    pub fn after(self, packet: impl Into<Trigger>, next: &'static str) -> Self {
        self.exit(Some(packet.into()), next)
    }

    /// Sets the size of the largest message. The default is 8 MiB, but 64 KiB for a type with no
    /// `frame` in a stream.
    pub fn limit(mut self, bytes: usize) -> Self {
        self.tools.limit = Some(bytes);
        self
    }

    /// Sets the heading of the reference.
    pub fn titled(mut self, title: impl Into<String>) -> Self {
        self.tools.title = Some(title.into());
        self
    }

    /// Gives `generate` a filled-in hooks file, to write in place of the stub.
    pub fn hooks(mut self, language: Language, source: impl Into<String>) -> Self {
        self.tools.hooks.push((language, source.into()));
        self
    }

    /// The commands, as functions.
    ///
    /// # Errors
    /// If it names a state, a packet or a field that it does not have, or if nothing travels in it.
    pub fn tools(self) -> Result<Tools, Error> {
        let Self { mut tools, exits, .. } = self;
        let fault = |cause| Error::Protocol { name: tools.name, cause };
        if !tools.state_roots.iter().flatten().any(Option::is_some) {
            return Err(fault("nothing travels in it: call `to_server` or `to_client`".into()));
        }
        let names: Vec<_> = tools.session.states.iter().map(|state| state.name).collect();
        if let Some((_, name)) =
            names.iter().enumerate().find(|(at, name)| names[..*at].contains(name))
        {
            return Err(fault(format!("it has two states named {name}")));
        }
        for (from, trigger, next) in exits {
            let to = names.iter().position(|name| *name == next);
            let to = to.ok_or_else(|| fault(format!("it has no state named {next}")))?;
            let roots = tools.state_roots[from].map(|index| Some(&tools.roots[index?]));
            let transitions = trigger::transitions(trigger.as_ref(), roots, to)
                .map_err(|cause| fault(format!("in the state {}, {cause}", names[from])))?;
            tools.session.states[from].transitions.extend(transitions);
        }
        Ok(tools)
    }

    fn root<T: Inspect<C>>(&mut self) -> usize {
        let roots = &mut self.tools.roots;
        roots.iter().position(|root| root.id == TypeId::of::<T>()).unwrap_or_else(|| {
            roots.push(Root::of::<T, C>());
            roots.len() - 1
        })
    }

    fn push_state(&mut self, name: &'static str) {
        self.tools.session.usual = self.tools.session.states.len();
        self.tools.session.states.push(State::new(name));
        self.tools.state_roots.push([None; 2]);
    }

    /// The state that is being described.
    fn current(&mut self) -> usize {
        if self.tools.session.states.is_empty() {
            self.push_state("main");
        }
        self.tools.session.usual
    }

    fn travels<T: Inspect<C>>(mut self, way: Way) -> Self {
        let (root, current) = (self.root::<T>(), self.current());
        self.tools.state_roots[current][way as usize] = Some(root);
        let state = &mut self.tools.session.states[current];
        *[&mut state.to_server, &mut state.to_client][way as usize] = Some(T::layout());
        self
    }

    fn exit(mut self, trigger: Option<Trigger>, next: &'static str) -> Self {
        let current = self.current();
        self.exits.push((current, trigger, next));
        self
    }
}
