//! Counts the cases that agree with the API server, and lists those that differ.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use keelgen_verdicts::{Answer, Case, Route};

pub(super) struct Tally {
    route: Route,
    /// For each suite, how many cases there are and how many agree.
    suites: BTreeMap<String, (usize, usize)>,
    known: BTreeMap<&'static str, Vec<String>>,
    unknown: usize,
}

impl Tally {
    pub fn new(route: Route) -> Self {
        Self { route, suites: BTreeMap::new(), known: BTreeMap::new(), unknown: 0 }
    }

    pub fn add(&mut self, suite: &str, cases: &[Case], answers: &[Answer]) -> Result<()> {
        ensure!(cases.len() == answers.len(), "{} cases of {suite} got {} answers", cases.len(), answers.len());
        let (total, agreed) = self.suites.entry(suite.to_owned()).or_default();
        for (case, answer) in cases.iter().zip(answers) {
            *total += 1;
            match case.compare(answer, self.route).map(|mut excused| excused.pop_first()) {
                Ok(None) => *agreed += 1,
                Ok(Some(kind)) => self.known.entry(kind).or_default().push(case.id.clone()),
                Err(difference) => {
                    self.unknown += 1;
                    println!("{:?} differs on {}: {difference}", self.route, case.id);
                }
            }
        }
        Ok(())
    }

    /// Prints the counts. Fails if there is any unknown difference, or too many known ones.
    pub fn finish(self) -> Result<()> {
        let (title, limit) = match self.route {
            Route::Admit => ("admit", 0.001),
            Route::Generated => ("generated code", 0.005),
        };
        println!("{title}:");
        for (suite, (total, agreed)) in &self.suites {
            println!("  {suite:<14} {agreed:>6} of {total:>6} agree");
        }
        for (kind, ids) in &self.known {
            println!("  known difference, {kind}: {}", ids.join(", "));
        }
        let total: usize = self.suites.values().map(|(total, _)| total).sum();
        let known: usize = self.known.values().map(Vec::len).sum();
        ensure!(total > 0, "{title} ran no cases");
        ensure!(self.unknown == 0, "{title} differs from the server on {} cases", self.unknown);
        ensure!(
            known as f64 <= limit * total as f64,
            "{title} has {known} known differences in {total} cases, which is over the limit"
        );
        Ok(())
    }
}
