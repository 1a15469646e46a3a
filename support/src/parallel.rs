//! Works on every core, and keeps the order.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;

/// Each takes about 100 MiB of address space, which a limit on that has to hold.
const MAX_WORKERS: usize = 8;
/// How many results may wait to be taken, for each worker.
const WAITING: usize = 4;
/// Schemas and documents nest, and so do the functions that walk them.
const STACK_BYTES: usize = 32 << 20;

/// What `work` makes of each item, in their order. All results are held, so no item waits for a slow one before it.
pub fn map<I: Sync, O: Send>(items: &[I], work: impl Fn(&I) -> O + Sync) -> Vec<O> {
    let (next, mut done) = (AtomicUsize::new(0), Vec::with_capacity(items.len()));
    let take = || Some(next.fetch_add(1, Ordering::Relaxed)).and_then(|index| Some((index, work(items.get(index)?))));
    let serve = || Vec::from_iter(std::iter::from_fn(take));
    thread::scope(|scope| {
        let start = |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, serve).ok();
        let others: Vec<_> =
            (1..if items.len() < 2 { 1 } else { workers().min(items.len()) }).map_while(start).collect();
        done.extend(serve());
        done.extend(
            others.into_iter().flat_map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
        );
    });
    done.sort_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}

fn workers() -> usize {
    thread::available_parallelism().map_or(1, usize::from).min(MAX_WORKERS)
}

/// Hands `take` what `work` makes of each item, in their order and until it fails. Only a few items are held at a time.
///
/// Work on an item never starts before that on an earlier one, which it may therefore wait for.
pub fn in_order<I: Send, O: Send, E>(
    mut items: impl Iterator<Item = I> + Send,
    work: impl Fn(I) -> O + Sync,
    mut take: impl FnMut(O) -> Result<(), E>,
) -> Result<(), E> {
    let first: Vec<_> = items.by_ref().take(2).collect();
    if first.len() < 2 {
        return first.into_iter().map(work).try_for_each(take);
    }
    let workers = workers();
    let items = Mutex::new(first.into_iter().chain(items).fuse());
    let next = |queue: &SyncSender<Receiver<O>>| {
        let mut items = items.lock().ok()?;
        let (item, (sender, receiver)) = (items.next()?, sync_channel(1));
        queue.send(receiver).ok().map(|()| (item, sender))
    };
    thread::scope(|scope| {
        let (queue, results) = sync_channel(workers * WAITING);
        let (next, work) = (&next, &work);
        for queue in std::iter::repeat_n(queue, workers) {
            let serve =
                move || std::iter::from_fn(|| next(&queue)).for_each(|(item, result)| _ = result.send(work(item)));
            _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, serve);
        }
        results.into_iter().map_while(|result| result.recv().ok()).try_for_each(&mut take)
    })?;
    // Something is left only if no thread could be started.
    items.into_inner().into_iter().flatten().map(work).try_for_each(take)
}
