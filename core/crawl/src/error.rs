#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot start from {0}: {1}")]
    Start(String, String),
    #[error("the store holds no crawl named {0}")]
    NoCrawl(String),
    #[error(transparent)]
    Store(#[from] wrapsmith_store::Error),
    #[error(transparent)]
    Engine(#[from] wrapsmith_engine::Error),
}
