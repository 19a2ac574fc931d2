//! Text and plain bytes, and the ways in which they end.

use super::body::Body;
use super::build::{self, pure, small, truth};
use super::cursor::{clamped, io};
use super::formula::length;
use super::hooks::Request;
use super::int::is_big;
use super::ranged::Ranged;
use crate::plan::{Binary, Charset, Expr, Op, Primitive, Pure, Purpose, Stmt, Ty};
use miaonet_schema::Role;
use miaonet_schema::layout::{Bounds, Encoding, Endian, Ending, Origin, Source, Terminator, Until};

pub const BYTE_LENGTH: &str = "a byte length of ";
pub const HOLDS_TERMINATOR: &str = "the data holds its own terminator";
pub const ENDS_IN_PAD: &str = "the data ends in its padding";

#[derive(Clone, Copy)]
pub enum Content {
    Bytes,
    SignedBytes,
    Text(Charset),
    /// In an encoding that only a hook knows.
    Legacy(&'static str),
}

impl Content {
    /// The bytes of one code unit.
    fn unit(self, value: i128) -> Vec<u8> {
        match self {
            Self::Text(Charset::Utf16(Endian::Big)) => (value as u16).to_be_bytes().into(),
            Self::Text(Charset::Utf16(Endian::Little)) => (value as u16).to_le_bytes().into(),
            _ => vec![value as u8],
        }
    }

    pub fn terminator(self, until: Until) -> Vec<u8> {
        match until.terminator {
            Terminator::Bytes(bytes) => bytes.into(),
            Terminator::Unit(unit) => self.unit(unit),
            unknown => {
                unreachable!("the layout has a terminator that its generator lacks: {unknown:?}")
            }
        }
    }
}

const SIGNED_BYTE: Primitive =
    Primitive { bits: 8, is_signed: true, is_float: false, endian: Endian::Little };

impl Body<'_, '_> {
    pub fn text(
        &mut self,
        encoding: Encoding,
        ending: Ending,
        bounds: Bounds,
        max_utf16: Option<i128>,
        value: Option<&Expr>,
    ) -> Expr {
        let content = match encoding {
            Encoding::Utf8 => Content::Text(Charset::Utf8),
            Encoding::Utf16(endian) => Content::Text(Charset::Utf16(endian)),
            Encoding::Ascii => Content::Text(Charset::Ascii),
            Encoding::Latin1 => Content::Text(Charset::Latin1),
            Encoding::Mutf8 => Content::Text(Charset::Mutf8),
            Encoding::Opaque => {
                return self.blob(Content::Bytes, ending, bounds, value, &|_, _| {});
            }
            legacy => Content::Legacy(legacy.name()),
        };
        self.blob(content, ending, bounds, value, &|body, text| {
            if let Some(max) = max_utf16 {
                let units = Ranged::size(&pure(Pure::Utf16Len, Ty::I32, [text]));
                body.fail_if(
                    &units.is(Binary::Gt, max),
                    None,
                    &format!("a UTF-16 length of {{}} is above the maximum of {max}"),
                    Some(&units),
                );
            }
            if let Ending::Len(_, Some(0)) = ending {
                body.fail_if(
                    &pure(Pure::HasZero, Ty::Bool, [text]),
                    None,
                    "the text has a zero before its padding",
                    None,
                );
            }
        })
    }

    /// `check` is what both directions ask of the value.
    pub fn blob(
        &mut self,
        content: Content,
        ending: Ending,
        bounds: Bounds,
        value: Option<&Expr>,
        check: &dyn Fn(&mut Self, &Expr),
    ) -> Expr {
        let Some(value) = value else { return self.read_blob(content, ending, bounds, check) };
        let value = self.named(value.clone());
        check(self, &value);
        self.write_blob(content, ending, bounds, &value);
        value
    }

