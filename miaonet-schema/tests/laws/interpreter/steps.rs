//! Derived types: their steps, ranges and checksums.

use super::expressions::Scope;
use super::shapes::within;
use super::{Member, Outcome, Reader, Stop, Value, require};
use miaonet_schema::checksum::{INTERNET, XOR};
use miaonet_schema::layout::*;
use miaonet_schema::{Datum, Role};
use std::collections::BTreeMap;

/// What a field tells the derived type that it holds.
#[derive(Default)]
pub struct Holder<'a> {
    /// Where its tag comes from, and what that can name.
    pub tag: Option<(Source, &'a Scope<'a>)>,
    pub repr: Option<Repr>,
    pub args: Vec<Value>,
    pub is_in_bits: bool,
}

/// A `length` or a frame.
struct Measured {
    start: Option<usize>,
    len: Source,
    /// The length in bytes, unless that is the `rest` of a frame's header.
    read: Option<usize>,
    bounds: Bounds,
    over: Over,
}

/// The stand-in for a [`Step::Mark`] at the end of a frame's header.
const FRAME_BODY: usize = usize::MAX;

/// How far one value of a derived type has been read. Positions are in bits.
struct Progress<'t> {
    scope: Scope<'t>,
    start: usize,
    outer_end: usize,
    id: Option<i128>,
    marks: BTreeMap<usize, usize>,
    open: Vec<Measured>,
    /// Each checksum's step, its place and what it holds.
    sums: Vec<(&'t Step, usize, i128)>,
    /// The width of the type's own checksum, until that is reached.
    held_back: usize,
}

impl Measured {
    fn end(&self) -> Option<usize> {
        Some(self.start?.saturating_add(self.read?.saturating_mul(8)))
    }
}

impl Progress<'_> {
    /// Where the innermost region ends.
    fn end(&self) -> usize {
        let ends = self.open.iter().filter_map(|range| {
            let held_back = if range.over.end.is_none() { self.held_back } else { 0 };
            Some(range.end()?.saturating_sub(held_back))
        });
        ends.fold(self.outer_end.saturating_sub(self.held_back), usize::min)
    }

    /// Closes the ranges that end at `mark`, which is at `position`.
    fn close(&mut self, mark: Option<usize>, position: usize) -> Outcome<()> {
        let mut ending = self.open.extract_if(.., |range| range.over.end == mark);
        require(ending.all(|range| range.end() == Some(position)), "a range has another length")
    }
}

impl<'t> Reader<'t> {
    pub(super) fn derived(&mut self, of: &'t Definition, mut holder: Holder<'_>) -> Outcome<Value> {
        self.depth_left = self.depth_left.checked_sub(1).ok_or(Stop::TooDeep)?;
        let outer = self.levels;
        if let Some(max) = of.max_depth.filter(|max| !outer.is_stated || *max < outer.left) {
            self.levels = super::Levels { left: max, is_stated: true };
        }
        let scope = Scope {
            table: self.table,
            order: of.bits,
            fields: Vec::new(),
            args: std::mem::take(&mut holder.args),
            slots: BTreeMap::new(),
            formulas: BTreeMap::new(),
            handed: Vec::new(),
        };
        let mut progress = Progress {
            scope,
            start: self.cursor.position,
            outer_end: self.cursor.end,
            id: None,
            marks: BTreeMap::new(),
            open: Vec::new(),
            sums: Vec::new(),
            held_back: 0,
        };
        self.steps(of, &of.steps, &mut progress, &holder)?;
        if let Some(id) = progress.id {
            let variant = choose(of, id, &mut progress.scope)?;
            self.steps(of, &variant.steps, &mut progress, &holder)?;
        }
        progress.close(None, self.cursor.position)?;
        self.cursor.end = progress.outer_end;
        progress.sums.iter().try_for_each(|sum| self.verify(sum, &progress))?;
        if let (Some(piece), [_, ..]) = (self.cursor.pieces.last_mut(), &of.flags[..]) {
            piece.flags.clone_from(&of.flags);
        }
        self.passed_a_hook |= of.validate.is_some();
        (self.depth_left, self.levels) = (self.depth_left + 1, outer);
        Ok(Value::Record(progress.id, progress.scope.fields))
    }

