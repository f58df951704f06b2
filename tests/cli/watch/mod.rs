//! `watch`, `history`, `worker` and `status`, with real servers at both ends.

mod crashes;
mod receivers;
mod sample;
mod shop;
#[cfg(target_os = "linux")]
mod tls;
#[cfg(unix)]
mod workers;
