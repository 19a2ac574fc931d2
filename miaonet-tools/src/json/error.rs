//! What is wrong with some JSON, and where.

use std::fmt::{self, Display};

use miaonet_schema::reflect::{Misfit, Type};

/// The most bytes of a cause, which may quote most of the input.
const MAX_CAUSE: usize = 1000;

/// A value that has no JSON, or JSON that is not a value.
///
/// It prints as `invalid type: string "x", expected i32 (in PlayerLeft.player_id)`, and leaves its
/// [position](Self::position) to whoever knows where the text began.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    cause: String,
    path: String,
    position: Option<(usize, usize)>,
}

impl Error {
    /// The field at fault, as in an error of the codec. It is empty if the syntax is at fault.
    pub fn path(&self) -> &str {
        &self.0.path
    }

    /// The line and the column, both from 1, of the last byte of what is at fault; or of its first, if
    /// it is an array or an object of the wrong type.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.0.position
    }

    #[cold]
    pub(super) fn new(cause: impl Display, position: Option<(usize, usize)>) -> Self {
        let mut cause = cause.to_string();
        cause.truncate(cause.floor_char_boundary(MAX_CAUSE));
        Self(Box::new(Details { cause, path: String::new(), position }))
    }

    /// Puts a name at the front of the path.
    #[cold]
    pub(super) fn within(mut self, segment: &str) -> Self {
        let path = &mut self.0.path;
        let is_joined = segment.is_empty() || path.is_empty() || path.starts_with('[');
        *path = [segment, if is_joined { "" } else { "." }, path].concat();
        self
    }

    pub(super) fn at(self, index: usize) -> Self {
        self.within(&format!("[{index}]"))
    }

    /// Starts the path with the outermost type, unless it starts with a packet.
    pub(super) fn leaving(self, ty: Type) -> Self {
        match ty {
            Type::Derived(root) if !root.is_registry => self.within(root.name),
            _ => self,
        }
    }
}

impl From<Misfit> for Error {
    fn from(misfit: Misfit) -> Self {
        let misfit = miaonet_schema::Error::from(misfit);
        Self::new(misfit.kind(), None).within(misfit.path())
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Details { cause, path, .. } if path.is_empty() => f.write_str(cause),
            Details { cause, path, .. } => write!(f, "{cause} (in {path})"),
        }
    }
}

impl std::error::Error for Error {}
