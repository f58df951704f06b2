//! Pages kept between runs, a file for each: a line of JSON, and then the body.

use std::{
    fs::{self, DirBuilder, File},
    io::{self, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use http::{HeaderMap, HeaderValue, StatusCode, header};
use http_cache_semantics::{AfterResponse, BeforeRequest, CacheOptions, CachePolicy};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use url::Position;

use super::{Reply, Request};
use crate::{FetchError, FetchOptions, read_file};

const FORMAT: u32 = 1;
const MAX_HEAD_BYTES: usize = 1 << 20;

pub(super) struct Cache<'a> {
    pub folder: &'a Path,
    pub options: &'a FetchOptions,
}

#[derive(Serialize, Deserialize)]
struct Head {
    format: u32,
    /// Of the body. A file that was cut short, or that two runs wrote at once, counts as absent.
    checksum: u32,
    policy: CachePolicy,
}

impl Cache<'_> {
    pub fn create(&self) -> Result<(), FetchError> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder
            .recursive(true)
            .create(self.folder)
            .map_err(|cause| FetchError::Cache(self.folder.into(), cause.into()))
    }

    /// Answers from the cache if the server confirms the copy, or if the user takes one of that age unasked.
    pub fn answer(
        &self,
        request: &Request,
        send: impl Fn(&Request) -> Result<Reply, FetchError>,
    ) -> Result<Reply, FetchError> {
        let file = self.file_for(request);
        let Some((policy, body)) = self.load(&file) else {
            return send(request).inspect(|reply| store(&file, reply));
        };
        let consult = |wish: &str| policy.before_request(&blank_request(wish), SystemTime::now());
        let copy = |parts: http::response::Parts, body| Reply {
            status: parts.status,
            headers: parts.headers,
            body,
            is_unframed: false,
        };
        let wish = match self.options.max_age {
            Some(age) => format!("max-stale, max-age={}", age.as_secs()),
            None => "no-cache".into(),
        };
        let conditions = match consult(&wish) {
            BeforeRequest::Fresh(parts) => return Ok(copy(parts, body)),
            BeforeRequest::Stale { request, .. } => request.headers,
        };

        let mut conditional = request.clone();
        for name in [header::IF_NONE_MATCH, header::IF_MODIFIED_SINCE] {
            conditional.headers.extend(conditions.get(&name).map(|value| (name, value.clone())));
        }
        let reply = send(&conditional)?;
        if reply.status != StatusCode::NOT_MODIFIED {
            store(&file, &reply);
            return Ok(reply);
        }
        // Many servers leave the validators out of a 304, so they are taken from the request that it answers.
        let mut confirmation = response_of(&reply);
        for (asked, name) in [
            (header::IF_NONE_MATCH, header::ETAG),
            (header::IF_MODIFIED_SINCE, header::LAST_MODIFIED),
        ] {
            if let Some(value) = conditions.get(asked) {
                confirmation.headers_mut().entry(name).or_insert(value.clone());
            }
        }
        match policy.after_response(&blank_request(""), &confirmation, SystemTime::now()) {
            AfterResponse::NotModified(policy, parts) => {
                // Only a copy's age has changed, and only `max_age` asks for that.
                if self.options.max_age.is_some() {
                    let _ = write(&file, policy, &body);
                }
                Ok(copy(parts, body))
            }
            AfterResponse::Modified(..) => send(request).inspect(|reply| store(&file, reply)),
        }
    }

    /// Named by all that was asked, so two logins never share a copy and neither is written down.
    fn file_for(&self, request: &Request) -> PathBuf {
        let mut digest = Sha256::new();
        digest.update(format!(
            "{}\n{}\n",
            &request.address[..Position::AfterQuery],
            self.options.user_agent
        ));
        for (name, value) in &request.headers {
            digest.update([name.as_str().as_bytes(), b":", value.as_bytes(), b"\n"].concat());
        }
        let name: String = digest.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
        self.folder.join(name).with_extension("page")
    }

    fn load(&self, file: &Path) -> Option<(CachePolicy, Vec<u8>)> {
        let mut head = read_file(file, self.options.max_bytes + MAX_HEAD_BYTES).ok()?;
        let body = head.split_off(head.iter().position(|&byte| byte == b'\n')? + 1);
        let Head { format, checksum, policy } = serde_json::from_slice(&head).ok()?;
        let is_sound = format == FORMAT && checksum == crc32fast::hash(&body);
        (is_sound && body.len() <= self.options.max_bytes).then_some((policy, body))
    }
}

/// The file's name stands for the address and the headers, so the policy is told neither.
fn blank_request(cache_control: &str) -> http::Request<()> {
    let mut request = http::Request::new(());
    request.headers_mut().extend(
        HeaderValue::from_str(cache_control).ok().map(|wish| (header::CACHE_CONTROL, wish)),
    );
    request
}

/// With only the headers that matter later: no cookie is written down.
fn response_of(reply: &Reply) -> http::Response<()> {
    use header::{
        AGE, CACHE_CONTROL, CONTENT_TYPE, DATE, ETAG, EXPIRES, LAST_MODIFIED, LOCATION, PRAGMA,
        VARY,
    };
    let kept = [
        AGE,
        CACHE_CONTROL,
        CONTENT_TYPE,
        DATE,
        ETAG,
        EXPIRES,
        LAST_MODIFIED,
        LOCATION,
        PRAGMA,
        VARY,
    ];
    let headers = reply.headers.iter().filter(|(name, _)| kept.contains(name));
    let mut headers: HeaderMap =
        headers.map(|(name, value)| (name.clone(), value.clone())).collect();
    // A page can change again within the second that its date names.
    if reply
        .date(LAST_MODIFIED)
        .zip(reply.date(DATE))
        .is_some_and(|(changed, sent)| changed >= sent)
    {
        headers.remove(LAST_MODIFIED);
    }
    let mut response = http::Response::new(());
    (*response.status_mut(), *response.headers_mut()) = (reply.status, headers);
    response
}

/// A cache that cannot be written costs time on the next run, and nothing else.
fn store(file: &Path, reply: &Reply) {
    let options = CacheOptions { shared: false, ..CacheOptions::default() };
    let policy = CachePolicy::new_options(
        &blank_request(""),
        &response_of(reply),
        SystemTime::now(),
        options,
    );
    // Without its cookie, the copy of a redirect would lead elsewhere.
    let is_plain_redirect =
        reply.redirect().is_some() && !reply.headers.contains_key(header::SET_COOKIE);
    let is_kept = policy.is_storable() && (reply.status == StatusCode::OK || is_plain_redirect);
    let _ = if is_kept { write(file, policy, &reply.body) } else { fs::remove_file(file) };
}

fn write(file: &Path, policy: CachePolicy, body: &[u8]) -> io::Result<()> {
    let mut head =
        serde_json::to_vec(&Head { format: FORMAT, checksum: crc32fast::hash(body), policy })?;
    head.push(b'\n');
    // A new file has our permissions, and is no link to another.
    let _ = fs::remove_file(file);
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.write(true).create_new(true).open(file)?;
    file.write_all(&head).and_then(|()| file.write_all(body))
}
