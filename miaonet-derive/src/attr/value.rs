//! The small vocabularies that attributes share.

use crate::syntax::{bare, literal, word};
use proc_macro2::Span;
use quote::ToTokens;
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{Error, Expr, ExprClosure, Ident, Lit, RangeLimits, Result, Token, Type};

/// Parses one of `names`, suggesting the nearest if it is another word.
fn one_of<'n>(input: ParseStream<'_>, what: &str, names: &[&'n str]) -> Result<&'n str> {
    let found: Ident = input.parse()?;
    names
        .iter()
        .copied()
        .find(|name| found == name)
        .ok_or_else(|| Error::new(found.span(), super::unknown(what, &found.to_string(), names)))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Endian {
    Little,
    Big,
}

impl Parse for Endian {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        Ok(if one_of(input, "byte order", &["little", "big"])? == "big" {
            Self::Big
        } else {
            Self::Little
        })
    }
}

#[derive(Clone)]
pub struct Int {
    pub kind: IntKind,
    pub span: Span,
}

#[derive(Clone)]
pub enum IntKind {
    Fixed { bits: u32, signed: bool },
    Varint,
    Zigzag,
    Custom(Box<Type>),
}

/// Where an integer lies among the bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RunPosition {
    Aligned,
    StartsRun,
    InRun,
}

impl Int {
    /// The integer that `expr` names. `None` if it does not look like one.
    pub fn of(expr: &Expr) -> Option<Result<Self>> {
        let span = bare(expr).span();
        if let Expr::Call(call) = bare(expr) {
            word(&call.func).filter(|name| *name == "with")?;
            let custom = super::entries::disguised_type(&call.args).map(Box::new);
            return Some(custom.map(|custom| Self { kind: IntKind::Custom(custom), span }));
        }
        let name = word(expr)?.to_string();
        let kind = match name.as_str() {
            "varint" => IntKind::Varint,
            "zigzag" => IntKind::Zigzag,
            _ => {
                let signed = name.starts_with('i');
                let bits = name.strip_prefix(['u', 'i'])?.parse().ok()?;
                if !(1 + u32::from(signed)..=128).contains(&bits) {
                    return Some(Err(Error::new(
                        span,
                        "widths go from `u1` to `u128`, and from `i2` to `i128`",
                    )));
                }
                IntKind::Fixed { bits, signed }
            }
        };
        Some(Ok(Self { kind, span }))
    }

    pub fn require(expr: &Expr) -> Result<Self> {
        let expected = "expected a wire integer: a width such as `u16` or `i24`, `varint`, `zigzag` or `with(Type)`";
        Self::of(expr).unwrap_or_else(|| Err(Error::new_spanned(expr, expected)))
    }

    /// Its width, if that is fixed.
    pub fn bits(&self) -> Option<u32> {
        match self.kind {
            IntKind::Fixed { bits, .. } => Some(bits),
            _ => None,
        }
    }

    pub fn is_whole_bytes(&self) -> bool {
        self.bits().is_none_or(|bits| bits.is_multiple_of(8))
    }
}

impl Parse for Int {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        Self::require(&input.parse()?)
    }
}

/// Whether `expr` is plainly bytes and not a number.
pub fn constant_bytes(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Lit(literal) => matches!(literal.lit, Lit::ByteStr(_)),
        expr => matches!(expr, Expr::Array(_) | Expr::Repeat(_) | Expr::Reference(_)),
    }
}

#[derive(Clone)]
pub enum Magic<I = Int> {
    Bytes(Expr),
    Int(I, Expr),
}

impl Parse for Magic {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let expr: Expr = input.parse()?;
        if let Expr::Call(call) = bare(&expr)
            && let Some(int) = Int::of(&call.func)
        {
            return Ok(Self::Int(int?, syn::parse2(call.args.to_token_stream())?));
        }
        if literal(&expr).is_some() {
            let value = expr.to_token_stream();
            return Err(Error::new_spanned(
                &expr,
                format!("say how wide it is, as in `magic = u8({value})`"),
            ));
        }
        Ok(Self::Bytes(expr))
    }
}

#[derive(Clone)]
pub enum Until {
    Unit(Expr),
    Bytes(Expr),
    /// What picks a list's last item.
    Last(ExprClosure),
}

impl Parse for Until {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let expr: Expr = input.parse()?;
        match bare(&expr) {
            Expr::Closure(closure) if closure.inputs.len() == 1 => Ok(Self::Last(closure.clone())),
            Expr::Closure(_) => Err(Error::new_spanned(
                expr,
                "this closure takes one item, as in `|item| !item.more`",
            )),
            _ if constant_bytes(&expr) => Ok(Self::Bytes(expr)),
            _ => Ok(Self::Unit(expr)),
        }
    }
}

