//! Which configurations are timed, and on which grids.

use std::rc::Rc;

use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use super::reporting::Reporting;
use crate::error::{Error, Result};
use crate::model::{Batch, Shape};
use crate::parallel::Strategy;
use crate::random::Rng;
use crate::simd::Level;
use crate::symmetry::{disguise, pattern};
use crate::words::Named;

/// What varies among a set of timings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case", parse_err_ty = Error, parse_err_fn = Error::unknown_name::<Self>)]
pub(crate) enum Sweep {
    Race,
    Threads,
    Sharing,
    Batch,
    Side,
    Invalid,
    Reporting,
}

impl Sweep {
    pub fn title(self) -> &'static str {
        match self {
            Self::Race => "The race",
            Self::Threads => "Threads in the rayon pool",
            Self::Sharing => "Threads sharing one large grid",
            Self::Batch => "Grids per message",
            Self::Side => "Grid side",
            Self::Invalid => "Early exit, by share of invalid grids",
            Self::Reporting => "Ways of reporting",
        }
    }

    pub fn remark(self) -> &'static str {
        match self {
            Self::Race | Self::Threads | Self::Batch => "On the grids of the race.",
            Self::Sharing | Self::Invalid => "On built-in grids of side 225.",
            Self::Reporting => "On 16,384 built-in grids of side 9, with a verdict for each unit.",
            Self::Side => {
                "On built-in grids: 4,096 of the small ones, down to 16 of the large. threads-27 and workers use 3N threads."
            }
        }
    }

    pub fn axis(self) -> &'static str {
        match self {
            Self::Race => "strategy",
            Self::Reporting => "reporting",
            Self::Threads | Self::Sharing => "threads",
            Self::Batch => "grids per message",
            Self::Side => "side (cells)",
            Self::Invalid => "invalid grids (%)",
        }
    }
}

/// A strategy, with the shared unit check or with the vector kernel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Entrant {
    pub strategy: Strategy,
    pub kernel: bool,
}

impl Entrant {
    pub const SEQUENTIAL: Self = Self::plain(Strategy::Sequential);

    const fn plain(strategy: Strategy) -> Self {
        Self { strategy, kernel: false }
    }

    pub fn all() -> Vec<Self> {
        let kernels = [Strategy::Sequential, Strategy::Rayon].map(|strategy| Self { strategy, kernel: true });
        Strategy::ALL[1..].iter().copied().map(Self::plain).chain(kernels).collect()
    }

    pub fn name(self) -> &'static str {
        match (self.kernel, self.strategy) {
            (false, strategy) => strategy.name(),
            (true, Strategy::Rayon) => "simd-rayon",
            (true, _) => "simd",
        }
    }

    pub fn description(self) -> &'static str {
        match (self.kernel, self.strategy) {
            (true, Strategy::Rayon) => "rayon, with the vector kernel",
            (true, _) => "one thread, which checks many cells with each vector instruction",
            (_, Strategy::Sequential) => "one thread checks every row, column and box",
            (_, Strategy::Threads3) => "3 new threads for each grid: rows, columns, boxes",
            (_, Strategy::Threads11) => "11 new threads for each grid: rows, columns, and one for each box",
            (_, Strategy::Threads27) => "27 new threads for each grid, one for each row, column and box",
            (_, Strategy::Workers) => "27 threads that stay, and get their grids in messages",
            (_, Strategy::Auto | Strategy::Rayon) => {
                "a thread for each core, and whole grids for each thread"
            }
            (_, Strategy::Chunk) => "new threads for each grid, each with a run of neighbouring units",
            (_, Strategy::Cyclic) => "new threads for each grid, with the units dealt out in turn",
            (_, Strategy::Dynamic) => "new threads for each grid, each taking the next free unit",
        }
    }
}

pub(crate) struct RaceOptions {
    /// The strategies to time; empty means all. Sequential always runs, as the baseline.
    pub entrants: Vec<Entrant>,
    /// The sweeps to run; empty means all that the grids allow.
    pub sweeps: Vec<Sweep>,
    pub runs: usize,
    pub shape: Shape,
    pub threads: usize,
    pub level: Level,
}