    fn read_blob(
        &mut self,
        content: Content,
        ending: Ending,
        bounds: Bounds,
        check: &dyn Fn(&mut Self, &Expr),
    ) -> Expr {
        let (unit, none) = (content.unit(0).len(), Ranged::constant(0));
        let (len, terminator, padding) = match ending {
            Ending::Len(source, None) => {
                (self.read_size(source, Role::Len, bounds, BYTE_LENGTH), none.clone(), none)
            }
            Ending::Count(source) => {
                let len =
                    self.read_size(source, Role::Count, Bounds::NONE, "").with(Binary::Mul, unit);
                (self.bounded(&len, bounds, BYTE_LENGTH, None), none.clone(), none)
            }
            Ending::Len(source, Some(pad)) => {
                let all =
                    Ranged::size(&clamped(&self.read_size(source, Role::Len, Bounds::NONE, "")));
                self.try_act(Op::Need, vec![all.expr.clone()]);
                let start = self.mark("start");
                let end = self.query(
                    Op::Trim,
                    Ty::I32,
                    vec![
                        build::bytes(content.unit(pad)),
                        start.clone(),
                        start.binary(Binary::Add, &all.expr),
                    ],
                );
                let len = Ranged::size(&self.bind("length", end.binary(Binary::Sub, &start)));
                (
                    self.bounded(&len, bounds, BYTE_LENGTH, None),
                    none,
                    Ranged::size(&all.expr.binary(Binary::Sub, &len.expr)),
                )
            }
            Ending::Until(until) => {
                let (len, terminator) =
                    self.search(until, &content.terminator(until), unit, bounds);
                let padding = self
                    .left()
                    .expr
                    .binary(Binary::Sub, &len.expr)
                    .binary(Binary::Sub, &terminator.expr);
                let padding = if until.within.is_some() {
                    Ranged::size(&self.bind("padding", padding))
                } else {
                    none
                };
                (len, terminator, padding)
            }
            unknown => {
                return self.refuse(format!("text or bytes that end with {unknown:?}"), Ty::Text);
            }
        };
        let value = match self.scope.of.bits {
            Some(order) => {
                let at = self.mark("at");
                let bytes = self.try_get(
                    "bytes",
                    Op::Unaligned,
                    Ty::bytes(),
                    vec![clamped(&len), is_big(order)],
                );
                let outer =
                    self.bind("outer", io(Op::Enter, Ty::Outer, vec![bytes, truth(false), at]));
                let value = self.converted(content, &small(0), &Ranged::size(&len.expr).expr);
                self.act(Op::Leave, vec![outer]);
                value
            }
            None => {
                let at = self.take_some(&len);
                self.converted(content, &at, &Ranged::size(&len.expr).expr)
            }
        };
        check(self, &value);
        self.note(Role::Value, Some(&value).filter(|value| !matches!(value.ty, Ty::List(_))), None);
        self.skip(&terminator, Role::Terminator);
        self.skip(&padding, Role::Padding);
        value
    }

    /// The value of the `len` bytes at `at`.
    fn converted(&mut self, content: Content, at: &Expr, len: &Expr) -> Expr {
        let (name, range) = (self.hint(), vec![at.clone(), len.clone()]);
        match content {
            Content::Bytes => self.bind(&name, io(Op::Bytes, Ty::bytes(), range)),
            Content::SignedBytes => self.bind(
                &name,
                io(
                    Op::Numbers(SIGNED_BYTE),
                    Ty::List(Box::new(Ty::Int(super::ranged::signed(8)))),
                    range,
                ),
            ),
            Content::Text(charset) => self.try_get(&name, Op::Text(charset), Ty::Text, range),
            Content::Legacy(encoding) => {
                let request = self.legacy(encoding, "Gives the text that `bytes` are in", Ty::Text);
                let text = self
                    .call_hook(&name, request.with("bytes", &io(Op::Bytes, Ty::bytes(), range)));
                self.fail_if(&text.is_some().not(), Some(at), &format!("invalid {encoding}"), None);
                text.unwrapped()
            }
        }
    }

