//! The server, the client and the bots: their rules in memory, then whole conversations.

mod addresses;
mod chat;
mod client;
mod commands;
mod config;
mod crowds;
mod floods;
mod graphics;
mod joining;
mod leaving;
mod metrics;
mod movement;
mod program;
mod relay;
mod sim;
mod simulation;
mod slow_readers;
mod soak;
mod sockets;
mod stopping;
mod terminal;