    fn steps(
        &mut self,
        of: &Definition,
        steps: &'t [Step],
        progress: &mut Progress<'t>,
        holder: &Holder<'_>,
    ) -> Outcome<()> {
        for (index, step) in steps.iter().enumerate() {
            let trailer = steps[index + 1..].iter().find_map(|step| match step {
                Step::Checksum { int, is_trailer: true, .. } => Some(int.bits as usize),
                _ => None,
            });
            progress.held_back = trailer.filter(|_| matches!(step, Step::Field(_))).unwrap_or(0);
            self.cursor.end = progress.end();
            match step {
                Step::Field(field) => self.field(field, &mut progress.scope, holder.repr)?,
                _ => self.hidden(of, step, progress, holder)?,
            }
        }
        Ok(())
    }

    fn field(&mut self, field: &Field, scope: &mut Scope<'t>, repr: Option<Repr>) -> Outcome<()> {
        let (start, outer) = (self.cursor.position, self.cursor.field);
        self.cursor.field = field.name.or(outer);
        scope.handed.clear();
        if is_wanted(&field.shape, scope)? {
            for arg in &field.args {
                let value = self.unless_hook(scope.evaluate(arg, None))?;
                scope.handed.push(value);
            }
        }
        let value = self.shape(&field.shape, scope, repr)?;
        let bits = self.cursor.position - start;
        let is_as_stated = bits == field.min_bits || bits > field.min_bits && !field.fixed;
        assert!(is_as_stated || repr.is_some(), "{bits} bits were read for {field:?}");
        scope.fields.push(Member { index: field.index, name: field.name, value });
        self.cursor.field = outer;
        Ok(())
    }

    fn hidden(
        &mut self,
        of: &Definition,
        step: &'t Step,
        progress: &mut Progress<'t>,
        holder: &Holder<'_>,
    ) -> Outcome<()> {
        let position = self.cursor.position;
        match *step {
            Step::Magic { magic, .. } => self.magic(magic, &progress.scope)?,
            Step::Slot { index, int, mask, .. } => {
                let value = self.cursor.int(int)?;
                let bits = value.bits() & u128::MAX >> (128 - int.bits);
                require(mask.is_none_or(|mask| bits & !mask == 0), "unclaimed bits")?;
                self.cursor.note(Role::Slot, value.datum());
                progress.scope.slots.insert(index, value);
            }
            Step::Let { index, ref formula } => _ = progress.scope.formulas.insert(index, formula),
            Step::Tag(int) => {
                let (tag, scope) = holder.tag.unwrap_or((Source::prefix(int), &progress.scope));
                let show = |id| Datum::Variant(named(of, id).map(|variant| variant.name), id);
                progress.id = Some(self.source(tag, scope, Role::Tag, show)?);
            }
            Step::FrameLen { len, bounds } => {
                self.measure(len, bounds, Over { start: Some(FRAME_BODY), end: None }, progress)?
            }
            Step::Length { len, bounds, over } => self.measure(len, bounds, over, progress)?,
            Step::FrameBody => self.mark(FRAME_BODY, progress)?,
            Step::Mark(mark) => self.mark(mark, progress)?,
            Step::Checksum { int, is_trailer, .. } => {
                let is_last = position + int.bits as usize == self.cursor.end;
                require(is_last || !(is_trailer && of.open_ended), "bytes are left over")?;
                let stored = self.cursor.int(int)?.bits() as i128;
                self.cursor.note(Role::Checksum, Datum::Sum(stored));
                progress.sums.push((step, position, stored));
            }
            Step::Pad if holder.is_in_bits || position.is_multiple_of(8) => {}
            Step::Pad => {
                let padding = self.cursor.bits(8 - position as u32 % 8, of.bits.unwrap())?;
                require(padding == 0, "bad padding")?;
                self.cursor.note(Role::Padding, Datum::Bytes);
            }
            _ => panic!("unknown step: {step:?}"),
        }
        Ok(())
    }

    fn measure(
        &mut self,
        len: Source,
        bounds: Bounds,
        over: Over,
        progress: &mut Progress<'_>,
    ) -> Outcome<()> {
        let start = over.start.map_or(Some(progress.start), |at| progress.marks.get(&at).copied());
        let mut range = Measured { start, len, read: None, bounds, over };
        if !matches!(len.origin, Origin::Rest(_)) {
            self.read_length(&mut range, &progress.scope)?;
        }
        progress.open.push(range);
        Ok(())
    }

    fn read_length(&mut self, range: &mut Measured, scope: &Scope<'_>) -> Outcome<()> {
        let len = self.len(range.len, scope, Role::Len)?;
        range.read = Some(len);
        within(range.bounds, len as i128)
    }

