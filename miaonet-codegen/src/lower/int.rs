//! Stored integers: whole bytes, bits, varints and users' own.

use super::body::Body;
use super::build::{literal, small, truth};
use super::cursor::io;
use super::hooks::Request;
use super::ranged::{Ranged, holder_of, signed, unsigned};
use crate::plan::{Binary, Expr, Num, Op, Primitive, Ty};
use miaonet_schema::layout::{Endian, Int, IntForm, IntType, OwnInt, Place};

pub const MISFIT: &str = "{} does not fit its integer";

/// The most bits that a runtime moves at once.
const MOST_BITS: u32 = 24;

/// Whole bytes whose bits several integers share, at places that are known here.
pub struct Group {
    at: Expr,
    bits: u32,
    used: u32,
    /// What has been written so far.
    word: Expr,
}

/// Room for an integer that is known only later.
#[derive(Clone)]
pub struct Hole {
    int: Int,
    pub at: Expr,
    /// The bits before it, if it is not in whole bytes.
    skip: Option<Expr>,
}

pub fn is_big(endian: Endian) -> Expr {
    truth(endian == Endian::Big)
}

pub fn primitive(int: Int) -> Option<Primitive> {
    let is_plain = matches!(
        (int.form, int.place, int.bits),
        (IntForm::Fixed, Place::Aligned, 8 | 16 | 32 | 64)
    );
    is_plain.then_some(Primitive {
        bits: int.bits,
        is_signed: int.signed,
        is_float: false,
        endian: int.endian,
    })
}

/// Splits `bits` in wire order, into pieces of the `width` that is given for what is left. Each is
/// its distance from the start, its width, and its distance from the lowest bit.
fn pieces(bits: u32, endian: Endian, width: impl Fn(u32) -> u32) -> Vec<(u32, u32, u32)> {
    let mut done = 0;
    let next = || {
        let (start, width) = (done, (done < bits).then(|| width(bits - done))?);
        done += width;
        Some((start, width, if endian == Endian::Big { bits - done } else { start }))
    };
    std::iter::from_fn(next).collect()
}

fn byte_pieces(bits: u32, endian: Endian) -> Vec<(u32, u32, u32)> {
    pieces(bits, endian, |left| if bits == 64 { 64 } else { 1 << left.min(32).ilog2() })
}

fn bit_pieces(int: Int) -> Vec<(u32, u32, u32)> {
    pieces(int.bits, int.endian, |left| left.min(MOST_BITS))
}

/// The `width` bits of `raw` from `shift` up. Others may be set too.
fn shifted_down(raw: &Expr, shift: u32, width: u32) -> Expr {
    let moved = raw.as_int().map_or_else(
        || raw.binary(Binary::Shr, &small(shift)),
        |value| literal(value >> shift, Num::Big),
    );
    Ranged::any(&moved).bits(holder_of(width))
}

fn placed(piece: &Ranged, shift: u32, num: Num) -> Expr {
    match piece.expr.as_int() {
        Some(value) => Ranged::constant(value << shift).bits(num),
        None => piece.bits(num).binary(Binary::Shl, &small(shift)),
    }
}

/// The `int` that the bytes at `at` hold.
pub fn load(int: Int, at: &Expr) -> Ranged {
    let one = |bits, is_signed, offset: u32| {
        let (int, primitive) = (
            IntType { bits, signed: is_signed },
            Primitive { bits, is_signed, is_float: false, endian: int.endian },
        );
        Ranged::within(
            &io(Op::Number(primitive), Ty::Num(Num::of(int)), vec![at.plus(offset as usize / 8)]),
            int,
        )
    };
    if let 8 | 16 | 32 | 64 = int.bits {
        return one(int.bits, int.signed, 0);
    }
    let parts = byte_pieces(int.bits, int.endian)
        .into_iter()
        .map(|(start, width, shift)| (one(width, false, start), shift));
    composed(parts.collect(), int.into())
}

fn composed(parts: Vec<(Ranged, u32)>, int: IntType) -> Ranged {
    let num = holder_of(int.bits);
    let raw = parts.iter().fold(literal(0, num), |raw, (piece, shift)| {
        raw.binary(Binary::BitOr, &placed(piece, *shift, num))
    });
    if int.signed { Ranged::of_bits(&raw, int) } else { Ranged::of_extended_bits(&raw, int) }
}

impl Body<'_, '_> {
    /// Starts a group of this many `bits`.
    pub fn open_group(&mut self, bits: u32) {
        let at = if self.is_reading() { self.mark("at") } else { self.take(bits as usize / 8) };
        self.group = Some(Group { at, bits, used: 0, word: literal(0, holder_of(bits)) });
    }

    /// The group that `int` is in, if any.
    fn group_of(&mut self, int: Int) -> Option<&mut Group> {
        self.group.as_mut().filter(|group| int.place != Place::Aligned && group.used < group.bits)
    }

    /// Whether the position is past a byte of a group that has been read only in part.
    pub fn has_begun_a_byte(&self) -> bool {
        let is_within_a_byte = self.group.as_ref().is_some_and(|group| group.used % 8 != 0);
        is_within_a_byte && !self.shared.target.dissects
    }

