//! What the lock makes of changes in and around the user's own Rust: expressions, codecs, integers,
//! checksums and `validate` functions.

use bitflags::bitflags;
use miaonet_schema::{CustomInt, Error, Input, Transform};

use crate::changes::changes;
use crate::codecs::{Fixed, v1, v2};
use crate::sampler::Opaque;

// These break peers.
changes! {
    a_codec_of_the_same_name_from_another_module:
        { struct P { #[packet(with = v1::Time)] at: u64 } } => { struct P { #[packet(with = v2::Time)] at: u64 } },
        "P.at: its codec was `tools::codecs::v1::Time`, and is now `tools::codecs::v2::Time`";
    a_codec_that_is_imported_from_another_module:
        { struct P { #[packet(with = Time)] at: Option<u64> } } with { use v1::Time; }
        => { struct P { #[packet(with = Time)] at: Option<u64> } } with { use v2::Time; }, "P.at: its codec was";
    a_codec_with_other_generic_arguments:
        { struct P { #[packet(with = Fixed<4096>)] x: f64 } } => { struct P { #[packet(with = Fixed<8000>)] x: f64 } },
        "P.x: its codec was `tools::codecs::Fixed<4096>`, and is now `tools::codecs::Fixed<8000>`";
    a_codec_that_has_never_said_what_it_writes:
        { struct P { #[packet(with = Opaque)] a: u8 } } => { struct P { #[packet(with = Opaque)] a: u8 } },
        "P.a: is whatever `Opaque` writes\n    nothing shows that old peers would read it: give the codec a `layout`";
    an_integer_with_the_same_name_and_other_generic_arguments:
        { struct P { #[packet(repr = with(Biased<1>))] a: u8, #[packet(len = with(Biased<1>))] b: String } }
        => { struct P { #[packet(repr = with(Biased<2>))] a: u8, #[packet(len = with(Biased<2>))] b: String } }, "P.a: was", "P.b: was";
    a_variant_inserted_in_a_plain_enum_that_is_cast:
        { struct P { op: u8, #[packet(when = op == Op::Write as u8)] o: Option<u8> } } with { enum Op { Read, Write } }
        => { struct P { op: u8, #[packet(when = op == Op::Write as u8)] o: Option<u8> } } with { enum Op { Read, Seek, Write } }, "P.o: was";
    a_variant_inserted_in_a_derived_enum_that_is_cast:
        { struct P { op: Op, #[packet(when = op as u8 == 1)] o: Option<u8> } #[derive(Clone, Copy)] enum Op { Read, Write } }
        => { struct P { op: Op, #[packet(when = op as u8 == 1)] o: Option<u8> }
             #[derive(Clone, Copy)] enum Op { Read, #[packet(id = 2)] Seek, #[packet(id = 1)] Write } }, "P.o: was";
    other_parentheses:
        { struct P { f: F, #[packet(when = !f.contains(F::X))] o: Option<u8> } #[derive(Clone, Copy)] struct F(u8); }
        with { bitflags! { impl F: u8 { const X = 3; } } }
        => { struct P { f: F, #[packet(when = (!f).contains(F::X))] o: Option<u8> } #[derive(Clone, Copy)] struct F(u8); }
        with { bitflags! { impl F: u8 { const X = 3; } } }, "P.o: was";
    the_size_of_a_type_that_grows:
        { struct P { n: u8, #[packet(len = n as usize - size_of::<Header>())] a: Vec<u8> } } with { struct Header(u16); }
        => { struct P { n: u8, #[packet(len = n as usize - size_of::<Header>())] a: Vec<u8> } } with { struct Header(u32); }, "P.a: was";
    variants_that_are_compared_and_change_order:
        { struct P { v: V, #[packet(when = v >= V::Two)] o: Option<u8> } #[derive(PartialEq, PartialOrd)] enum V { One, Two } }
        => { struct P { v: V, #[packet(when = v >= V::Two)] o: Option<u8> }
             #[derive(PartialEq, PartialOrd)] enum V { #[packet(id = 1)] Two, #[packet(id = 0)] One } }, "P.o: was";
    variants_that_are_compared_in_an_arg_and_change_order:
        { struct P { v: Option<V>, #[packet(args(v))] s: S } #[derive(Clone, Copy, PartialEq, PartialOrd)] enum V { One, Two }
          #[packet(args(v: Option<V>))] struct S(#[packet(when = Some(V::Two) <= v)] Option<u8>); }
        => { struct P { v: Option<V>, #[packet(args(v))] s: S } #[derive(Clone, Copy, PartialEq, PartialOrd)] enum V { #[packet(id = 1)] Two, #[packet(id = 0)] One }
          #[packet(args(v: Option<V>))] struct S(#[packet(when = Some(V::Two) <= v)] Option<u8>); }, "P.s: was";
    a_function_that_is_imported_from_another_module:
        { struct P { a: u8, #[packet(when = is_long(a))] o: Option<u8> } } with { use rules::v1::is_long; }
        => { struct P { a: u8, #[packet(when = is_long(a))] o: Option<u8> } } with { use rules::v2::is_long; }, "P.o: was";
    a_method_with_other_generic_arguments:
        { struct P { s: String, #[packet(when = s.parse::<u8>().is_ok())] o: Option<u8> } }
        => { struct P { s: String, #[packet(when = s.parse::<i8>().is_ok())] o: Option<u8> } }, "P.o: was";
    a_constant_with_no_debug_and_a_new_value:
        { struct P { v: V, #[packet(when = v >= TWO)] o: Option<u8> } #[derive(PartialEq, PartialOrd)] struct V(u8); } with { const TWO: V = V(2); }
        => { struct P { v: V, #[packet(when = v >= TWO)] o: Option<u8> } #[derive(PartialEq, PartialOrd)] struct V(u8); } with { const TWO: V = V(3); },
        "P.o: was";
    arithmetic_in_another_width:
        { struct P { #[packet(repr = u8)] a: u16, #[packet(when = a * 2 > 9)] o: Option<u8> } }
        => { struct P { a: u8, #[packet(when = a * 2 > 9)] o: Option<u8> } }, "P.o: was";
    a_constant_or_a_matched_number_of_another_width:
        { struct P { a: u32, #[packet(when = a > N.leading_zeros())] b: Option<u8>, m: Option<u8>,
          #[packet(when = match m { Some(n) => !n > 9, None => false })] c: Option<u8> } } with { const N: u8 = 1; }
        => { struct P { a: u32, #[packet(when = a > N.leading_zeros())] b: Option<u8>, #[packet(repr = u8)] m: Option<u16>,
          #[packet(when = match m { Some(n) => !n > 9, None => false })] c: Option<u8> } } with { const N: u16 = 1; },
        "P.b: was", "P.c: was";
    a_transform_with_another_argument_or_generic_arguments:
        { struct P { #[packet(len = u8, via = Rotated::<1>(1))] a: u32, #[packet(len = u8, via = ROTATED)] b: u32 } }
        with { const ROTATED: Rotated<1> = Rotated(1); }
        => { struct P { #[packet(len = u8, via = Rotated::<1>(2))] a: u32, #[packet(len = u8, via = ROTATED)] b: u32 } }
        with { const ROTATED: Rotated<2> = Rotated(1); }, "P.a: was", "P.b: was";
    a_checksum_over_signed_bytes:
        { #[packet(checksum(repr = u16, with = sum))] struct P(u8); }
        with { fn sum(bytes: &[u8]) -> u16 { bytes.iter().fold(0, |sum, byte| sum.wrapping_add(u16::from(*byte))) } }
        => { #[packet(checksum(repr = u16, with = sum))] struct P(u8); }
        with { fn sum(bytes: &[u8]) -> u16 { bytes.iter().fold(0, |sum, byte| sum.wrapping_add_signed(byte.cast_signed().into())) } },
        "P.(checksum): was";
    a_checksum_that_skips_another_header:
        { #[packet(checksum(repr = u8, with = sum))] struct P([u8; 20]); } with { fn sum(bytes: &[u8]) -> u8 { rules::xor(&bytes[12..]) } }
        => { #[packet(checksum(repr = u8, with = sum))] struct P([u8; 20]); } with { fn sum(bytes: &[u8]) -> u8 { rules::xor(&bytes[13..]) } },
        "P.(checksum): was";
    a_checksum_with_another_pseudo_header:
        { struct P { a: u8, b: u8, #[packet(checksum(repr = u8, with = |bytes: &[u8]| rules::xor(bytes) ^ a, over = c..))] c: u8 } }
        => { struct P { a: u8, b: u8, #[packet(checksum(repr = u8, with = |bytes: &[u8]| rules::xor(bytes) ^ b, over = c..))] c: u8 } },
        "P.(checksum): was";
    another_validate_function_of_the_same_name:
        { struct P { s: S, t: T } #[packet(validate = rules::v1::check)] struct S(u8); #[packet(validate = rules::v1::below::<_, 1>)] struct T(u8); }
        => { struct P { s: S, t: T } #[packet(validate = rules::v2::check)] struct S(u8); #[packet(validate = rules::v1::below::<_, 2>)] struct T(u8); },
        "P.s: its `validate` function was", "P.t: its `validate` function was";
}

// These are harmless.
changes! {
    a_renamed_argument_of_a_transform:
        { struct P { by: u8, #[packet(len = u8, via = Rotated::<1>(by))] a: u32 } }
        => { struct P { turns: u8, #[packet(len = u8, via = Rotated::<1>(turns))] a: u32 } };
    a_renamed_codec:
        { struct P { #[packet(with = v1::Time)] at: u64 } } => { struct P { #[packet(with = v1::Instant)] at: u64 } };
    a_codec_by_another_path:
        { struct P { #[packet(with = v1::Time)] at: u64 } } => { struct P { #[packet(with = Time)] at: u64 } } with { use v1::Time; };
    a_variant_appended_to_a_plain_enum_that_is_cast:
        { struct P { op: u8, #[packet(when = op == Op::Write as u8)] o: Option<u8> } } with { enum Op { Read, Write } }
        => { struct P { op: u8, #[packet(when = op == Op::Write as u8)] o: Option<u8> } } with { enum Op { Read, Write, Seek } };
    variants_appended_to_enums_that_are_compared_and_cast:
        { struct P { v: V, w: W, #[packet(when = v >= V::Two)] a: Option<u8>, #[packet(when = v as u8 == 1)] b: Option<u8>,
          n: u8, #[packet(when = w == W::One && n > 1)] c: Option<u8> }
          #[derive(Clone, Copy, PartialEq, PartialOrd)] enum V { One, Two } #[derive(PartialEq)] enum W { One } }
        => { struct P { v: V, w: W, #[packet(when = v >= V::Two)] a: Option<u8>, #[packet(when = v as u8 == 1)] b: Option<u8>,
          n: u8, #[packet(when = w == W::One && n > 1)] c: Option<u8> }
          #[derive(Clone, Copy, PartialEq, PartialOrd)] enum V { One, Two, Three } #[derive(PartialEq)] enum W { One, Data(u8) } };
    a_variant_with_data_appended_beside_arithmetic:
        { struct P { w: W, n: u8, #[packet(when = w == W::One && n + 1 > 2)] c: Option<u8> } #[derive(PartialEq)] enum W { One } }
        => { struct P { w: W, n: u8, #[packet(when = w == W::One && n + 1 > 2)] c: Option<u8> } #[derive(PartialEq)] enum W { One, Data(u8) } };
    variants_that_are_only_matched_and_change_order:
        { struct P { v: V, #[packet(when = v == V::One || matches!(v, V::Two(_)))] o: Option<u8> } #[derive(PartialEq)] enum V { One, Two(u8) } }
        => { struct P { v: V, #[packet(when = v == V::One || matches!(v, V::Two(_)))] o: Option<u8> }
             #[derive(PartialEq)] enum V { #[packet(id = 1)] Two(u8), #[packet(id = 0)] One } };
    a_renamed_validate_function_and_a_renamed_type_with_its_own:
        { struct P(S, T); #[packet(validate = rules::v1::check)] struct S(u8); #[packet(validate = Self::check)] struct T(u8, #[packet(when = Self::has(_0))] Option<u8>); }
        with { impl T { fn check(&self) -> Result<(), &str> { Ok(()) } fn has(n: u8) -> bool { n > 0 } } }
        => { struct P(S, U); #[packet(validate = rules::verify)] struct S(u8); #[packet(validate = U::check)] struct U(u8, #[packet(when = Self::has(_0))] Option<u8>); }
        with { impl U { fn check(&self) -> Result<(), &str> { Ok(()) } fn has(n: u8) -> bool { n > 0 } } };
    a_renamed_checksum_that_skips_a_header:
        { #[packet(checksum(repr = u8, with = sum))] struct P([u8; 20]); } with { fn sum(bytes: &[u8]) -> u8 { rules::xor(&bytes[12..]) } }
        => { #[packet(checksum(repr = u8, with = total))] struct P([u8; 20]); } with { fn total(bytes: &[u8]) -> u8 { rules::xor(&bytes[12..]) } };
    a_checksum_that_gives_way_to_the_built_in_one:
        { #[packet(checksum(repr = u8, with = rules::xor))] struct P(u8); }
        => { #[packet(checksum(repr = u8, with = miaonet_schema::checksum::XOR))] struct P(u8); };
}

mod rules {
    pub fn xor(bytes: &[u8]) -> u8 {
        bytes.iter().fold(0, |sum, byte| sum ^ byte)
    }

    pub fn verify<T>(_: &T) -> Result<(), &'static str> {
        Ok(())
    }

    pub mod v1 {
        pub fn is_long(kind: u8) -> bool {
            kind > 1
        }

        pub fn check<T>(_: &T) -> Result<(), &'static str> {
            Ok(())
        }

        pub fn below<T, const MAX: u8>(_: &T) -> Result<(), &'static str> {
            Ok(())
        }
    }

    pub mod v2 {
        pub fn is_long(kind: u8) -> bool {
            kind > 2
        }

        pub fn check<T>(_: &T) -> Result<(), &'static str> {
            Err("no")
        }
    }
}

/// Rotates each byte by `N` times its field.
struct Rotated<const N: u32>(u8);

impl<const N: u32> Transform for Rotated<N> {
    fn encode(&self, plain: &[u8], out: &mut Vec<u8>) -> Result<(), Error> {
        out.extend(plain.iter().map(|byte| byte.rotate_left(N * u32::from(self.0))));
        Ok(())
    }

    fn decode(&self, stored: &[u8], out: &mut Vec<u8>, _: usize) -> Result<(), Error> {
        out.extend(stored.iter().map(|byte| byte.rotate_right(N * u32::from(self.0))));
        Ok(())
    }
}

/// A byte that is `N` more than its value.
struct Biased<const N: u8>;

impl<const N: u8> CustomInt for Biased<N> {
    const NAME: &str = "biased";

    fn encode(value: i128, out: &mut [u8; 32]) -> Option<usize> {
        out[0] = u8::try_from(value).ok()?.checked_add(N)?;
        Some(1)
    }

    fn decode(input: &mut Input<'_>) -> Result<i128, Error> {
        input.array().map(|[byte]| i128::from(byte) - i128::from(N))
    }
}
