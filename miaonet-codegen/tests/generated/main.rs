//! What can be told of generated code without its compiler. `conformance/` compiles and runs it.

mod csharp;
mod java;
mod support;
mod typescript;
mod wireshark;
