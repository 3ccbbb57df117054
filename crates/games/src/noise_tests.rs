//! The parsers of users' files: no noise makes one panic.

use oddsworks::Config;
use oddsworks_core::input::Source;
use proptest::prelude::*;

use crate::dice::read_dice;
use crate::knockout::read_roster;
use crate::ladder::trace;

const SAMPLES: [&str; 10] = [
    "seed = 7\nhalf_width = 0.01\n[[experiment]]\nname = 'a'\ngame = 'knockout'\nplayers = { Ana = '45%', Bo = 0.5 }\nrebounds = [0.9, 1]\n\
     [[experiment]]\ngame = 'dice'\ndice = { A = [1, 2.5], B = [-3, 0x10] }\ncount = { A = 2 }\nsweep.rolls = [1, 3]\n\
     [[experiment]]\ngame = 'ladder'\nlines = 4\nrows = 2\n[experiment.sweep]\ndensity = { from = 0.1, to = 0.3, step = 0.1 }\n",
    "Title\nname;skill;rebound\n\"Zoë \"\"Z\"\"\";0,45;9/10\nBo;50 %;\n",
    "name made attempts\nMary Ann 9 20\nBo 1 2\n",
    "name,face 1,face 2\nA,\"1,5\",2\nB,3,4\n",
    "# dice\n\"é\": 1 2 3\nB = [4, 5, 6]\nC,\"7 8\"\n",
    "{\"é\": [1, 2],\n\"B\": [3, 4]}",
    "| Die | 1 | 2 | Sum |\n|---|---|\n| A | 1 | 2 | 3 |\n| B | 3 | 4 | 7 |\n",
    "Player\t\tFT%\trebounds\nAna\t81\t1\nBo\t\t50\n",
    "Title\nA\tB\n+-------+\n├┤\n\tyou win\n",
    "7 5\nA  B  あ\n|--|  |\n|  |--|\n|  |  |\n1  2  3\n",
];

/// Any outcome but a panic will do, and an error must be fit for a terminal.
fn feed_every_parser(bytes: &[u8]) -> Result<(), TestCaseError> {
    let Ok(source) = Source::decode("noise".into(), bytes) else { return Ok(()) };
    let config = Config::parse(&source.text).and_then(|config| {
        config.experiments().iter().try_for_each(oddsworks::Experiment::check_playable)
    });
    for error in
        [config.err(), read_roster(&source).err(), read_dice(&source).err(), trace(&source).err()]
            .into_iter()
            .flatten()
    {
        prop_assert!(!error.to_string().contains(|c: char| c.is_control() && c != '\n'));
    }
    Ok(())
}

proptest! {
    #![proptest_config(crate::testing::cases(4_000))]

    #[test]
    fn random_bytes_never_panic(bytes: Vec<u8>) {
        feed_every_parser(&bytes)?;
    }

    #[test]
    fn random_punctuation_never_panics(text in "(name|skill|face|[A\\-0-2é,;:=\"\\[\\]{}().+├|#% \t\n\u{a0}]){0,40}") {
        feed_every_parser(text.as_bytes())?;
    }

    #[test]
    fn mangled_samples_never_panic(
        sample in prop::sample::select(&SAMPLES[..]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0usize..4, "[ -~é\t\n\u{1b}\u{3000}]{0,2}|e999|nan|-1|0|\"\""), 1..4),
    ) {
        let mut text: Vec<char> = sample.chars().collect();
        for (place, cut, inserted) in edits {
            let start = place.index(text.len());
            text.splice(start..text.len().min(start + cut), inserted.chars());
        }
        feed_every_parser(String::from_iter(text).as_bytes())?;
    }
}
