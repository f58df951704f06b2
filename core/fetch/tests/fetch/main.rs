mod assets;
mod cache;
mod links;
mod pages;
mod politeness;
mod retries;
mod saved;
mod server;
