//! The links in CSS: `url()`, `@import` and `image-set()`.

use std::ops::Range;

use cssparser::{ParseError, Parser, Token};

pub(super) struct CssLink {
    pub target: String,
    pub is_import: bool,
    span: Range<usize>,
    /// Whether the span is a whole `url(...)`, and not a string.
    is_url_token: bool,
}

/// The links that lead out of `css`, which those to `data:` and `#fragment`s do not.
pub(super) fn links(css: &str) -> Vec<CssLink> {
    let mut links = Vec::new();
    scan(&mut Parser::new(css), Context::default(), &mut links);
    links.retain(|link| {
        !["data:", "#"].iter().any(|start| link.target.trim_start().starts_with(start))
    });
    links
}

pub(super) fn rewrite(css: &str, mut replacement: impl FnMut(&str) -> Option<String>) -> String {
    let mut result = String::with_capacity(css.len());
    let mut copied = 0;
    for link in links(css) {
        let target = replacement(&link.target).unwrap_or_else(|| "about:invalid".into());
        result += &css[copied..link.span.start];
        result +=
            &if link.is_url_token { format!("url(\"{target}\")") } else { format!("\"{target}\"") };
        copied = link.span.end;
    }
    result + &css[copied..]
}

#[derive(Clone, Copy, Default)]
struct Context {
    strings_are_links: bool,
    is_import: bool,
}

fn scan(parser: &mut Parser, context: Context, links: &mut Vec<CssLink>) {
    let mut after_import = false;
    loop {
        parser.skip_whitespace();
        let start = parser.position().byte_index();
        let Ok(token) = parser.next().cloned() else { return };
        let is_import = context.is_import || after_import;
        let link = |target: &str, is_url_token| CssLink {
            target: target.into(),
            is_import,
            span: start..parser.position().byte_index(),
            is_url_token,
        };
        match &token {
            Token::UnquotedUrl(target) => links.push(link(target, true)),
            Token::QuotedString(target) if context.strings_are_links || after_import => {
                links.push(link(target, false))
            }
            Token::Function(_) | Token::CurlyBracketBlock | Token::ParenthesisBlock => {
                let takes_links = |name: &str| name == "url" || name.ends_with("image-set");
                let strings_are_links =
                    matches!(&token, Token::Function(name) if takes_links(&name.to_lowercase()));
                let inner = Context { strings_are_links, is_import };
                // This fails only for a block past the parser's limit of nesting, which is skipped.
                let _ = parser.parse_nested_block(|block| {
                    scan(block, inner, links);
                    Ok::<_, ParseError<()>>(())
                });
            }
            _ => {}
        }
        after_import =
            matches!(&token, Token::AtKeyword(name) if name.eq_ignore_ascii_case("import"));
    }
}
