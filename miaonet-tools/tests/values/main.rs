//! Reflection, JSON, samples and `assert_wire_laws!`, on declarations made to try them.

mod json_errors;
mod json_shapes;
mod laws;
mod reflection;
mod sample_conditions;
mod sample_hooks;
mod sample_values;
mod support;
