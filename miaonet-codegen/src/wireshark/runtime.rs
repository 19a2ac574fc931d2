//! The runtime, whose modules go into the one file that Wireshark loads.

use crate::print::Code;

macro_rules! modules {
    ($($name:ident)*) => {
        [$((stringify!($name), include_str!(concat!("runtime/", stringify!($name), ".lua")))),*]
    };
}

/// Each comes after those that it requires.
const MODULES: &[(&str, &str)] = &modules! {
    wide numbers values text sums inflate transforms trace reader input hooks history
    fields tree session dissector plugin
};

/// Leaves each module in the table `modules`.
pub fn print(code: &mut Code) {
    code.line("local modules = {}");
    code.gap();
    code.line("local function require(name)\n    return modules[name]\nend");
    for (name, source) in MODULES {
        code.gap();
        code.line(format!("modules.{name} = (function()\n{source}end)()"));
    }
}
