//! Lets a [`Value`] be looked at like the value that it stands for.

use miaonet_schema::reflect::{Look, Part, Type, Value, View};

/// A value and its type. What does not suit its type is shown as skipped.
pub(super) struct Typed<'a>(pub Option<Type>, pub &'a Value);

impl Part for Typed<'_> {
    fn view(&self, look: Look<'_>) {
        let all = |types: &mut dyn Iterator<Item = Option<Type>>,
                   look: &mut dyn FnMut(&[&dyn Part])| {
            let parts: Vec<_> =
                types.zip(self.1.parts()).map(|(ty, part)| Typed(ty, part)).collect();
            look(&parts.iter().map(|part| part as _).collect::<Vec<_>>());
        };
        match (self.0, self.1) {
            (_, Value::Bool(bool)) => look(View::Bool(*bool)),
            (_, Value::Int(number)) => look(View::Int(*number)),
            (_, Value::Huge(number)) => look(View::Huge(*number)),
            (_, Value::F32(bits)) => look(View::F32(f32::from_bits(*bits))),
            (_, Value::F64(bits)) => look(View::F64(f64::from_bits(*bits))),
            (_, Value::Char(c)) => look(View::Char(*c)),
            (_, Value::Text(text)) => look(View::Text(text)),
            (_, Value::Bytes(bytes)) => look(View::Bytes(bytes)),
            (_, Value::Ipv4(address)) => look(View::Ipv4(*address)),
            (_, Value::Ipv6(address)) => look(View::Ipv6(*address)),
            (_, Value::Socket(address)) => look(View::Socket(*address)),
            (_, Value::Uuid(bytes)) => look(View::Uuid(*bytes)),
            (_, Value::Option(None)) => look(View::Option(None)),
            (Some(Type::Option(ty)), Value::Option(Some(inner))) => {
                look(View::Option(Some(&Typed(Some(ty()), inner))));
            }
            (Some(Type::List(ty, _) | Type::Set(ty)), Value::List(items) | Value::Set(items)) => {
                look(View::List(&|each| items.iter().for_each(|it| each(&Typed(Some(ty()), it)))));
            }
            (Some(Type::Map(key, value)), Value::Map(entries)) => look(View::Map(&|each| {
                for entry in entries {
                    each(&View::Tuple(&[
                        &Typed(Some(key()), &entry.0),
                        &Typed(Some(value()), &entry.1),
                    ]));
                }
            })),
            (Some(Type::Tuple(members)), Value::Tuple(_)) => {
                all(&mut members.iter().map(|ty| Some(ty())), &mut |parts| {
                    look(View::Tuple(parts))
                });
            }
            (Some(Type::Derived(of)), Value::Record(index, fields))
                if let Some(variant) = of.variants().nth(*index)
                    && variant.fields.len() == fields.len() =>
            {
                let mut types = variant.fields.iter().map(|field| field.ty.map(|ty| ty()));
                all(&mut types, &mut |parts| look(View::Record(of, *index, parts)));
            }
            _ => look(View::Skipped),
        }
    }
}
