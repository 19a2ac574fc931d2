//! A protocol past the other languages' limits on methods, parameters and locals.

use crate::Root;
use miaonet_schema::prelude::*;

include!(concat!(env!("OUT_DIR"), "/big.rs"));

pub fn roots() -> Vec<Root> {
    let tall = |levels| [[1; 151].repeat(levels), vec![0; 151]].concat();
    vec![
        Root::of::<Tall>().inputs([1000, 1001].map(tall)),
        Root::of::<Many>().hex(&["0000", "1387", "1388"]),
        Root::of::<Packets>().hex(&["0000 0000", "012b 0001", "012b 0002", "012c 0000"]),
        Root::of::<Wide>().inputs([(0..300).map(|n| n as u8).collect()]),
    ]
}
