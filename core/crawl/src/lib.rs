//! Finds the pages of sites, weighs them and keeps them fresh.
//!
//! A [`Crawl`] is the planner. It hands out [`Turn`]s through the store's queue, a [`Crawler`] on any machine takes
//! them, and the planner enters what they bring. [`Stored`] reads the result.
//!
//! | Module | Job |
//! |---|---|
//! | `plan`, `perimeter`, `address`, `sitemap` | What to look for, and where |
//! | `patterns` | Which addresses pay |
//! | `importance`, `refresh` | Which pages matter, and when each is worth another visit |
//! | `planner`, `lanes`, `frontier` | The planner's loop, the hosts' turns, and what each changes |
//! | `turn` | A worker's side |
//! | `ledger`, `sites`, `state` | The tables, and the part of them that is held in memory |
//! | `trends` | What only many pages together show to be wrong |
//! | `stored`, `status` | Records, pages and faults, for those who ask |

mod address;
mod error;
mod frontier;
mod importance;
mod lanes;
mod ledger;
mod patterns;
mod perimeter;
mod plan;
mod planner;
mod refresh;
mod sitemap;
mod sites;
mod state;
mod status;
mod stored;
mod trends;
mod turn;

pub use address::Address;
pub use error::Error;
pub use perimeter::Glob;
pub use plan::{Member, Plan, Raise, Scope};
pub use planner::{Crawl, Goal, ROUND, Report};
pub use sitemap::{MAX_SITEMAP_BYTES, Sitemap};
pub use status::{Faults, Status};
pub use stored::{Extracted, PageLine, PatternLine, Stored};
pub use turn::{Crawler, Harvest, Turn};
