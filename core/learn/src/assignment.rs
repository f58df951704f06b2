//! Gives each field one of its offers, or none, so that no two fields read the same text.

const BEAM: usize = 12;

/// For each field, the offer that it takes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Assignment {
    pub picks: Vec<Option<usize>>,
    pub score: f32,
}

pub(crate) struct Market {
    /// For each field, the score of each offer. Taking none scores 0.
    scores: Vec<Vec<f32>>,
    /// For each field and offer, the offers of earlier fields that it rules out.
    clashes: Vec<Vec<Vec<(usize, usize)>>>,
}

impl Market {
    /// `clash` is given two offers, each as its field and its number there.
    pub fn new(
        scores: Vec<Vec<f32>>,
        clash: impl Fn((usize, usize), (usize, usize)) -> bool,
    ) -> Self {
        let offers = |field: usize| (0..scores[field].len()).map(move |offer| (field, offer));
        let clashes_of = |own: (usize, usize)| {
            (0..own.0).flat_map(offers).filter(|other| clash(own, *other)).collect()
        };
        let clashes =
            (0..scores.len()).map(|field| offers(field).map(clashes_of).collect()).collect();
        Self { scores, clashes }
    }

    /// The best assignment, or the best in which one field takes the given pick.
    pub fn best(&self, forced: Option<(usize, Option<usize>)>) -> Assignment {
        let mut beam = vec![Assignment::default()];
        for (field, scores) in self.scores.iter().enumerate() {
            let barred: &[(usize, usize)] = match forced {
                Some((later, Some(offer))) if later > field => &self.clashes[later][offer],
                _ => &[],
            };
            let picks: Vec<Option<usize>> = match forced {
                Some((own, pick)) if own == field => vec![pick],
                _ => (0..scores.len())
                    .filter(|offer| !barred.contains(&(field, *offer)))
                    .map(Some)
                    .chain([None])
                    .collect(),
            };
            let mut steps = Vec::new();
            for (from, so_far) in beam.iter().enumerate() {
                let is_free = |offer: usize| {
                    self.clashes[field][offer]
                        .iter()
                        .all(|(other, taken)| so_far.picks[*other] != Some(*taken))
                };
                for &pick in picks.iter().filter(|pick| pick.is_none_or(is_free)) {
                    steps.push((
                        so_far.score + pick.map_or(0.0, |offer| scores[offer]),
                        from,
                        pick,
                    ));
                }
            }
            steps.sort_by(|a, b| b.0.total_cmp(&a.0));
            let extended = |&(score, from, pick): &(f32, usize, Option<usize>)| Assignment {
                picks: [&beam[from].picks[..], &[pick]].concat(),
                score,
            };
            beam = steps.iter().take(BEAM).map(extended).collect();
        }
        beam.into_iter().next().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_yields_its_favourite_to_one_that_needs_it_more() {
        let market =
            Market::new(vec![vec![5.0, 4.0], vec![6.0, 1.0], vec![2.0]], |a, b| a.1 == b.1);
        assert_eq!(market.best(None).picks, [Some(1), Some(0), None]);
        assert_eq!(market.best(Some((2, Some(0)))).picks, [Some(1), None, Some(0)]);
    }
}
