//! The convex queries, scalar and batch, against the `f64` oracle and exact answers.

mod cases;
mod contracts;
mod curved;
mod curved_examples;
mod curved_pairs;
mod hulls;
mod oracle;
mod properties;
mod rare;
