//! xacro: its expressions, its tags, its files, and where its errors point.

use super::*;

fn document(body: &str) -> String {
    format!("<robot name='r' xmlns:xacro='any'>\n{body}\n</robot>")
}

/// The name of the only link that `body` makes, with some other `files` beside it.
fn link_with(body: &str, files: &[(&str, &str)], arguments: &[&str]) -> Result<String, Diagnostic> {
    let folder = Folder::with(files);
    folder.write("r.xacro", document(body));
    let loaded = folder.load_with(&["r.xacro"], |options| {
        drop(options.take_arguments(arguments))
    })?;
    Ok(names(&loaded).join(" "))
}

#[track_caller]
fn assert_links(cases: &[(&str, &str)], files: &[(&str, &str)]) {
    for (body, want) in cases {
        assert_eq!(
            link_with(body, files, &[])
                .map_err(|error| error.to_string())
                .as_deref(),
            Ok(*want),
            "{body}"
        );
    }
}

#[test]
fn expressions_print_what_python_prints() {
    // The right column is the output of Python 3.11.
    let cases = [
        ("7 // -2", "-4"),
        ("7 % -2", "-1"),
        ("-7.5 // 2", "-4.0"),
        ("8 / 2", "4.0"),
        ("2 ** -1", "0.5"),
        ("-2 ** 2", "-4"),
        ("2 ** 3 ** 2", "512"),
        ("True + 1", "2"),
        ("1e-5", "1e-05"),
        ("1e16", "1e+16"),
        ("0.1 + 0.2", "0.30000000000000004"),
        ("1_000 + 0x10", "1016"),
        ("6 & 3 ^ 1", "3"),
        ("round(2.5)", "2"),
        ("round(3.5)", "4"),
        ("round(2.675, 2)", "2.67"),
        ("round(1250, -2)", "1200"),
        ("int('007') + int(-2.7)", "5"),
        ("float('1e3')", "1000.0"),
        ("abs(-3)", "3"),
        ("divmod(7, 2)", "(3, 1)"),
        ("1 < 2 <= 2 != 3", "True"),
        ("'a' in 'cat' and 3 not in [1, 2]", "True"),
        ("None is None", "True"),
        ("0 or '' or 'x'", "x"),
        ("not []", "True"),
        ("'yes' if 0 else 'no' if 1 else 'never'", "no"),
        ("[1, 2, 3][-1]", "3"),
        ("'abcdef'[1:-1:2]", "bd"),
        ("[1, 2, 3][::-1]", "[3, 2, 1]"),
        ("(1,)", "(1,)"),
        ("[1.0, 'a', None, (True,)]", "[1.0, 'a', None, (True,)]"),
        ("[1] * 2 + [3]", "[1, 1, 3]"),
        ("[*range(2), 5]", "[0, 1, 5]"),
        (
            "[x * y for x in range(1, 3) for y in (1, 2) if x != y]",
            "[2, 2]",
        ),
        ("sum(x for x in [0.5, 0.25])", "0.75"),
        ("[a for a, (b, c) in [(1, (2, 3))]]", "[1]"),
        (
            "sorted(['bb', 'a', 'cc'], key=len, reverse=True)",
            "['bb', 'cc', 'a']",
        ),
        ("max([1, -5], key=lambda x: x * x)", "-5"),
        ("list(map(str.strip, [' a ']))", "['a']"),
        ("list(filter(None, [0, 2]))", "[2]"),
        ("list(zip('ab', range(5)))", "[('a', 0), ('b', 1)]"),
        ("list(enumerate('ab', 1))", "[(1, 'a'), (2, 'b')]"),
        ("sorted(set([1, 2, 2]) - set([1]))", "[2]"),
        ("dict(a=1).get('b', 2)", "2"),
        ("list(dict(a=1, b=2).items())", "[('a', 1), ('b', 2)]"),
        ("isinstance(1, (str, int))", "True"),
        ("type(1.0) == float", "True"),
        (
            "'%02d_%.2f_%s_%5s' % (3, 1 / 3, True, 'r')",
            "03_0.33_True_    r",
        ),
        ("'%g %e %%' % (1e-7, 1234.5)", "1e-07 1.234500e+03 %"),
        ("'a b  c'.split()", "['a', 'b', 'c']"),
        ("'a,b,c'.rsplit(',', 1)", "['a,b', 'c']"),
        ("'-'.join(['a', 'b']).upper()", "A-B"),
        ("'xxaxx'.strip('x').replace('a', 'b')", "b"),
        ("'left_arm'.startswith(('l', 'r'))", "True"),
        ("'7'.zfill(3)", "007"),
        ("True & False", "False"),
        ("int() + float()", "0.0"),
        ("list(set([3, 1, 2]))", "[1, 2, 3]"),
        ("set([1]) < set([1, 2])", "True"),
        ("' a  b c '.split(None, 1)", "['a', 'b c ']"),
        ("' a  b c '.rsplit(None, 1)", "[' a  b', 'c']"),
        ("'abab'.find('a', 1)", "2"),
        ("'abab'.count('a', 1, -1)", "1"),
        ("'abab'.startswith('b', 1)", "True"),
        ("[1, 2, 1].index(1, 1)", "2"),
        ("radians(180) == pi", "True"),
        ("floor(-0.5)", "-1"),
        ("degrees(atan2(1, 1))", "45.0"),
        ("hypot(3, 4)", "5.0"),
        ("factorial(5) + gcd(4, 6) + comb(5, 2)", "132"),
        ("isclose(sqrt(2) ** 2, 2)", "True"),
    ];
    for (expression, want) in cases {
        let body = format!("<link name=\"${{{}}}\"/>", expression.replace('&', "&amp;"));
        assert_links(&[(&body, want)], &[]);
    }
}

