//! Assets as `data:` addresses, for a copy of a page that is one file.

use base64::{Engine, engine::general_purpose::STANDARD};

use super::{Asset, Assets, css};

/// A picture that a page shows many times is written as often, so the total needs a bound.
const MOST_BYTES: usize = 24 << 20;
const DEEPEST_IMPORT: usize = 3;

pub struct Inliner<'a> {
    assets: &'a Assets,
    bytes_left: usize,
}

impl Assets {
    pub fn inliner(&self) -> Inliner<'_> {
        Inliner { assets: self, bytes_left: MOST_BYTES }
    }
}

impl Inliner<'_> {
    /// The address for a link as the page writes it, if there is a file for it and room.
    pub fn address(&mut self, link: &str) -> Option<String> {
        self.encode(self.assets.for_link(link)?, 0)
    }

    /// The page's own `<style>` text or `style` attribute. A link without an address is blanked.
    pub fn css(&mut self, css: &str) -> String {
        css::rewrite(css, |link| self.address(link))
    }

    fn encode(&mut self, asset: Asset, depth: usize) -> Option<String> {
        self.bytes_left = self.bytes_left.checked_sub(asset.bytes.len())?;
        if asset.media_type != "text/css" {
            return Some(format!(
                "data:{};base64,{}",
                asset.media_type,
                STANDARD.encode(asset.bytes)
            ));
        }
        let sheet = css::rewrite(&String::from_utf8_lossy(asset.bytes), |name| {
            self.encode(self.assets.named(name).filter(|_| depth < DEEPEST_IMPORT)?, depth + 1)
        });
        Some(format!("data:text/css;charset=utf-8;base64,{}", STANDARD.encode(sheet)))
    }
}
