//! The standard workloads.
