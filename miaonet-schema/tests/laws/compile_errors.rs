//! What a mistake in a declaration prints. Refresh the expected output with `TRYBUILD=overwrite`.

#[rustversion::attr(not(stable(1.95)), ignore = "the expected output has the wording of Rust 1.95")]
#[test]
fn each_mistake_is_reported_on_its_token() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/ui/*.rs");
    if !cfg!(feature = "legacy") {
        cases.compile_fail("tests/ui/without_legacy/*.rs");
    }
}