    /// How many bits of its first byte came before `int`, which has just been read, if that is known.
    pub fn skipped_before(&self, int: Int) -> Option<u32> {
        match (int.place, &self.group) {
            (Place::Aligned | Place::StartsRun, _) => Some(0),
            (Place::InRun, Some(group)) => Some(group.used.checked_sub(int.bits)? % 8),
            _ => None,
        }
    }

    /// Reads an `int`, and returns it with its offset.
    pub fn read_int(&mut self, int: Int, name: &str) -> (Ranged, Expr) {
        if let (IntForm::Fixed, Place::Aligned) = (int.form, int.place) {
            let at = self.take(int.bits as usize / 8);
            return (self.bind_number(name, &load(int, &at)), at);
        }
        let dissects = self.shared.target.dissects;
        if let Some(group) = self.group_of(int).filter(|_| !dissects) {
            let (before, at) = (group.used, group.at.plus(group.used as usize / 8));
            group.used += int.bits;
            let new_bytes = group.used.div_ceil(8) - before.div_ceil(8);
            if new_bytes > 0 {
                self.take(new_bytes as usize);
            }
            let (skip, bits) = (before % 8, (before % 8 + int.bits).next_multiple_of(8));
            let word = load(Int { bits, signed: false, ..int }, &at).bits(holder_of(bits));
            let shift = if int.endian == Endian::Big { bits - skip - int.bits } else { skip };
            return (
                self.bind_number(
                    name,
                    &Ranged::of_bits(&word.binary(Binary::Shr, &small(shift)), int.into()),
                ),
                at,
            );
        }
        // A dissector's reader must know its bit, so there a group only counts.
        match self.group_of(int) {
            Some(group) => group.used += int.bits,
            None => self.group = None,
        }
        let at = self.mark("at");
        let value = match int.form {
            IntForm::Fixed => {
                let mut piece = |(_, width, shift)| {
                    let bits = self.try_get(
                        "bits",
                        Op::Bits,
                        Ty::I32,
                        vec![small(width), is_big(int.endian)],
                    );
                    (Ranged::within(&bits, unsigned(width)), shift)
                };
                composed(bit_pieces(int).into_iter().map(&mut piece).collect(), int.into())
            }
            IntForm::Custom(own) => {
                let request = self.own_int(own, "Reads an integer", Ty::Num(Num::Big));
                Ranged::within(
                    &self.call_hook(name, Request { takes_io: true, ..request }),
                    signed(128),
                )
            }
            _ => self.read_varint(int),
        };
        (self.bind_number(name, &value), at)
    }

    fn read_varint(&mut self, int: Int) -> Ranged {
        let num = holder_of(int.bits);
        let raw = self.try_get(
            "raw",
            Op::Varint(num),
            Ty::Num(num),
            vec![small(int.bits), is_big(int.endian)],
        );
        if let IntForm::Varint = int.form {
            return if int.signed {
                Ranged::of_bits(&raw, int.into())
            } else {
                Ranged::of_extended_bits(&raw, int.into())
            };
        }
        let half =
            Ranged::of_bits(&raw.binary(Binary::Shr, &small(1)), unsigned(int.bits - 1)).bits(num);
        let sign =
            literal(0, num).binary(Binary::Sub, &raw.binary(Binary::BitAnd, &literal(1, num)));
        Ranged::within(&half.binary(Binary::BitXor, &sign), signed(int.bits))
    }

    fn own_int(&self, own: &OwnInt, does: &str, returns: Ty) -> Request {
        Request::new(
            self.sided_name(own.path()),
            own.path(),
            format!("{does} as Rust's `{}` does.", own.path()),
            Some(returns),
        )
    }

    /// The bytes of `value` as a user's own integer.
    pub fn own_int_bytes(&mut self, own: &OwnInt, value: &Ranged) -> Expr {
        let request = self.own_int(
            own,
            "Gives the bytes of an integer, or none if it does not fit,",
            Ty::bytes().optional(),
        );
        let bytes = self.call_hook("bytes", request.with("value", &value.to(Num::Big)));
        self.fail_if(&bytes.is_some().not(), None, MISFIT, Some(value));
        bytes.unwrapped()
    }

    /// What a varint stores for `value`.
    fn varint_bits(&mut self, int: Int, value: &Ranged) -> Expr {
        let num = holder_of(int.bits);
        match int.form {
            IntForm::Zigzag => {
                let bits = self.bind("bits", value.bits(num));
                bits.binary(Binary::Shl, &small(1))
                    .binary(Binary::BitXor, &bits.binary(Binary::Shr, &small(int.bits - 1)))
            }
            _ => value.wrap(unsigned(int.bits)).bits(num),
        }
    }

    fn fitted(&mut self, int: Int, value: &Ranged) -> Ranged {
        match int.form {
            IntForm::Custom(_) => value.clone(),
            _ => self.require_fit(value, int.into(), None, MISFIT),
        }
    }

