/// The indexes outside a longest rising subsequence: the fewest items that must have moved.
pub fn out_of_order<T: Ord>(items: &[T]) -> impl Iterator<Item = usize> {
    // For each length, the item that ends the lowest subsequence of that length.
    let mut ends: Vec<usize> = Vec::new();
    let mut before = Vec::with_capacity(items.len());
    for (at, item) in items.iter().enumerate() {
        let length = ends.partition_point(|end| items[*end] < *item);
        before.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        match ends.get_mut(length) {
            Some(end) => *end = at,
            None => ends.push(at),
        }
    }
    let mut stays = vec![false; items.len()];
    std::iter::successors(ends.last().copied(), |at| before[*at]).for_each(|at| stays[at] = true);
    (0..items.len()).filter(move |at| !stays[*at])
}
