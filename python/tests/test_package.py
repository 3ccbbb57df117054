import errno
import multiprocessing
import os
import pickle
import pty
import re
import signal
import subprocess
import sys
import sysconfig
import time
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy
import pandas
import polars
import pytest

import oddsworks

PROJECT = Path(__file__).parents[2]
COMMAND = Path(sysconfig.get_path("scripts")) / "oddsworks"


def knockout(players=(0.1, 0.5), **keys):
    return {"trials": 10_000, "experiment": [{"game": "knockout", "players": players, **keys}]}


def command(*arguments, **options):
    return subprocess.run([COMMAND, *arguments], capture_output=True, text=True, **options)  # noqa: PLW1510


PROGRAM = """param weapon() = 2d6
param skill = [0.5, 0.5]
param table = [[1, 2], [3, 4]]
param style = "bold"
event hit = chance(skill[2])
output damage = weapon() + table[2][d2] * 0.5
output mood = if d4 == 1 then style else "calm"
"""


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_numbers_are_the_commands_and_nothing_is_written():
    config = PROJECT / "configs/classics.toml"
    result = oddsworks.run(str(config), trials=1e4, seed=3, threads=2)
    study = oddsworks.converge(config, trials=300, replicates=3)
    assert result.ok and not list(Path().iterdir())

    assert command("run", config, "--trials", "1e4", "--seed", "3", "--out", "o").returncode == 0
    assert result.to_csv() == Path("o/estimates.csv").read_text()
    assert result.to_html() == Path("o/report.html").read_text()
    assert "srcdoc" in result._repr_html_()
    command("converge", config, "--trials", "300", "--replicates", "3", "--out", "o")
    assert study.to_csv() == Path("o/convergence.csv").read_text()
    assert oddsworks.solve(config).to_csv() == command("solve", config).stdout


def test_the_command_has_its_exit_statuses_and_gives_slurm_its_own_path():
    assert command("run", "nowhere.toml").returncode == 2
    scripts = command("submit", PROJECT / "configs/classics.toml", "--shards", "2", "--dry-run")
    assert f"program={COMMAND}\n" in scripts.stdout


@pytest.mark.parametrize(
    "players",
    [
        [0.1, "50%"],
        (Fraction(1, 10), Decimal("0.5")),
        numpy.array([0.1, 0.5]),
        numpy.array([0.1, 0.5], dtype=numpy.float32),
        [numpy.array(0.1), numpy.float16(0.5)],
        {"A": numpy.float64(0.1), "B": 0.5},
        pandas.Series({"A": 0.1, "B": 0.5}),
        pandas.Series([0.1, 0.5]),
        polars.Series([0.1, 0.5]),
    ],
)
def test_a_float_is_its_decimal_whatever_holds_it(players):
    rows = oddsworks.solve(knockout(players, exact=numpy.True_), fractions=True).rows
    assert [(row["subject"], row["exact"]) for row in rows] == [
        ("A", Fraction(2, 101)),
        ("B", Fraction(99, 101)),
    ]


def test_ranges_paths_and_odd_names_arrive_whole():
    Path("team.csv").write_text("name,skill\nAna,0.5\nBo,0.4")
    config = knockout(None, players_file=Path("team.csv"), sweep={"seed": range(2**64 - 2, 2**64)})
    assert [row["seed"] for row in oddsworks.run(config).rows[::2]] == [2**64 - 2, 2**64 - 1]
    names = ["=1+1", 'é "\\ 🏀', "a.b"]
    rows = oddsworks.run(knockout(dict.fromkeys(names, 0.5), trials=numpy.int8(9))).rows
    assert [(row["subject"], row["trials"]) for row in rows] == [(name, 9) for name in names]


def test_fractions_may_have_thousands_of_digits():
    config = {"experiment": {"game": "ladder", "lines": 4, "rungs": 10_000}}
    assert sum(row["exact"] for row in oddsworks.solve(config, fractions=True).rows[:4]) == 1


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (knockout([0.5] * 99 + [45]), r"experiment\[0\].players\[99\]: a chance must be"),
        (knockout({"é": 0.5, "Bo": float("nan")}), r"experiment\[0\].players.Bo: .*not a number"),
        (knockout(player=1), r"experiment\[0\].player: unknown key(?s:.*)did you mean `players`"),
        (knockout({0.1, 0.2}), r"experiment\[0\].players: .*set"),
        (knockout(range(10**12)), "too large|limit"),
        ({"trials": 0, **knockout(), "seed": -1}, "^seed: "),
        ({"experiment": [1]}, r"experiment\[0\]: expected a table"),
        ({}, "no experiments"),
        ("nowhere.toml", "cannot read nowhere.toml"),
    ],
)
def test_an_error_names_the_key(config, message):
    with pytest.raises(ValueError, match=message) as raised:
        oddsworks.run(config)
    assert raised.type is oddsworks.InputError