#[test]
fn text_is_substituted_and_properties_get_their_types() {
    let cases = [
        ("<link name='a$${x}$$(y)c$5'/>", "a${x}$(y)c$5"),
        (
            "<xacro:property name='n' value='007'/><link name='${n + 1}'/>",
            "8",
        ),
        (
            "<xacro:property name='n' value='1_2'/><link name='${n * 2}'/>",
            "1_21_2",
        ),
        (
            "<xacro:property name='n' value='true'/><link name='${n}'/>",
            "True",
        ),
        (
            "<xacro:property name='f' value='{:>+6.1f}|{name}'/><link name=\"${f.format(1.25, name='n')}\"/>",
            "  +1.2|n",
        ),
        (
            "<xacro:arg name='k' default='3'/><link name='${$(arg k) * 2}_$(eval k + 1)'/>",
            "6_4",
        ),
        ("<link name='$(optenv MANIKIN_IS_NOT_SET a b)'/>", "a b"),
        (
            "<!-- ${no} --><link name='a'/><gazebo><![CDATA[${no}]]></gazebo>",
            "a",
        ),
        (
            "<xacro:property name='l' value='${[1, 2]}'/><link name='${l.pop()}${l}'/>",
            "2[1]",
        ),
    ];
    assert_links(&cases, &[]);
}

#[test]
fn properties_are_lazy_and_scoped() {
    let set = |name: &str, value: &str, more: &str| {
        format!("<xacro:property name='{name}' value='{value}' {more}/>")
    };
    let call = |body: String| format!("<xacro:macro name='m'>{body}</xacro:macro><xacro:m/>");
    let cases = [
        (set("a", "${b}", "") + &set("b", "2", ""), "2"),
        (
            set("b", "1", "") + &set("a", "${b}", "lazy_eval='false'") + &set("b", "2", ""),
            "1",
        ),
        (set("a", "1", "") + &call(set("a", "2", "")), "1"),
        (
            set("a", "1", "") + &call(set("a", "${a + 1}", "scope='parent'")),
            "2",
        ),
        (call(call(set("a", "3", "scope='global'"))), "3"),
        (
            set("a", "1", "") + "<xacro:property name='a' default='2'/>",
            "1",
        ),
        (
            set("a", "1", "")
                + "<xacro:property name='a' remove='true'/><xacro:property name='a' default='2'/>",
            "2",
        ),
        (
            format!(
                "<xacro:unless value='0'>{}</xacro:unless><xacro:if value='False'>${{no}}</xacro:if>",
                set("a", "4", "")
            ),
            "4",
        ),
    ];
    for (body, want) in cases {
        assert_links(&[(&(body + "<link name='${a}'/>"), want)], &[]);
    }
}

