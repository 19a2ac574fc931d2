//! What must hold for every declaration, value and input.

mod compile_errors;
mod declarations;
mod failures;
mod hostile;
mod imports;
mod layout;
mod limits;
mod meaning;
mod messages;
mod oracle;
mod properties;
mod regressions;
mod sampling;
mod specimen;
mod specimens;
mod stacks;
#[path = "../language/support.rs"]
mod support;
