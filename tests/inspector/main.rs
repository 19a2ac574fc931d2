//! `miaonet decode`, `encode` and `docs`.

mod dumps;
mod hex_input;
mod json_input;
mod notations;
mod program;
mod streams;
mod vectors;
