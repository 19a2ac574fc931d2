//! Sends each shape to its rule.

use super::body::Body;
use super::build::new;
use crate::plan::{Expr, Ty};
use miaonet_schema::layout::{Repr, Shape};

/// What the holder of a value says about it.
#[derive(Clone, Copy, Default)]
pub struct Told {
    /// What replaces a newtype's own integer.
    pub repr: Option<Repr>,
    /// The number that means `None`, which its first integer may not be.
    pub reserved: Option<i128>,
    /// Whether writing must give the value as it will decode, since an expression looks at it.
    pub settles: bool,
}

impl Told {
    /// What holds for its parts too.
    pub fn inner(self) -> Self {
        Self { settles: self.settles, ..Self::default() }
    }
}

impl<'t> Body<'_, 't> {
    /// Reads a value or, if it is handed one, writes that. It returns the value either way.
    pub fn shape(&mut self, shape: &'t Shape, value: Option<&Expr>, mut told: Told) -> Expr {
        told.settles &= self.shared.facts.is_lossy(shape);
        match shape {
            Shape::Int(_) | Shape::NonZero(_) | Shape::Char(_) | Shape::Bool { .. } => {
                self.integer(shape, value, told)
            }
            Shape::Float(int, bounds) => self.plain_float(*int, *bounds, value),
            Shape::Scaled { bits, repr, wrapping, bounds } => {
                self.scaled_float(*bits, *repr, *wrapping, *bounds, value)
            }
            Shape::Address(address, endian) => self.address(*address, *endian, value),
            Shape::Text { encoding, ending, bounds, max_utf16 } => {
                self.text(*encoding, *ending, *bounds, *max_utf16, value)
            }
            Shape::List { .. } => self.list(shape, value, told),
            Shape::Array(len, item) => self.array(*len, item, value, told),
            Shape::Tuple(members) => self.tuple(members, value, told),
            Shape::Option(presence, inner) => self.option(*presence, inner, value, told),
            Shape::Defaulted { presence, default, ignorable, inner } => {
                self.defaulted(*presence, (*default, *ignorable), inner, value, told)
            }
            Shape::Pointer(inner) => self.descended(shape.nests() && told.repr.is_none(), |body| {
                body.shape(inner, value, told)
            }),
            Shape::Region { len, pad, inner } => {
                let may_seal = self.shared.facts.may_seal(inner);
                self.region(*len, *pad, may_seal, |body| {
                    body.shape(inner, value, Told { reserved: None, ..told })
                })
            }
            Shape::Delimited(until, inner) => self.delimited(*until, inner, value, told),
            Shape::Transformed { kind, by, zeros, inner, .. } => {
                self.transformed((*kind, *by, *zeros), inner, value, told)
            }
            Shape::Aligned(align, inner) => {
                self.aligned(*align, |body| body.shape(inner, value, told))
            }
            Shape::Magic(magic, inner) => {
                self.magic(*magic);
                self.shape(inner, value, told)
            }
            Shape::Derived { of, tag, repr, args } => {
                self.derived(*of, *tag, args, value, Told { repr: told.repr.or(*repr), ..told })
            }
            Shape::Custom { .. } => {
                let read = self.codec(shape, value);
                self.note_coded(&read);
                value.cloned().unwrap_or(read)
            }
            unknown => self.refuse(format!("the shape {unknown:?}"), Ty::Bool),
        }
    }

    /// A number of bits that no value of a field at hand is shorter than.
    pub fn least_bits(&self, shape: &Shape) -> usize {
        super::facts::least_bits(self.shared.table, shape, self.scope.of.bits.is_some())
    }

    fn tuple(&mut self, members: &'t [Shape], value: Option<&Expr>, told: Told) -> Expr {
        let types: Vec<_> = members.iter().map(|member| self.shared.ty_of(member)).collect();
        let value = value.map(|value| self.named(value.clone()));
        let parts = members.iter().zip(&types).enumerate().map(|(index, (member, ty))| {
            let (name, own) =
                (index.to_string(), value.as_ref().map(|value| value.member(index, ty.clone())));
            self.part(&name, self.site.part(&name), |body| {
                body.shape(member, own.as_ref(), told.inner())
            })
        });
        let parts = parts.collect();
        value.filter(|_| !told.settles).unwrap_or_else(|| new(Ty::Tuple(types), parts))
    }
}
