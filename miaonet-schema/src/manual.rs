//! The manual's pages, whose code the `miaonet` package tests.

/// A page, after its summary. The first definition of a link wins, so these replace the page's own,
/// which point at files.
macro_rules! page {
    ($name:literal, $summary:literal) => {
        concat!(
            $summary,
            "\n\n[attributes]: crate::attributes",
            "\n[custom]: crate::attributes::custom",
            "\n[embedded]: crate::embedded",
            "\n[enums]: crate::attributes::enums",
            "\n[evolving]: crate::evolving",
            "\n[fields]: crate::attributes::fields",
            "\n[framing]: crate::attributes::framing",
            "\n[guide]: crate::guide",
            "\n[numbers]: crate::attributes::numbers",
            "\n[transforms]: crate::attributes::transforms\n\n",
            include_str!(concat!("../manual/", $name, ".md")),
        )
    };
}

#[doc = page!("guide", "From one struct to a connection.")]
pub mod guide {}

#[doc = page!("attributes", "Every attribute and built-in type, with its bytes.")]
pub mod attributes {
    #[doc = page!("numbers", "Integers, scaled numbers and bit streams.")]
    pub mod numbers {}

    #[doc = page!("fields", "Lengths, counts, text, bounds and optional fields.")]
    pub mod fields {}

    #[doc = page!("enums", "IDs, tags and a protocol's list of packets.")]
    pub mod enums {}

    #[doc = page!("framing", "Magic, and lengths and checksums over ranges of fields.")]
    pub mod framing {}

    #[doc = page!("transforms", "Escaped, masked and compressed fields.")]
    pub mod transforms {}

    #[doc = page!("custom", "Validation, args, contexts and codecs.")]
    pub mod custom {}
}

#[doc = page!("embedded", "Microcontrollers, and other places with no allocator.")]
pub mod embedded {}

#[doc = page!("evolving", "Adding packets and fields, and speaking several versions.")]
pub mod evolving {}
