//! Which attributes a type can use, and what to say about one that it cannot.

/// A set of attributes, and a few facts that travel outwards with them.
#[derive(Clone, Copy)]
pub struct Takes(u32);

macro_rules! takes {
    ($($(#[$doc:meta])* $name:ident $(=> $misuse:literal)?,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($name),* }

        impl Takes {
            $($(#[$doc])* pub const $name: Self = Self(1 << Bit::$name as u32);)*

            /// What is wrong with stating these attributes on a type that takes `taken`.
            pub const fn misuse(self, taken: Self) -> Option<&'static str> {
                let unused = self.without(taken);
                $($(if unused.has(Self::$name) { return Some($misuse); })?)*
                None
            }
        }
    };
}

takes! {
    PRESENCE => "`when` and `none` need an `Option`: wrap the field's type in one",
    ENDIAN => "`endian` does nothing here: a derived type or a custom codec keeps its own byte order, so set it there",
    REPR => "`repr` needs an integer, a `bool` or a newtype of one; an enum takes `tag` instead",
    TAG => "`tag` needs a derived enum with no `frame`, `checksum` or type-level `magic`, and whose own tag is whole bytes",
    ARGS => "this type takes no `args`: declare them on it with `#[packet(args(name: Type))]`; for a map, write `key(args(…))` or `value(args(…))`",
    ENCODING => "`encoding` needs text; it does not reach into a derived type, so set it there",
    MAX_UTF16 => "`max_utf16` needs text; for anything else use `max`",
    BOUNDS => "`min` and `max` need a number, text or a sequence; bound an array's items with `item(…)`, and a derived type on its own fields",
    COUNT => "`count` needs text, a sequence or a map; for a length in bytes use `len`",
    UNTIL => "`until` needs text, a sequence or a map",
    ITEM => "`item` needs a sequence, a set or an array; a map takes `key` and `value`",
    ENTRY => "`key` and `value` need a map; a sequence takes `item`",
    ENDS_MID_BYTE => "this field would end inside a byte, which only a number, a `bool`, a newtype of one or an enum without data can; finish the bit run before it, or put a sequence's width in `item(repr = …)`",
    STARTS_MID_BYTE => "this field would start inside a byte, which its type cannot: finish the bit run before it; an `Option` there needs `when` or `none`",
    BIT_PREFIX => "an `Option`'s presence byte cannot go inside a bit run: give it `when` or `none`",
    /// The type finds its own end from `len` and `pad`, with no region around it.
    LEN,
    /// The type hands all its attributes to what it holds.
    FORWARDS,
    /// It is, or holds, a derived type.
    DERIVED,
    /// Byte order changes its bytes.
    ORDERED,
    /// It is a derived type that plainly runs to the end of its region.
    OPEN,
}

impl Takes {
    pub const NOTHING: Self = Self(0);
    pub const ANYTHING: Self = Self(!0).without(Self::OPEN);
    pub const MID_BYTE: Self = Self::STARTS_MID_BYTE.and(Self::ENDS_MID_BYTE);

    /// What a container takes because its items do.
    pub const fn through_container(self) -> Self {
        let attributes = Self::ENDIAN.and(Self::REPR).and(Self::TAG).and(Self::ARGS);
        let text = Self::ENCODING.and(Self::MAX_UTF16);
        Self(self.0 & attributes.and(text).and(Self::DERIVED).and(Self::ORDERED).0)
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
