//! Compiling code that is generic over the dimension here, and not in each crate that calls it.

/// Turns a closure that names `D` into a function pointer to code that is compiled in this crate.
///
/// Generic code is compiled by the crate that picks its parameters, at every edit and at that crate's
/// optimisation level. A `static` is compiled by the crate that defines it, so this puts the closure
/// in one for each dimension. Each use has its own two, and the linker drops those that no call
/// reaches.
///
/// The closure captures nothing, names the types of its arguments and result, and returns no borrow.
/// It takes a user's closure as a `&dyn`.
#[doc(hidden)]
#[macro_export]
macro_rules! precompiled {
    (|$($name:ident: $type:ty),* $(,)?| $body:block) => {
        $crate::precompiled!(|$($name: $type),*| -> () $body)
    };
    (|$($name:ident: $type:ty),* $(,)?| -> $output:ty $body:block) => {{
        type Entry<const D: usize> = fn($($type),*) -> $output;
        $crate::precompiled!(@entry IN_2D, 2, |$($name),*| $body);
        $crate::precompiled!(@entry IN_3D, 3, |$($name),*| $body);
        const { assert!(D == 2 || D == 3, "the dimension must be 2 or 3") };
        // The downcast proves that `Entry<2>` is `Entry<D>` with no trait bound, and folds away.
        let entry: &dyn ::core::any::Any = if const { D == 2 } { &IN_2D } else { &IN_3D };
        *entry.downcast_ref::<Entry<D>>().expect("there is an entry for each dimension")
    }};
    (@entry $name:ident, $dimension:literal, $closure:expr) => {
        #[cfg(not(test))]
        static $name: Entry<$dimension> = $crate::precompiled!(@in $dimension, $closure);
        // A constant is compiled only if it is used, which spares unit tests a second build of it all.
        #[cfg(test)]
        const $name: Entry<$dimension> = $crate::precompiled!(@in $dimension, $closure);
    };
    (@in $dimension:literal, $closure:expr) => {{
        #[allow(dead_code, reason = "the types of the arguments may imply it")]
        const D: usize = $dimension;
        $closure
    }};
}
