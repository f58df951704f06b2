/// Neighbours differ in more than red and green, and white text reads on each.
const FIELD_COLOURS: [u32; 9] =
    [0x2563eb, 0xea580c, 0x0d9488, 0xc026d3, 0xa16207, 0x7c3aed, 0x4d7c0f, 0xe11d48, 0x0e7490];

/// The colour of the field with that index, as `0xRRGGBB`.
pub fn field_colour(index: usize) -> u32 {
    FIELD_COLOURS[index % FIELD_COLOURS.len()]
}