@pytest.mark.parametrize("wrong", [{"trials": 0}, {"trials": 1.5}, {"seed": -1}, {"threads": 0}])
def test_an_error_names_the_argument(wrong):
    with pytest.raises(oddsworks.InputError, match=next(iter(wrong))):
        oddsworks.run(knockout(), **wrong)


def test_frames_have_their_types_whatever_the_rows_hold():
    certain = knockout({"NA": 1, "7": 0}, metrics=["win", "duels"], exact=False)
    certain["experiment"][0]["sweep"] = {"players.7": [0], "seed": [1]}
    certain["experiment"].append({"game": "ladder", "lines": 2, "sweep": {"rungs": [1]}})
    result = oddsworks.run(certain)
    columns = ["subject", "target", "hits", "estimate", "players.7", "seed", "rungs"]
    frame = result.to_pandas()
    assert " ".join(str(frame[name].dtype) for name in columns) == (
        "string string Int64 float64 float64 UInt64 Int64"
    )
    assert frame["subject"][0] == "NA" and frame["hits"].isna().sum() == 1
    frame = result.to_polars()
    assert " ".join(str(frame[name].dtype) for name in columns) == (
        "String String Int64 Float64 Float64 UInt64 Int64"
    )
    assert result.rows[2]["hits"] is None
    assert oddsworks.solve(knockout(), fractions=True).to_polars()["exact"][0] == Fraction(2, 101)


def test_a_missed_target_warns_and_is_not_ok():
    with pytest.warns(UserWarning, match="reached its cap"):
        assert not oddsworks.run(knockout(half_width=1e-5)).ok


def csv_of(seed):
    return oddsworks.run(knockout(), seed=seed).to_csv()


@pytest.mark.filterwarnings("ignore:.*fork")
def test_calls_work_from_several_threads_and_after_a_fork():
    expected = [csv_of(seed) for seed in range(8)]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(csv_of, range(8))) == expected
    with multiprocessing.get_context("fork").Pool(2) as processes:
        assert processes.map_async(csv_of, range(8)).get(60) == expected


INTERRUPTED = """
import oddsworks, threading, time
threading.Timer(0.5, lambda: print("other threads run", flush=True)).start()
config = {"experiment": [{"game": "dice", "set": "rowett"}]}
try:
    oddsworks.run(config, trials=10**15, threads=1, out="out")
except KeyboardInterrupt:
    print(open("out/run.tallies").read())
    print(oddsworks.run(config, trials=7, out="out").ok)
"""


def test_a_long_run_shows_progress_and_stops_at_ctrl_c_with_its_work_kept():
    terminal, stderr = pty.openpty()
    child = subprocess.Popen(
        [sys.executable, "-c", INTERRUPTED], stdout=subprocess.PIPE, stderr=stderr, text=True
    )
    os.close(stderr)
    assert child.stdout.readline() == "other threads run\n"
    shown = b""
    while b" s left" not in shown:
        shown += os.read(terminal, 1000)
        time.sleep(0.01)
    child.send_signal(signal.SIGINT)
    printed = child.communicate(timeout=60)[0]
    assert re.search(r'"from":0,"to":[1-9]\d{5}', printed) and printed.endswith("True\n")


def test_the_example_finds_the_skill_of_an_even_chance():
    example = [sys.executable, PROJECT / "examples/even_chance.py", "picture.png"]
    printed = subprocess.check_output(example, text=True, env={**os.environ, "MPLBACKEND": "agg"})
    skill = float(re.search(r"0\.\d+", printed)[0])
    players = {"Ana": 0.5, "Bo": 0.4, "Cy": 0.5, "Di": 0.6}
    sweep = {"players.Ana": [skill - 0.01, skill + 0.01]}
    rows = oddsworks.solve(knockout(players, order="random", sweep=sweep)).rows
    assert rows[0]["exact"] < 0.5 < rows[4]["exact"] and Path("picture.png").exists()


