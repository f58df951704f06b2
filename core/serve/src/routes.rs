//! From a request to its reply.

use std::sync::Arc;

use hyper::{StatusCode, http::request::Parts};
use wrapsmith_schema::Format;
use wrapsmith_script::Params;

use crate::{
    Offer, Server,
    asking::{self, Shape},
    html,
    reply::{Refusal, Reply, reply},
};

const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

impl Server {
    pub(crate) async fn answer(&self, head: &Parts) -> Reply {
        let path = head.uri.path().trim_matches('/');
        let path = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
        let preferred = Shape::preferred_by(head);
        if let Err(refusal) = asking::admit(head, &self.names) {
            return refused(&refusal, preferred, None);
        }
        let named = |name: &str| self.offers.iter().find(|offer| offer.name == name);
        let (stem, extension) = path.rsplit_once('.').unwrap_or_default();
        let found = (named(&path).zip(Some(preferred)))
            .or_else(|| named(stem).zip(Shape::of_extension(extension)));
        let stylesheet =
            named(stem).filter(|_| extension == "xsl").and_then(|it| it.stylesheet.clone());
        match (found, stylesheet) {
            (Some((offer, shape)), _) => output(offer, shape, head).await,
            (None, Some(stylesheet)) => reply(StatusCode::OK, "text/xml", stylesheet),
            (None, None) if path.is_empty() => self.index(preferred),
            (None, None) => {
                let names: Vec<_> = self.offers.iter().map(|it| format!("/{}", it.name)).collect();
                let message = format!("there is no /{path}; there is {}", names.join(", "));
                refused(&Refusal::new(StatusCode::NOT_FOUND, message), preferred, None)
            }
        }
    }

    fn index(&self, shape: Shape) -> Reply {
        if shape == Shape::Table {
            return reply(StatusCode::OK, shape.media_type(), html::index(&self.offers));
        }
        let entry = |offer: &Arc<Offer>| {
            let params = offer.open_params().map(|it| (it.name.clone(), it.default.clone().into()));
            (offer.name.clone(), serde_json::Value::Object(params.collect()))
        };
        let index = serde_json::Value::Object(self.offers.iter().map(entry).collect());
        reply(StatusCode::OK, Shape::Json.media_type(), format!("{index}\n"))
    }
}

async fn output(offer: &Arc<Offer>, shape: Shape, head: &Parts) -> Reply {
    let params = match asking::params(head) {
        Ok(params) => params,
        Err(refusal) => return refused(&refusal, shape, Some((offer, &Params::new()))),
    };
    let format = match shape {
        Shape::Xml => Format::Xml,
        Shape::Csv => Format::Csv,
        Shape::Json | Shape::Table => Format::Json,
    };
    let output = offer.output(&params, format).await;
    let body = match (output, shape) {
        (Ok(json), Shape::Table) => {
            // A long table would hold up every other connection.
            let (offer, params) = (offer.clone(), params.clone());
            let table = tokio::task::spawn_blocking(move || html::table(&offer, &params, &json));
            let table = table.await.map_err(|it| it.to_string()).flatten();
            table.map(Into::into).map_err(|it| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, it))
        }
        // A browser saves it as a file, which Excel misreads without the mark.
        (Ok(csv), Shape::Csv) if Shape::preferred_by(head) == Shape::Table => {
            Ok([BYTE_ORDER_MARK, &csv].concat().into())
        }
        (output, _) => output,
    };
    match body {
        Ok(body) => reply(StatusCode::OK, shape.media_type(), body),
        Err(refusal) => refused(&refusal, shape, Some((offer, &params))),
    }
}

/// Never in a shape that could pass for records.
fn refused(refusal: &Refusal, shape: Shape, asked: Option<(&Offer, &Params)>) -> Reply {
    let Refusal { status, message } = refusal;
    match shape {
        Shape::Table => reply(*status, shape.media_type(), html::refusal(refusal, asked)),
        Shape::Json => reply(
            *status,
            shape.media_type(),
            format!("{}\n", serde_json::json!({"error": message})),
        ),
        Shape::Xml | Shape::Csv => reply(*status, "text/plain", format!("{message}\n")),
    }
}
