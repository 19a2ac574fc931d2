//! What any value can have around it: `magic`, `align`, a `len` region, and another `repr`.

use super::align::Align;
use super::*;
use crate::Format;
use crate::layout::{Int, Magic, Shape, Source};
use alloc::boxed::Box;
use alloc::format;
use core::marker::PhantomData;

/// A `T` under the attributes `N`. Every field and item goes through it.
pub struct Field<T, N>(PhantomData<(T, N)>);

impl<T: Put<N>, N: Node> Field<T, N> {
    const FORWARDS: bool = T::INFO.takes.has(Takes::FORWARDS);
    const MAGIC: Option<Magic> = if Self::FORWARDS { None } else { N::ATTRS.magic };
    const ALIGN: Option<Align> = match N::ATTRS.align {
        Some(multiple) if !Self::FORWARDS => Some(Align(multiple)),
        _ => None,
    };
    const REGION: Option<Frame> = if Self::FORWARDS || T::INFO.takes.has(Takes::LEN) {
        None
    } else {
        or(N::ATTRS.region(), T::INFO.default_region)
    };
    const IS_WRAPPED: bool =
        Self::MAGIC.is_some() || Self::ALIGN.is_some() || Self::REGION.is_some();

    /// Whether the type brings a `max_depth` that its holder has not already set.
    const LIMITS_DEPTH: bool = match (T::INFO.max_depth, N::Format::DEFAULTS.max_depth) {
        (Some(own), Some(holder)) => own < holder,
        (own, _) => own.is_some(),
    };

    /// A derived type's code is always inlined into its caller. For the outermost type that keeps
    /// the cursor in registers. For any other the caller is a function that the optimizer may
    /// inline or not, so that code does not grow without bound.
    const IS_CALLED: bool = T::INFO.is_derived && !cfg!(debug_assertions);

    /// The integer to store the value as, if that is not simply what the type would do.
    const REPR: Option<Int> = N::ATTRS.override_int(T::INTEGER);

    /// How the field is stored, if it is just an integer. A newtype's `INFO` depends on this, so
    /// this must not depend on `T::INFO`.
    pub const INTEGER: Option<Int> =
        if N::ATTRS.magic.is_some() || N::ATTRS.align.is_some() || N::ATTRS.len.is_some() {
            None
        } else {
            or(Self::REPR, T::INTEGER)
        };

    pub const BULK: Option<Bulk<T>> = if Self::IS_WRAPPED { None } else { T::BULK };

    pub const LEAD: Option<Source> = match (Self::REGION, Self::INTEGER) {
        (Some(region), _) => Some(region.len),
        (_, Some(int)) => Some(Source::prefix(int)),
        _ => T::INFO.lead,
    };

    pub const TAKES: Takes = T::INFO
        .takes
        .and_if(T::INTEGER.is_some(), Takes::REPR.and(Takes::MID_BYTE))
        .and_if(
            Self::REPR.is_some() || Self::MAGIC.is_some() || N::ATTRS.len.is_some(),
            Takes::ENDIAN,
        )
        .and_if(
            matches!(Self::REPR, Some(int) if int.is_ordered())
                || matches!(N::ATTRS.len, Some(len) if len.is_ordered())
                || matches!(Self::REGION, Some(region) if region.len.is_ordered()),
            Takes::ORDERED,
        )
        .and_if(Self::REGION.is_some(), Takes::BIT_PREFIX);

    const VALUE_SIZE: Size = match Self::REPR {
        Some(int) => int.size(),
        None => T::SIZE,
    };

    pub const SIZE: Size = {
        let sized = match Self::REGION {
            Some(region) => region.size(Self::VALUE_SIZE),
            None => Self::VALUE_SIZE,
        };
        let aligned = match Self::ALIGN {
            Some(align) => align.size(sized),
            None => sized,
        };
        match Self::MAGIC {
            Some(magic) => magic.size().then(aligned),
            None => aligned,
        }
    };

