//! Status codes and their messages. Every call goes through `guarded`, so that no panic leaves it.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use collide8::{
    BatchError, CharacterError, HullError, OutlineError, QueryError, ShapeError, SnapshotError,
    WorldError,
};

/// How a call ended. Later versions may add failures.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum c8Status {
    /// It succeeded.
    C8_OK = 0,
    /// A pointer that is needed is null.
    C8_NULL_POINTER = 1,
    /// A number, a count, a size or a dimension is not valid. That includes any NaN.
    C8_INVALID_ARGUMENT = 2,
    /// An id names no collider or body of this world.
    C8_STALE_ID = 3,
    /// An output has too little room. Its `count` says how much is needed.
    C8_SHORT_BUFFER = 4,
    /// There are more colliders or pairs than a limit or the memory allows.
    C8_OVER_LIMIT = 5,
    /// The bytes are no snapshot that this version can load.
    C8_INVALID_SNAPSHOT = 6,
    /// A query has no answer for two shapes.
    C8_NO_ANSWER = 7,
    /// The library has a bug. Destroy the object that the call was changing.
    C8_INTERNAL_ERROR = 8,
}

/// The status of a call that failed, and the message for `c8_last_error`.
pub struct Failure(pub c8Status, pub String);

pub type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    pub fn invalid(cause: impl Display) -> Self {
        Self(c8Status::C8_INVALID_ARGUMENT, cause.to_string())
    }

    pub fn null(name: &str) -> Self {
        Self(c8Status::C8_NULL_POINTER, format!("{name} is null"))
    }

    pub fn short_buffer(name: &str, capacity: usize, count: usize) -> Self {
        let message = format!("{name} has room for {capacity}, but there are {count}");
        Self(c8Status::C8_SHORT_BUFFER, message)
    }

    /// Says which item of a batch it is about.
    pub fn at(self, kind: &str, index: usize) -> Self {
        Self(self.0, format!("{kind} {index}: {}", self.1))
    }
}

impl From<WorldError> for Failure {
    fn from(error: WorldError) -> Self {
        let status = match error {
            WorldError::StaleHandle(_) | WorldError::StaleBody(_) => c8Status::C8_STALE_ID,
            WorldError::QueryFailed(..) => c8Status::C8_NO_ANSWER,
            WorldError::TooManyColliders { .. }
            | WorldError::TooManyBodies { .. }
            | WorldError::TooManyPairs { .. }
            | WorldError::OutOfMemory { .. } => c8Status::C8_OVER_LIMIT,
            _ => c8Status::C8_INVALID_ARGUMENT,
        };
        Self(status, error.to_string())
    }
}

impl From<QueryError> for Failure {
    fn from(error: QueryError) -> Self {
        match error {
            QueryError::NotConverged | QueryError::TwoSurfaces | QueryError::EmptyGrid => {
                Self(c8Status::C8_NO_ANSWER, error.to_string())
            }
            _ => Self::invalid(error),
        }
    }
}

impl From<BatchError> for Failure {
    fn from(error: BatchError) -> Self {
        match error {
            BatchError::TooManyPairs { .. } => Self(c8Status::C8_OVER_LIMIT, error.to_string()),
            _ => Self::invalid(error),
        }
    }
}

impl From<SnapshotError> for Failure {
    fn from(error: SnapshotError) -> Self {
        Self(c8Status::C8_INVALID_SNAPSHOT, error.to_string())
    }
}

macro_rules! are_invalid_arguments {
    ($($error:ty),*) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                Self::invalid(error)
            }
        }
    )*};
}
are_invalid_arguments!(CharacterError, HullError, OutlineError, ShapeError);

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// The cause of this thread's last failure, in words. It lasts until the thread's next one, and is empty before
/// the first.
#[unsafe(no_mangle)]
pub extern "C" fn c8_last_error() -> *const c_char {
    LAST_ERROR.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

pub fn guarded(call: impl FnOnce() -> Outcome) -> c8Status {
    let outcome = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        Err(Failure(c8Status::C8_INTERNAL_ERROR, format!("a bug in collide8: {text}")))
    });
    let Err(Failure(status, message)) = outcome else { return c8Status::C8_OK };
    let _ = LAST_ERROR.try_with(|last| last.replace(CString::new(message).unwrap_or_default()));
    status
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_with_its_message() {
        assert_eq!(guarded(|| panic!("lane {}", 9)), c8Status::C8_INTERNAL_ERROR);
        let message = unsafe { std::ffi::CStr::from_ptr(c8_last_error()) };
        assert_eq!(message, c"a bug in collide8: lane 9");
    }
}
