//! `oddsworks._native`: the library's jobs, for the Python package to call.

mod background;

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;

use oddsworks::{
    Config, Error, ErrorKind, Games, Job, Options, Question, Report, Solution, Verdict,
};
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;

use background::{Message, in_background};

pyo3::create_exception!(
    oddsworks,
    InputError,
    PyValueError,
    "The input is wrong, or past a stated limit."
);

/// A config, as a path or as the text of one.
#[derive(FromPyObject)]
enum Source {
    Text(String),
    Path(PathBuf),
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Request {
    source: Source,
    trials: Option<u64>,
    seed: Option<u64>,
    threads: Option<usize>,
    out: Option<PathBuf>,
    fresh: bool,
    /// Only a convergence study has replicates.
    replicates: Option<u64>,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Asked {
    text: String,
    params: Vec<(String, String)>,
    distribution: bool,
    fractions: bool,
    trials: Option<u64>,
    seed: Option<u64>,
}

/// The result of a job, of the solver or of `odds`.
#[pyclass(frozen)]
struct Answer {
    config: Config,
    report: Option<Report>,
    /// What `odds` prints.
    text: Option<String>,
    #[pyo3(get)]
    csv: String,
    #[pyo3(get)]
    warnings: Vec<String>,
}

#[pymethods]
impl Answer {
    #[getter]
    fn ok(&self) -> bool {
        self.report
            .as_ref()
            .is_none_or(|report| report.verdict() != Verdict::Mismatch && report.met_targets())
    }

    fn is_whole(&self, column: &str) -> bool {
        self.config.sweeps_whole_numbers(column)
    }

    fn differences(&self, py: Python) -> PyResult<Option<String>> {
        self.spelt(py, |report| text(|out| report.write_differences(out)))
    }

    fn solutions(&self, py: Python) -> PyResult<Option<String>> {
        self.spelt(py, |report| text(|out| report.write_solutions(out)))
    }

    fn summary(&self, py: Python) -> PyResult<Option<String>> {
        Ok(self.spelt(py, Report::summary)?.or(self.text.clone()))
    }

    fn html(&self, py: Python) -> PyResult<Option<String>> {
        self.spelt(py, Report::html)
    }
}

impl Answer {
    /// Writes the report on a pool of its own, since the threads of a global one would not survive a `fork`.
    fn spelt(&self, py: Python, spell: fn(&Report) -> String) -> PyResult<Option<String>> {
        let pool = Options::default().threads(2).pool().map_err(|error| raise(py, &error))?;
        Ok(py.detach(|| pool.install(|| self.report.as_ref().map(spell))))
    }
}

impl Source {
    fn read(&self) -> Result<Config, Error> {
        match self {
            Self::Text(text) => Config::parse(text),
            Self::Path(path) => Config::load(path),
        }
    }
}

fn text(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).expect("writing to memory");
    String::from_utf8(bytes).expect("a CSV in UTF-8")
}

/// `InputError.place` lets the package name the key of a config that came as a dict.
fn raise(py: Python, error: &Error) -> PyErr {
    if error.kind() != ErrorKind::Input {
        return os_error(py, error).unwrap_or_else(|failure| failure);
    }
    let raised = InputError::new_err(error.to_string());
    let place = error.place().map(|place| (&place.file, place.line, place.column));
    raised.value(py).setattr("place", place).err().unwrap_or(raised)
}

/// Builds an `OSError` with `errno` and `filename`, and so of the subclass that Python would choose.
fn os_error(py: Python, error: &Error) -> PyResult<PyErr> {
    let message = error.to_string();
    let Some((path, cause)) = error.io_cause() else { return Ok(PyOSError::new_err(message)) };
    let path = path.as_os_str().to_owned();
    let name = match (cause.raw_os_error(), cause.kind()) {
        // Python works out `errno` from the code that Windows gives.
        (Some(code), _) if cfg!(windows) => {
            return Ok(PyOSError::new_err((0, message, path, code)));
        }
        (Some(code), _) => return Ok(PyOSError::new_err((code, message, path))),
        (None, io::ErrorKind::ResourceBusy) => "EBUSY",
        (None, io::ErrorKind::IsADirectory) => "EISDIR",
        (None, _) => "EIO",
    };
    let code: i32 = py.import("errno")?.getattr(name)?.extract()?;
    Ok(PyOSError::new_err((code, message, path)))
}

#[pyfunction]
fn play(py: Python, request: Request, watcher: &Bound<PyAny>) -> PyResult<Answer> {
    let Request { source, trials, seed, threads, out, fresh, replicates } = request;
    let options =
        threads.map_or_else(Options::default, |threads| Options::default().threads(threads));
    // The job has threads of its own. These two only read the config and spell the CSV.
    in_background(py, Some(2), watcher, move |link| {
        let config = source.read()?.overriding(trials, seed)?;
        config
            .notes()
            .iter()
            .chain(config.warnings())
            .for_each(|note| link.send(Message::Warning(note.clone())));
        let job = match replicates {
            Some(replicates) => Job::converge(config.clone(), replicates),
            None => Job::run(config.clone()),
        }?;
        let job = out.into_iter().fold(job, Job::folder);
        let report = link.execute(if fresh { job.fresh() } else { job }, &options)?;
        let csv = text(|out| report.write_csv(out));
        Ok(Answer { config, csv, warnings: report.warnings(), report: Some(report), text: None })
    })
}

#[pyfunction]
fn solve(py: Python, source: Source, fractions: bool, watcher: &Bound<PyAny>) -> PyResult<Answer> {
    in_background(py, None, watcher, move |link| {
        let config = source.read()?;
        config
            .notes()
            .iter()
            .chain(config.warnings())
            .for_each(|note| link.send(Message::Warning(note.clone())));
        let solution = Solution::cancellable(&config, fractions, link.cancelled())?;
        let csv = text(|out| solution.write_csv(out));
        Ok(Answer { config, csv, warnings: solution.warnings().into(), report: None, text: None })
    })
}

#[pyfunction]
fn odds(py: Python, asked: Asked, watcher: &Bound<PyAny>) -> PyResult<Answer> {
    let Asked { text, params, distribution, fractions, trials, seed } = asked;
    let question = Question::new(&text).distribution(distribution).fractions(fractions);
    let question =
        params.iter().fold(question, |question, (name, value)| question.set(name, value));
    let question =
        seed.into_iter().fold(trials.into_iter().fold(question, Question::trials), Question::seed);
    in_background(py, None, watcher, move |link| {
        let odds = question.answer(&|job| link.execute(job, &Options::default()))?;
        let warnings = odds.warnings().iter().map(Error::on_one_line).collect();
        let (csv, text) = (odds.to_csv(), Some(odds.to_string()));
        Ok(Answer { config: Vec::new().into(), csv, warnings, report: None, text })
    })
}

/// Each column of a CSV, from its heading down. Python's own reader refuses long cells.
#[pyfunction]
fn columns(csv: &str) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(csv.as_bytes());
    let mut columns = Vec::new();
    for record in reader.records().flatten() {
        columns.resize(record.len(), Vec::new());
        columns.iter_mut().zip(&record).for_each(|(column, cell)| column.push(cell.into()));
    }
    columns
}

#[pyfunction]
fn command_line(py: Python, program: PathBuf, arguments: Vec<OsString>) -> u8 {
    py.detach(|| oddsworks::command_line_as(&Games::default(), &program, &arguments))
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("InputError", module.py().get_type::<InputError>())?;
    module.add_class::<Answer>()?;
    module.add_function(wrap_pyfunction!(play, module)?)?;
    module.add_function(wrap_pyfunction!(columns, module)?)?;
    module.add_function(wrap_pyfunction!(odds, module)?)?;
    module.add_function(wrap_pyfunction!(solve, module)?)?;
    module.add_function(wrap_pyfunction!(command_line, module)?)
}
