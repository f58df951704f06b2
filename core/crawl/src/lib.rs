//! Finds the pages of sites, weighs them and keeps them fresh.
