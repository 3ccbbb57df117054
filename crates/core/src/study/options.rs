//! Threads and the CPU path.

use std::num::NonZero;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result};
use crate::limits;
use crate::simd::CpuPath;

/// How the work is done. Nothing here changes a result.
#[derive(Debug, Clone, Default)]
pub struct Options {
    #[doc(hidden)]
    pub threads: Option<usize>,
    #[doc(hidden)]
    pub path: Option<CpuPath>,
}

impl Options {
    /// Sets the number of threads. The default is one for each core.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Uses only the instructions that every CPU of this architecture has.
    #[must_use]
    pub fn portable(self) -> Self {
        Self { path: Some(CpuPath::portable()), ..self }
    }

    #[doc(hidden)]
    pub fn path(&self) -> CpuPath {
        self.path.unwrap_or_else(CpuPath::best)
    }

    #[doc(hidden)]
    pub fn thread_count(&self) -> usize {
        self.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, NonZero::get))
    }

    #[doc(hidden)]
    pub fn pool(&self) -> Result<ThreadPool> {
        let threads = limits::THREADS.check(self.thread_count())?;
        // Without a handler, a panic in spawned work would abort the process.
        let pool = ThreadPoolBuilder::new().num_threads(threads).panic_handler(drop).build();
        pool.map_err(|cause| {
            Error::failed(format!("cannot start {threads} threads: {cause}")).help("ask for fewer")
        })
    }
}
