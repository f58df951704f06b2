//! The flags that say how to treat the web.

use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
    sync::OnceLock,
    time::Duration,
};

use wrapsmith_engine::{FetchOptions, Fetcher};
use wrapsmith_fetch::Recorder;
use wrapsmith_page::MAX_BYTES;
use wrapsmith_store::{Hosts, Location};

use crate::{Failure, terminal::tell, values};

#[derive(clap::Args)]
#[command(next_help_heading = "Fetching")]
pub struct Fetching {
    /// The most requests under way to one host
    #[arg(long, value_name = "N", default_value_t = FetchOptions::default().per_host)]
    per_host: NonZeroUsize,
    /// The least time between two requests to one host, as in 0.5, 500ms or 1m
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    delay: Option<Duration>,
    /// How often to ask again after a failure that may pass
    #[arg(long, value_name = "N", default_value_t = FetchOptions::default().retries)]
    retries: u32,
    /// How long a server may be silent [default: 20s]
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    timeout: Option<Duration>,
    /// The largest page in MiB, after decompression
    #[arg(long, value_name = "MIB", default_value_t = MAX_BYTES >> 20, value_parser = mebibytes())]
    max_size: usize,
    /// Fetch what robots.txt forbids, and ignore its Crawl-delay
    #[arg(long)]
    ignore_robots: bool,
    /// Send a header, only to the sites that you name; may repeat
    #[arg(short = 'H', long = "header", value_name = "NAME: VALUE")]
    headers: Vec<String>,
    /// The name to give to every site
    #[arg(long, value_name = "TEXT")]
    user_agent: Option<String>,
    /// An http, https, socks5 or socks5h proxy [default: by HTTP_PROXY, HTTPS_PROXY and NO_PROXY]
    #[arg(long, value_name = "URL")]
    proxy: Option<String>,
    /// Keep pages here, and download again only those that have changed
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Take a cached page up to this old, as in 2h, without asking whether it has changed
    #[arg(long, value_name = "TIME", requires = "cache", value_parser = values::duration)]
    max_age: Option<Duration>,
    /// Keep the fetched pages here as a web archive (WARC)
    #[arg(long, value_name = "DIR")]
    warc: Option<PathBuf>,
    /// Begin another file of the archive after this many MiB
    #[arg(long, value_name = "MIB", requires = "warc", default_value_t = Recorder::DEFAULT_FILE_BYTES >> 20)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1 << 20))]
    warc_size: u64,
    /// All the fetchers of a command write to one file.
    #[arg(skip)]
    recorder: OnceLock<Recorder>,
}

fn mebibytes() -> clap::builder::RangedU64ValueParser<usize> {
    (1..=(MAX_BYTES >> 20) as u64).into()
}

impl Fetching {
    /// What can make a site answer otherwise.
    pub fn circumstances(&self) -> String {
        format!("{:?}", (&self.headers, &self.user_agent, &self.proxy))
    }

    fn recorder(&self, folder: &Path) -> Recorder {
        let mut recorder = self.recorder.get_or_init(|| Recorder::new(folder)).clone();
        recorder.max_file_bytes = self.warc_size << 20;
        recorder.on_withheld = Some(|| tell("note: pages behind a login are not archived"));
        recorder
    }

    /// One that takes turns at each host with all the processes of a store.
    pub fn shared_fetcher(&self, store: &Location) -> Result<Fetcher, Failure> {
        Ok(Hosts::polite(store, &self.fetcher()?)?)
    }

    /// Headers and the proxy are read here, since clap would quote a faulty one with its secret.
    pub fn fetcher(&self) -> Result<Fetcher, Failure> {
        let usage =
            |flag: &str, cause: &dyn std::fmt::Display| Failure::Usage(format!("{flag}: {cause}"));
        if self.timeout == Some(Duration::ZERO) {
            return Err(usage("--timeout", &"no server answers in no time"));
        }
        let headers = self.headers.iter().map(|header| header.parse()).collect::<Result<_, _>>();
        let with_scheme = |proxy: &String| {
            if proxy.contains("://") { proxy.parse() } else { format!("http://{proxy}").parse() }
        };
        let defaults = FetchOptions::default();
        let options = FetchOptions {
            per_host: self.per_host,
            delay: self.delay.unwrap_or(defaults.delay),
            retries: self.retries,
            timeout: self.timeout.unwrap_or(defaults.timeout),
            max_bytes: self.max_size << 20,
            obey_robots: !self.ignore_robots,
            headers: headers.map_err(|cause| usage("--header", &cause))?,
            user_agent: self.user_agent.clone().unwrap_or(defaults.user_agent),
            proxy: self
                .proxy
                .as_ref()
                .map(with_scheme)
                .transpose()
                .map_err(|cause| usage("--proxy", &cause))?,
            cache: self.cache.clone(),
            max_age: self.max_age,
            warc: self.warc.as_ref().map(|folder| self.recorder(folder)),
            on_pause: Some(|host, pause| {
                tell(format_args!("note: {host} asks for a pause of {} seconds", pause.as_secs()));
            }),
            ..FetchOptions::default()
        };
        Fetcher::new(options).map_err(|cause| Failure::Usage(cause.to_string()))
    }
}