#[test]
fn macros_take_parameters_and_blocks() {
    let define = |parameters: &str, body: &str| {
        format!("<xacro:macro name='m' params=\"{parameters}\">{body}</xacro:macro>")
    };
    let (named, inserted) = ("<link name='${a}${b}'/>", "<xacro:insert_block name='a'/>");
    let cases = [
        (define("a:='x y' b=${1 + 1}", named) + "<xacro:m/>", "x y2"),
        (define("a:=^ b:=^|5", named) + "<xacro:property name='a' value='k'/><xacro:m/>", "k5"),
        (define("a b", named) + "<xacro:call macro=\"${'m'}\" a='07' b=\"'07'\"/>", "707"),
        (define("*a", inserted) + "<xacro:m><link name='one'/></xacro:m>", "one"),
        (define("**a", inserted) + "<xacro:m><any><link name='inner'/></any></xacro:m>", "inner"),
        (format!("<xacro:property name='a'><link name='block'/></xacro:property>{inserted}"), "block"),
        (define("", "<no/>") + &define("", "<link name='later'/>") + "<xacro:m/>", "later"),
        ("<xacro:element xacro:name='link'><xacro:attribute name='name' value='made'/></xacro:element>".into(), "made"),
        ("<macro name='m' params='a'><if value='1'><link name='${a}'/></if></macro><m a='old'/>".into(), "old"),
        ("<xacro:macro name='link' params='name'><link name='${name}_'/></xacro:macro><xacro:link name='a'/>".into(), "a_"),
    ];
    for (body, want) in cases {
        assert_links(&[(&body, want)], &[]);
    }
}

#[test]
fn a_recursive_macro_builds_a_chain_from_yaml() {
    let loaded = Folder::with(&[("r.xacro", XACRO), ("sizes.yaml", YAML)])
        .load(&["r.xacro"])
        .unwrap();
    assert_warns(&loaded, "");
    assert_at(&loaded, 0, "link1", [1.0, 0.0, 0.75]);
    let figure = loaded.scene.figure();
    assert!((figure[figure.find_channel("joint1").unwrap()].min() + 90.0).abs() < 1e-9);
    assert!(loaded.files.iter().any(|file| file.ends_with("sizes.yaml")));
}

#[test]
fn yaml_is_version_1_1() {
    let yaml = "[yes, Off, ~, 1e-1, 1.0e-1, 010, 0x1f, 1:30, '5', !inches 1 + 1, {1: a}]";
    let body = "<link name=\"${xacro.load_yaml('a.yaml')}\"/>";
    assert_links(
        &[(
            body,
            "[True, False, None, '1e-1', 0.1, 8, 31, 90, '5', 0.0508, {1: 'a'}]",
        )],
        &[("a.yaml", yaml)],
    );
}

#[test]
fn includes_are_found_from_the_file_being_read() {
    let property = |value: &str| document(&format!("<xacro:property name='a' value='{value}'/>"));
    let (one, two) = (property("1"), property("2"));
    let outer = document(
        "<xacro:include filename='b.xacro'/><xacro:macro name='m'><link name='m${a}'/></xacro:macro>",
    );
    let files = [
        ("parts/a.xacro", one.as_str()),
        ("parts/b.xacro", &two),
        ("parts/outer.xml", &outer),
        ("parts/package.xml", "<package><name>kit</name></package>"),
    ];
    let cases = [
        (
            "<xacro:include filename='parts/outer.xml'/><xacro:m/>",
            "m2",
        ),
        (
            "<xacro:include filename='$(find kit)/a.xacro'/><link name='${a}'/>",
            "1",
        ),
        (
            "<xacro:include filename='parts/*.xacro'/><link name='${a}'/>",
            "2",
        ),
        (
            "<xacro:include filename='none.xacro' optional='true'/><link name='a'/>",
            "a",
        ),
        (
            "<xacro:include filename='parts/outer.xml' ns='n'/><xacro:property name='a' value='9'/><xacro:n.m/>",
            "m2",
        ),
    ];
    assert_links(&cases, &files);
}

#[test]
fn a_package_may_be_missing_only_where_nothing_needs_it() {
    let plugin = "<link name='a'/><gazebo><plugin file='$(find gone)/a.yaml'/></gazebo>";
    assert_warns(
        &open(&[("r.xacro", &document(plugin))]).unwrap(),
        "--package gone=DIR",
    );
    let mesh = "<link name='a'><visual><geometry><mesh filename='$(find gone)/a.stl'/></geometry></visual></link>";
    assert_eq!(link_with(mesh, &[("a.stl", STL)], &[]).unwrap(), "a");
    assert_refused(
        open(&[("r.xacro", &document(mesh))]),
        "the package \"gone\" is not found",
    );
}

#[test]
fn an_argument_replaces_its_default_and_an_unused_one_is_named() {
    let body = "<xacro:arg name='side' default='left'/><link name='$(arg side)'/>";
    assert_eq!(
        link_with(body, &[], &["side:=far right"]).unwrap(),
        "far right"
    );
    let folder = Folder::with(&[("r.xacro", &document(body))]);
    let loaded = folder.load_with(&["r.xacro"], |options| {
        drop(options.take_arguments(&["sid:=x"]))
    });
    assert_warns(&loaded.unwrap(), "did you mean \"side\"");
}

