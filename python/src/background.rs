//! Works without the interpreter's lock, while the calling thread answers to Python.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use oddsworks::{Error, Event, Job, Options, Progress, Report};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::{Answer, raise};

const TICK: Duration = Duration::from_millis(50);

pub enum Message {
    Progress(Progress),
    Warning(String),
    Done(Result<Box<Answer>, Error>),
}

/// The worker's end of the channel to the calling thread.
pub struct Link {
    sender: Sender<Message>,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    is_cancelled: AtomicBool,
    /// This lock is held while a job may have a folder open.
    job: Mutex<()>,
}

impl Link {
    pub fn send(&self, message: Message) {
        // Nobody listens after Ctrl-C.
        let _ = self.sender.send(message);
    }

    pub fn cancelled(&self) -> &AtomicBool {
        &self.shared.is_cancelled
    }

    pub fn execute(&self, job: Job, options: &Options) -> Result<Report, Error> {
        let _held = self.shared.job.lock();
        job.execute(options, |event| {
            match event {
                Event::Progress(progress) => self.send(Message::Progress(progress)),
                Event::Warning(warning) => self.send(Message::Warning(warning.into())),
                _ => {}
            }
            if self.shared.is_cancelled.load(Ordering::Relaxed) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })
    }
}

/// Each call has a pool of its own, since the threads of a global one would not survive a `fork`.
pub fn in_background(
    py: Python,
    threads: Option<usize>,
    watcher: &Bound<PyAny>,
    work: impl FnOnce(&Link) -> Result<Answer, Error> + Send + 'static,
) -> PyResult<Answer> {
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).panic_handler(drop);
    let pool = pool.build().map_err(|cause| PyRuntimeError::new_err(cause.to_string()))?;
    let (sender, receiver) = mpsc::channel();
    let shared = Arc::<Shared>::default();
    let link = Link { sender, shared: shared.clone() };
    pool.spawn(move || link.send(Message::Done(work(&link).map(Box::new))));
    listen(py, receiver, watcher).inspect_err(|_| {
        shared.is_cancelled.store(true, Ordering::Relaxed);
        // A job saves its work and frees its folder before Python goes on.
        py.detach(|| drop(shared.job.lock()));
    })
}

fn listen(py: Python, mut receiver: Receiver<Message>, watcher: &Bound<PyAny>) -> PyResult<Answer> {
    loop {
        let receiver = &mut receiver;
        match py.detach(move || receiver.recv_timeout(TICK)) {
            Ok(Message::Done(Ok(answer))) => return Ok(*answer),
            Ok(Message::Done(Err(error))) => return Err(raise(py, &error)),
            Ok(Message::Warning(warning)) => drop(watcher.call_method1("warn", (warning,))?),
            Ok(Message::Progress(progress)) => {
                watcher.call_method1("progress", (progress.share(), progress.played()))?;
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("the work stopped without a result"));
            }
        }
        py.check_signals()?;
    }
}
