package shell

import (
	"strings"
	"testing"
)

func expect(t *testing.T, s *sandbox, script, stdout string, status int) result {
	t.Helper()
	r := s.run(script)
	if r.stdout != stdout || r.status != status || r.stopped != nil || r.leaked {
		t.Errorf("%q: want %q and status %d, got %+v", script, stdout, status, r)
	}
	return r
}

func TestWhatLastsBetweenScripts(t *testing.T) {
	s := newSandbox(t)
	expect(t, s, `v=1; a=(x y); f() { local v=2; exit 3; }; alias l=ls; cd /; umask 077
		set -fu; trap 'echo bye' EXIT; exec 5>&1; f`, "bye\n", 3)
	expect(t, s, `echo $v ${a[1]} $PWD $-; type -t f; alias; umask; trap; echo >&5`,
		"1 y / hBc\nfunction\nalias l='ls'\n0077\n", 1)
	if dir := s.session.Dir(); dir != "/" {
		t.Errorf("the directory is %s", dir)
	}
}

func TestClonesAreIndependent(t *testing.T) {
	s := newSandbox(t)
	expect(t, s, `v=1; v+=1; a=(1); declare -A m=([k]=1); f() { echo 1; }`, "", 0)
	clone := *s
	clone.session = s.session.Clone()
	const change = `v+=$n; a+=($n); m[k]=$n; eval "f() { echo $n; }"`
	const show = `echo $v ${a[@]} ${m[k]} $(f)`
	expect(t, s, "n=2; "+change, "", 0)
	expect(t, &clone, show+"; n=3; "+change, "11 1 1 1\n", 0)
	expect(t, s, show, "112 1 2 2 2\n", 0)
	expect(t, &clone, show, "113 1 3 3 3\n", 0)
}

func TestAJobKeepsTheValuesItStartedWith(t *testing.T) {
	expect(t, newSandbox(t), `s=a; s+=b; a=(1); declare -A m=([k]=1)
		f() {
			local l=old
			coproc { read; s+=job; echo $s ${a[@]} ${m[k]} $l ${n-unset}; read; }
			s+=c; a[0]=2; m[k]=2; l=new; declare -g n=1
		}
		f; echo >&${COPROC[1]}; read line <&${COPROC[0]}; echo $line, $s`, "abjob 1 1 old unset, abc\n", 0)
}

func TestSyntaxErrorsNameTheirPlace(t *testing.T) {
	for script, message := range map[string]string{
		"echo ran\n  echo a; fi":           "line 2, column 11: syntax error near unexpected token `fi'",
		"echo ran\necho 'open\nmore":       "line 2, column 6: unexpected EOF while looking for matching `''",
		"echo ran\nif true; then\n:\n":     "line 4, column 1: syntax error: unexpected end of file (wanted `fi')",
		"echo ran\n: $(a |)":               "line 2, column 8: syntax error near unexpected token `)'",
		"echo ran\n[[ a b ]]":              "line 2, column 7: conditional binary operator expected",
		"echo ran\nwhile :; :; done":       "line 2, column 13: syntax error near unexpected token `done'",
		"echo ran\necho f(x)":              "line 2, column 7: syntax error near unexpected token `('",
		"echo ran\n: <<E\n$x\nE\n: && ; :": "line 5, column 3: syntax error: `&&` must be followed by a statement",
	} {
		if r := expect(t, newSandbox(t), script, "ran\n", 2); !strings.Contains(r.stderr, message) {
			t.Errorf("%q: got %q, want %q", script, r.stderr, message)
		}
	}
}

