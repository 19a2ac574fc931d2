//! One interface to any type that is a whole message.

use miaonet_schema::prelude::*;
use miaonet_schema::reflect::{self, Reflect, Value};
use miaonet_schema::{Error, Explanation, explain_with, layout};
use std::marker::PhantomData;

/// A type that is a whole message, and inputs that were chosen for it.
pub struct Root {
    pub layout: layout::Type,
    pub ty: reflect::Type,
    /// Makes a codec with a fresh context.
    pub codec: fn() -> Box<dyn Codec>,
    /// Vectors, good and bad. The messages of each share a context.
    pub sessions: Vec<Vec<Vec<u8>>>,
    /// Small inputs that stand for far more memory than any language allows.
    pub bombs: Vec<Vec<u8>>,
}

/// A type's codec, and the context of one direction.
pub trait Codec {
    fn decode(&mut self, bytes: &[u8]) -> Result<Value, Error>;
    /// Also gives how many bytes it took.
    fn decode_prefix(&mut self, bytes: &[u8]) -> Result<(Value, usize), Error>;
    fn encode(&mut self, value: &Value) -> Result<Vec<u8>, Error>;
    fn explain<'de>(&mut self, bytes: &'de [u8]) -> Explanation<'de>;
    /// The value as the Rust type holds it, if it can: a map is in its own order, with each key once.
    fn held(&self, value: &Value) -> Option<Value>;
}

/// All that the corpus asks of a type.
pub trait Message<C>: EncodeWith<C> + for<'de> DecodeWith<'de, C> + for<'v> Reflect<'v> {}

impl<C, T> Message<C> for T where
    T: EncodeWith<C> + for<'de> DecodeWith<'de, C> + for<'v> Reflect<'v>
{
}

struct Typed<T, C>(C, PhantomData<T>);

impl<T: Message<C>, C> Codec for Typed<T, C> {
    fn decode(&mut self, bytes: &[u8]) -> Result<Value, Error> {
        T::decode_with(bytes, &mut self.0).map(|value| reflect::to_value(&value))
    }

    fn decode_prefix(&mut self, bytes: &[u8]) -> Result<(Value, usize), Error> {
        let (value, rest) = T::decode_prefix_with(bytes, &mut self.0)?;
        Ok((reflect::to_value(&value), bytes.len() - rest.len()))
    }

    fn encode(&mut self, value: &Value) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        reflect::from_value::<T>(value)?.encode_with(&mut bytes, &mut self.0)?;
        Ok(bytes)
    }

    fn explain<'de>(&mut self, bytes: &'de [u8]) -> Explanation<'de> {
        explain_with::<T, C>(bytes, &mut self.0)
    }

    fn held(&self, value: &Value) -> Option<Value> {
        reflect::from_value::<T>(value).ok().map(|value| reflect::to_value(&value))
    }
}

impl Root {
    pub fn of<T: Message<()> + 'static>() -> Self {
        Self::with_context::<T, ()>()
    }

    pub fn with_context<T: Message<C> + 'static, C: Default + 'static>() -> Self {
        Self {
            layout: T::layout(),
            ty: reflect::Type::of::<T>(),
            codec: || Box::new(Typed::<T, C>(C::default(), PhantomData)),
            sessions: Vec::new(),
            bombs: Vec::new(),
        }
    }

    /// Adds messages that each start from a fresh context.
    pub fn inputs(self, messages: impl IntoIterator<Item = Vec<u8>>) -> Self {
        self.sessions(messages.into_iter().map(|message| vec![message]))
    }

    /// Like [`inputs`](Self::inputs).
    pub fn hex(self, messages: &[&str]) -> Self {
        self.inputs(messages.iter().copied().map(crate::unhex))
    }

    pub fn sessions(mut self, sessions: impl IntoIterator<Item = Vec<Vec<u8>>>) -> Self {
        self.sessions.extend(sessions);
        self
    }

    pub fn bomb(mut self, bytes: Vec<u8>) -> Self {
        self.bombs.push(bytes);
        self
    }
}
