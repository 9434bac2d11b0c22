package conformance

import "testing"

// Debian 12's gawk has no --csv, so these answers, which are those of gawk 5.4, are not among the recorded cases.
func TestAwkReadsCSV(t *testing.T) {
	t.Parallel()
	const fields = `{ printf "%d", NF; for (i = 1; i <= NF; i++) printf "<%s>", $i; print "" }`
	for _, c := range []struct{ input, program, want string }{
		{`a,"b,c","d""e",,\n\n""\n`, fields, "5<a><b,c><d\"e><><>\n0\n1<>\n"},
		{`"two\r\nlines",x\r\nlast,"y"`, fields, "2<two\nlines><x>\n2<last><y>\n"},
		{`a"b"c,"d"e", f\n`, fields, "3<a\"b\"c><d\"e>< f\n>\n"},
		{`"a,b",10\n`, `{ print; print ($2 > 9); $2 = 1; print }`, "\"a,b\",10\n1\na,b 1\n"},
		{`x\n`, `{ n = split("\"a,b\",c", p); print n, p[1], split("a:b", p, ":"), PROCINFO["CSV"]; $0 = "1,\"2\""; print $2 }`, "2 a,b 2 1\n2\n"},
	} {
		got, stderr := runLeash(t, "printf '"+c.input+"' | awk --csv '"+c.program+"'")
		if got.Stdout != c.want {
			t.Errorf("%s: got %q, want %q; stderr %q", c.input, got.Stdout, c.want, stderr)
		}
	}
}
