//! Solving many experiments at once.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Experiment;
use crate::contract::{AnyGame, Exact, Scalar, Setup, Solves};
use crate::error::{Error, Result};
use crate::number::REACH_SECONDS;
use crate::parallel;

/// Longer solves use every core and much memory themselves, so they take turns.
const QUICK_SECONDS: f64 = 0.05;

/// The points of a sweep get a full try until this much work has been in vain.
const FULL_TRIES_SECONDS: f64 = 7.0;
/// The rest then share this much.
const SHARED_SECONDS: f64 = 5.0;
/// But each may take this many times the work of the costliest one that was solved.
const GROWTH: f64 = 4.0;

/// The exact values of each experiment that is given. A game given twice is solved once. Once
/// `cancelled` is set, no further game is started.
pub fn solve_all<N: Scalar>(
    experiments: &[Option<&Experiment>],
    cancelled: &AtomicBool,
) -> Result<Vec<Option<Arc<Exact<N>>>>>
where
    dyn AnyGame: Solves<N>,
{
    let address = |experiment: &Experiment| Arc::as_ptr(&experiment.setup).addr();
    let mut seen = HashSet::new();
    let distinct = experiments.iter().flatten().filter(|&&each| seen.insert(address(each)));
    let solve = |setup: &Setup, seconds: f64| {
        go_on(cancelled)?;
        faultless(setup.solve_for(seconds))
    };
    let quick = parallel::try_map(distinct, |&experiment| {
        go_on(cancelled)?;
        let survey = experiment.setup.survey::<N>();
        let reach = survey.reach;
        let exact = match survey.is_survey() {
            false => Some(faultless(survey)),
            true => {
                (reach.seconds < QUICK_SECONDS).then(|| solve(&experiment.setup, REACH_SECONDS))
            }
        };
        Ok((experiment, reach, exact.transpose()?))
    })?;
    let (mut solved, mut sweeps) = (HashMap::new(), BTreeMap::<_, Vec<_>>::new());
    for (experiment, reach, exact) in quick {
        match exact {
            None if reach.is_unsure => sweeps.entry(&experiment.name).or_default().push(experiment),
            None => {
                _ = solved.insert(address(experiment), solve(&experiment.setup, REACH_SECONDS)?)
            }
            Some(exact) => _ = solved.insert(address(experiment), exact),
        }
    }
    for points in sweeps.values() {
        let found = try_each(points.len(), |point, seconds| solve(&points[point].setup, seconds))?;
        solved.extend(points.iter().map(|&point| address(point)).zip(found));
    }
    Ok(experiments.iter().map(|each| solved.get(&address((*each)?)).cloned()).collect())
}

fn go_on(cancelled: &AtomicBool) -> Result<()> {
    match cancelled.load(Ordering::Relaxed) {
        true => Err(Error::cancelled("the solver was cancelled")),
        false => Ok(()),
    }
}

fn faultless<N>(mut exact: Exact<N>) -> Result<Arc<Exact<N>>> {
    exact.fault.take().map_or(Ok(Arc::new(exact)), Err)
}

/// Solves so many points of a sweep, of which only a try can tell whether they are within reach.
/// Seconds are counted work here, so every machine gives up on the same points.
fn try_each<N>(
    points: usize,
    solve: impl Fn(usize, f64) -> Result<Arc<Exact<N>>>,
) -> Result<Vec<Arc<Exact<N>>>> {
    // The easiest point is likely to be at one end.
    let order = [0].into_iter().chain((1..points).rev());
    let (mut in_vain, mut earned, mut tries) = (0.0, 0.0, BTreeMap::new());
    for point in order {
        let share = SHARED_SECONDS / points as f64;
        let seconds = if in_vain < FULL_TRIES_SECONDS { REACH_SECONDS } else { share.max(earned) };
        let exact = solve(point, seconds)?;
        match exact.reach.beyond {
            None => earned = f64::max(earned, GROWTH * exact.reach.seconds),
            Some(_) => in_vain += exact.reach.seconds,
        }
        tries.insert(point, (seconds, exact));
    }
    // A point that was solved late may show that others were cut short too soon.
    loop {
        let limit = earned.min(REACH_SECONDS);
        let is_due = |(_, (seconds, exact)): &(_, &mut (f64, Arc<Exact<N>>))| {
            exact.reach.beyond.is_some() && 2.0 * seconds <= limit
        };
        let Some((&point, last)) = tries.iter_mut().find(is_due) else { break };
        *last = (limit, solve(point, limit)?);
        if last.1.reach.beyond.is_none() {
            earned = earned.max(GROWTH * last.1.reach.seconds);
        }
    }
    Ok(tries.into_values().map(|(_, exact)| exact).collect())
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::rows::Layout;

    const FULL_TRY: f64 = 6.0;

    /// Which points are solved, if each takes these seconds, and all the seconds that were spent.
    fn tried(costs: &[f64]) -> (Vec<bool>, f64) {
        let spent = Cell::new(0.0);
        let found = try_each(costs.len(), |point, seconds| {
            let mut exact = Exact::<f64>::survey(Arc::new(Layout::default()));
            exact.reach.seconds = costs[point].min(seconds).min(FULL_TRY);
            exact.reach.beyond = (exact.reach.seconds < costs[point]).then_some("it");
            spent.set(spent.get() + exact.reach.seconds);
            Ok(Arc::new(exact))
        });
        (found.unwrap().iter().map(|exact| exact.reach.beyond.is_none()).collect(), spent.get())
    }

    #[test]
    fn a_hopeless_sweep_takes_little_longer_than_two_of_its_points() {
        let (solved, seconds) = tried(&[1e9; 1_000]);
        assert!(!solved.contains(&true) && seconds < 3.0 * FULL_TRY, "{seconds}");
    }

    #[test]
    fn a_sweep_that_grows_past_the_reach_is_solved_up_to_it_in_either_order() {
        let mut costs = Vec::from_iter((1..=200).map(|size| 1e-5 * f64::from(size).powi(3)));
        for _ in 0..2 {
            assert!(tried(&costs).0.into_iter().eq(costs.iter().map(|&cost| cost <= FULL_TRY)));
            costs.reverse();
        }
    }
}
