//! Searches through bytes, sixteen at a time. memchr takes at most three bytes to look for, and no pairs.

use wide::u8x16;

pub(crate) const BLOCK: usize = 16;

/// Sets the lanes that hold one of `wanted`.
#[inline(always)]
pub(crate) fn any_of(wanted: &[u8], block: u8x16) -> u8x16 {
    wanted.iter().fold(u8x16::ZERO, |hits, byte| hits | block.simd_eq(u8x16::splat(*byte)))
}

/// Sets the lanes that hold a space or a control character.
#[inline(always)]
pub(crate) fn blanks(block: u8x16) -> u8x16 {
    block.min(u8x16::splat(b' ')).simd_eq(block)
}

/// Sets the lanes that hold a byte with which white space can start.
#[inline(always)]
pub(crate) fn may_be_space(block: u8x16) -> u8x16 {
    blanks(block) | any_of(&[0xc2, 0xe1, 0xe2, 0xe3], block)
}

/// Where the first of `stops` is, or the length.
#[inline(always)]
pub(crate) fn first_of(stops: &[u8], text: &[u8]) -> usize {
    first_where(text, |[block]| any_of(stops, block))
}

/// The first place that `test` sets, or the length. It is given the bytes at sixteen places, then those that follow
/// them by one, and so on. Past the end they are spaces.
#[inline(always)]
pub(crate) fn first_where<const REACH: usize>(
    text: &[u8],
    test: impl Fn([u8x16; REACH]) -> u8x16,
) -> usize {
    let hits = |window: &[u8]| {
        let block = |shift: usize| {
            u8x16::from_array(*window[shift..].first_chunk().expect("the window is that long"))
        };
        test(std::array::from_fn(block)).to_bitmask()
    };
    let mut at = 0;
    while let Some(window) = text.get(at..at + BLOCK + REACH - 1) {
        match hits(window) {
            0 => at += BLOCK,
            hits => return at + hits.trailing_zeros() as usize,
        }
    }
    let mut padded = [b' '; 3 * BLOCK];
    padded[..text.len() - at].copy_from_slice(&text[at..]);
    let hits = hits(&padded) | hits(&padded[BLOCK..]) << BLOCK;
    text.len().min(at + hits.trailing_zeros() as usize)
}
