//! What a mistake in a declaration prints. Refresh the expected output with `TRYBUILD=overwrite`.

// The compiler's own wording differs from one version to the next.
#[rustversion::stable(1.95)]
#[test]
fn each_mistake_is_reported_on_its_token() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/ui/*.rs");
    if !cfg!(feature = "legacy") {
        cases.compile_fail("tests/ui/without_legacy/*.rs");
    }
}
