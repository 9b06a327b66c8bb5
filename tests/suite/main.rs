//! Every integration test, in one binary so that the generic kernels compile once.
mod batch;
mod convex;
mod convex_cases;
mod convex_contracts;
mod convex_curved;
mod convex_properties;
mod convex_rare;
mod examples;
mod hull;
mod oracle;
mod poses;
mod routines;
mod saved_hulls;
mod world;
