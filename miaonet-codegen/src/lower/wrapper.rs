//! What goes around a value of any type: regions, terminators, alignment and magic.

use super::blob::Content;
use super::body::Body;
use super::build::{self, small, truth};
use super::cursor::{clamped, io};
use super::facts::is_rest;
use super::int::is_big;
use super::ranged::Ranged;
use super::shape::Told;
use crate::plan::{Binary, Expr, Op, Ty};
use miaonet_schema::Role;
use miaonet_schema::layout::{Align, Bounds, Int, Magic, Origin, Place, Shape, Source, Until};

const BAD_PADDING: &str = "the padding holds other bytes";
const BAD_MAGIC: &str = "wrong magic";

impl<'t> Body<'_, 't> {
    /// Reading, makes the next `len` bytes the region.
    pub fn confine(&mut self, len: Expr, bounds: &Expr) -> Expr {
        self.try_get("outer", Op::Confine, Ty::I32, vec![len, bounds.clone()])
    }

    /// Writing, makes what `make` writes a region, if that could matter.
    fn sealed<T>(&mut self, may_seal: bool, make: impl FnOnce(&mut Self) -> T) -> T {
        if may_seal {
            self.act(Op::OpenRegion, Vec::new());
        }
        let result = make(self);
        if may_seal {
            self.try_act(Op::CloseRegion, Vec::new());
        }
        result
    }

    pub fn region(
        &mut self,
        len: Source,
        pad: Option<i128>,
        may_seal: bool,
        make: impl FnOnce(&mut Self) -> Expr,
    ) -> Expr {
        if self.is_reading() {
            let size = self.read_size(len, Role::Len, Bounds::NONE, "");
            let outer = self.confine(clamped(&size), &truth(!is_rest(&len)));
            let value = make(self);
            if let Some(pad) = pad {
                let left = self.left();
                let left = self.bind_number("padding", &left);
                self.read_padding(&left, Some(pad));
            }
            self.try_act(Op::Release, vec![outer]);
            return value;
        }
        let hole = self.reserve_source(len);
        let start = self.mark("start");
        let value = self.sealed(may_seal, |body| {
            let value = make(body);
            if let (Some(pad), Origin::Const(max)) = (pad, len.origin) {
                let unused = Ranged::constant(max).apply(Binary::Sub, &body.since(&start));
                body.when(&unused.is(Binary::Gt, 0), |body| {
                    body.act(Op::Repeat, vec![build::bytes([pad as u8]), clamped(&unused)])
                });
            }
            value
        });
        let size = self.since(&start);
        self.fill_source(len, hole.as_ref(), &size);
        self.seal_after(len);
        value
    }

    /// Passes `len` bytes, which are all `pad` if that is given.
    fn read_padding(&mut self, len: &Ranged, pad: Option<i128>) {
        self.skip(len, Role::Padding);
        if let Some(pad) = pad {
            let (end, start) = (self.position(), self.position().binary(Binary::Sub, &len.expr));
            let kept = io(Op::Trim, Ty::I32, vec![build::bytes([pad as u8]), start.clone(), end]);
            self.fail_if(
                &kept.binary(Binary::Ne, &start).and(&len.is(Binary::Gt, 0)),
                Some(&start),
                BAD_PADDING,
                None,
            );
        }
    }

    pub fn aligned(
        &mut self,
        Align { multiple, any }: Align,
        make: impl FnOnce(&mut Self) -> Expr,
    ) -> Expr {
        let start = self.mark("start");
        let value = make(self);
        let over = self.since(&start).with(Binary::Rem, multiple);
        let padding =
            Ranged::constant(multiple).apply(Binary::Sub, &over).with(Binary::Rem, multiple);
        let padding = self.bind_number("padding", &padding);
        match self.is_reading() {
            true => self.read_padding(&padding, (!any).then_some(0)),
            false => self.act(Op::Repeat, vec![build::bytes([0]), padding.expr]),
        }
        value
    }

    pub fn delimited(
        &mut self,
        until: Until,
        inner: &'t Shape,
        value: Option<&Expr>,
        told: Told,
    ) -> Expr {
        let terminator = Content::Bytes.terminator(until);
        if self.is_reading() {
            let (len, trailer) =
                self.search(Until { within: None, ..until }, &terminator, 1, Bounds::NONE);
            let outer = self.confine(len.expr, &trailer.is(Binary::Gt, 0));
            let value = self.shape(inner, None, told.inner());
            self.try_act(Op::Release, vec![outer]);
            self.skip(&trailer, Role::Terminator);
            return value;
        }
        let start = self.mark("start");
        let value = self.sealed(self.shared.facts.may_seal(inner), |body| {
            body.shape(inner, value, told.inner())
        });
        let len = self.since(&start);
        self.terminate(until, &terminator, 1, Some((&start, &len)));
        value
    }

    pub fn magic(&mut self, magic: Magic) {
        match (magic, self.is_reading()) {
            (Magic::Int(int, value), true) => {
                let (found, at) = self.read_int(int, "magic");
                self.fail_if(
                    &found.compare(Binary::Ne, &Ranged::constant(value).wrap(int.into())),
                    Some(&at),
                    BAD_MAGIC,
                    None,
                );
                self.note(Role::Magic, Some(&found.expr), Some(int));
            }
            (Magic::Int(int, value), false) => {
                self.write_int(int, &Ranged::constant(value).wrap(int.into()))
            }
            (Magic::Bytes(bytes), true) => {
                self.read_magic_bytes(bytes);
                self.note(Role::Magic, None, None);
            }
            (Magic::Bytes(bytes), false) => self.put_bytes(build::bytes(bytes)),
            (unknown, _) => _ = self.refuse(format!("the magic {unknown:?}"), Ty::Bool),
        }
    }

    fn read_magic_bytes(&mut self, bytes: &[u8]) {
        if let Some(order) = self.scope.of.bits {
            for byte in bytes {
                let (found, at) =
                    self.read_int(Int::unsigned(8).ordered(order).placed(Place::Streamed), "magic");
                self.fail_if(&found.is(Binary::Ne, *byte), Some(&at), BAD_MAGIC, None);
            }
            return;
        }
        // Wrong bytes are malformed even if they are too few.
        let left = self.left();
        let right = io(Op::Matching, Ty::I32, vec![build::bytes(bytes), self.position()]);
        let right = Ranged::size(&self.bind("matching", right));
        self.fail_if(
            &right.is(Binary::Lt, bytes.len()).and(&right.compare(Binary::Lt, &left)),
            None,
            BAD_MAGIC,
            None,
        );
        self.take(bytes.len());
    }

    /// The zeros that fill the last byte of a `bits` type.
    pub fn pad_bits(&mut self) {
        let Some(order) = self.scope.of.bits else { return };
        let width = Ranged::constant(8)
            .apply(Binary::Sub, &self.bit())
            .bitwise(Binary::BitAnd, &Ranged::constant(7));
        if !self.is_reading() {
            return self.act(Op::Bits, vec![small(0), width.expr, is_big(order)]);
        }
        let is_within_a_byte = self.bit().is(Binary::Ne, 0);
        self.when(&is_within_a_byte, |body| {
            let at = body.mark("at");
            let padding =
                body.try_get("padding", Op::Bits, Ty::I32, vec![width.expr.clone(), is_big(order)]);
            body.fail_if(&padding.binary(Binary::Ne, &small(0)), Some(&at), BAD_PADDING, None);
            body.note(Role::Padding, None, None);
        });
    }
}
