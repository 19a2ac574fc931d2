//! Ranges, transforms, codecs, bit streams and the smaller attributes: their bytes, their errors,
//! what `explain` shows of them, and the laws.

mod arithmetic;
mod bit_streams;
mod checksums;
mod codecs;
mod framing;
mod hostile;
mod lengths;
mod scaled;
mod smaller;
mod specimens;
mod tools;
mod transforms;

#[path = "../laws/oracle.rs"]
mod oracle;
#[path = "../laws/properties.rs"]
mod properties;
#[path = "../laws/sampling.rs"]
mod sampling;
#[path = "../laws/specimen.rs"]
mod specimen;
#[path = "../language/support.rs"]
mod support;