    pub const FAULT: Fault = or(
        or(N::ATTRS.stated.misuse(Self::TAKES), T::FAULT),
        match (Self::REPR, Self::MAGIC, Self::REGION) {
            (Some(int), ..) if !int.is_fixed() && !int.is_aligned() => Some(
                "a varint cannot go inside a bit run: give it a fixed `repr`, or finish the run first",
            ),
            _ if N::ATTRS.bounds.is_empty() => Some("`min` is above `max`, so no value would do"),
            (_, Some(magic), _) if magic.fault().is_some() => magic.fault(),
            (.., Some(region)) if region.fault(Self::VALUE_SIZE).is_some() => {
                region.fault(Self::VALUE_SIZE)
            }
            _ => match Self::ALIGN {
                Some(align) => align.fault(Self::SIZE),
                None => None,
            },
        },
    );

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn put<M: Mode>(
        value: &T,
        w: &mut Writer<'_, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<T::Args<'_>>,
    ) -> Done<M> {
        if const { Self::IS_WRAPPED || Self::REPR.is_some() || Self::LIMITS_DEPTH } {
            return Self::put_wrapped(value, w, scope, args);
        }
        if const { Self::IS_CALLED } {
            Self::put_called(value, w, scope, args)
        } else {
            value.put(w, scope, args)
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_wrapped<M: Mode>(
        value: &T,
        w: &mut Writer<'_, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<T::Args<'_>>,
    ) -> Done<M> {
        if let Some(magic) = const { &Self::MAGIC } {
            magic.put(w)?;
        }
        let start = w.position();
        let open = match const { &Self::REGION } {
            Some(region) => Some((region, region.reserve(w)?, region.open_write(w))),
            None => None,
        };
        let depth = w.limits.depth;
        w.limits.limit_depth(const { T::INFO.max_depth });
        if const { Self::REPR.is_some() }
            && let Some(int) = Self::REPR
        {
            value.put_int(w, int, const { N::ATTRS.reserved })?;
        } else {
            w.expect(const { T::SIZE.min_len() })?;
            if const { Self::IS_CALLED } {
                Self::put_called(value, w, scope, args)
            } else {
                value.put(w, scope, args)
            }?;
        }
        w.limits.depth = depth;
        if let Some((region, hole, open)) = open {
            region.close_write(w, scope.slots, hole, open, 0)?;
        }
        match const { Self::ALIGN } {
            Some(align) => align.put(w, start),
            None => Ok(()),
        }
    }

    #[inline]
    fn put_called<M: Mode>(
        value: &T,
        w: &mut Writer<'_, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<T::Args<'_>>,
    ) -> Done<M> {
        w.expect(const { T::SIZE.min_len() })?;
        value.put(w, scope, args)
    }

    /// Encodes a whole message, whose node has no attributes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_outermost<M: Mode>(
        value: &T,
        w: &mut Writer<'_, M>,
        context: &mut Context<N>,
    ) -> Done<M> {
        let depth = w.limits.depth;
        w.limit_depth(const { T::INFO.max_depth });
        w.expect(const { T::SIZE.min_len() })?;
        value.put(w, &mut Scope::new(&[], context), None)?;
        w.limits.depth = depth;
        Ok(())
    }

    /// Like [`put`](Self::put), for the field `name`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn put_named<M: Mode>(
        value: &T,
        w: &mut Writer<'_, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<T::Args<'_>>,
        name: &str,
    ) -> Done<M> {
        M::within(Self::put(value, w, scope, args), name)
    }

    pub fn shape() -> Shape {
        let mut shape = T::shape();
        if let Some(stored) = Self::REPR {
            shape.store_as(stored);
        }
        if let Some(Frame { len, pad, .. }) = Self::REGION {
            shape = Shape::Region { len, pad, inner: Box::new(shape) };
        }
        if let Some(Align(multiple)) = Self::ALIGN {
            shape = Shape::Aligned(multiple as usize, Box::new(shape));
        }
        match Self::MAGIC {
            Some(magic) => Shape::Magic(magic, Box::new(shape)),
            None => shape,
        }
    }
}

impl<'de, T: Get<'de, N>, N: Node> Field<T, N> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get<M: Mode>(
        r: &mut Reader<'de, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<T::Args<'_>>,
    ) -> Got<T, M> {
        if const { Self::IS_WRAPPED || Self::REPR.is_some() || Self::LIMITS_DEPTH } {
            return Self::get_wrapped(r, scope, args);
        }
        if const { Self::IS_CALLED } {
            Self::get_called(r, scope, args)
        } else {
            T::get(r, scope, args)
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get_wrapped<M: Mode>(
        r: &mut Reader<'de, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<T::Args<'_>>,
    ) -> Got<T, M> {
        if let Some(magic) = const { &Self::MAGIC } {
            magic.get(r)?;
        }
        let start = r.offset();
        let open = match const { &Self::REGION } {
            Some(region) => {
                let len = region.get_len(r, scope.slots)?;
                Some((region, region.open_read(r, len)?))
            }
            None => None,
        };
        let depth = r.limits.depth;
        r.limits.limit_depth(const { T::INFO.max_depth });
        let value = if const { Self::REPR.is_some() }
            && let Some(int) = Self::REPR
        {
            T::get_int(r, int)?
        } else {
            r.expect(const { T::SIZE.min_len() })?;
            if const { Self::IS_CALLED } {
                Self::get_called(r, scope, args)
            } else {
                T::get(r, scope, args)
            }?
        };
        r.limits.depth = depth;
        if let Some((region, open)) = open {
            region.close_read(r, open)?;
        }
        if let Some(align) = const { Self::ALIGN } {
            align.get(r, start)?;
        }
        Ok(value)
    }

    #[inline]
    fn get_called<M: Mode>(
        r: &mut Reader<'de, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<T::Args<'_>>,
    ) -> Got<T, M> {
        lean_try!(r.expect(const { T::SIZE.min_len() }));
        T::get(r, scope, args)
    }

    /// Decodes a whole message, whose node has no attributes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn get_outermost<M: Mode>(
        r: &mut Reader<'de, M>,
        context: &mut Context<N>,
    ) -> Got<T, M> {
        let depth = r.limits.depth;
        r.limits.limit_depth(const { T::INFO.max_depth });
        r.expect(const { T::SIZE.min_len() })?;
        let value = T::get(r, &mut Scope::new(&[], context), None);
        r.limits.depth = depth;
        value
    }

    /// Like [`get`](Self::get), for the field `name`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get_named<M: Mode>(
        r: &mut Reader<'de, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<T::Args<'_>>,
        name: &str,
    ) -> Got<T, M> {
        r.enter(name);
        let value = Self::get(r, scope, args);
        r.leave();
        M::within(value, name)
    }
}

/// Puts `[index]` at the front of an error's path.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn at_index<T, M: Mode>(result: Got<T, M>, index: usize) -> Got<T, M> {
    match result {
        Ok(value) => Ok(value),
        Err(error) => Err(M::amend(error, |error| within_item(error, index))),
    }
}

#[cold]
pub fn within_item(error: crate::Error, index: usize) -> crate::Error {
    error.within(&format!("[{index}]"))
}
