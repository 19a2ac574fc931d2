//! Which attributes a type can use, and what to say about one that it cannot.

/// A set of attributes, and of the places that a field can be in.
#[derive(Clone, Copy)]
pub struct Takes(u32);

macro_rules! takes {
    ($($name:ident => $misuse:literal,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($name),* }

        impl Takes {
            $(pub const $name: Self = Self(1 << Bit::$name as u32);)*

            /// What is wrong with stating these attributes on a type that takes `taken`.
            pub const fn misuse(self, taken: Self) -> Option<&'static str> {
                let unused = self.0 & !taken.0;
                if unused == 0 { None } else { Some([$($misuse),*][unused.trailing_zeros() as usize]) }
            }
        }
    };
}

takes! {
    PRESENCE => "`when` and `none` need an `Option`: wrap the field's type in one or, with `when`, give it a `default`",
    ENDIAN => "`endian` does nothing here: a derived type or a custom codec keeps its own byte order, so set it there",
    REPR => "`repr` needs a number, a `bool` or a newtype of an integer; an enum takes `tag`, and floats in a sequence `item(repr = …)`",
    TAG => "`tag` needs a derived enum with no `frame`, `checksum` or type-level `magic`, and whose own tag is whole bytes",
    ARGS => "this type takes no `args`: declare them on it with `#[packet(args(name: Type))]`; for a map, write `key(args(…))` or `value(args(…))`",
    ENCODING => "`encoding` needs text; it does not reach into a derived type, so set it there",
    MAX_UTF16 => "`max_utf16` needs text; for anything else use `max`",
    BOUNDS => "`min` and `max` need a number, text or a sequence; bound an array's items with `item(…)`, and a derived type on its own fields",
    COUNT => "`count` needs text, a sequence or a map; for a length in bytes use `len`",
    UNTIL => "`until` needs text, a sequence or a map, or else a `via`",
    LAST => "`until` with a closure needs a sequence such as `Vec<T>`",
    ITEM => "`item` needs a sequence, a set or an array; a map takes `key` and `value`",
    ENTRY => "`key` and `value` need a map; a sequence takes `item`",
    TRUTHY => "`truthy` needs a `bool`; for those in a sequence, write `item(truthy = …)`",
    WRAPPING => "`wrapping` needs a float with a `repr`",
    ENDS_MID_BYTE => "this field would end inside a byte, which only a number, a `bool`, a newtype of one or an enum without data can; finish the bit run before it, or put a sequence's width in `item(repr = …)`",
    STARTS_MID_BYTE => "this field would start inside a byte, which its type cannot: finish the bit run before it; an `Option` there needs `when` or `none`",
    BIT_PREFIX => "an `Option`'s presence byte cannot go inside a bit run: give it `when` or `none`",
    IN_BITS => "a `bits` type cannot hold this, since it needs whole bytes: a derived type must say `bits` too and have no `frame` or `checksum`, and text or a list must be owned and have a count",
}

impl Takes {
    pub const NOTHING: Self = Self(0);
    pub const ANYTHING: Self = Self(!0);
    pub const MID_BYTE: Self = Self::STARTS_MID_BYTE.and(Self::ENDS_MID_BYTE);
    /// What a type takes because it is just an integer.
    pub const AS_INTEGER: Self = Self::REPR.and(Self::MID_BYTE).and(Self::IN_BITS);

    /// What a container takes because its items do.
    pub const fn through_container(self) -> Self {
        let attributes = Self::ENDIAN.and(Self::REPR).and(Self::TAG).and(Self::ARGS);
        Self(self.0 & attributes.and(Self::ENCODING).and(Self::MAX_UTF16).0)
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn and_if(self, condition: bool, other: Self) -> Self {
        if condition { self.and(other) } else { self }
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub const fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}
