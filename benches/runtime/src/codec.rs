//! Packets into a buffer and out again, with no I/O.

use std::hint::black_box;
use std::time::Duration;

use bytes::BytesMut;
use cpu_time::ThreadTime;
use miaonet_runtime::Codec;
use tokio_util::codec::{Decoder, Encoder, LengthDelimitedCodec};

use crate::{Message, Table};

/// About what one read holds.
const BATCH_BYTES: usize = 16 * 1024;

pub async fn row(table: &Table, size: &str, message: &Message, count: usize) {
    let ours = async || {
        round_trips(
            &mut Codec::<Message, Message>::new(),
            count,
            |codec, buffer| codec.encode(black_box(message).clone(), buffer).unwrap(),
            |codec, buffer| codec.decode(buffer).unwrap(),
        )
    };
    let usual = async || {
        let mut scratch = BytesMut::with_capacity(BATCH_BYTES);
        round_trips(
            &mut LengthDelimitedCodec::new(),
            count,
            |codec, buffer| {
                codec.encode(black_box(message).clone().to_body(&mut scratch), buffer).unwrap();
            },
            |codec, buffer| codec.decode(buffer).unwrap().map(|body| Message::from_body(&body)),
        )
    };
    table.row(&format!("Codec, {size}"), count, ours, usual).await;
}

fn round_trips<C>(
    codec: &mut C,
    count: usize,
    mut encode: impl FnMut(&mut C, &mut BytesMut),
    decode: impl Fn(&mut C, &mut BytesMut) -> Option<Message>,
) -> Duration {
    let (start, mut buffer, mut decoded) = (ThreadTime::now(), BytesMut::new(), 0);
    for encoded in 1..=count {
        encode(codec, &mut buffer);
        if buffer.len() >= BATCH_BYTES || encoded == count {
            while black_box(decode(codec, &mut buffer)).is_some() {
                decoded += 1;
            }
        }
    }
    assert_eq!(decoded, count);
    start.elapsed()
}
