use super::*;
use miaonet_schema::prelude::*;

#[derive(Packet)]
struct Padded(#[packet(repr = varint)] u64, f32);

#[derive(Packet)]
struct Keyed(BTreeMap<u8, u8>);

fn fault(root: Root, leeway: Leeway, expected: &str, answer: &str) -> Option<Fault> {
    let judge = Judge::new(&root, leeway);
    judge.check(Some(5), &expected.parse().unwrap(), &answer.parse().unwrap()).err()
}

#[test]
fn each_difference_is_a_fault() {
    let value = "value 5 b0100000000 ( 1 f00000000 )";
    let error = "error 1 Padded.1 the input ends early";
    let cases = [
        (value, value, None),
        (value, "value 5 b0100000000 ( 1 f80000000 )", Some(Fault::Value)),
        (value, "value 5 b0100000000 ( 1 )", Some(Fault::Value)),
        (value, "value 4 b0100000000 ( 1 f00000000 )", Some(Fault::Used)),
        (value, "value 5 b810000000000 ( 1 f00000000 )", Some(Fault::Bytes)),
        (value, "value 5 refused ( 1 f00000000 )", Some(Fault::Bytes)),
        (value, error, Some(Fault::Verdict)),
        (error, "incomplete", Some(Fault::Verdict)),
        (error, "error 5 Padded.1 other words", None),
        (error, "error 6 Padded.1 other words", Some(Fault::Offset)),
        (error, "error 1 Padded other words", Some(Fault::Path)),
        (error, "error 1 Padded wrong checksum", None),
        ("refusal", value, Some(Fault::Verdict)),
        ("either", "crash out of memory", Some(Fault::Crash)),
        ("either", "either", Some(Fault::Unreadable)),
    ];
    for (expected, answer, right) in cases {
        assert_eq!(
            fault(Root::of::<Padded>(), Leeway::default(), expected, answer),
            right,
            "{answer}"
        );
    }
}

#[test]
fn a_nan_may_change_only_with_leeway() {
    let (expected, answer) =
        ("value 5 b010100a07f ( 1 f7fa00001 )", "value 5 b010100e07f ( 1 f7fe00001 )");
    let faults = [false, true].map(|any_nan| {
        fault(Root::of::<Padded>(), Leeway { any_nan, signed_64: false }, expected, answer)
    });
    assert_eq!(faults, [Some(Fault::Value), None]);
}

#[test]
fn a_map_may_come_in_any_order_but_must_be_the_same() {
    let fault = |answer| {
        fault(Root::of::<Keyed>(), Leeway::default(), "value 5 b0201020304 ( { 1 2 3 4 } )", answer)
    };
    assert_eq!(fault("value 5 b0203040102 ( { 3 4 1 2 } )"), None);
    assert_eq!(fault("value 5 b0201020304 ( { 1 4 3 2 } )"), Some(Fault::Value));
    assert_eq!(fault("value 5 b0203020104 ( { 1 2 3 4 } )"), Some(Fault::Bytes));
}

#[test]
fn bytes_that_rust_did_not_find_pass_only_if_it_reads_the_value_in_them() {
    let passes = |root: Root, value, answer: &str| {
        let refusal = "error 0 - the data holds its own terminator".parse().unwrap();
        Judge::new(&root, Leeway::default()).is_luckier(value, &refusal, &answer.parse().unwrap())
    };
    assert!(passes(Root::of::<Keyed>(), "( { 1 2 3 4 } )", "bytes b0203040102"));
    assert!(!passes(Root::of::<Keyed>(), "( { 1 2 3 4 } )", "bytes b0203040105"));
    assert!(!passes(Root::of::<Keyed>(), "( { 1 2 3 4 } )", "bytes b02030401"));
    assert!(!passes(Root::of::<Padded>(), "( 1 f00000000 )", "bytes b0100000000"));
}