#[test]
fn an_error_points_at_the_file_that_has_it_and_at_the_calls() {
    for (fault, says) in [
        ("<link name='${nam}'/>", "no property \"nam\""),
        ("<link name=''/>", "has no name"),
    ] {
        let part = document(&format!(
            "<xacro:macro name='inner'>\n{fault}</xacro:macro>"
        ));
        let body = "<xacro:include filename='part.xacro'/>\n<xacro:macro name='outer'><xacro:inner/></xacro:macro>\n<xacro:outer/>";
        let error = link_with(body, &[("part.xacro", &part)], &[]).unwrap_err();
        assert!(
            error.path().ends_with("part.xacro") && error.line() == Some(3),
            "{error}"
        );
        let [cause, inner, outer] = error.cause().split(", in ").collect::<Vec<_>>()[..] else {
            panic!("{error}")
        };
        assert!(cause.contains(says), "{error}");
        assert!(
            inner.starts_with("<xacro:inner>") && inner.ends_with("r.xacro:3"),
            "{error}"
        );
        assert!(
            outer.starts_with("<xacro:outer>") && outer.ends_with("r.xacro:4"),
            "{error}"
        );
    }
}

#[test]
fn faults_and_bombs_are_refused_by_name() {
    let doubling: String = (1..=40)
        .map(|n| {
            format!(
                "<xacro:macro name='m{n}'><xacro:m{0}/><xacro:m{0}/></xacro:macro>",
                n - 1
            )
        })
        .collect();
    let lazy_chain: String = (0..2000)
        .map(|n| format!("<xacro:property name='p{n}' value='${{p{}}}'/>", n + 1))
        .collect();
    let cases = [
        ("<link name='$(arg size)'/>", "size:=VALUE"),
        ("<link name=\"${__import__('os')}\"/>", "__import__"),
        ("<link name=\"${''.__class__}\"/>", "__class__"),
        ("<link name=\"${xacro.fatal('six or', 7)}\"/>", "six or 7"),
        ("<link name='${1 / 0}'/>", "divides by zero"),
        ("<link name='${1 +}'/>", "needs a value"),
        ("<xacro:if value='maybe'/>", "\"maybe\""),
        ("<xacro:include filename='gone.xacro'/>", "gone.xacro"),
        (
            "<xacro:include filename='$(find gone)/a.xacro'/>",
            "--package gone=DIR",
        ),
        ("<xacro:include filename='r.xacro'/>", "includes itself"),
        (
            "<xacro:macro name='m' params='tyre'/><xacro:m/>",
            "lacks the parameter \"tyre\"",
        ),
        (
            "<xacro:macro name='m'/><xacro:m tyre='1'/>",
            "no parameter \"tyre\"",
        ),
        (
            "<xacro:property name='a' value='${a}'/><link name='${a}'/>",
            "\"a\" depends on itself",
        ),
        (
            "<xacro:macro name='spiral'><xacro:spiral/></xacro:macro><xacro:spiral/>",
            "in depth, in <xacro:spiral>",
        ),
        (
            "<xacro:macro name='m'><a><xacro:m/></a></xacro:macro><xacro:m/>",
            "in depth",
        ),
        (
            "<link name='${(lambda f: f(f))(lambda f: f(f))}'/>",
            "in depth",
        ),
        (
            "<link name='${(lambda f: f(f))(lambda f: max([f], key=f))}'/>",
            "in depth",
        ),
        (&format!("{lazy_chain}<link name='${{p0}}'/>"), "in depth"),
        (
            &format!("<link name='${{{}1}}'/>", "(".repeat(100)),
            "50 levels",
        ),
        (
            &format!("<xacro:macro name='m0'/>{doubling}<xacro:m40/>"),
            "exceeds the limit",
        ),
        ("<link name='${10**10**10}'/>", "too large"),
        ("<link name=\"${'a' * 10**12}\"/>", "128 MiB"),
        ("<link name='${len(range(10**12))}'/>", "128 MiB"),
        (
            "<link name='${[0 for a in range(9999) for b in range(9999) if 0]}'/>",
            "exceeds the limit",
        ),
    ];
    for (body, says) in cases {
        let error = link_with(body, &[], &[]).expect_err(says).to_string();
        assert!(error.contains(says), "{error} does not say {says}");
    }
}

#[test]
fn a_urdf_with_idle_xacro_opens_even_if_that_cannot_be_expanded() {
    let idle = edit(URDF, "</robot>", "<gazebo><xacro:plugin/></gazebo></robot>");
    assert_warns(&open(&[("r.urdf", &idle)]).unwrap(), "read as plain URDF");
    assert_refused(open(&[("r.xacro", &idle)]), "no xacro macro \"plugin\"");
}