    fn legacy(&self, encoding: &'static str, does: &str, gives: Ty) -> Request {
        let doc = format!("{does} {encoding}, or none if that encoding does not have it.");
        let request = Request::new(
            self.sided_name(&encoding.to_lowercase()),
            encoding,
            doc,
            Some(gives.optional()),
        );
        Request { purpose: Purpose::Encoding(encoding, self.side), ..request }
    }

    /// The lengths of the data and of its terminator, which is 0 if that is left out.
    pub fn search(
        &mut self,
        until: Until,
        terminator: &[u8],
        unit: usize,
        bounds: Bounds,
    ) -> (Ranged, Ranged) {
        self.end_run();
        let found =
            io(Op::Find, Ty::I32, vec![build::bytes(terminator), small(unit), self.position()]);
        let found = Ranged::new(&self.bind("length", found), -1, i32::MAX);
        let (is_missing, size) = (found.is(Binary::Lt, 0), Ranged::constant(terminator.len()));
        if !until.or_end && until.within.is_none() {
            self.when(&is_missing, |body| {
                // Waiting for a terminator is no use once the data is too long.
                let least = body.left().with(Binary::Sub, terminator.len() - 1);
                body.bounded(&least, Bounds { min: None, ..bounds }, BYTE_LENGTH, None);
                body.run_out();
            });
            return (self.bounded(&Ranged::size(&found.expr), bounds, BYTE_LENGTH, None), size);
        }
        let len = is_missing.select(&self.left().expr, &found.expr);
        let len = Ranged::size(&self.bind("length", len));
        let len = self.bounded(&len, bounds, BYTE_LENGTH, None);
        if until.or_end {
            self.when(&is_missing.not(), |body| {
                body.try_act(Op::Need, vec![found.expr.plus(terminator.len() + 1)])
            });
        }
        (len, Ranged::select(&is_missing, &Ranged::constant(0), &size))
    }

    /// Passes bytes that say nothing more.
    pub fn skip(&mut self, len: &Ranged, role: Role) {
        let is_any = len.is(Binary::Gt, 0);
        self.when(
            &if self.shared.target.dissects || is_any.as_bool().is_some() {
                is_any
            } else {
                truth(true)
            },
            |body| {
                body.take_some(len);
                body.note(role, None, None);
            },
        );
    }

    fn put_content(&mut self, content: Content, value: &Expr) {
        match content {
            Content::Bytes => self.act(Op::Bytes, vec![value.clone()]),
            Content::SignedBytes => self.try_act(Op::Numbers(SIGNED_BYTE), vec![value.clone()]),
            Content::Text(charset) => self.try_act(Op::Text(charset), vec![value.clone()]),
            Content::Legacy(encoding) => {
                let request = self.legacy(
                    encoding,
                    "Gives the bytes that read back as `text` in",
                    Ty::bytes(),
                );
                let bytes = self.call_hook("bytes", request.with("text", value));
                self.fail_if(
                    &bytes.is_some().not(),
                    None,
                    &format!("{encoding} cannot hold the text"),
                    None,
                );
                self.act(Op::Bytes, vec![bytes.unwrapped()]);
            }
        }
    }

    fn write_blob(&mut self, content: Content, ending: Ending, bounds: Bounds, value: &Expr) {
        let unit = content.unit(0).len();
        let (source, per) = match ending {
            Ending::Len(source, None) => (source, 1),
            Ending::Count(source) => (source, unit),
            _ => return self.write_marked(content, ending, bounds, value),
        };
        // Bytes know their length. Text is written in place and measured, unless it starts within a byte.
        let bytes = match (content, self.scope.of.bits) {
            (Content::Bytes | Content::SignedBytes, _) => value.clone(),
            (_, Some(_)) => self.written_apart("bytes", |body| body.put_content(content, value)).0,
            _ => {
                let hole = self.reserve_source(source);
                let (_, len) = self.put_measured(content, bounds, value);
                self.fill_source(source, hole.as_ref(), &len.with(Binary::Div, per));
                return self.seal_after(source);
            }
        };
        let len = self.bounded(&length(&bytes), bounds, BYTE_LENGTH, None);
        self.put_source(source, &len.with(Binary::Div, per));
        if bytes.ty.is_bytes() {
            self.put_bytes(bytes)
        } else {
            self.put_content(content, value)
        }
        self.seal_after(source);
    }

