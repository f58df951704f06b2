use std::{collections::VecDeque, sync::mpsc};

use rayon::ThreadPoolBuilder;

use crate::Error;

/// How many results a thread may be ahead of the one that is waited for. This bounds memory.
const LEAD: usize = 16;
/// As the main thread has, so that a page that can be read alone can be read among others.
const STACK_BYTES: usize = 8 << 20;

/// Does `work` for each item on all cores, and hands the results to `take` in the items' order, on this thread.
pub(super) fn for_each<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
    mut take: impl FnMut(&T, R) -> Result<(), Error>,
) -> Result<(), Error> {
    if let [only] = items {
        return take(only, work(only));
    }
    let pool = ThreadPoolBuilder::new().stack_size(STACK_BYTES).build()?;
    let work = &work;
    pool.in_place_scope_fifo(|scope| {
        let mut started = items.iter().map(|item| {
            let (sender, receiver) = mpsc::sync_channel(1);
            scope.spawn_fifo(move |_| drop(sender.send(work(item))));
            (item, receiver)
        });
        let mut window: VecDeque<_> =
            started.by_ref().take(LEAD * pool.current_num_threads()).collect();
        // A result is missing only if its work panicked, and the scope passes that panic on.
        while let Some((item, receiver)) = window.pop_front()
            && let Ok(result) = receiver.recv()
        {
            take(item, result)?;
            window.extend(started.next());
        }
        Ok(())
    })
}
