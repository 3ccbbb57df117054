use crate::testing::dice::read;

#[test]
fn another_rollers_spelling_is_refused_with_ours() {
    for (theirs, ours) in [
        ("4d6x", "4d6!"),
        ("4d6X + 2", "4d6! + 2"),
        ("4d6x>4", "4d6!>=5"),
        ("4d6x6", "4d6!6"),
        ("3d6x10", "3d6*10"),
        ("4d6e6", "4d6!6"),
        ("4d6xo", "4d6!cap1"),
        ("4d6xo>=5", "4d6!>=5cap1"),
        ("4d6!o", "4d6!cap1"),
        ("3d6!p", "3d{0..5}!+3"),
        ("2*d6!p", "2*(1d{0..5}!+1)"),
        ("d20min10", "max(d20, 10)"),
        ("1d20ma15+3", "min(1d20, 15)+3"),
        ("2d6mi2", "2d{2:2,3..6}"),
        ("4d6kh3max5", "4d{1..4,5:2}kh3"),
        ("4d6d1", "4d6dl1"),
        ("4d6-L", "4d6dl"),
        ("4d6 drop lowest", "4d6 dl"),
        ("4d6b3", "4d6kh3"),
        ("2d20w1", "2d20kl1"),
        ("4d6pl1", "4d6dl1"),
        ("4d6ph1", "4d6dh1"),
        ("6d10t7", "6d10cs>=7"),
        ("6d10cf<3", "6d10cs<=2"),
        ("6d10cf", "6d10cs=1"),
        ("8d6sa", "8d6"),
        ("8d6sdkh3", "8d6kh3"),
        ("1d20adv+5", "2d20kh1+5"),
        ("d20 disadvantage", "2d20kl1"),
        ("{d6,d8}kh1", "max(d6, d8)"),
        ("{1d20+1, d20, d{1,2}}kl + 2", "min(1d20+1, d20, d{1,2}) + 2"),
        ("(d6,d8)dl1", "max(d6, d8)"),
        ("{d6,d8}", "d6 + d8"),
        ("{4d6}kh3", "4d6kh3"),
        ("[highest 3 of 4d6]", "4d6kh3"),
        ("[lowest of d6 and d8]+1", "min(d6, d8)+1"),
        ("[count 6 in 5d6]", "5d6cs=6"),
        ("[explode d6]", "d6!cap2"),
        ("1@4d6", "4d6kh1"),
        ("{1..3}@4d6", "4d6kh3"),
        ("output 2d6", "2d6"),
        ("[[2d6+1]]", "2d6+1"),
        ("/r 2d6", "2d6"),
        ("!roll 2d6+1", "2d6+1"),
        ("floor(8d6/2)", "8d6/2"),
        ("3*floor((d6+1)/2)", "3*((d6+1)/2)"),
        ("ceil(d6/4)", "(d6+3)/4"),
        ("round(d6/4)", "(d6+2)/4"),
        ("8d6//2", "8d6/2"),
        ("sum 3d6", "3d6"),
        ("sum largest 3 4d6", "4d6kh3"),
        ("min 2d20", "2d20kl1"),
        ("count 7< 5d10", "5d10cs>=8"),
        ("2W6+1", "2d6+1"),
    ] {
        let error = read(theirs).unwrap_err();
        assert!(error.lines().any(|line| line.ends_with(&format!("write {ours}"))), "{error}");
        assert!(read(ours).is_ok(), "{ours}");
    }
}

#[test]
fn what_we_lack_is_said_to_be_not_supported() {
    for theirs in [
        "4d6p1",
        "4d6p<3",
        "4d6ra6",
        "4d6k>3",
        "4d6h3",
        "10d10cs>=8df1",
        "10d10cs>=8f1",
        "3d6ms>=10",
        "5d6mt",
        "5d6u",
        "5d6even",
        "3d6!p>=5",
        "2d6ro1mi2",
        "d20+5 adv",
        "adv(d20)",
        "{d6,d8,d10}kh2",
        "{d6,d8}>=4",
        "[middle 1 of 3d20]",
        "[explode 3d6]",
        "2@4d6",
        "abs(d6-d6)",
        "floor(d6/2+d6/2)",
        "(d4)d6",
        "2d(d4)",
        "2d6d8",
        "2d6[fire]",
        "6#4d6",
        "d20+@str",
        "d6%2",
        "d6**2",
    ] {
        let error = read(theirs).unwrap_err();
        assert!(error.contains("not supported"), "{error}");
    }
}