/// One configuration to time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Setup {
    pub sweep: Sweep,
    /// The value on the sweep's axis.
    pub point: usize,
    pub entrant: Entrant,
    /// The number of threads, for the strategies that do not fix their own.
    pub threads: usize,
    /// Grids in one call; `None` for all at once.
    pub batch: Option<usize>,
    pub early_exit: bool,
    /// If it is set, threads report on each unit in this way, in place of the entrant's own.
    pub reporting: Option<Reporting>,
}

impl Setup {
    /// What JSON calls its strategy.
    pub fn strategy_name(&self) -> &'static str {
        if self.reporting.is_some() { Sweep::Reporting.name() } else { self.entrant.name() }
    }

    pub fn label(&self) -> String {
        if let Some(way) = self.reporting {
            return way.name().to_owned();
        }
        format!("{}{}", self.entrant.name(), if self.early_exit { ", early exit" } else { "" })
    }

    /// Whether this is the workers with one grid in each message. The race also has them with all grids in one.
    pub fn is_one_by_one(&self) -> bool {
        self.sweep == Sweep::Race && self.batch.is_some()
    }

    pub fn is_baseline(&self) -> bool {
        self.entrant == Entrant::SEQUENTIAL && !self.early_exit
    }
}

/// Configurations that take turns on the same grids. The first is the sequential baseline.
pub(super) struct Heat {
    pub grids: Rc<Batch>,
    pub setups: Vec<Setup>,
}

const SIDES: [usize; 7] = [4, 9, 16, 36, 64, 144, 225];
const LARGE_SIDE: usize = 225;
/// So many grids that starting the threads is a small part of a run.
const GRIDS_TO_REPORT_ON: usize = 16_384;
/// One built-in grid in this many is invalid.
const INVALID_EVERY: usize = 16;

/// Complete grids with `percent` of them broken, at even distances.
fn built_in(shape: Shape, count: usize, percent: f64) -> Result<Rc<Batch>> {
    let (mut rng, base, mut cells) = (Rng::with_seed(27), pattern(shape), Vec::new());
    for index in 0..count {
        let mut grid = disguise(&mut rng, shape, &base);
        let [before, after] = [index, index + 1].map(|grids| (grids as f64 * percent / 100.0) as usize);
        if after > before {
            let cell = &mut grid[rng.below(base.len() as u32) as usize];
            *cell = *cell % shape.side() as u8 + 1;
        }
        cells.extend(grid);
    }
    Batch::from_cells(shape, cells).map(Rc::new)
}

fn usual_grids(shape: Shape) -> Result<Rc<Batch>> {
    built_in(shape, (4096 * 81 / shape.cell_count()).clamp(INVALID_EVERY, 4096), 100.0 / INVALID_EVERY as f64)
}

