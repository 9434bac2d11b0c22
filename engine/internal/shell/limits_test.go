package shell

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/leash/leash/engine/internal/proc"
)

func expectUsable(t *testing.T, s *sandbox) {
	t.Helper()
	if r := s.run("echo $(echo ok) | cat"); r.stdout != "ok\n" || r.status != 0 || r.leaked {
		t.Errorf("the next script gave %+v", r)
	}
}

func TestLimitsStopTheScript(t *testing.T) {
	const memory, depth, processes = "max_memory_bytes", "nesting depth", "max_processes"
	const big = "x=a; for i in {1..20}; do x=$x$x; done; "
	for script, limit := range map[string]string{
		`x=a; while :; do x=$x$x; done`:                                           memory,
		`x=a; while :; do x+=$x; done`:                                            memory,
		`a=(1); while :; do a+=("${a[@]}"); done`:                                 memory,
		`declare -A m; while :; do m[$((i++))]=; done`:                            memory,
		`set -- a; while :; do set -- "$@" "$@"; done`:                            memory,
		`: {1..999999999}`:                                                        memory,
		`: ` + strings.Repeat("{a,b}", 40):                                        memory,
		`: ` + strings.Repeat("{,}", 40):                                          memory,
		`printf '%999999999s'`:                                                    memory,
		`printf '%.999999999f' 1`:                                                 memory,
		`printf '%.999999999d' 1`:                                                 memory,
		`[[ a =~ ((a{1000}){1000}){3} ]]`:                                         memory,
		big + `[[ $x =~ ^((a)|b)*$ ]]`:                                            memory,
		`read x < /dev/zero`:                                                      memory,
		`mapfile a < /dev/zero`:                                                   memory,
		`: $(< /dev/zero)`:                                                        memory,
		`. /dev/zero`:                                                             memory,
		big + `: $(while :; do echo $x; done)`:                                    memory,
		big + `: ${x//a/$x}`:                                                      memory,
		big + `: ${x//a/ } ${x//a/a }`:                                            memory,
		big + `eval "${x//a/:;}"`:                                                 memory,
		big + `IFS=$x; a=({1..99}); : "${a[@]/#/$x}"`:                             memory,
		big + `while :; do eval "f$((i++))() { :; } #$x"; done`:                   memory,
		big + `while :; do alias a$((i++))=$x; done`:                              memory,
		big + `f() { local y=$x; f; }; f`:                                         memory,
		big + `f() { f "$x$x"; }; f`:                                              memory,
		big + `coproc cat; while :; do y=$x$i; : <(read -u ${COPROC[0]}); done`:   memory,
		big + `coproc cat; while :; do (y=$x$i; : <(read -u ${COPROC[0]})); done`: memory,
		big + `coproc cat; f() { : <(read -u ${COPROC[0]}); }; while :; do f "$x."; done`: memory,
		`x=\'; while :; do x=${x@Q}; done`:                                                memory,
		`f() { f; }; f`:                                                                   depth,
		`x='eval "$x"'; eval "$x"`:                                                        depth,
		`echo '. ./s' > s; . ./s`:                                                         depth,
		`trap 'kill -USR1 $$' USR1; kill -USR1 $$`:                                        depth,
		`x=x; : $((x))`:                                                                   depth,
		`x='a[x]'; ((x))`:                                                                 depth,
		`declare -n r='a[$r]'; : $r`:                                                      depth,
		`x='a[${!x}]'; : ${!x}`:                                                           depth,
		`x='${x@P}'; : ${x@P}`:                                                            depth,
		`export x='bash -c "$x"'; bash -c "$x"`:                                           depth,
		`printf -v x '! %.0s' {1..30000}; test $x a`:                                      depth,
		`printf -v x 'command %.0s' {1..30000}; $x :`:                                     depth,
		": " + strings.Repeat("$(", 100000):                                               depth,
		": " + strings.Repeat("${x:-", 100000):                                            depth,
		": $((" + strings.Repeat("-", 100000) + "1))":                                     depth,
		": $((" + strings.Repeat("1**", 100000) + "1))":                                   depth,
		": " + strings.Repeat("{a,", 5000) + strings.Repeat("}", 5000):                    depth,
		strings.Repeat("( ", 100000):                                                      depth,
		strings.Repeat("{ ", 100000):                                                      depth,
		strings.Repeat("while ", 20000):                                                   depth,
		strings.Repeat("f() ", 20000):                                                     depth,
		"[[ " + strings.Repeat("! ", 100000):                                              depth,
		`f() { (f); }; f`:                                                                 processes,
		`f() { : $(f); }; f`:                                                              processes,
		`f() { f | f & wait; }; f`:                                                        "max_",
	} {
		t.Run(script[:min(len(script), 80)], func(t *testing.T) {
			s := newSandbox(t)
			if limit == memory {
				s.memory = 16 << 20
			}
			r := s.run(script)
			if e, ok := errors.AsType[*proc.LimitError](r.stopped); !ok || !strings.Contains(e.Message, limit) {
				t.Errorf("stopped by %v, want %s; stderr %.200q", r.stopped, limit, r.stderr)
			}
			expectUsable(t, s)
		})
	}
}

