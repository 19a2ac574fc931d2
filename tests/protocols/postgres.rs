//! PostgreSQL 3.0: a length that counts itself, C strings, -1 for NULL, and terminated lists.
//!
//! `D`, `E` and `S` mean different things in each direction, so each has a registry of its own.

use miaonet_schema::prelude::*;
use serde::Deserialize;

#[derive(Format)]
#[format(endian = big, text(until = 0), list(count = i16))]
pub struct Postgres;

/// A client's first message. It has no letter; what tells the kinds apart is its major version.
#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Postgres, tag = u16, frame(len = i32 - 4))]
pub enum Opening {
    #[packet(id = 1234, magic = u16(5679))]
    SslRequest,
    #[packet(other)]
    Startup {
        major: u16,
        minor: u16,
        #[packet(until = 0)]
        parameters: Vec<Parameter>,
    },
}

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Postgres, registry, frame(tag = u8, len = i32 - 4))]
pub enum Frontend {
    #[packet(id = b'Q')]
    Query { sql: String },
    #[packet(id = b'P')]
    Parse { statement: String, sql: String, param_type_oids: Vec<u32> },
    #[packet(id = b'B')]
    Bind {
        portal: String,
        statement: String,
        param_formats: Vec<i16>,
        #[packet(item(len = i32, none = -1))]
        params: Vec<Option<Vec<u8>>>,
        result_formats: Vec<i16>,
    },
    #[packet(id = b'D')]
    Describe {
        #[packet(repr = u8)]
        kind: char,
        name: String,
    },
    #[packet(id = b'E')]
    Execute { portal: String, max_rows: i32 },
    #[packet(id = b'S')]
    Sync,
    #[packet(id = b'X')]
    Terminate,
}

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Postgres, registry, frame(tag = u8, len = i32 - 4))]
pub enum Backend {
    #[packet(id = b'R')]
    Authentication(Authentication),
    #[packet(id = b'S')]
    ParameterStatus(Parameter),
    #[packet(id = b'Z')]
    ReadyForQuery {
        #[packet(repr = u8)]
        status: char,
    },
    #[packet(id = b'T')]
    RowDescription { fields: Vec<Column> },
    #[packet(id = b'D')]
    DataRow {
        #[packet(item(len = i32, none = -1))]
        columns: Vec<Option<Vec<u8>>>,
    },
    #[packet(id = b'C')]
    CommandComplete { tag: String },
    #[packet(id = b'E')]
    ErrorResponse {
        #[packet(until = 0)]
        fields: Vec<ErrorField>,
    },
    #[packet(id = b'1')]
    ParseComplete,
}

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Postgres, tag = i32)]
pub enum Authentication {
    Ok,
    #[packet(id = 10)]
    Sasl {
        #[packet(until = 0)]
        mechanisms: Vec<String>,
    },
}

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Postgres)]
pub struct Parameter {
    pub name: String,
    pub value: String,
}

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Postgres)]
pub struct Column {
    pub name: String,
    pub table_oid: u32,
    pub column: i16,
    pub type_oid: u32,
    pub type_size: i16,
    pub type_modifier: i32,
    pub format: i16,
}

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Postgres)]
pub struct ErrorField {
    #[packet(repr = u8)]
    pub code: char,
    pub value: String,
}
