//! The ways in which one encoder or decoder can run.

use crate::error::Error;

pub trait Mode {
    type Error;
    /// Whether errors say what and where, the buffer grows, and a recorder may watch.
    const TRACED: bool = false;
    /// Whether bytes are only counted.
    const MEASURES: bool = false;

    fn fail(error: impl FnOnce() -> Error) -> Self::Error;
    fn amend(error: Self::Error, amend: impl FnOnce(Error) -> Error) -> Self::Error;

    /// Gives up so that a traced run takes over. It is never called in one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn retry() -> Self::Error {
        Self::fail(|| Error::custom("a traced run has nothing to fall back on"))
    }

    /// Puts `name` at the front of an error's path.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn within<T>(result: Result<T, Self::Error>, name: &str) -> Result<T, Self::Error> {
        match result {
            Ok(value) => Ok(value),
            Err(error) => Err(Self::amend(error, |error| error.within(name))),
        }
    }
}

pub type Got<T, M> = Result<T, <M as Mode>::Error>;
pub type Done<M> = Got<(), M>;

/// An error with no detail, which costs a branch and nothing more.
pub struct Failed;

/// Fails on bad data, and on a full buffer.
pub struct Fast;

/// Encodes without writing. Fails on bad data, and where it would need the bytes themselves.
pub struct Measure;

/// Fails only on bad data, and says why.
pub struct Traced;

macro_rules! untraced {
    ($($mode:ty: measures = $measures:literal),*) => {$(
        impl Mode for $mode {
            type Error = Failed;
            const MEASURES: bool = $measures;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn fail(_: impl FnOnce() -> Error) -> Failed {
                core::hint::cold_path();
                Failed
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn amend(_: Failed, _: impl FnOnce(Error) -> Error) -> Failed {
                Failed
            }
        }
    )*};
}

untraced!(Fast: measures = false, Measure: measures = true);

impl Mode for Traced {
    type Error = Error;
    const TRACED: bool = true;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fail(error: impl FnOnce() -> Error) -> Error {
        core::hint::cold_path();
        error()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn amend(error: Error, amend: impl FnOnce(Error) -> Error) -> Error {
        amend(error)
    }
}
