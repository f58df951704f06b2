//! Keeps a session logged in for all the threads that share it.

use std::{
    sync::{
        Arc, PoisonError, RwLock, RwLockWriteGuard,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use http::StatusCode;

use crate::{Document, FetchError, Target};

/// Sites lock an account that keeps failing, so a refusal stands this long.
const REFUSAL_LASTS: Duration = Duration::from_secs(10 * 60);
const FAILURE_LASTS: Duration = Duration::from_secs(30);
/// How often one page may find the login expired.
const MAX_RENEWALS: usize = 3;

/// Pages are read under the shared lock; logging in and searching take it alone.
#[derive(Default)]
pub struct Standing {
    state: RwLock<State>,
    /// Whether a page has come since the last login.
    is_proven: AtomicBool,
    /// Whether a new login has turned out to be no cure for status 403.
    forbids_pages: AtomicBool,
}

#[derive(Default)]
struct State {
    login: Option<(Result<(), FetchError>, Instant)>,
    logins: usize,
    /// A site may remember the last search, and answer `?page=2` by it.
    search: Option<Arc<Target>>,
}

type Page = Result<Document, FetchError>;

impl Standing {
    /// Reads a page while the login holds, and logs in again if that has expired. `read` and `find` give
    /// [`FetchError::LoggedOut`] for a page that asks for the login.
    ///
    /// `search` is the search that the page belongs to, which `find` makes. Without `read`, its result is the page.
    pub fn keep(
        &self,
        log_in: impl Fn() -> Result<(), FetchError>,
        search: Option<&Arc<Target>>,
        find: impl Fn(&Target) -> Page,
        read: Option<&dyn Fn() -> Page>,
    ) -> Page {
        let mut renewals = 0;
        loop {
            let mut logins = 0;
            let error = match self.attempt(&log_in, search, &find, read, &mut logins) {
                Err(FetchError::Status(StatusCode::UNAUTHORIZED)) => {
                    FetchError::LoggedOut("the site answers with HTTP status 401".into())
                }
                Err(error) => error,
                page => return page,
            };
            let is_forbidden = matches!(error, FetchError::Status(StatusCode::FORBIDDEN));
            self.forbids_pages.fetch_or(is_forbidden && renewals > 0, Ordering::Relaxed);
            let may_have_expired = matches!(error, FetchError::LoggedOut(_))
                || is_forbidden && !self.forbids_pages.load(Ordering::Relaxed);
            if !may_have_expired || renewals == MAX_RENEWALS {
                return Err(error);
            }
            self.renew(logins, error)?;
            renewals += 1;
        }
    }

    fn attempt(
        &self,
        log_in: &impl Fn() -> Result<(), FetchError>,
        search: Option<&Arc<Target>>,
        find: &impl Fn(&Target) -> Page,
        read: Option<&dyn Fn() -> Page>,
        logins: &mut usize,
    ) -> Page {
        let proven = |page: Page| page.inspect(|_| self.is_proven.store(true, Ordering::Relaxed));
        let mut state = self.state.read().unwrap_or_else(PoisonError::into_inner);
        if !matches!(state.login, Some((Ok(()), _))) || state.lacks(search).is_some() {
            drop(state);
            let mut own = self.alone();
            let login = self.log_in(&mut own, log_in);
            *logins = own.logins;
            login?;
            if let Some(search) = own.lacks(search) {
                own.search = None;
                let results = find(search)?;
                own.search = Some(search.clone());
                if read.is_none() {
                    return proven(Ok(results));
                }
            }
            state = RwLockWriteGuard::downgrade(own);
        }
        *logins = state.logins;
        proven(read.expect("a new search is never the current one")())
    }

    fn log_in(
        &self,
        state: &mut State,
        log_in: impl Fn() -> Result<(), FetchError>,
    ) -> Result<(), FetchError> {
        state.login.take_if(|(result, time)| match result {
            Ok(()) => false,
            Err(FetchError::LoginRefused(_) | FetchError::LoginExpired(_)) => {
                time.elapsed() > REFUSAL_LASTS
            }
            Err(_) => time.elapsed() > FAILURE_LASTS,
        });
        let has_worked = self.is_proven.load(Ordering::Relaxed);
        let (result, _) = state.login.get_or_insert_with(|| {
            (state.logins, state.search) = (state.logins + 1, None);
            self.is_proven.store(false, Ordering::Relaxed);
            let result = log_in().map_err(|error| match error {
                FetchError::LoginRefused(why) if has_worked => FetchError::LoginExpired(why),
                other => other,
            });
            (result, Instant::now())
        });
        result.clone()
    }

    /// Has the next attempt log in again, unless another thread has, or the last login was of no use.
    fn renew(&self, logins: usize, error: FetchError) -> Result<(), FetchError> {
        let mut state = self.alone();
        let Some((Ok(()), time)) = state.login.as_ref().filter(|_| state.logins == logins) else {
            return Ok(());
        };
        if self.is_proven.load(Ordering::Relaxed) || time.elapsed() > REFUSAL_LASTS {
            state.login = None;
            return Ok(());
        }
        Err(match error {
            FetchError::LoggedOut(why) if logins == 1 => FetchError::LoginRefused(why),
            other => other,
        })
    }

    fn alone(&self) -> RwLockWriteGuard<'_, State> {
        self.state.write().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn lacks<'s>(&self, search: Option<&'s Arc<Target>>) -> Option<&'s Arc<Target>> {
        search.filter(|wanted| !self.search.as_ref().is_some_and(|own| Arc::ptr_eq(own, wanted)))
    }
}
