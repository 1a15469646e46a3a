//! Times library calls. This is a module of the programs that the benchmarks build, and not of xtask.

use std::hint::black_box;
use std::time::{Duration, Instant};

use serde_json::json;

/// How many calls are timed at once.
pub const BATCH: usize = 16;

pub fn race<const N: usize>(contenders: [&dyn Fn() -> bool; N]) -> [f64; N] {
    race_after(&|| {}, contenders)
}

/// Returns the seconds per call of each contender, from the fastest of many short runs. Each call must return true.
/// `prepare` runs before each batch of calls, and is not timed.
pub fn race_after<const N: usize>(prepare: &dyn Fn(), contenders: [&dyn Fn() -> bool; N]) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..40 {
        for (contender, best) in contenders.iter().zip(&mut best) {
            let (mut spent, mut calls) = (Duration::ZERO, 0);
            while spent < Duration::from_micros(300) {
                prepare();
                let start = Instant::now();
                for _ in 0..BATCH {
                    assert!(black_box(contender()), "a call gave the wrong verdict");
                }
                (spent, calls) = (spent + start.elapsed(), calls + BATCH);
            }
            *best = best.min(spent.as_secs_f64() / calls as f64);
        }
    }
    best
}

/// Prints a row for xtask to read.
pub fn print(work: &str, [ours, theirs]: [f64; 2]) {
    println!("{}", json!([work, ours, theirs]));
}
