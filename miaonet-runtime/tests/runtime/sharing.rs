//! `Bytes` fields, which share the read buffer when they fill enough of it.

use bytes::Bytes;
use fastrand::Rng;
use futures_util::FutureExt;
use miaonet_runtime::Layer;
use miaonet_schema::prelude::*;
use tokio::io::AsyncWriteExt;

use crate::support::*;

#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(frame(len = varint))]
struct Upload {
    name: Bytes,
    data: Bytes,
}

fn upload(name: usize, data: usize, fill: u8) -> Upload {
    Upload { name: vec![!fill; name].into(), data: vec![fill; data].into() }
}

#[tokio::test]
async fn a_large_field_lies_in_the_read_buffer_and_a_small_one_does_not() {
    for (size, is_compressed) in [(40_000, false), (500_000, false), (40_000, true)] {
        let (mut near, mut far) = pair::<Upload, Upload>(1 << 22);
        if is_compressed {
            near.set_outgoing_layer(Layer::zlib(0));
            far.set_incoming_layer(Layer::zlib(0));
        }
        let (frames, last_frame) = std::sync::mpsc::channel();
        let addresses = |bytes: &[u8]| bytes.as_ptr().addr()..bytes.as_ptr().addr() + bytes.len();
        far.set_incoming_layer(Layer::tap(move |frame| frames.send(addresses(frame)).unwrap()));
        for fill in 0..8 {
            near.send(&upload(5000, size, fill)).await.unwrap();
        }
        for _ in 0..8 {
            let Upload { name, data } = far.recv().await.unwrap().unwrap();
            let frame = last_frame.recv().unwrap();
            assert!(frame.contains(&data.as_ptr().addr()), "{size}");
            assert!(!frame.contains(&name.as_ptr().addr()), "{size}");
        }
    }
}

#[test]
fn fields_that_are_kept_never_change_and_hold_at_most_four_times_their_size() {
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let rng = &mut Rng::with_seed(0);
    for piece in [900, 50_000, 1 << 22] {
        let size = |rng: &mut Rng| rng.usize(..1 << 19) >> rng.u8(..12);
        let uploads: Vec<_> = (0..60).map(|fill| upload(size(rng) / 8, size(rng), fill)).collect();
        let stream: Vec<_> = uploads.iter().flat_map(|it| it.to_bytes().unwrap()).collect();
        let (mut connection, mut far) = pair::<Upload, Upload>(piece);
        let mut kept = Vec::new();
        runtime.block_on(async {
            for piece in stream.chunks(piece) {
                far.get_mut().write_all(piece).await.unwrap();
                while let Some(next) = tokio::task::unconstrained(connection.recv()).now_or_never()
                {
                    kept.extend(next.unwrap());
                }
            }
        });
        drop(connection);
        assert!(kept == uploads, "in pieces of {piece}");
        for field in kept.into_iter().flat_map(|Upload { name, data }| [name, data]) {
            let (len, mut field) = (field.len() as i64, Some(field));
            let freed = -allocation_counter::measure(|| field = None).bytes_current;
            assert!(freed <= 4 * len + 256, "{len} bytes held {freed}");
        }
    }
}
