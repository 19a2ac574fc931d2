//! The wrappers among a type's steps: their markers, and the calls at their points.

use super::checked::Checker;
use super::constants::{self, option, wide};
use super::details::is_named_as_a_constant;
use super::{Branch, Expander, local};
use crate::attr::Over;
use crate::model::{Checksum, Hidden, Length, Point, SlotRange, Step, Wraps};
use crate::syntax::{bare, mentions};
use proc_macro2::TokenStream;
use std::collections::BTreeSet;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, Pat};

/// Which way a walk goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Walk {
    Put,
    Get,
}

/// The numbers of the wrappers that have a point among `steps`.
pub fn numbers<'s>(steps: impl IntoIterator<Item = &'s Step>) -> BTreeSet<usize> {
    steps
        .into_iter()
        .filter_map(|step| if let Step::Hidden(number, _) = step { Some(*number) } else { None })
        .collect()
}

/// Declares what each wrapper keeps from one point to the next.
pub fn states(numbers: impl IntoIterator<Item = usize>) -> TokenStream {
    let states = numbers.into_iter().map(|number| local("state", number));
    code!(#(let #states = &mut __p::Default::default();)*)
}

/// What computes a checksum, given its checked `function`.
pub fn summer(written: &Expr, function: TokenStream) -> TokenStream {
    let Expr::Closure(closure) = bare(written) else { return function };
    let is_covered = |input: &Pat| matches!(input, Pat::Type(typed) if mentions(&typed.ty, &|ident| ident == "Covered"));
    let adapter =
        if closure.inputs.iter().any(is_covered) { code!(of_covered) } else { code!(of_bytes) };
    code!(at written.span() => __p::#adapter(#function))
}

fn ends(Over { first, last }: &Over) -> TokenStream {
    let (start, end) = (first.is_some(), last.is_some());
    code!(__p::Ends { start: #start, end: #end })
}

impl Expander<'_> {
    /// Whether the wrapper `number` is the `Pad` that is always there, if it is a `Pad`.
    pub fn pad(&self, number: usize) -> Option<bool> {
        if let Wraps::Pad { always } = self.packet.hidden.get(&number)?.wraps {
            Some(always)
        } else {
            None
        }
    }

    pub fn hidden_markers(&self) -> TokenStream {
        let used = numbers(self.branches().flat_map(|branch| &branch.body.steps));
        let marker = |number: usize| {
            let hidden = &self.packet.hidden[&number];
            let (members, endian) =
                (self.members(number, hidden), hidden.endian.map(constants::endian).into_iter());
            let attrs =
                code!(__p::Attrs { #members #(endian: __p::Some(#endian),)* ..__p::Attrs::NONE });
            self.marker_impl(number, [(); 3].map(|()| code!(__This)), attrs, &self.plain())
        };
        used.into_iter().map(marker).collect()
    }

    /// Its members of `Attrs`.
    fn members(&self, number: usize, hidden: &Hidden) -> TokenStream {
        match &hidden.wraps {
            Wraps::Slot(slot) => {
                let SlotRange::Int(int) = &slot.holds else { return TokenStream::new() };
                let (cell, name, int, bits) = (
                    slot.cell,
                    slot.name.unraw().to_string(),
                    constants::int(int),
                    slot.bits.iter().map(wide),
                );
                code!(slot: __p::Some(__p::Slot { cell: #cell, name: #name, int: #int, bits: const { &[#(#bits),*] } }),)
            }
            Wraps::Magic(magic) => {
                let (magic, is_own) =
                    (constants::magic(magic), hidden.label.as_deref() == Some(""));
                code!(magic: __p::Some(#magic), is_own_magic: #is_own,)
            }
            Wraps::Length(Length { len, over, min, max, end }) => {
                let is_asked_for = over.is_some()
                    || self
                        .packet
                        .hidden
                        .values()
                        .any(|other| matches!(other.wraps, Wraps::Checksum(_)));
                let (len, ends) = (self.source(len), option(over.as_ref().map(ends)));
                let [min, max] = [min, max].map(|bound| bound.iter().map(constants::bound));
                code! {
                    length: __p::Some(__p::Length { len: #len, ends: #ends, end: (#end, #is_asked_for) }),
                    #(min: __p::Some(#min),)*
                    #(max: __p::Some(#max),)*
                }
            }
            Wraps::Checksum(Checksum { int, function, over, none, is_trailer }) => {
                let is_constant =
                    matches!(bare(function), Expr::Path(path) if is_named_as_a_constant(path));
                let least_bits = if is_constant {
                    code!(at function.span() => __p::least_bits(&#function))
                } else {
                    code!(0)
                };
                let (int, ends, none) =
                    (constants::int(int), ends(over), option(none.as_ref().map(wide)));
                code!(checksum: __p::Some(__p::Checksum { id: #number, int: #int, ends: #ends, is_trailer: #is_trailer, none: #none, least_bits: #least_bits }),)
            }
            Wraps::Pad { .. } => TokenStream::new(),
        }
    }

    pub fn wrapper_type(&self, number: usize) -> TokenStream {
        match self.packet.hidden[&number].wraps {
            Wraps::Slot(_) => code!(__p::Slot),
            Wraps::Magic(_) => code!(__p::Magic),
            Wraps::Length(_) => code!(__p::Length),
            Wraps::Checksum(_) => code!(__p::Checksum),
            Wraps::Pad { always } => code!(__p::Pad<#always>),
        }
    }

    /// The generic arguments that say where a step is: after `parts` of those of `branch`.
    pub fn route(&self, branch: Branch<'_>, parts: usize) -> TokenStream {
        let variant =
            branch.variant.map_or(code!({ __p::ANY_VARIANT }), |(index, _)| code!(#index));
        code!(Self, #variant, #parts)
    }

    /// A statement that calls the wrapper `number` at `point`, which comes after `parts`.
    pub fn call(
        &self,
        walk: Walk,
        branch: Branch<'_>,
        number: usize,
        point: Point,
        parts: usize,
    ) -> TokenStream {
        let hidden = &self.packet.hidden[&number];
        // What goes wrong with a range is no fault of the field that its integer stands before.
        let is_own = point == Point::Place || matches!(hidden.wraps, Wraps::Slot(_));
        let label = branch.label(hidden.label.as_deref().filter(|_| is_own).unwrap_or(""));
        let mut checker = Checker::in_field(&label);
        let (mut locals, mut contents) = (code!(__scope.locals), code!(__p::Unmeasured));
        if let Wraps::Checksum(Checksum { function, .. }) = &hidden.wraps {
            let route = self.route(branch, if point == Point::Check { parts } else { 0 });
            contents = code!(__p::Among<#route>);
            if point == Point::Check || point == Point::Finish {
                let summer = summer(function, checker.unguarded(function));
                let callback = code!(at function.span() => __p::Callback::Sum(&#summer));
                locals = code!(__p::Locals { callbacks: &[#callback], ..#locals });
            }
        }
        let (wrapper, marker, state) =
            (self.wrapper_type(number), self.marker(number), local("state", number));
        let wrapper = code!(<#wrapper as __p::Wrapper<#marker, #contents>>);
        let args = code!(#point, #state, __io, #locals);
        let call = match walk {
            Walk::Get if hidden.label.is_some() => code!(#wrapper::read_named(#args, #label)),
            Walk::Get => code!(#wrapper::read(#args)),
            Walk::Put if hidden.label.is_some() => {
                code!(__M::within(#wrapper::write(#args), #label))
            }
            Walk::Put => code!(#wrapper::write(#args)),
        };
        let mut call = checker.guard(call);
        // What goes wrong in a frame's body belongs to the variant, once that is known.
        let is_header = matches!(point, Point::Begin | Point::Start)
            || hidden.is_frame() && point == Point::Place;
        if hidden.label.is_none() && !is_header && self.packet.enumeration.is_some() {
            let (tags, id) = (self.tags_constant(), code!(__id));
            let knows_tag =
                walk == Walk::Put || branch.variant.is_some() || parts > self.tag_position();
            if knows_tag {
                call = code!(#tags.within::<__M>(#call, #id));
            }
        }
        match self.pad(number) {
            Some(false) => code!(if const { !__N::ATTRS.in_bits } { #call?; }),
            _ => code!(#call?;),
        }
    }

    /// How many parts come before the tag.
    fn tag_position(&self) -> usize {
        let before = self.packet.body.steps.iter().take_while(|step| !matches!(step, Step::Tag));
        before.map(|step| self.trunk().parts_of(step)).sum()
    }

    /// What encoding does after it has written `steps`: it fills their holes, from the last to the
    /// first, and then computes their checksums. `fill_tag` is what it does at the tag.
    pub fn put_back(
        &self,
        branch: Branch<'_>,
        steps: &[&Step],
        fill_tag: &TokenStream,
    ) -> TokenStream {
        let index_of = |number, point| {
            steps.iter().position(
                |step| matches!(step, Step::Hidden(own, at) if (*own, *at) == (number, point)),
            )
        };
        let call = |number, point| self.call(Walk::Put, branch, number, point, 0);
        let mut code = TokenStream::new();
        for step in steps.iter().rev() {
            let &&Step::Hidden(number, point) = step else {
                code.extend(matches!(step, Step::Tag).then(|| fill_tag.clone()));
                continue;
            };
            let wraps = &self.packet.hidden[&number].wraps;
            // Nothing grows between the start of a range and a length that is inside it.
            let is_inside = matches!(wraps, Wraps::Length(_))
                && index_of(number, Point::Start) < index_of(number, Point::Place);
            code.extend(match (point, wraps) {
                (_, Wraps::Magic(_) | Wraps::Pad { .. }) => continue,
                (Point::End, _) => vec![call(number, Point::BackAtEnd)],
                (Point::Start, _) if !is_inside => vec![call(number, Point::BackAtStart)],
                (Point::Place, _) if is_inside => {
                    vec![call(number, Point::BackAtStart), call(number, Point::Fill)]
                }
                (Point::Place, _) => vec![call(number, Point::Fill)],
                _ => continue,
            });
        }
        let mut sums = numbers(steps.iter().copied());
        sums.retain(|number| {
            matches!(self.packet.hidden[number].wraps, Wraps::Checksum(_))
                && index_of(*number, Point::Place).is_some()
        });
        let covers = |outer, inner| {
            (index_of(outer, Point::Start)..index_of(outer, Point::End))
                .contains(&index_of(inner, Point::Place))
        };
        while let Some(&ready) =
            sums.iter().find(|sum| !sums.iter().any(|other| other != *sum && covers(**sum, *other)))
        {
            code.extend(call(ready, Point::Finish));
            sums.remove(&ready);
        }
        code
    }
}
