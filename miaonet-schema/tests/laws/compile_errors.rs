//! What a mistake in a declaration prints. Refresh the expected output with `TRYBUILD=overwrite`.

#[test]
fn each_mistake_is_reported_on_its_token() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
