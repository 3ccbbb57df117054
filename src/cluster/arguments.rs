//! Filters a user's arguments for sbatch. Most pass through; a few would part the shards from their merge.

use std::ffi::OsString;

use oddsworks_core::error::{Error, Result};
use oddsworks_core::input::parse_whole;
use oddsworks_core::limits;

/// One-letter options that take no value, and so may have others joined on behind.
const FLAGS: &str = "HOQsvWhV";
/// Options that never take the next word as their value. sbatch would take that word for its script.
const LONG_FLAGS: &str = "consolidate-segments contiguous exclusive get-user-env hold ignore-pbs \
    nice no-kill no-requeue oom-kill-step overcommit oversubscribe parsable propagate reboot \
    requeue spread-job spread-segments stepmgr use-min-nodes verbose";

#[derive(Debug, Default, PartialEq)]
pub struct Arguments {
    /// These arguments are passed to both jobs.
    pub passed: Vec<OsString>,
    /// The limit that `--array=%N` gives.
    pub at_once: Option<u64>,
    pub wait: bool,
    pub clusters: Option<String>,
}

#[derive(Clone, Copy)]
enum Special {
    Array,
    Clusters,
    /// This option would hide the job's id.
    Quiet,
    Wait,
    QueuesNothing,
}

impl Special {
    /// sbatch takes any start of a name that no other option shares.
    fn long(name: &str) -> Option<Self> {
        let is =
            |shortest: &str, whole: &str| name.starts_with(shortest) && whole.starts_with(name);
        let queues_nothing = [
            ("te", "test-only"),
            ("wr", "wrap"),
            ("he", "help"),
            ("usa", "usage"),
            ("vers", "version"),
        ];
        Some(match name {
            "wait" => Self::Wait,
            _ if is("ar", "array") => Self::Array,
            _ if is("cluster", "clusters") => Self::Clusters,
            _ if is("qu", "quiet") => Self::Quiet,
            _ if queues_nothing.iter().any(|(shortest, whole)| is(shortest, whole)) => {
                Self::QueuesNothing
            }
            _ => return None,
        })
    }

    fn short(letter: char) -> Option<Self> {
        Some(match letter {
            'a' => Self::Array,
            'M' => Self::Clusters,
            'Q' => Self::Quiet,
            'W' => Self::Wait,
            'h' | 'V' => Self::QueuesNothing,
            _ => return None,
        })
    }
}

impl Arguments {
    pub fn parse(words: &[OsString], shards: u64) -> Result<Self> {
        let mut sifted = Self::default();
        let mut words = words.iter().flat_map(separated);
        let mut may_be_value = false;
        while let Some(word) = words.next() {
            let text = word.to_string_lossy();
            let (special, joined) = match text.strip_prefix("--") {
                Some(long) => match long.split_once('=') {
                    Some((name, value)) => (Special::long(name), Some(value)),
                    None => (Special::long(long), None),
                },
                None => {
                    let mut letters = text.strip_prefix('-').unwrap_or_default().chars();
                    let special = letters.next().and_then(Special::short);
                    (special, Some(letters.as_str()).filter(|value| !value.is_empty()))
                }
            };
            let is_option = text.starts_with('-') && text != "--";
            if text == ":" || !is_option && !may_be_value {
                return Err(Error::input(format!("`{text}` is not an option of sbatch"))
                    .help("after `--`, give options such as --time=2:00:00"));
            }
            may_be_value = is_option && special.is_none() && joined.is_none() && !is_flag(&text);
            let mut value = || match joined {
                Some(value) => value.to_owned(),
                None => words.next().unwrap_or_default().to_string_lossy().into(),
            };
            match special {
                None => sifted.passed.push(word.clone()),
                Some(Special::Quiet) => {}
                Some(Special::Wait) => sifted.wait = true,
                Some(Special::Array) => sifted.at_once = throttle(&value(), shards)?,
                Some(Special::Clusters) => sifted.clusters = Some(value()),
                Some(Special::QueuesNothing) => {
                    return Err(Error::input(format!(
                        "with `{text}`, sbatch would not queue the shards"
                    ))
                    .help("leave it out; `submit --dry-run` prints the scripts"));
                }
            }
        }
        Ok(sifted)
    }
}

