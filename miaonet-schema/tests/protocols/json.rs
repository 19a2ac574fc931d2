use miaonet_schema::protocols::json::float;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, Debug)]
struct Floats(#[serde(with = "float")] f32, #[serde(with = "float")] f64);

fn read(json: &str) -> Result<(u32, u64), String> {
    let Floats(narrow, wide) = serde_json::from_str(json).map_err(|error| error.to_string())?;
    Ok((narrow.to_bits(), wide.to_bits()))
}

#[test]
fn every_kind_of_float_comes_back_bit_for_bit() {
    let cases = [
        (0.1, 0.1, "[0.1,0.1]"),
        (-0.0, -0.0, "[-0.0,-0.0]"),
        (f32::MAX, f64::MAX, "[3.4028235e+38,1.7976931348623157e+308]"),
        (f32::INFINITY, f64::NEG_INFINITY, r#"["Infinity","-Infinity"]"#),
        (f32::from_bits(0x7fc0_0000), f64::from_bits(0x7ff8 << 48), r#"["NaN","NaN"]"#),
        (
            f32::from_bits(0xffc0_0000),
            f64::from_bits(!0),
            r#"["NaN:0xffc00000","NaN:0xffffffffffffffff"]"#,
        ),
    ];
    for (narrow, wide, json) in cases {
        assert_eq!(serde_json::to_string(&Floats(narrow, wide)).unwrap(), json);
        assert_eq!(read(json), Ok((narrow.to_bits(), wide.to_bits())));
    }
}

#[test]
fn the_f32_whose_shortest_form_would_be_rounded_twice_comes_back() {
    for narrow in [7.038531e-26, -7.038531e-26] {
        let json = serde_json::to_string(&Floats(narrow, 0.0)).unwrap();
        assert_eq!(read(&json), Ok((narrow.to_bits(), 0)));
    }
}

#[test]
fn integers_are_floats_too() {
    assert_eq!(read("[-3,4]"), Ok(((-3f32).to_bits(), 4f64.to_bits())));
}

#[test]
fn what_is_no_float_is_refused() {
    for json in
        ["[1e39,0]", r#"["1.5",0]"#, r#"["NaN:0x1",0]"#, r#"["NaN:0x17fc00000",0]"#, "[null,0]"]
    {
        assert!(read(json).unwrap_err().contains("a number that fits f32"), "{json}");
    }
}
