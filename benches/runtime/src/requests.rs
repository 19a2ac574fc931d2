//! Calls over loopback, one at a time and many at once. The server echoes bytes.

use std::collections::HashMap;
use std::hint::black_box;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bytes::BytesMut;
use cpu_time::ThreadTime;
use futures_util::{StreamExt, stream};
use miaonet_runtime::{Caller, Connection, OutboxConfig, Request};
use tokio::io::{BufReader, copy_buf};
use tokio::net::TcpStream;
use tokio::sync::oneshot;
use tokio::time::timeout;
use tokio_util::codec::{FramedRead, LengthDelimitedCodec};

use crate::connection::loopback;
use crate::fan_out::spawn_writer;
use crate::{Message, Table};

pub async fn rows(table: &Table, size: &str, message: &Message, count: usize) {
    for (at_once, count) in [(1, (count / 4).min(4000)), (32, count / 4)] {
        let name = format!("Requests, {size}, {at_once} at once");
        let ours = async || ours(message, count, at_once).await;
        table.row(&name, count, ours, async || usual(message, count, at_once).await).await;
    }
}

impl Request<Message, Message> for Message {
    type Response = Message;

    fn into_packet(self, id: u32) -> Message {
        self.with_id(id)
    }

    fn response_id(packet: &Message) -> Option<u32> {
        Some(packet.call_id())
    }

    fn into_response(packet: Message) -> Option<Message> {
        Some(packet)
    }
}

async fn connect_to_echo() -> TcpStream {
    let [near, mut far] = loopback().await;
    tokio::spawn(async move {
        let (input, mut output) = far.split();
        copy_buf(&mut BufReader::with_capacity(1 << 16, input), &mut output).await
    });
    near
}

async fn time(count: usize, at_once: usize, call: impl AsyncFn(u32) -> Message) -> Duration {
    let start = ThreadTime::now();
    let calls = stream::iter(0..count as u32);
    calls.for_each_concurrent(at_once, async |number| drop(black_box(call(number).await))).await;
    start.elapsed()
}

async fn ours(message: &Message, count: usize, at_once: usize) -> Duration {
    let config =
        OutboxConfig { interval: Duration::ZERO, limit: usize::MAX, ..OutboxConfig::default() };
    let connection = Connection::<Message, Message>::new(connect_to_echo().await);
    let (inbox, outbox) = connection.split_with_outbox(config);
    let (caller, _) = Caller::spawn(inbox, outbox);
    time(count, at_once, async |_| caller.call(message.clone()).await.unwrap()).await
}

async fn usual(message: &Message, count: usize, at_once: usize) -> Duration {
    let (input, output) = connect_to_echo().await.into_split();
    let queue = spawn_writer(output);
    let pending = Arc::<Mutex<HashMap<u32, oneshot::Sender<Message>>>>::default();
    let (mut frames, waiting) =
        (FramedRead::new(input, LengthDelimitedCodec::new()), pending.clone());
    tokio::spawn(async move {
        while let Some(body) = frames.next().await {
            let response = Message::from_body(&body.unwrap());
            waiting.lock().unwrap().remove(&response.call_id()).unwrap().send(response).unwrap();
        }
    });
    let scratch = Mutex::new(BytesMut::new());
    let call = async |id| {
        let (reply, response) = oneshot::channel();
        pending.lock().unwrap().insert(id, reply);
        queue.send(message.clone().with_id(id).to_frame(&mut scratch.lock().unwrap())).unwrap();
        timeout(Duration::from_secs(30), response).await.unwrap().unwrap()
    };
    time(count, at_once, call).await
}
