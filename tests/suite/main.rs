//! Every integration test, in one binary so that the generic kernels compile once.
mod hull;
mod oracle;

mod routines;
