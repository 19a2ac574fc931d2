//! Modbus TCP: a length in the middle of the header, packed bits and exception responses, with a
//! server on the accept loop and a client with typed requests.
//!
//! `cargo run --example modbus`

use miaonet_runtime::{Acceptor, Caller, Connection, Error, OutboxConfig, Request, listen};
use miaonet_schema::prelude::*;

#[derive(Format)]
#[format(endian = big, list(len = u8))]
struct Modbus;

/// The MBAP header, and a query or an answer. The length is in a header of fixed size, so the type
/// is framed: a connection knows where a message ends before it decodes it.
#[derive(Packet, Debug, PartialEq)]
#[packet(format = Modbus)]
struct Message<Pdu> {
    transaction: u16,
    /// The protocol ID. It has a field of its own, to stand before the length.
    #[packet(magic = u16(0))]
    protocol: (),
    #[packet(length(repr = u16, over = unit.., max = 254))]
    unit: u8,
    pdu: Pdu,
}

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Modbus)]
enum Query {
    #[packet(id = 1)]
    ReadCoils { start: u16, count: u16 },
    #[packet(id = 3)]
    ReadRegisters { start: u16, count: u16 },
    #[packet(other)]
    Unsupported(u8, #[packet(len = rest)] Vec<u8>),
}

/// The top bit of the function code marks an exception.
#[derive(Packet, Debug, PartialEq)]
#[packet(format = Modbus, tag = u1)]
enum Answer {
    Done(#[packet(tag = u7)] Data),
    Failed(#[packet(repr = u7)] u8, Exception),
}

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Modbus)]
enum Data {
    /// Lowest bit first, and padded to whole bytes.
    #[packet(id = 1)]
    Coils(#[packet(endian = little, item(repr = u1))] Vec<bool>),
    #[packet(id = 3)]
    Registers(Vec<u16>),
}

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Modbus)]
#[repr(u8)]
enum Exception {
    IllegalFunction = 1,
    IllegalAddress,
    IllegalValue,
    #[packet(other)]
    Other(u8),
}

const COILS: [bool; 3] = [true, false, true];
const REGISTERS: [u16; 2] = [10, 258];

/// Checks `count` here and not with `max`, since a packet that does not decode gets no answer.
fn read<T: Clone>(table: &[T], start: u16, count: u16, max: u16) -> Result<Vec<T>, Exception> {
    if !(1..=max).contains(&count) {
        return Err(Exception::IllegalValue);
    }
    let values = table.get(start.into()..).and_then(|rest| rest.get(..count.into()));
    values.map(<[T]>::to_vec).ok_or(Exception::IllegalAddress)
}

fn answer(query: &Query) -> Answer {
    let data = match *query {
        Query::ReadCoils { start, count } => read(&COILS, start, count, 2000).map(|mut coils| {
            coils.resize(coils.len().next_multiple_of(8), false);
            Data::Coils(coils)
        }),
        Query::ReadRegisters { start, count } => {
            read(&REGISTERS, start, count, 125).map(Data::Registers)
        }
        Query::Unsupported(..) => Err(Exception::IllegalFunction),
    };
    data.map_or_else(|exception| Answer::Failed(query.id() & 0x7f, exception), Answer::Done)
}

async fn serve(mut client: Connection<Message<Query>, Message<Answer>>) -> Result<(), Error> {
    while let Some(Message { transaction, protocol, unit, pdu }) = client.recv().await? {
        client.send(&Message { transaction, protocol, unit, pdu: answer(&pdu) }).await?;
    }
    Ok(())
}

impl Request<Message<Answer>, Message<Query>> for Query {
    type Response = Result<Data, Exception>;

    const MAX_ID: u32 = u16::MAX as u32;

    fn into_packet(self, id: u32) -> Message<Query> {
        Message { transaction: id as u16, protocol: (), unit: 1, pdu: self }
    }

    fn response_id(packet: &Message<Answer>) -> Option<u32> {
        Some(packet.transaction.into())
    }

    fn into_response(packet: Message<Answer>) -> Option<Self::Response> {
        Some(match packet.pdu {
            Answer::Done(data) => Ok(data),
            Answer::Failed(_, exception) => Err(exception),
        })
    }
}

async fn client(server: Connection<Message<Answer>, Message<Query>>) -> Result<(), Error> {
    let (inbox, outbox) = server.split_with_outbox(OutboxConfig::default());
    let (caller, unsolicited) = Caller::spawn(inbox, outbox);

    println!("{:?}", caller.call(Query::ReadCoils { start: 0, count: 3 }).await?);
    println!("{:?}", caller.call(Query::ReadRegisters { start: 0, count: 2 }).await?);
    println!("{:?}", caller.call(Query::ReadRegisters { start: 9, count: 1 }).await?);
    unsolicited.close().await
}

#[tokio::main]
pub(crate) async fn main() -> Result<(), Error> {
    let listener = listen(([127, 0, 0, 1], 0).into())?;
    let connection = Connection::connect(listener.local_addr()?).await?;
    let mut outcome = Ok(());
    let until = async { outcome = client(connection).await };
    Acceptor::new(listener).run(until, |peer| serve(Connection::new(peer.into_stream()))).await;
    outcome
}

#[test]
fn answers_have_the_bytes_of_the_specification() {
    use hex_literal::hex;

    let answer_to = |query: &[u8]| {
        let Message { transaction, protocol, unit, pdu } = Message::decode(query).unwrap();
        Message { transaction, protocol, unit, pdu: answer(&pdu) }.to_bytes().unwrap()
    };
    assert_eq!(
        answer_to(&hex!("0007 0000 0006 11 01 0000 0003")),
        hex!("0007 0000 0004 11 01 01 05")
    );
    assert_eq!(
        answer_to(&hex!("0007 0000 0006 11 03 0001 0001")),
        hex!("0007 0000 0005 11 03 02 0102")
    );
    assert_eq!(answer_to(&hex!("0007 0000 0006 11 03 0002 0001")), hex!("0007 0000 0003 11 83 02"));
    assert_eq!(answer_to(&hex!("0007 0000 0006 11 01 0000 0000")), hex!("0007 0000 0003 11 81 03"));
    assert_eq!(answer_to(&hex!("0007 0000 0002 11 07")), hex!("0007 0000 0003 11 87 01"));
}

#[test]
fn the_header_frames_a_message() {
    use hex_literal::hex;
    use miaonet_schema::stream;

    // A query that is too short for its function, and then a good one.
    let mut frames = stream::Deframer::new().skipping_malformed();
    frames.push(&hex!("0007 0000 0003 11 03 00  0008 0000 0006 11 03 0001 0001"));
    let skipped = frames.next::<Message<Query>>().unwrap_err();
    assert!(matches!(skipped, stream::Error::Skipped { frame, .. } if frame.len() == 9));
    assert_eq!(frames.next::<Message<Query>>().unwrap().unwrap().transaction, 8);

    let too_long = Message::<Query>::decode(&hex!("0007 0000 00ff")).unwrap_err();
    assert_eq!(too_long.needed(), None);
}