    fn mark(&mut self, mark: usize, progress: &mut Progress<'_>) -> Outcome<()> {
        let position = self.cursor.position;
        progress.marks.insert(mark, position);
        for range in progress.open.iter_mut().filter(|range| range.over.start == Some(mark)) {
            range.start = Some(position);
            if range.read.is_none() {
                self.read_length(range, &progress.scope)?;
            }
        }
        progress.close(Some(mark), position)
    }

    fn verify(&mut self, found: &(&Step, usize, i128), progress: &Progress<'_>) -> Outcome<()> {
        let &(&Step::Checksum { int, ref sum, over, none, .. }, place, stored) = found else {
            unreachable!()
        };
        if none == Some(stored) {
            return Ok(());
        }
        // An open end stops before the type's own checksum.
        let trailer = progress
            .sums
            .iter()
            .find(|sum| matches!(sum.0, Step::Checksum { is_trailer: true, .. }));
        let own_end = trailer.map_or(self.cursor.position, |trailer| trailer.1);
        let start = over.start.map_or(progress.start, |mark| progress.marks[&mark]);
        let end = over.end.map_or(own_end, |mark| progress.marks[&mark]);
        let own = place..place + int.bits as usize;
        let byte = |at| if own.contains(&at) { 0 } else { self.cursor.bytes[at / 8] };
        let bytes: Vec<u8> = (start..end).step_by(8).map(byte).collect();
        let cut = |sum| Value::wrapped(sum, int.into()).bits() as i128;
        let computed = match sum {
            Sum::Internet => cut(INTERNET(&bytes).into()),
            Sum::Add => cut(bytes.iter().copied().map(u128::from).sum()),
            Sum::Xor => cut(XOR(&bytes).into()),
            Sum::Crc(parameters) => cut(crc(parameters, &bytes)),
            Sum::Own { call: Some(call), .. } => call(&bytes),
            Sum::Own { call: None, .. } => return self.unless_hook(Err(Stop::Hook)).map(drop),
            _ => panic!("unknown sum: {sum:?}"),
        };
        let expected = if none == Some(computed) { cut(u128::MAX) } else { computed };
        require(stored == expected, "bad checksum")
    }
}

fn named(of: &Definition, id: i128) -> Option<&Variant> {
    of.variants.iter().find(|variant| variant.ids.is_some_and(|ids| ids.contains(id)))
}

/// The variant for `id`, which is handed that ID if it keeps it.
fn choose<'t>(of: &'t Definition, id: i128, scope: &mut Scope<'_>) -> Outcome<&'t Variant> {
    require(!of.wrong_way.iter().any(|ids| ids.contains(id)), "the wrong direction")?;
    let other = || of.variants.iter().find(|variant| variant.ids.is_none());
    let variant = named(of, id).or_else(other).ok_or(Stop::Refused("an unknown tag"))?;
    match variant.keeps_id {
        None => {}
        Some(KeptId::Slot(index, _)) => _ = scope.slots.insert(index, Value::Int(id)),
        Some(KeptId::Field(name, ty)) => {
            require(Value::Int(id).fits(ty), "an unknown tag")?;
            scope.fields.push(Member { index: 0, name, value: Value::Int(id) });
        }
        Some(other) => panic!("unknown keeper: {other:?}"),
    }
    Ok(variant)
}

/// False if a `when` expression leaves the field out, so that its args are not evaluated.
fn is_wanted(shape: &Shape, scope: &Scope<'_>) -> Outcome<bool> {
    match (shape, shape.core()) {
        (Shape::Defaulted { presence: Presence::Expr(index), .. }, _)
        | (_, Shape::Option(Presence::Expr(index), _)) => {
            Ok(scope.formula(*index, None)?.int()? != 0)
        }
        _ => Ok(true),
    }
}

/// A bit at a time, from the parameters alone.
fn crc(crc: &Crc, bytes: &[u8]) -> u128 {
    let unused = 128 - u32::from(crc.width);
    let mut register = crc.init << unused;
    for byte in bytes {
        register ^= u128::from(if crc.reflect_in { byte.reverse_bits() } else { *byte }) << 120;
        for _ in 0..8 {
            register = register << 1 ^ if register >> 127 == 1 { crc.poly << unused } else { 0 };
        }
    }
    crc.xor_out ^ if crc.reflect_out { register.reverse_bits() } else { register >> unused }
}
