//! What is declared once for all of a module's functions.

use crate::plan::Plan;
use crate::print::curly::byte_literals;
use crate::print::{Code, Pool, Printed};
use std::collections::{BTreeMap, BTreeSet};

/// The names that it declares have a `$`, which no other has.
#[derive(Default)]
pub struct Shared {
    bytes: Pool<Vec<u8>>,
    /// The text of each function, by its name.
    pub helpers: BTreeMap<String, String>,
    /// What is used of the runtime.
    pub runtime: BTreeSet<String>,
}

impl Shared {
    /// A call to a function of the runtime.
    pub fn call(&mut self, function: &str, args: &[&Printed]) -> Printed {
        self.runtime.insert(function.into());
        Printed::call(function, args)
    }

    /// The name of the constant that holds `bytes`.
    pub fn bytes(&mut self, bytes: &[u8]) -> String {
        format!("$bytes{}", self.bytes.number(bytes.into()))
    }

    pub fn declare(&mut self, code: &mut Code, plan: &Plan) {
        code.gap();
        for (index, bytes) in self.bytes.numbered() {
            code.list(
                &format!("const $bytes{index} = new Uint8Array(["),
                &byte_literals(bytes),
                "]);",
            );
        }
        for (index, crc) in plan.crcs.iter().enumerate() {
            self.runtime.insert("Crc".into());
            code.line(format!("/** {}, once it has been used. */", crc.name));
            code.line(format!("let $crc{index}: Crc | undefined;"));
        }
        for helper in self.helpers.values() {
            code.gap();
            code.line(helper);
        }
    }
}
