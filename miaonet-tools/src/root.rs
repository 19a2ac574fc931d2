//! A derived type and a context with their Rust types erased, so that nothing else is generic.

use std::any::{Any, TypeId};

use miaonet_schema::layout::{self, Table, Variant};
use miaonet_schema::reflect::{self, Reflect, Value};
use miaonet_schema::stream::{self, Scanner};
use miaonet_schema::{
    DecodeWith, EncodeWith, Error, Explanation, Packet, Reborrow, Reference, explain_with,
    reference,
};

use crate::json;

/// A type that the tools take: any that derives `Packet` and has no `args`, with its format's context.
#[diagnostic::on_unimplemented(
    message = "the tools cannot take `{Self}` with the context `{C}`",
    note = "it must derive `Packet` and have no `args`; name a type that borrows with `'static`",
    note = "for a format with a `context`, start from `Protocol::with_context`"
)]
pub trait Inspect<C = ()>: Packet + 'static {
    #[doc(hidden)]
    type At<'a>: DecodeWith<'a, C> + EncodeWith<C> + Reflect<'a> + 'a;
}

#[diagnostic::do_not_recommend]
impl<C, T> Inspect<C> for T
where
    T: Packet
        + 'static
        + for<'a> Reborrow<'a, Type: DecodeWith<'a, C> + EncodeWith<C> + Reflect<'a> + 'a>,
{
    type At<'a> = <T as Reborrow<'a>>::Type;
}

/// What one direction of a connection knows.
pub(crate) struct Context(Box<dyn AnyContext>);

trait AnyContext: Any + Send + Sync {
    fn copy(&self) -> Context;
}

/// The context is kept in a scanner, since a scanner cannot borrow one.
impl<C: Clone + Send + Sync + 'static> AnyContext for Scanner<C> {
    fn copy(&self) -> Context {
        Context(Box::new(self.clone()))
    }
}

impl Context {
    pub fn new<C: Clone + Send + Sync + 'static>(context: C) -> Self {
        Self(Box::new(Scanner::with_context(context)))
    }

    fn scanner<C: 'static>(&mut self) -> &mut Scanner<C> {
        (&mut *self.0 as &mut dyn Any).downcast_mut().expect("a protocol has one type of context")
    }

    fn get<C: 'static>(&mut self) -> &mut C {
        self.scanner().context_mut()
    }
}

impl Clone for Context {
    fn clone(&self) -> Self {
        self.0.copy()
    }
}

/// A value that has been decoded.
pub(crate) trait Decoded<'a> {
    fn to_value(&self) -> Value;

    /// Appends `{"packet": …, "id": …, "value": …}`.
    fn write_json(&self, name: &str, out: &mut Vec<u8>) -> Result<(), json::Error>;
}

impl<'a, T: Reflect<'a>> Decoded<'a> for T {
    fn to_value(&self) -> Value {
        reflect::to_value(self)
    }

    fn write_json(&self, name: &str, out: &mut Vec<u8>) -> Result<(), json::Error> {
        json::write_message(self, name, out)
    }
}

pub(crate) type Boxed<'a> = Box<dyn Decoded<'a> + 'a>;

/// Takes the message at the front of some bytes, within a limit. It steps over a bad frame too.
type Scan = for<'a> fn(&mut &'a [u8], usize, &mut Context) -> Result<Boxed<'a>, stream::Error>;

/// A type that messages have.
#[derive(Clone)]
pub(crate) struct Root {
    pub id: TypeId,
    /// What JSON calls it, unless it is a registry.
    pub name: &'static str,
    pub layout: layout::Type,
    pub table: Table,
    pub ty: reflect::Type,
    pub has_context: bool,
    /// `None` if a stream could not tell where it ends.
    pub scan: Option<Scan>,
    pub decode: for<'a> fn(&'a [u8], &mut Context) -> Result<Boxed<'a>, Error>,
    pub explain: for<'a> fn(&'a [u8], &mut Context) -> Explanation<'a>,
    pub encode: fn(&Value, &mut Context, &mut Vec<u8>) -> Result<(), Error>,
    /// Starts a reference, or adds to one.
    pub document: fn(Option<Reference>) -> Reference,
}

impl Root {
    pub fn of<T: Inspect<C>, C: Clone + 'static>() -> Self {
        Self {
            id: TypeId::of::<T>(),
            name: T::NAME,
            layout: T::layout(),
            table: T::layout().table(),
            ty: reflect::Type::of::<T::At<'static>>(),
            has_context: T::HAS_CONTEXT,
            // In a constant, since a scanner does not compile for the other types.
            scan: const {
                let has_bytes = !matches!(T::FIXED_LEN, Some(0));
                let has_an_end = T::FRAMED || !T::OPEN_ENDED && !T::HAS_CONTEXT;
                if has_bytes && has_an_end { Some(scan::<T, C> as Scan) } else { None }
            },
            decode: |bytes, context| {
                Ok(Box::new(<T::At<'_>>::decode_with(bytes, context.get::<C>())?))
            },
            explain: |bytes, context| explain_with::<T::At<'_>, C>(bytes, context.get()),
            encode: |value, context, out| {
                reflect::from_value::<T::At<'_>>(value)?.encode_with(out, context.get::<C>())
            },
            document: |page| page.map_or_else(reference::<T>, Reference::and::<T>),
        }
    }

    pub fn is_framed(&self) -> bool {
        self.table.root().framed
    }

    /// Why it has no [`scan`](Self::scan).
    pub fn why_endless(&self) -> String {
        format!("a stream cannot tell where {} ends: give the type a `frame`", self.name)
    }

    pub fn variants(&self) -> &[Variant] {
        &self.table.root().variants
    }

    /// The variant of `value`, if this is an enum.
    pub fn variant_of(&self, value: &Value) -> Option<&Variant> {
        match value {
            Value::Record(index, _) => self.variants().get(*index),
            _ => None,
        }
    }
}

fn scan<'a, T: Inspect<C>, C: Clone + 'static>(
    input: &mut &'a [u8],
    limit: usize,
    context: &mut Context,
) -> Result<Boxed<'a>, stream::Error> {
    let scanner = context.scanner::<C>();
    scanner.set_limit(limit);
    match scanner.next_in_stream::<T::At<'a>, stream::Error>(input, true) {
        Ok(message) => Ok(Box::new(message.expect("the input is not empty"))),
        // Only now is a scanner made that skips, since it copies the context before every frame.
        Err(stream::Error::Malformed(cause)) if T::FRAMED => {
            let mut skipping = scanner.clone().skipping_malformed();
            let _ = skipping.next_in_stream::<T::At<'a>, stream::Error>(input, true);
            Err(stream::Error::Malformed(cause))
        }
        Err(error) => Err(error),
    }
}
