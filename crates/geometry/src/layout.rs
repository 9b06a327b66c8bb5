//! Where the fields of results lie, for the lanes that write them eight at a time.

/// A `repr(C)` struct of 32-bit numbers.
pub trait Layout {
    /// The name and the byte offset of each field, in order.
    const OFFSETS: &'static [(&'static str, usize)];
}

/// Implements [`Layout`]. It does not compile unless every field is named.
macro_rules! layout {
    ($type:ident: $($field:ident),*) => {
        impl<const D: usize> $crate::layout::Layout for $type<D> {
            const OFFSETS: &'static [(&'static str, usize)] = {
                let _ = |Self { $($field: _),* }: Self| {};
                &[$((stringify!($field), ::core::mem::offset_of!(Self, $field))),*]
            };
        }
    };
}

pub(crate) use layout;
