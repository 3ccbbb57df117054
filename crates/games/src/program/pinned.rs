//! The counts that a seed gives. They change only with the game's `VERSION`.

use super::tests::EXAMPLES;
use crate::testing::assert_pinned;

#[test]
fn the_examples() {
    let fingerprints = [
        "e9a56176a2e84e55",
        "ca73500a23431c45",
        "ff29e3ef7f8d5f30",
        "b66cf75c90d386e4",
        "11be7a24b571dbb5",
        "8a5c1ff29ad4f385",
        "78f2fb7b7618aa90",
        "90c1703ec88ef040",
        "b4c3b842e88b72d1",
    ];
    for ((text, _), fingerprint) in EXAMPLES.iter().zip(fingerprints) {
        assert_pinned("program", &format!("program = '''\n{text}'''"), 125_003, fingerprint);
    }
}

#[test]
fn the_laws_and_the_functions_of_doubles() {
    let text = "x = normal(0, 1); y = exponential(2); u = uniform(0, 3); event e = chance(u / 3)
        output a = exp(x) + log(y) + u ^ x % 7 + sqrt(y) given x > -1; output b = round(x * y)
        output c = poisson(40 * u) + poisson(2) + binomial(300, u / 3); output d = sum(3 of normal(y, u))";
    let keys = format!("program = '''{text}'''\nmetrics = ['event', 'output', 'output_quantile']");
    assert_pinned("program", &keys, 125_003, "271aa42fd5e86530");
}

#[test]
fn a_rare_event() {
    assert_pinned(
        "program",
        "program = 'event high = 10d6 >= 54'; rare = true",
        12_503,
        "795712742470ca6d",
    );
}
