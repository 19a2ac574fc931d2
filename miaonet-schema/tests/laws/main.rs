//! What must hold for every declaration, value and input.

mod compile_errors;
mod declarations;
mod failures;
mod limits;
mod oracle;
mod properties;
mod regressions;
mod sample;
mod specimens;
#[path = "../language/support.rs"]
mod support;
