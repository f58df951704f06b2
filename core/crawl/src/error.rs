#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot start from {0}: {1}")]
    Start(String, String),
    #[error(
        "the crawl {0} in {1} began elsewhere, and has never met this start; give the old start too, or begin anew with --name or --store"
    )]
    OtherStart(String, wrapsmith_store::Location),
    #[error(
        "cannot crawl with {wrapper}: {what} would be stored; send it with --header, or make it a `secret` of a login"
    )]
    Credential { wrapper: String, what: String },
    #[error("the store holds no crawl named {0}")]
    NoCrawl(String),
    #[error(transparent)]
    Store(#[from] wrapsmith_store::Error),
    #[error(transparent)]
    Engine(#[from] wrapsmith_engine::Error),
}
