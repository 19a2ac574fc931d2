//! `miaonet decode`, `encode` and `docs`.

mod hex_input;
mod json_input;
mod program;
mod streams;
mod vectors;
