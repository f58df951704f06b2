/// They stay apart under each of the three kinds of colour blindness, and stand out on white.
const FIELD_COLOURS: [u32; 8] =
    [0x2563eb, 0xd96800, 0x446600, 0x885599, 0x2f94c6, 0xcc2255, 0x442299, 0x771144];

/// The colour of the field with that index, as `0xRRGGBB`.
pub fn field_colour(index: usize) -> u32 {
    FIELD_COLOURS[index % FIELD_COLOURS.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    type Matrix = [[f32; 3]; 3];

    /// Full sight, then protanopia, deuteranopia and tritanopia as Machado, Oliveira and Fernandes (2009) model them.
    const SIGHTS: [Matrix; 4] = [
        [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
        [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
    ];
    const TO_CONES: Matrix = [[0.412, 0.536, 0.051], [0.212, 0.681, 0.107], [0.088, 0.282, 0.630]];
    const TO_OKLAB: Matrix =
        [[0.210, 0.794, -0.004], [1.978, -2.429, 0.451], [0.026, 0.783, -0.809]];

    fn times(matrix: Matrix, vector: [f32; 3]) -> [f32; 3] {
        matrix.map(|row| row.iter().zip(vector).map(|(a, b)| a * b).sum())
    }

    fn seen(colour: u32, sight: Matrix) -> [f32; 3] {
        let linear = [16, 8, 0].map(|shift| (f32::from((colour >> shift) as u8) / 255.0).powf(2.2));
        let linear = times(sight, linear).map(|part| part.clamp(0.0, 1.0));
        times(TO_OKLAB, times(TO_CONES, linear).map(f32::cbrt))
    }

    #[test]
    fn any_two_colours_differ_clearly_for_every_kind_of_sight() {
        // In Oklab, 0.02 is about the least difference that can be seen.
        const CLEARLY: f32 = 0.07;
        for sight in SIGHTS {
            for (index, one) in FIELD_COLOURS.into_iter().enumerate() {
                for other in FIELD_COLOURS.into_iter().take(index) {
                    let pairs = seen(one, sight).into_iter().zip(seen(other, sight));
                    let distance = pairs.map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt();
                    assert!(distance > CLEARLY, "{one:06x} and {other:06x}: {distance}");
                }
            }
        }
    }
}
