//! A derived type's steps as constants, and what follows from all of them together.

use super::size::End;
use super::wrappers::{Effect, Point, Unmeasured, Wrapper};
use super::{Defaulted, Extent, Fault, Node, Put, Size, fault_if, or};
use crate::layout::Origin;
#[cfg(feature = "alloc")]
use crate::layout::{Builder, Shape, Step};
use crate::stack;

/// One step of a struct or variant.
#[derive(Clone, Copy)]
pub struct Part {
    pub(super) size: Size,
    pub(super) kind: PartKind,
}

#[derive(Clone, Copy)]
pub(super) enum PartKind {
    Field(&'static Stored, Label),
    /// A point of the wrapper with this number.
    Hidden {
        id: usize,
        point: Point,
        effect: &'static Effect,
        #[cfg(feature = "alloc")]
        step: fn(usize, Point) -> Option<Step>,
    },
    /// The expression with this index.
    Let(usize),
    Tag,
    /// Any of an enum's variants.
    Variants,
}

/// What a field has because of its type and attributes.
#[derive(Clone, Copy)]
pub(super) struct Stored {
    pub extent: Extent,
    stack: usize,
    memory: usize,
    #[cfg(feature = "alloc")]
    pub shape: fn(&mut Builder) -> Shape,
}

/// What else a field has.
#[derive(Clone, Copy)]
pub(super) struct Label {
    pub index: usize,
    /// It is empty in a tuple.
    pub name: &'static str,
    pub doc: &'static [&'static str],
    pub defaulted: Option<&'static Defaulted>,
}

impl Part {
    pub(super) const fn value<T: Put<N>, N: Node>() -> Self {
        let stored = const {
            &Stored {
                extent: T::EXTENT,
                stack: T::STACK,
                memory: size_of::<T>(),
                #[cfg(feature = "alloc")]
                shape: T::describe,
            }
        };
        let label = Label { index: 0, name: "", doc: &[], defaulted: None };
        Self { size: T::SIZE, kind: PartKind::Field(stored, label) }
    }

    /// Makes a [`Put::PART`] that of a field.
    pub const fn field(
        mut self,
        index: usize,
        name: &'static str,
        doc: &'static [&'static str],
    ) -> Self {
        if let PartKind::Field(_, label) = &mut self.kind {
            *label = Label { index, name, doc, defaulted: None };
        }
        self
    }

    pub const fn or_default(mut self, defaulted: &'static Defaulted) -> Self {
        if let PartKind::Field(_, label) = &mut self.kind {
            label.defaulted = Some(defaulted);
        }
        Self { size: defaulted.presence.size(self.size), ..self }
    }

    pub const fn hidden<W: Wrapper<N, Unmeasured>, N: Node>(id: usize, point: Point) -> Self {
        let size = if matches!(point, Point::Place) { W::PLACED } else { Size::ZERO };
        Self {
            size,
            kind: PartKind::Hidden {
                id,
                point,
                effect: const { &W::EFFECT },
                #[cfg(feature = "alloc")]
                step: W::step,
            },
        }
    }

    pub const fn expression(index: usize) -> Self {
        Self { size: Size::ZERO, kind: PartKind::Let(index) }
    }

    /// `size` is zero if a holder can replace the tag.
    pub const fn tag(size: Size) -> Self {
        Self { size, kind: PartKind::Tag }
    }
}

/// The steps of a type. A value has the head's, those of one variant, and the tail's.
#[derive(Clone, Copy)]
pub struct Parts {
    pub head: &'static [Part],
    pub variants: &'static [&'static [Part]],
    pub tail: &'static [Part],
}

/// What follows from all of a type's [`Parts`].
#[derive(Clone, Copy)]
pub struct Measures {
    /// The size of all but a tag that a field could replace.
    pub size: Size,
    /// That of an enum's variants alone.
    pub(super) variants: Size,
    /// Whether fields that run to the end must leave room for a checksum.
    pub(super) holds_back: bool,
    /// The most stack that one field takes, and what they all add to the type's own frame.
    deepest: usize,
    frame: usize,
    /// About how much code all of its variants make, where a field of a fixed size makes 1.
    pub(super) code: usize,
    /// The first step that cannot be where it is, counted through head, variants and tail.
    pub(super) misplaced: Option<(usize, &'static str)>,
}

/// A value's size, part of the way through its steps.
#[derive(Clone, Copy)]
struct Progress {
    size: Size,
    /// The size of a frame's header. From then on, `size` is that of its body.
    header: Size,
}

impl Progress {
    const START: Self = Self { size: Size::ZERO, header: Size::ZERO };
}

impl Measures {
    /// About how much stack it takes to decode the type, which takes `memory`.
    pub const fn stack(&self, memory: usize) -> usize {
        stack::for_value(memory).saturating_add(self.deepest).saturating_add(self.frame)
    }