def test_the_manuals_example_runs(capsys):
    exec((PROJECT / "docs/python.md").read_text().split("```python")[1].split("```")[0], {})  # noqa: S102
    assert "Ana" in capsys.readouterr().out


def exact(**keys):
    rows = oddsworks.solve(knockout(**keys), fractions=True).rows
    return {row["subject"]: row["exact"] for row in rows}


def test_a_missing_entry_is_refused_and_a_missing_key_is_left_out():
    masked = numpy.ma.array([0.6, 0.5, 0.4], mask=[0, 1, 0])
    for keys in [
        {"players": {"Ana": 0.6, "Bo": None, "Cy": 0.4}},
        {"players": polars.Series([0.6, None, 0.4])},
        {"players": masked},
        {"players": pandas.Series({"Ana": 0.6, "Bo": None, "Cy": 0.4}, dtype="Float64")},
        {"players": None, "cases": [{"players": {"Ana": 0.6, "Bo": None, "Cy": 0.4}}]},
        {"players": None, "sweep": {"players": [{"Ana": 0.6, "Bo": None, "Cy": 0.4}]}},
    ]:
        with pytest.raises(oddsworks.InputError, match="is missing"):
            exact(**keys)
    assert exact(players=[0.5, 0.5], rebounds=None, sweep={"order": None})["A"] == Fraction(2, 5)


def test_series_go_by_their_labels():
    for players, rebounds in [
        ({23: 0.3, 7: 0.6}, {7: 0.2, 23: 0.9}),
        ({1: 0.3, 0: 0.6}, {0: 0.2, 1: 0.9}),
    ]:
        found = exact(players=pandas.Series(players), rebounds=pandas.Series(rebounds))
        assert found == exact(players=players, rebounds=rebounds)
        assert round(float(found[str(next(iter(players)))]), 3) == 0.416
    assert list(exact(players=pandas.Series([0.3, 0.6]))) == ["A", "B"]
    swept = knockout(players=[0.3, 0.6], sweep={"rebounds": pandas.Series({5: 0.2, 9: 0.7})})
    assert {row["rebounds"] for row in oddsworks.solve(swept).rows} == {0.2, 0.7}


def test_a_fraction_is_no_count_of_shots():
    for keys in [
        {"players": [Fraction(600, 1000), "9/20"], "uncertain": True},
        {"size": 2, "sweep": {"skill": [Fraction(1, 2)], "uncertain": [False, True]}},
        {"players": ["1/2", "9/20"], "uncertain": True, "cases": [{"players.A": Fraction(5, 5)}]},
    ]:
        with pytest.raises(oddsworks.InputError, match="a Fraction forgets"):
            oddsworks.run(knockout(**keys), trials=10)


def test_narrow_floats_mean_the_decimals_that_they_print_as():
    for players in [
        numpy.array([0.6, 0.4], dtype="float32"),
        pandas.Series([0.6, 0.4], dtype="float32"),
        pandas.Series({"A": 0.6, "B": 0.4}, dtype="float32"),
        polars.Series([0.6, 0.4], dtype=polars.Float32),
    ]:
        assert exact(players=players)["A"] == Fraction(135, 211)


def test_results_pickle():
    config = knockout(None, skill=0.5, sweep={"size": [2, 3]})
    for result in [oddsworks.run(config, trials=100), oddsworks.solve(config, fractions=True)]:
        copy = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(result))))
        assert (copy.rows, copy.ok, repr(copy)) == (result.rows, result.ok, repr(result))
        assert copy.to_html() == result.to_html()
        assert copy.to_pandas().equals(result.to_pandas())


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    for variable in ["HOME", "USERPROFILE"]:
        monkeypatch.setenv(variable, str(tmp_path))
    (tmp_path / "team.csv").write_text("name,skill\nAna,0.6\nBo,0.4\n")
    oddsworks.run(knockout(None, players_file="~/team.csv"), trials=10, out="~/x")
    assert (tmp_path / "x" / "estimates.csv").exists()


