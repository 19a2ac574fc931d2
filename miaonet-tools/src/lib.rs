//! The command line for any protocol.
