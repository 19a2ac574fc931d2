use insta::assert_snapshot;
use miaonet_schema::reference;

use crate::idioms::{Expressions, Sources, Values};
use crate::sampler::Sampler;
use crate::wrappers::Wrapped;

#[test]
fn a_page_has_ids_directions_fields_sizes_conditions_and_docs() {
    assert_snapshot!("sampler", reference::<Sampler>());
}

#[test]
fn a_page_has_ranges_transforms_bit_streams_and_defaults() {
    assert_snapshot!("wrapped", reference::<Wrapped>());
}

#[test]
fn a_doc_comment_is_escaped_just_where_markdown_would_see_a_tag() {
    /// A ``Vec<u8>``, an escaped \`<b>\`, a `span of
    /// two<lines>` <i> `c`, and an unclosed `<u>``.
    #[derive(miaonet_schema::Packet)]
    struct Documented(u8);

    let page = reference::<Documented>().to_string();
    let expected = "A ``Vec<u8>``, an escaped \\`&lt;b>\\`, a `span of\n\
                    two<lines>` &lt;i> `c`, and an unclosed `&lt;u>``.";
    assert!(page.contains(expected), "{page}");
}

/// Users compare their pages with files.
#[test]
fn the_page_of_an_unchanged_declaration_stays_the_same() {
    let page = reference::<Expressions>().and::<Sources>().and::<Values>();
    assert_eq!(page.to_string(), include_str!("../data/version-1/idioms.md").replace("\r\n", "\n"));
}
