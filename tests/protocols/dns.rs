//! DNS (RFC 1035): counts far from their lists, and one codec for names that point at earlier ones.

use std::collections::HashMap;
use std::net::{Ipv4Addr, Ipv6Addr};

use miaonet_schema::layout::Endian;
use miaonet_schema::prelude::*;
use miaonet_schema::{DecodeAs, EncodeAs, Error, Input, Output};
use serde::Deserialize;

#[derive(Format)]
#[format(endian = big, tag = u16, text(len = u8), list(len = rest))]
pub struct Dns;

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Dns)]
pub struct Message {
    pub id: u16,
    pub flags: u16,
    #[packet(slot(qdcount = u16, ancount = u16, nscount = u16, arcount = u16), count = qdcount)]
    pub questions: Vec<Question>,
    #[packet(count = ancount)]
    pub answers: Vec<Record>,
    #[packet(count = nscount)]
    pub authorities: Vec<Record>,
    #[packet(count = arcount)]
    pub additionals: Vec<Record>,
}

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Dns)]
pub struct Question {
    pub name: Name,
    pub r#type: u16,
    pub class: u16,
}

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Dns)]
pub struct Record {
    pub name: Name,
    #[packet(slot(kind = u16))]
    pub class: u16,
    pub ttl: u32,
    #[packet(tag = kind, len = u16)]
    pub data: Data,
}

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Dns)]
pub enum Data {
    #[packet(id = 1)]
    A(Ipv4Addr),
    Ns(Name),
    #[packet(id = 5)]
    Cname(Name),
    Soa {
        mname: Name,
        rname: Name,
        serial: u32,
        refresh: u32,
        retry: u32,
        expire: u32,
        minimum: u32,
    },
    #[packet(id = 12)]
    Ptr(Name),
    #[packet(id = 15)]
    Mx {
        preference: u16,
        exchange: Name,
    },
    Txt(Vec<String>),
    #[packet(id = 28)]
    Aaaa(Ipv6Addr),
    #[packet(other)]
    Other(u16, Vec<u8>),
}

/// All of a name's labels. The root has none.
#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Dns)]
pub struct Name(#[packet(with = Compressed)] pub Vec<String>);

/// Labels that end in a zero, or in a pointer to where the name goes on.
struct Compressed;

impl EncodeAs for Compressed {
    type Value = Vec<String>;

    fn encode(labels: &Vec<String>, out: &mut Output<'_>, _: &mut ()) -> Result<(), Error> {
        labels.iter().try_fold(1, |size, label| grown(size, label.as_bytes()))?;
        for (index, label) in labels.iter().enumerate() {
            let (here, written) = (out.position(), out.state::<HashMap<Vec<String>, u16>>());
            if let Some(&first) = written.get(&labels[index..]) {
                return out.number(0xc000 | first, Endian::Big);
            }
            written.extend((here < 0x4000).then(|| (labels[index..].to_vec(), here as u16)));
            out.bytes(&[label.len() as u8])?;
            out.bytes(label.as_bytes())?;
        }
        out.bytes(&[0])
    }
}

impl DecodeAs<'_> for Compressed {
    fn decode(input: &mut Input<'_>, _: &mut ()) -> Result<Vec<String>, Error> {
        let (mut labels, mut size, mut at, mut jumped) = (Vec::new(), 1, input.position(), false);
        loop {
            let mut read = |at, n| if jumped { input.earlier(at..at + n) } else { input.bytes(n) };
            match usize::from(read(at, 1)?[0]) {
                0 => return Ok(labels),
                len @ 1..=63 => {
                    let label = read(at + 1, len)?;
                    (size, at) = (grown(size, label)?, at + 1 + len);
                    labels.push(String::from_utf8_lossy(label).into());
                }
                high @ 0xc0.. => match (high & 0x3f) << 8 | usize::from(read(at + 1, 1)?[0]) {
                    target if target < at => (at, jumped) = (target, true),
                    _ => return Err(Error::custom("a pointer does not lead backwards")),
                },
                _ => return Err(Error::custom("a label has a reserved type")),
            }
        }
    }
}

/// The size of a name with one more label. Any loop of pointers passes a label, and so ends here.
fn grown(size: usize, label: &[u8]) -> Result<usize, Error> {
    let size = size + 1 + label.len();
    let is_valid = matches!(label.len(), 1..=63) && label.is_ascii() && size <= 255;
    is_valid.then_some(size).ok_or_else(|| Error::custom("a name is too long, or has a bad label"))
}
