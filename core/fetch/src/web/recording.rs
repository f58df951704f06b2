//! Hands what was fetched to the archive's recorder.

use http::{HeaderMap, StatusCode, header};
use url::Url;

use super::{Errand, Purpose, Reply, Request, Web};
use crate::{
    FetchError, Session,
    warc::{Exchange, Recorder, Screen},
};

impl Web {
    /// None where nothing may be written down.
    pub fn recorder(
        &self,
        home: Option<&Url>,
        session: Option<&Session>,
    ) -> Option<(&Recorder, Screen)> {
        let recorder = self.options.warc.as_ref()?;
        if session.is_some_and(Session::has_secrets) {
            recorder.withhold();
            return None;
        }
        Some((recorder, Screen::new(home, &self.options.headers)))
    }

    /// `is_confirmed` if the reply is the cache's copy, which the server has said is current.
    pub(super) fn record(
        &self,
        request: &Request,
        errand: Errand,
        answer: &Result<Reply, FetchError>,
        is_confirmed: bool,
    ) -> Result<(), FetchError> {
        let is_kept = matches!(errand.purpose, Purpose::Page | Purpose::Login | Purpose::Robots);
        let recorder = is_kept.then(|| self.recorder(errand.home, errand.session));
        let Some((recorder, screen)) = &recorder.flatten() else { return Ok(()) };
        let (status, headers, body) = match answer {
            Ok(Reply { status, headers, body, .. }) if status.is_success() => {
                let status = if is_confirmed { StatusCode::NOT_MODIFIED } else { *status };
                (status, headers, Some(&body[..]))
            }
            Ok(reply) => (reply.status, &reply.headers, None),
            // Without a record of it, an older copy of the page would pass for that of this visit.
            Err(FetchError::Status(status)) => (*status, &HeaderMap::new(), None),
            Err(_) => return Ok(()),
        };
        let media_type =
            request.headers.get(header::CONTENT_TYPE).filter(|_| !request.method.is_safe());
        let form = media_type.map(|media_type| (media_type, &request.body[..]));
        recorder.keep(&Exchange { screen, address: &request.address, form, status, headers, body })
    }
}
