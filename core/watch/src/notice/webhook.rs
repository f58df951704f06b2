//! A notice as JSON in a POST request.

use std::{error::Error, time::Duration};

use reqwest::{blocking::Client, header::CONTENT_TYPE, redirect::Policy};
use wrapsmith_fetch::without_secrets;
use wrapsmith_page::Url;

use super::{Notice, Secret};

const TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Webhook {
    /// As the file has it, or else in the environment.
    pub address: Result<Url, Secret>,
    pub token: Option<Secret>,
}

impl Webhook {
    /// For an address that stands in the watch file.
    pub fn public_address(text: &str) -> Result<Url, &'static str> {
        let address = web_address(text)?;
        let is_public = without_secrets(&address) == address;
        is_public.then_some(address).ok_or("it holds a secret; write `webhook env \"NAME\"`")
    }

    /// No error quotes the address, which may be a secret.
    pub fn send(&self, notice: &Notice) -> Result<(), String> {
        let address = match &self.address {
            Ok(address) => address.clone(),
            Err(secret) => {
                web_address(&secret.value()?).map_err(|it| format!("{}: {it}", secret.0))?
            }
        };
        // A redirect would turn the POST into a GET, or take the token elsewhere.
        let mut client = Client::builder().timeout(TIMEOUT).redirect(Policy::none());
        if address.scheme() == "http" {
            client = client.tls_certs_only([]);
        }
        let mut request = (client.build().map_err(cause)?.post(address))
            .header(CONTENT_TYPE, "application/json")
            .header("Idempotency-Key", &notice.id)
            .body(notice.json());
        if let Some(token) = &self.token {
            request = request.bearer_auth(token.value()?);
        }
        match request.send().map_err(cause)?.status() {
            status if status.is_success() => Ok(()),
            status => Err(format!("the server answered with HTTP status {status}")),
        }
    }
}

fn web_address(text: &str) -> Result<Url, &'static str> {
    let address = Url::parse(text).ok().filter(|it| matches!(it.scheme(), "http" | "https"));
    address.ok_or("an address starts with http:// or https://")
}

fn cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let chain = std::iter::successors(Some(&error as &dyn Error), |it| (*it).source());
    chain.last().map(ToString::to_string).unwrap_or_default()
}