/// A variant's `id`.
pub enum Id {
    One(Expr),
    /// `first..=last`, or `slot @ first..=last`.
    Range {
        slot: Option<Ident>,
        first: Expr,
        last: Box<Expr>,
    },
}

impl Parse for Id {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let slot = if input.peek2(Token![@]) { Some(input.parse()?) } else { None };
        input.parse::<Option<Token![@]>>()?;
        let expr: Expr = input.parse()?;
        match (bare(&expr).clone(), slot) {
            (
                Expr::Range(syn::ExprRange {
                    start: Some(first),
                    limits: RangeLimits::Closed(_),
                    end: Some(last),
                    ..
                }),
                slot,
            ) => Ok(Self::Range { slot, first: *first, last }),
            (Expr::Range(_), _) | (_, Some(_)) => Err(Error::new_spanned(
                expr,
                "a range of IDs names both of its ends, as in `0..=0x7f`",
            )),
            _ => Ok(Self::One(expr)),
        }
    }
}

/// A range of fields. A missing end is the type's own.
#[derive(Clone)]
pub struct Over {
    pub first: Option<Ident>,
    pub last: Option<Ident>,
}

impl Parse for Over {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let expr: Expr = input.parse()?;
        let wrong = || {
            Error::new_spanned(
                &expr,
                "`over` names a range of fields: `..`, `a..`, `..=b` or `a..=b`",
            )
        };
        let Expr::Range(range) = bare(&expr) else { return Err(wrong()) };
        if range.end.is_some() && matches!(range.limits, RangeLimits::HalfOpen(_)) {
            return Err(wrong());
        }
        let name = |end: &Option<Box<Expr>>| {
            end.as_ref().map(|end| word(end).cloned().ok_or_else(wrong)).transpose()
        };
        Ok(Self { first: name(&range.start)?, last: name(&range.end)? })
    }
}

#[derive(Clone)]
pub enum Encoding {
    /// A variant of the library's `Encoding`.
    Simple(&'static str),
    Utf16(Endian),
    /// The name of an encoding_rs static.
    Legacy(Ident),
}

#[rustfmt::skip]
const ENCODINGS: &[&str] = &[
    "utf8", "utf16le", "utf16be", "ascii", "latin1", "mutf8",
    "big5", "euc_jp", "euc_kr", "gb18030", "gbk", "ibm866", "iso_2022_jp", "iso_8859_2", "iso_8859_3",
    "iso_8859_4", "iso_8859_5", "iso_8859_6", "iso_8859_7", "iso_8859_8", "iso_8859_8_i", "iso_8859_10",
    "iso_8859_13", "iso_8859_14", "iso_8859_15", "iso_8859_16", "koi8_r", "koi8_u", "macintosh",
    "shift_jis", "windows_874", "windows_1250", "windows_1251", "windows_1252", "windows_1253",
    "windows_1254", "windows_1255", "windows_1256", "windows_1257", "windows_1258", "x_mac_cyrillic",
    "x_user_defined",
];

impl Parse for Encoding {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let span = input.span();
        Ok(match one_of(input, "encoding", ENCODINGS)? {
            "utf8" => Self::Simple("Utf8"),
            "ascii" => Self::Simple("Ascii"),
            "latin1" => Self::Simple("Latin1"),
            "mutf8" => Self::Simple("Mutf8"),
            "utf16le" => Self::Utf16(Endian::Little),
            "utf16be" => Self::Utf16(Endian::Big),
            legacy => Self::Legacy(Ident::new(&legacy.to_uppercase(), span)),
        })
    }
}

/// `name = value`, in a list whose order matters.
pub struct Named<T> {
    pub name: Ident,
    pub value: T,
}

impl<T: Parse> Parse for Named<T> {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let name: Ident = input.parse()?;
        if input.parse::<Option<Token![=]>>()?.is_none() {
            return Err(Error::new(name.span(), format!("write this as `{name} = …`")));
        }
        Ok(Self { name, value: input.parse()? })
    }
}

/// `name: Type`.
#[derive(Clone)]
pub struct Arg {
    pub name: Ident,
    pub ty: Type,
}

impl Parse for Arg {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let name: Ident = input.parse()?;
        if input.parse::<Option<Token![:]>>()?.is_none() {
            return Err(Error::new(
                name.span(),
                format!("give it a type, as in `args({name}: u8)`"),
            ));
        }
        Ok(Self { name, ty: input.parse()? })
    }
}
