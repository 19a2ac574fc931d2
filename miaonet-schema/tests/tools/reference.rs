use insta::assert_snapshot;
use miaonet_schema::reference;

use crate::sampler::Sampler;

#[test]
fn a_page_has_ids_directions_fields_sizes_conditions_and_docs() {
    assert_snapshot!("sampler", reference::<Sampler>());
}