def test_an_os_error_has_its_number_and_its_file(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(OSError, match="cannot write") as raised:
        oddsworks.run(knockout(players=[0.5, 0.5]), trials=10, out=tmp_path / "file" / "x")
    assert raised.value.errno in {errno.ENOTDIR, errno.ENOENT, errno.EEXIST}
    assert raised.value.filename == str(tmp_path / "file" / "x")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_fork_does_not_keep_the_folder_locked(tmp_path, monkeypatch):
    children = []

    def fork_and_stop(*_):
        children.append(multiprocessing.get_context("fork").Process(target=time.sleep, args=[60]))
        children[0].start()
        raise KeyboardInterrupt

    config = knockout(players=[0.5, 0.5])
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(oddsworks._watcher.Watcher, "progress", fork_and_stop)
        oddsworks.run(config, trials=10**15, out=tmp_path)
    try:
        assert oddsworks.run(config, trials=10, out=tmp_path).ok
    finally:
        children[0].kill()


def test_differences_are_a_table_of_their_own():
    config = knockout(sweep={"players.A": [0.1, 0.3]}, baseline={"players.A": 0.1})
    result = pickle.loads(pickle.dumps(oddsworks.run(config, out="out")))
    assert result.differences.to_csv() == Path("out/differences.csv").read_text()
    wins = result.to_pandas().query("subject == 'A'")["estimate"]
    first = result.differences.to_pandas().iloc[0]
    assert first["difference"] == pytest.approx(wins.iloc[1] - wins.iloc[0])
    assert first["players.A"] == 0.3
    assert oddsworks.run(knockout()).differences.rows == []


def test_a_search_gives_a_table_of_solutions():
    seek = {"key": "players.A", "from": 0.1, "to": 0.9, "value": 0.5, "within": 0.01}
    config = knockout(focus={"subject": "A"}, seek=seek, trials=10**8)
    result = pickle.loads(pickle.dumps(oddsworks.run(config, out="out")))
    assert result.solutions.to_csv() == Path("out/solutions.csv").read_text()
    (found,) = result.solutions.to_polars().to_dicts()
    assert found["key"] == "players.A"
    assert found["ci_low"] < found["exact"] < found["ci_high"]
    assert oddsworks.solve(config).rows[0]["exact"] == pytest.approx(found["exact"])


def test_a_program_takes_params_and_gives_a_rare_event():
    experiment = {
        "game": "program",
        "program": "param n = 1\nevent sixes = (n)d6 == 6 * n",
        "sweep": {"params.n": range(9, 11)},
        "rare": True,
    }
    result = oddsworks.run({"experiment": [experiment]}, trials=5_000)
    frame = result.to_pandas()
    assert result.ok
    assert list(frame["estimate"]) == pytest.approx([6.0**-9, 6.0**-10], rel=0.05)
    assert frame["hits"].isna().all()
    assert (frame["effective_trials"] > 1_000).all()


def test_odds_answers_as_the_command_does():
    Path("p.odds").write_text(PROGRAM)
    result = oddsworks.odds(PROGRAM, params={"weapon": "d12"}, distribution=True)
    line = ["odds", "p.odds", "--set", "weapon=d12", "--distribution"]
    assert result.to_csv() == command(*line, "--csv").stdout
    assert str(result).strip() == command(*line).stdout.strip()
    assert len(result.to_pandas()) == len(result.to_polars()) == len(result.rows)
    assert pickle.loads(pickle.dumps(result)).rows == result.rows


def test_odds_takes_python_values_and_gives_fractions():
    params = {
        "weapon": 3,
        "skill": (0.1, Fraction(1, 3)),
        "table": numpy.array([[0, 0], [1, 2]]),
        "style": "very shy",
    }
    rows = oddsworks.odds(PROGRAM, params=params, fractions=True).rows
    assert {row["target"] or row["subject"]: row["value"] for row in rows} == {
        "hit": Fraction(1, 3),
        "very shy": Fraction(1, 4),
        "calm": Fraction(3, 4),
        "damage": Fraction(15, 4),
    }


def test_odds_simulates_warns_and_refuses():
    text = "spare = 1; cards = shuffle(1..40); event e = sum(cards * (1..40)) > 16810"
    with pytest.warns(UserWarning, match="`spare`"):
        [row] = oddsworks.odds(text, trials=10**4, seed=2).rows
    assert (row["method"], row["trials"]) == ("simulated", 10**4)
    assert row["ci_low"] < 0.5 < row["ci_high"]
    with pytest.raises(oddsworks.InputError, match="`weapon`"):
        oddsworks.odds(PROGRAM, params={"waepon": "d4"})


def pickled_differences():
    config = knockout(sweep={"rebounds": [0.5, 0.7, 0.9]}, baseline={"rebounds": 0.5})
    return len(pickle.loads(pickle.dumps(oddsworks.run(config))).differences.rows)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_pickles_after_its_parent_has():
    expected = pickled_differences()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(pickled_differences).get(timeout=60) == expected
