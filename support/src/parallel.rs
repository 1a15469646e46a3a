//! Works on every core, and keeps the order.

use std::sync::LazyLock;
use std::sync::mpsc::sync_channel;
use std::thread::available_parallelism;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Each worker takes about 100 MiB of address space, which may be limited.
const MAX_WORKERS: usize = 8;
/// How many results may wait to be taken, for each worker.
const WAITING: usize = 4;
/// Schemas and documents nest, and so do the functions that walk them.
const STACK_BYTES: usize = 32 << 20;

/// This is `None` if the system refuses to start the threads.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let workers = available_parallelism().map_or(1, usize::from).min(MAX_WORKERS);
    ThreadPoolBuilder::new().num_threads(workers).stack_size(STACK_BYTES).build().ok()
});

/// The pool, unless there are too few items to be worth starting it.
fn pool_for(items: usize) -> Option<&'static ThreadPool> {
    if items > 1 { POOL.as_ref() } else { None }
}

/// Returns the result of `work` for each item, in the order of the items.
pub fn map<I: Sync, O: Send>(items: &[I], work: impl Fn(&I) -> O + Sync) -> Vec<O> {
    match pool_for(items.len()) {
        Some(pool) => pool.install(|| items.par_iter().with_max_len(1).map(&work).collect()),
        None => items.iter().map(work).collect(),
    }
}

/// Passes the result of `work` for each item to `take`, in order and until `take` fails. It holds few items at a time.
///
/// Items are started in order, so `work` may wait for an earlier item. The caller must not be one of the pool's threads.
pub(crate) fn in_order<I: Send, O: Send, E>(
    mut items: impl Iterator<Item = I> + Send,
    work: impl Fn(I) -> O + Sync,
    take: impl FnMut(O) -> Result<(), E>,
) -> Result<(), E> {
    let first: Vec<_> = items.by_ref().take(2).collect();
    let pool = pool_for(first.len());
    let items = first.into_iter().chain(items);
    let Some(pool) = pool else { return items.map(work).try_for_each(take) };

    // Each item gets a channel for its result, and the queue holds those channels in order.
    let (queue, results) = sync_channel(pool.current_num_threads() * WAITING);
    let enqueue = move |item| {
        let (sender, receiver) = sync_channel(1);
        queue.send(receiver).ok()?;
        Some((item, sender))
    };
    pool.in_place_scope(|scope| {
        scope.spawn(|_| items.map_while(enqueue).par_bridge().for_each(|(item, sender)| _ = sender.send(work(item))));
        results.into_iter().map_while(|result| result.recv().ok()).try_for_each(take)
    })
}