func TestScriptsAsPeopleSaveThem(t *testing.T) {
	const script = "x='a\nb'\nif true; then\n echo \"$x\" \\\n c # d\nfi\ncat <<E\ne\nE\necho f"
	const want = "a\nb c\ne\nf\n"
	crlf := strings.ReplaceAll(script, "\n", "\r\n")
	for _, text := range []string{script, crlf, crlf + "\r\n", "\ufeff" + script, "\ufeff" + crlf} {
		s := newSandbox(t)
		expect(t, s, text, want, 0)
		saved := "printf %b '" + strings.NewReplacer(`\`, `\\`, "'", `'\''`, "\r", `\r`, "\n", `\n`).Replace(text) + "' > s; "
		expect(t, s, saved+"bash s; . ./s; bash < s", want+want+want, 0)
	}
	expect(t, newSandbox(t), "echo a\r\necho 'b\r\n'\ncat <<E\r\nc\r\nE\r\n", "a\nb\r\n\nc\r\n", 0)
	expect(t, newSandbox(t), `eval $'x=a\r\n'; echo ${#x}`, "2\n", 0)
}

func TestTheGateSeesEveryText(t *testing.T) {
	const many = ":; :; :; :; :; :; :; :; :; echo ran"
	for script, want := range map[string]string{
		"echo first\n" + many:                                "",
		"echo first\n" + many + "\nfi":                       "",
		"echo first; : `" + many + "`":                       "",
		"echo first; : <<E\n$(" + many + ")\nE":              "",
		"echo first; eval '" + many + "'":                    "first\n",
		"echo '" + many + "' > s; . ./s":                     "",
		"bash -c '" + many + "'":                             "",
		"trap '" + many + "' EXIT; exit 126":                 "",
		"x='$(" + many + ")'; echo ${x@P}":                   "",
		"x='a[$(" + many + ")]'; echo $((x))":                "",
		"shopt -s expand_aliases; alias a='" + many + "'\na": "",
	} {
		s := newSandbox(t)
		s.gate.maxCommands = 8
		if r := expect(t, s, script, want, 126); r.stderr != "too many commands\n" {
			t.Errorf("%q: stderr %q", script, r.stderr)
		}
	}
}

func TestAHugeScriptIsRefusedBeforeItFillsTheMemory(t *testing.T) {
	for _, command := range []string{":\n", ":;"} {
		s := newSandbox(t)
		s.gate.maxCommands = 5000
		expect(t, s, strings.Repeat(command, 2<<20), "", 126)
	}
}

func TestTheGateScreensBuiltinsFunctionsAndRedirections(t *testing.T) {
	for _, script := range []string{
		`echo $w`, `f() { echo ran; }; f $w`, `builtin echo $w`, `command echo $w`, `echo ran > $w`, `echo ran &>> $w`, `echo ran >& $w`, `exec 3<> $w`,
	} {
		expect(t, newSandbox(t), "w=forbid; w+=den; "+script, "", 127)
	}
}

func TestAnImportedFunctionRunsNothingElse(t *testing.T) {
	s := newSandbox(t)
	s.session = NewSession([]string{"BASH_FUNC_f%%=() { echo f; }", "BASH_FUNC_g%%=() { :; }; echo ran"}, "/work")
	expect(t, s, "f; type -t g", "f\n", 1)
}

func TestWhatIsLackingSaysSo(t *testing.T) {
	for script, message := range map[string]string{
		`[[ a =~ a{40000} ]]`:     "too big",
		`shopt -s compat42`:       "compat42: changing this option is not supported",
		`: < /dev/tcp/example/80`: "no network",
		`ulimit -t 10`:            "policy sets the limits",
		`bash -r -c :`:            "-r: not supported",
	} {
		if r := newSandbox(t).run(script); r.status == 0 || !strings.Contains(r.stderr, message) {
			t.Errorf("%s: got %+v", script, r)
		}
	}
}

func TestIncomplete(t *testing.T) {
	for _, text := range []string{"if a; then", "a |\n", "echo 'a", "f() {\n", "cat <<E\nx\n", "echo a \\\n", "a=(1", "[[ a &&", ": $(", "f()"} {
		if !Incomplete(text) {
			t.Errorf("%q is taken as complete", text)
		}
	}
	for _, text := range []string{"", "a\n", "fi", "cat <<E\nE\n", "echo a \\\\\n", "a &", "# if"} {
		if Incomplete(text) {
			t.Errorf("%q is taken as incomplete", text)
		}
	}
}