func TestCancellationStopsTheScript(t *testing.T) {
	const long = "printf -v x 'a%.0s' {1..30000}; "
	for _, script := range []string{
		`while :; do :; done`,
		`for ((;;)); do ((1)); done`,
		`trap 'while :; do :; done' EXIT`,
		`trap '' TERM INT; f() { local x; while :; do :; done; }; f > /dev/null`,
		`coproc cat; read -u ${COPROC[0]}`,
		`trap : USR1; coproc cat; read -u ${COPROC[0]}`,
		`while :; do :; done & wait`,
		`: $(while :; do :; done)`,
		`for i in {1..60}; do declare v$i=v$((i+1))+v$((i+1)); done; : $((v1))`,
		`[[ $x == *!(*!(*!(b)))c ]]`,
		`while :; do [[ $x =~ (a*)*(a|aa){200}b ]]; done`,
		`r='^(a*)*\1b'; while :; do [[ ${x}cb =~ $r ]]; done 2>&-`,
		`while :; do : ${x//${x//a/?}b}; done`,
	} {
		t.Run(script, func(t *testing.T) {
			s := newSandbox(t)
			s.cancelWhenReady = true
			if r := s.run(long + ": ready; " + script); !errors.Is(r.stopped, context.Canceled) {
				t.Errorf("got %+v", r)
			}
			expectUsable(t, s)
		})
	}
}

func TestLargeButFiniteScriptsRun(t *testing.T) {
	for script, want := range map[string]string{
		strings.Repeat(": && ", 20000) + "echo done":                                               "done",
		"echo $((" + strings.Repeat("1+", 100000) + "1))":                                          "100001",
		"if false; then :; " + strings.Repeat("elif false; then :; ", 5000) + "else echo last; fi": "last",
		"[[ " + strings.Repeat("a && ", 20000) + "a ]]; echo $?":                                   "0",
		`f() { if (($1)); then f $(($1-1)); else echo bottom; fi; }; f 5000`:                       "bottom",
		`a[999999999999]=1; echo ${!a[@]}`:                                                         "999999999999",
		`printf -v x 'a%.0s' {1..5000}; [[ $x == *a*a*a*a*a*a*a*a*b ]]; echo $?`:                   "1",
		`for i in {1..200}; do : & done; wait; echo done`:                                          "done",
		`shopt -s expand_aliases; alias a='b ' b='a '` + "\na 2>&-; echo $?":                       "127",
	} {
		if r := newSandbox(t).run(script); r.stdout != want+"\n" || r.stopped != nil || r.leaked {
			t.Errorf("%.80s: got %+v", script, r)
		}
	}
}

func TestMemoryIsReturned(t *testing.T) {
	s := newSandbox(t)
	s.memory = 2 << 20
	r := s.run(`printf -v big '%20000s'
		f() { local l=$big; set -- "$big"; }
		for ((i = 0; i < 300; i++)); do
			f "$big"; x=$(echo "$big"); a=("$big"); a[1]=$big; unset 'a[0]'; y=$big :
			eval "g() { :; } #$big"; alias b="$big"; trap ": $big" USR1; read -r z <<< "$big"
			: & x+=1; a+=(3); wait; (x+=1; a+=(2)); : <(:); : "${big// /ab}"; bash -c :
		done; echo $i`)
	if r.stdout != "300\n" || r.stopped != nil {
		t.Errorf("got %+v", r)
	}
}

func TestTooManyBackgroundJobs(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).run(`coproc cat; for i in {1..40}; do read -u ${COPROC[0]} & done`)
	if r.stopped == nil || !strings.Contains(r.stopped.Error(), "max_background_jobs") {
		t.Errorf("got %+v", r)
	}
}
