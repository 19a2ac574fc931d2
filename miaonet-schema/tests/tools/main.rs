//! What comes free with a declaration: `explain`, snapshots, the lock and the reference.

mod breaking;
mod changes;
mod code;
mod codecs;
mod differential;
mod explain;
mod harmless;
mod idioms;
mod lock;
mod miaonet_v05;
mod protocols;
mod record;
mod reference;
mod sampler;
mod snapshot;
mod wrappers;