    /// Goes through `parts`, of which the first is the step `ordinal`.
    const fn walk(&mut self, mut at: Progress, mut parts: &[Part], mut ordinal: usize) -> Progress {
        while let [part, rest @ ..] = parts {
            let mut fault =
                if at.size.sees_end() { at.size.fault_before(&part.size) } else { None };
            match part.kind {
                PartKind::Field(stored, _) => {
                    self.deepest =
                        if stored.stack > self.deepest { stored.stack } else { self.deepest };
                    self.frame = self.frame.saturating_add(stack::for_field(stored.memory));
                    self.code += if part.size.is_fixed() { 1 } else { 16 };
                }
                PartKind::Hidden { point, effect, .. } => {
                    fault = self.apply(&mut at, effect, point, fault)
                }
                _ => {}
            }
            if let (None, Some(fault)) = (self.misplaced, fault) {
                self.misplaced = Some((ordinal, fault));
            }
            at.size = at.size.then(part.size);
            (parts, ordinal) = (rest, ordinal + 1);
        }
        at
    }

    /// Applies a wrapper's `effect`, and returns what is then wrong with its step.
    const fn apply(
        &mut self,
        at: &mut Progress,
        effect: &Effect,
        point: Point,
        fault: Fault,
    ) -> Fault {
        match (effect, point) {
            (Effect::Range { is_frame: true, .. }, Point::Start) => {
                *at = Progress { header: at.size, ..Progress::START };
            }
            (Effect::Range { len, is_frame: true, .. }, Point::End) => {
                let contents = at.size;
                at.size = at.header.then(len.measured(contents));
                return or(
                    fault,
                    fault_if(
                        matches!(len.origin, Origin::Const(len) if !contents.can_fill(len)),
                        "no value of this type has this `len`: change it or, on a field, fill the rest with `pad = 0`",
                    ),
                );
            }
            // The range would hide the terminator from a checksum, which must know whether it stays.
            (Effect::Range { .. }, Point::Start)
                if at.size.may_drop() || at.size.is_open() && at.size.spare_bits == 0 =>
            {
                return Some(
                    "this range starts right after a field that looks for the end (`or_end`, `rest` or `remaining`): put the `length` on the range's first field",
                );
            }
            (Effect::Range { .. }, Point::End) => at.size = at.size.closed(),
            (Effect::Sum { .. }, Point::End) => at.size = at.size.summed(),
            (Effect::Sum { is_trailer: true }, Point::Place) if at.size.sees_end() => {
                let spare = at.size.spare_bits;
                (self.holds_back, at.size) = (true, at.size.closed().reaching(End::Certain, 0));
                return fault_if(
                    spare > 0,
                    "`rest` already stops before the type's checksum: subtract only the fields that follow",
                );
            }
            (Effect::Pad, _) => at.size = at.size.padded(),
            _ => {}
        }
        fault
    }
}

impl Parts {
    pub const NONE: Self = Self { head: &[], variants: &[], tail: &[] };

    pub const fn measure(&self) -> Measures {
        let zero = Size::ZERO;
        let mut all = Measures {
            size: zero,
            variants: zero,
            holds_back: false,
            deepest: 0,
            frame: 0,
            code: 0,
            misplaced: None,
        };
        let head = all.walk(Progress::START, self.head, 0);
        let (mut any, mut variants, mut ordinal) = (head, self.variants, self.head.len());
        let mut is_first = true;
        while let [parts, rest @ ..] = variants {
            let own = all.walk(head, parts, ordinal);
            any = if is_first { own } else { Progress { size: any.size.or(own.size), ..own } };
            (variants, ordinal, is_first) = (rest, ordinal + parts.len(), false);
        }
        all.variants = any.size.after(head.size);
        all.size = all.walk(any, self.tail, ordinal).size;
        all
    }

    /// The size of the steps of the variant at `index`, but for the last byte of a bit run.
    pub const fn least_of(&self, index: usize) -> usize {
        let (mut bits, mut parts) = (0usize, self.variants[index]);
        while let [part, rest @ ..] = parts {
            (bits, parts) = (bits.saturating_add(part.size.min_bits), rest);
        }
        bits / 8
    }
}

impl Size {
    /// Whether a value of this size can be `len` bytes long.
    pub(super) const fn can_fill(&self, len: i128) -> bool {
        len >= self.min_len() as i128 && (!self.is_fixed() || len == self.min_len() as i128)
    }

    /// What is left of it after its `start`.
    const fn after(self, start: Self) -> Self {
        let min_bits = self.min_bits.saturating_sub(start.min_bits);
        Self { min_bits, max_bits: if self.is_fixed() { min_bits } else { usize::MAX }, ..self }
    }
}