pub(super) fn heats(settings: &RaceOptions, given: Option<Batch>) -> Result<Vec<Heat>> {
    use Strategy::{Chunk, Cyclic, Dynamic, Rayon, Workers};

    let wanted = |sweep| match settings.sweeps.as_slice() {
        [] => given.is_none() || matches!(sweep, Sweep::Threads | Sweep::Batch),
        named => named.contains(&sweep),
    };
    let sweeps: Vec<Sweep> =
        Sweep::ALL.iter().copied().filter(|&sweep| sweep == Sweep::Race || wanted(sweep)).collect();
    let grids = given.map_or_else(|| usual_grids(settings.shape), |given| Ok(Rc::new(given)))?;
    let mut thread_counts: Vec<usize> =
        (0..=10).map(|power| 1 << power).filter(|&count| count <= 4 * settings.threads).collect();
    if !thread_counts.contains(&settings.threads) {
        thread_counts
            .insert(thread_counts.partition_point(|&count| count < settings.threads), settings.threads);
    }

    let mut heats = Vec::new();
    for sweep in sweeps {
        let mut add = |grids: Rc<Batch>, point, entrants: &[Entrant], vary: &dyn Fn(Setup) -> Vec<Setup>| {
            let entered =
                |entrant: &&Entrant| settings.entrants.is_empty() || settings.entrants.contains(entrant);
            let runs_kernel =
                grids.view().shape() == Shape::CLASSIC && !matches!(settings.level, Level::Scalar);
            let rivals = entrants
                .iter()
                .filter(entered)
                .filter(|entrant| runs_kernel || !entrant.kernel)
                .filter(|entrant| **entrant != Entrant::SEQUENTIAL);
            let setup = |&entrant| Setup {
                sweep,
                point,
                entrant,
                threads: settings.threads,
                batch: None,
                early_exit: false,
                reporting: None,
            };
            let setups: Vec<Setup> =
                [Entrant::SEQUENTIAL].iter().chain(rivals).map(setup).flat_map(vary).collect();
            if setups.len() > 1 || sweep == Sweep::Race {
                heats.push(Heat { grids, setups });
            }
        };
        let large = Shape::new(LARGE_SIDE)?;
        match sweep {
            Sweep::Race => {
                add(Rc::clone(&grids), 0, &Entrant::all(), &|setup| match setup.entrant.strategy {
                    Workers if grids.len() > 1 => vec![setup, Setup { batch: Some(1), ..setup }],
                    _ => vec![setup],
                })
            }
            Sweep::Threads | Sweep::Sharing => {
                let (grids, entrants) = match sweep {
                    Sweep::Threads => (Rc::clone(&grids), vec![Entrant::plain(Rayon)]),
                    _ => (usual_grids(large)?, [Chunk, Cyclic, Dynamic].map(Entrant::plain).to_vec()),
                };
                for &threads in &thread_counts {
                    add(Rc::clone(&grids), threads, &entrants, &|setup| vec![Setup { threads, ..setup }]);
                }
            }
            Sweep::Batch => {
                for size in
                    [1, 4, 16, 64, 256, 1024, 4096].into_iter().filter(|&size| size.max(4) <= grids.len())
                {
                    let entrants = [Workers, Rayon].map(Entrant::plain);
                    add(Rc::clone(&grids), size, &entrants, &|setup| {
                        vec![Setup { batch: Some(size), ..setup }]
                    });
                }
            }
            Sweep::Side => {
                let entrants: Vec<Entrant> =
                    Entrant::all().into_iter().filter(|entrant| !entrant.kernel).collect();
                for side in SIDES {
                    add(usual_grids(Shape::new(side)?)?, side, &entrants, &|setup| vec![setup]);
                }
            }
            Sweep::Reporting if settings.entrants.is_empty() || !settings.sweeps.is_empty() => {
                let baseline = Setup {
                    sweep,
                    point: settings.threads,
                    entrant: Entrant::SEQUENTIAL,
                    threads: settings.threads,
                    batch: None,
                    early_exit: false,
                    reporting: None,
                };
                let ways = Reporting::ALL.iter().map(|&way| Setup {
                    entrant: Entrant::plain(Rayon),
                    reporting: Some(way),
                    ..baseline
                });
                let grids = built_in(Shape::CLASSIC, GRIDS_TO_REPORT_ON, 100.0 / INVALID_EVERY as f64)?;
                heats.push(Heat { grids, setups: [baseline].into_iter().chain(ways).collect() });
            }
            Sweep::Reporting => {}
            Sweep::Invalid => {
                let spawning =
                    settings.entrants.iter().copied().filter(|entrant| !entrant.strategy.takes_batches());
                let entrants = if settings.entrants.is_empty() {
                    vec![Entrant::plain(Dynamic)]
                } else {
                    spawning.collect()
                };
                for percent in [0, 25, 50, 75, 100] {
                    let both = |setup| vec![setup, Setup { early_exit: true, ..setup }];
                    add(built_in(large, 8, percent as f64)?, percent, &entrants, &both);
                }
            }
        }
    }
    Ok(heats)
}