    /// Returns its start and its length.
    fn put_measured(&mut self, content: Content, bounds: Bounds, value: &Expr) -> (Expr, Ranged) {
        let start = self.mark("start");
        self.put_content(content, value);
        let len = self.since(&start);
        (start, self.bounded(&len, bounds, BYTE_LENGTH, None))
    }

    /// Writes data that is padded or terminated.
    fn write_marked(&mut self, content: Content, ending: Ending, bounds: Bounds, value: &Expr) {
        let (unit, (start, len)) =
            (content.unit(0).len(), self.put_measured(content, bounds, value));
        let at_most = |body: &mut Self, max: i128| {
            body.require(
                &len,
                (None, Some(max.into())),
                None,
                &format!("{BYTE_LENGTH}{{}} is above the maximum of {max}"),
            )
        };
        match ending {
            Ending::Len(Source { origin: Origin::Const(max), .. }, Some(pad)) => {
                let (len, pad) = (at_most(self, max), build::bytes(content.unit(pad)));
                let end = self.query(Op::Trim, Ty::I32, vec![pad.clone(), start, self.position()]);
                self.fail_if(&end.binary(Binary::Ne, &self.position()), None, ENDS_IN_PAD, None);
                self.act(
                    Op::Repeat,
                    vec![
                        pad,
                        Ranged::constant(max).apply(Binary::Sub, &len).with(Binary::Div, unit).expr,
                    ],
                );
            }
            Ending::Until(until @ Until { within: Some(max), .. }) => {
                let terminator = content.terminator(until);
                self.either(&len.is(Binary::Eq, max), |body, is_full| {
                    if is_full {
                        let found = body.query(
                            Op::Find,
                            Ty::I32,
                            vec![build::bytes(&terminator[..]), small(unit), start.clone()],
                        );
                        return body.fail_if(
                            &found.binary(Binary::Ge, &small(0)),
                            None,
                            HOLDS_TERMINATOR,
                            None,
                        );
                    }
                    let most = max as i128 - terminator.len() as i128;
                    let len = at_most(body, most);
                    body.terminate(until, &terminator, unit, Some((&start, &len)));
                    body.act(
                        Op::Repeat,
                        vec![
                            build::bytes([0]),
                            Ranged::constant(most).apply(Binary::Sub, &len).expr,
                        ],
                    );
                });
            }
            Ending::Until(until) => {
                self.terminate(until, &content.terminator(until), unit, Some((&start, &len)))
            }
            unknown => {
                _ = self.refuse(format!("text or bytes that end with {unknown:?}"), Ty::Text)
            }
        }
    }

    /// Writes a terminator. It must be the first in `data`, which is a start and a length.
    pub fn terminate(
        &mut self,
        until: Until,
        terminator: &[u8],
        unit: usize,
        data: Option<(&Expr, &Ranged)>,
    ) {
        self.end_run();
        self.emit(Stmt::Do(io(Op::Bytes, build::UNIT, vec![build::bytes(terminator)])));
        if let Some((start, len)) = data {
            let found =
                io(Op::Find, Ty::I32, vec![build::bytes(terminator), small(unit), start.clone()]);
            self.fail_if(&found.binary(Binary::Ne, &len.expr), Some(start), HOLDS_TERMINATOR, None);
        }
        if until.or_end {
            self.act(Op::UnlessLast, vec![small(terminator.len())]);
        }
    }
}
