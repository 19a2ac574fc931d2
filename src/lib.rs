//! A MiaoNet server and client, and a packet inspector.

#![forbid(unsafe_code)]
