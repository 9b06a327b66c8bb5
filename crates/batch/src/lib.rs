//! The batch half of collide8.

#![no_std]
