//! Declares a protocol twice, and compares the two.

use miaonet_schema::WireRecord;

/// Each row is a test: the old declarations, the new ones, and how each break's message starts.
/// Types get `#[derive(Packet)]`, and other items go in `with { … }`. The message is `P`.
macro_rules! changes {
    ($($name:ident: $old:tt $(with $old_items:tt)? => $new:tt $(with $new_items:tt)? $(, $expected:literal)*;)*) => {$(
        #[test]
        #[allow(dead_code)]
        fn $name() {
            let old = $crate::changes::record!($old $($old_items)?);
            let new = $crate::changes::record!($new $($new_items)?);
            $crate::changes::assert_breaks(&old, &new, &[$($expected),*]);
        }
    )*};
}

macro_rules! record {
    ({ $($type:item)* } $({ $($item:item)* })?) => {{
        $(#[derive(miaonet_schema::Packet)] $type)*
        $($($item)*)?
        miaonet_schema::WireRecord::of::<P>()
    }};
}

pub(crate) use {changes, record};

#[track_caller]
pub fn assert_breaks(old: &WireRecord, new: &WireRecord, expected: &[&str]) {
    let stored: WireRecord = old.to_string().parse().unwrap();
    let found: Vec<_> = stored.breaks(new).iter().map(ToString::to_string).collect();
    let agree = found.iter().zip(expected).all(|(found, start)| found.starts_with(start));
    assert!(agree && found.len() == expected.len(), "{found:#?}\n\n{old}\n\n{new}");
}