fn is_flag(option: &str) -> bool {
    match option.strip_prefix("--") {
        Some(name) => LONG_FLAGS.split_whitespace().any(|flag| flag.starts_with(name)),
        // `-k` has a value only if one is joined on.
        None => option == "-k" || FLAGS.contains(&option[1..]),
    }
}

/// Whether sbatch takes this value of an environment variable as setting its flag.
pub fn is_set(variable: &str) -> bool {
    let number = variable.trim_start();
    let digits = number.strip_prefix(['+', '-']).unwrap_or(number).chars();
    let is_nonzero = digits.take_while(char::is_ascii_digit).any(|digit| digit != '0');
    variable.is_empty() || variable.eq_ignore_ascii_case("yes") || is_nonzero
}

/// Splits `-HQt5` into `-H`, `-Q` and `-t5`.
fn separated(word: &OsString) -> Vec<OsString> {
    let letters = word.to_str().and_then(|text| text.strip_prefix('-')).unwrap_or_default();
    let rest = letters.trim_start_matches(|letter| FLAGS.contains(letter));
    let flags = &letters[..letters.len() - rest.len()];
    if flags.is_empty() {
        return vec![word.clone()];
    }
    let parts = flags.chars().map(String::from).chain((!rest.is_empty()).then(|| rest.into()));
    parts.map(|part| format!("-{part}").into()).collect()
}

/// An `--array` may limit how many shards run at once, but not choose among them.
fn throttle(array: &str, shards: u64) -> Result<Option<u64>> {
    let mut parts = array.splitn(2, '%');
    let indices = parts.next().unwrap_or_default();
    if indices != format!("1-{shards}") && !array.starts_with('%') {
        return Err(Error::input(format!(
            "--array={array} is not the array of shards, 1-{shards}"
        ))
        .help(
            "leave it out: --shards sets the array, and --at-once N limits how many run together",
        ));
    }
    let at_once = parts.next().map(|max| parse_whole(max, &limits::SHARDS)).transpose();
    at_once.map_err(|error| error.about(format!("--array={array}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(line: &str) -> Vec<OsString> {
        line.split_whitespace().map(OsString::from).collect()
    }

    fn parse(line: &str) -> Result<Arguments> {
        Arguments::parse(&words(line), 3)
    }

    #[test]
    fn ordinary_options_pass_as_they_are() {
        let line = "--time 5 -Aquiet -p wait --wait-all-nodes=1 --qos=a --account a -JQW -H --cluster-constraint=x";
        assert_eq!(parse(line).unwrap(), Arguments { passed: words(line), ..Arguments::default() });
    }

    #[test]
    fn special_options_are_found_in_every_spelling() {
        for line in [
            "-H --quiet --wait --array=%2 --clusters=a,b -t5",
            "-H --qu --wait --arr 1-3%2 --cluster a,b -t5",
            "-HQWa%2 -Ma,b -t5",
            "-a 1-3%2 -M a,b -WHQt5",
        ] {
            let clusters = Some("a,b".into());
            let expected =
                Arguments { passed: words("-H -t5"), at_once: Some(2), wait: true, clusters };
            assert_eq!(parse(line).unwrap(), expected, "{line}");
        }
    }

    #[test]
    fn a_word_after_a_flag_is_no_value() {
        for flag in ["--hold", "--hol", "-H", "-vH", "-k", "--exclusive", "--nice", "--no-requeue"]
        {
            assert!(parse(flag).is_ok() && parse(&format!("{flag} other.sh")).is_err(), "{flag}");
        }
    }

    #[test]
    fn a_variable_sets_a_flag_as_in_slurm() {
        assert!(["", "yes", "YES", "1", "-2", "010"].into_iter().all(is_set));
        assert!(!["0", "00", "no", "false", "true"].into_iter().any(is_set));
    }

    #[test]
    fn what_would_leave_shards_unplayed_is_refused() {
        let lines =
            "--array=1-2|--ar=0-3%1|-a 2|-a|-a%0|--test|--wrap=x|-vV|other.sh|-t5 x|-H : -n1|-- x";
        for line in lines.split('|') {
            assert!(parse(line).is_err(), "{line}");
        }
    }
}