    /// Writes `value`, or fails if `int` cannot hold it.
    pub fn write_int(&mut self, int: Int, value: &Ranged) {
        let value = self.fitted(int, value);
        match (int.form, int.place) {
            (IntForm::Fixed, Place::Aligned) => {
                let at = self.take(int.bits as usize / 8);
                self.store(int.bits, int.endian, &at, &value.bits(holder_of(int.bits)));
            }
            (IntForm::Fixed, _) if self.group_of(int).is_some() => self.add_to_group(int, &value),
            (IntForm::Fixed, _) => {
                for (_, width, bits) in self.split(int, &value) {
                    self.act(Op::Bits, vec![bits, small(width), is_big(int.endian)]);
                }
            }
            (IntForm::Custom(own), _) => {
                let bytes = self.own_int_bytes(own, &value);
                self.act(Op::Bytes, vec![bytes]);
            }
            _ => {
                let bits = self.varint_bits(int, &value);
                self.act(Op::Varint(holder_of(int.bits)), vec![bits, is_big(int.endian)]);
            }
        }
    }

    /// The start, width and bits of each piece that a runtime can take at once.
    fn split(&mut self, int: Int, value: &Ranged) -> Vec<(u32, u32, Expr)> {
        if int.bits <= MOST_BITS {
            return vec![(0, int.bits, value.wrap(unsigned(int.bits)).expr)];
        }
        let raw = self.bind("bits", value.bits(holder_of(int.bits)));
        let piece = |(start, width, shift)| {
            (start, width, Ranged::of_bits(&shifted_down(&raw, shift, width), unsigned(width)).expr)
        };
        bit_pieces(int).into_iter().map(piece).collect()
    }

    fn store(&mut self, bits: u32, endian: Endian, at: &Expr, raw: &Expr) {
        let pieces = byte_pieces(bits, endian);
        let raw = if pieces.len() > 1 { self.bind("bits", raw.clone()) } else { raw.clone() };
        for (start, bits, shift) in pieces {
            let op = Op::Number(Primitive { bits, is_signed: true, is_float: false, endian });
            self.emit(crate::plan::Stmt::Do(io(
                op,
                super::build::UNIT,
                vec![at.plus(start as usize / 8), shifted_down(&raw, shift, bits)],
            )));
        }
    }

    fn add_to_group(&mut self, int: Int, value: &Ranged) {
        let Some(mut group) = self.group.take() else { return };
        let shift =
            if int.endian == Endian::Big { group.bits - group.used - int.bits } else { group.used };
        group.word = group.word.binary(
            Binary::BitOr,
            &placed(&value.wrap(unsigned(int.bits)), shift, holder_of(group.bits)),
        );
        group.used += int.bits;
        if group.used == group.bits {
            self.store(group.bits, int.endian, &group.at, &group.word);
        } else {
            self.group = Some(group);
        }
    }

    pub fn reserve_int(&mut self, int: Int) -> Hole {
        let (at, skip) = match (int.form, int.place, self.group_of(int)) {
            (IntForm::Fixed, Place::Aligned, _) => {
                return Hole { int, at: self.take(int.bits as usize / 8), skip: None };
            }
            (IntForm::Fixed, _, Some(group)) => (group.at.clone(), small(group.used)),
            (IntForm::Fixed, ..) | (_, Place::Streamed, _) => {
                let bit = self.bit().expr;
                (self.mark("at"), self.bind("skip", bit))
            }
            _ => return Hole { int, at: self.take(1), skip: None },
        };
        match int.form {
            IntForm::Fixed => self.write_int(int, &Ranged::constant(0)),
            _ => self.act(Op::Bits, vec![small(0), small(8), is_big(int.endian)]),
        }
        Hole { int, at, skip: Some(skip) }
    }

    /// Returns how far that moved what follows, if it may have.
    pub fn fill_int(&mut self, Hole { int, at, skip }: &Hole, value: &Ranged) -> Option<Expr> {
        let value = self.fitted(*int, value);
        let bytes = match (int.form, skip) {
            (IntForm::Fixed, None) => {
                self.store(int.bits, int.endian, at, &value.bits(holder_of(int.bits)));
                return None;
            }
            (IntForm::Fixed, Some(skip)) => {
                for (start, width, bits) in self.split(*int, &value) {
                    self.act(
                        Op::FillBits,
                        vec![
                            at.clone(),
                            skip.plus(start as usize),
                            bits,
                            small(width),
                            is_big(int.endian),
                        ],
                    );
                }
                return None;
            }
            (IntForm::Custom(own), _) => self.own_int_bytes(own, &value),
            (_, None) if int.bits <= 32 => {
                let args = vec![at.clone(), self.varint_bits(*int, &value)];
                return Some(self.try_get("growth", Op::FillVarint, Ty::I32, args));
            }
            _ => self.written_apart("bytes", |body| body.write_int(*int, &value)).0,
        };
        let (op, args) = match skip {
            None => (Op::Fill, vec![at.clone(), bytes]),
            Some(skip) => {
                (Op::FillUnaligned, vec![at.clone(), skip.clone(), bytes, is_big(int.endian)])
            }
        };
        Some(self.try_get("growth", op, Ty::I32, args))
    }
}
