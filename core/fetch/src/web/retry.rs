//! Asking until there is a whole answer.

use std::{
    thread,
    time::{Duration, SystemTime},
};

use http::{StatusCode, header};

use super::{
    Purpose, Reply, Request, Web,
    gate::{Gate, MAX_PAUSE},
};
use crate::FetchError;

const FIRST_BACKOFF: Duration = Duration::from_millis(250);
const MAX_BACKOFF: Duration = Duration::from_secs(30);

impl Web {
    pub(super) fn persist(&self, request: &Request) -> Result<Reply, FetchError> {
        let gate = self.gate(&request.address);
        let retries = match request.purpose {
            Purpose::Part { is_vital: false, .. } => 0,
            _ => self.options.retries,
        };
        // A form must not be submitted twice.
        let may_repeat = |error: &FetchError| {
            error.may_pass() && (request.method.is_safe() || error.is_turned_away())
        };
        let mut tries = 0;
        loop {
            let backoff = backoff(tries);
            match self.confirmed(request, &gate, backoff) {
                Err(error) if may_repeat(&error) && tries < retries && !gate.is_down() => {
                    thread::sleep(backoff);
                    tries += 1;
                }
                result => {
                    gate.count_page(!result.as_ref().is_err_and(FetchError::may_pass));
                    return result.and_then(after_pause);
                }
            }
        }
    }

    /// A body that only the closing connection ends may have been cut. Unless it ends as a page does, it counts
    /// when a second one ends as it did.
    fn confirmed(
        &self,
        request: &Request,
        gate: &Gate,
        backoff: Duration,
    ) -> Result<Reply, FetchError> {
        let is_doubtful = |reply: &Reply| {
            let closes = |window: &[u8]| window.eq_ignore_ascii_case(b"</html>");
            request.purpose == Purpose::Page
                && request.method.is_safe()
                && reply.is_unframed
                && !end(reply, 1024).windows(7).any(closes)
        };
        let first = self.attempt(request, gate, backoff)?;
        if !is_doubtful(&first) {
            return Ok(first);
        }
        let second = self.attempt(request, gate, backoff)?;
        // Figures differ between two whole pages that end with the time of their making.
        let ending =
            |reply| end(reply, 256).iter().rev().filter(|byte| !byte.is_ascii_digit()).take(32);
        if !is_doubtful(&second) || ending(&first).eq(ending(&second)) {
            Ok(second)
        } else {
            Err(FetchError::Transfer("the connection closed before the page's end".into()))
        }
    }

    fn attempt(
        &self,
        request: &Request,
        gate: &Gate,
        backoff: Duration,
    ) -> Result<Reply, FetchError> {
        // Held until the pause is set, so that no other request slips in before it.
        let _turn = gate.enter()?;
        let reply = self.send(request)?;
        let failure = FetchError::Status(reply.status);
        if !failure.may_pass() {
            return Ok(reply);
        }
        let is_overloaded =
            matches!(reply.status, StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE);
        let asked_pause = retry_after(&reply);
        if let Some(pause) = asked_pause.or(is_overloaded.then_some(backoff)) {
            gate.pause(pause);
        }
        // A gateway also says 503 when it has lost the answer to a form that did arrive.
        let may_have_acted =
            reply.status == StatusCode::SERVICE_UNAVAILABLE && asked_pause.is_none();
        if may_have_acted && !request.method.is_safe() { Ok(reply) } else { Err(failure) }
    }
}

/// A redirect's `Retry-After` is about the one request that follows it, so the rest of the host goes on.
fn after_pause(reply: Reply) -> Result<Reply, FetchError> {
    match reply.redirect().and_then(|_| retry_after(&reply)) {
        Some(pause) if pause > MAX_PAUSE => return Err(FetchError::LongPause(pause)),
        Some(pause) => thread::sleep(pause),
        None => {}
    }
    Ok(reply)
}

fn end(reply: &Reply, bytes: usize) -> &[u8] {
    &reply.body[reply.body.len().saturating_sub(bytes)..]
}

/// Doubles with each try, and varies, so that requests that failed together do not come back together.
fn backoff(tries: u32) -> Duration {
    FIRST_BACKOFF
        .saturating_mul(2_u32.saturating_pow(tries))
        .min(MAX_BACKOFF)
        .mul_f32(0.75 + fastrand::f32() / 2.0)
}

/// A date counts from the server's own clock, which may differ from ours.
fn retry_after(reply: &Reply) -> Option<Duration> {
    match reply.text(header::RETRY_AFTER)?.trim().parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => {
            let now = reply.date(header::DATE).unwrap_or_else(SystemTime::now);
            reply.date(header::RETRY_AFTER)?.duration_since(now).ok()
        }
    }
}
