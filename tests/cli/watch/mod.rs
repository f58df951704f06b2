//! `watch` and `history`, with real servers at both ends.

mod crashes;
mod receivers;
mod sample;
mod shop;
