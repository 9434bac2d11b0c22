package conformance

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/leash/leash/internal/dev/cases"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the seed of the first generated script")
	scripts   = flag.Uint64("scripts", 60, "how many scripts to generate")
)

// TestGeneratedScripts compares the shell with real bash on random scripts.
func TestGeneratedScripts(t *testing.T) {
	if !cases.HaveOracle() {
		t.Skip("needs bash 5.2 and bubblewrap")
	}
	t.Parallel()
	for seed := *firstSeed; seed < *firstSeed+*scripts; seed++ {
		lines := generate(seed)
		if difference(t, lines) == "" {
			continue
		}
		for i := len(lines) - 1; i >= 0; i-- {
			if fewer := append(lines[:i:i], lines[i+1:]...); difference(t, fewer) != "" {
				lines = fewer
			}
		}
		t.Errorf("seed %d:\n%s\n%s", seed, strings.Join(lines, "\n"), difference(t, lines))
	}
}

func difference(t *testing.T, lines []string) string {
	script := prelude + strings.Join(lines, "\n") + "\n:"
	want, wantErr, err := cases.Oracle(script)
	if err != nil {
		t.Fatal(err)
	}
	got, gotErr := runLeash(t, script)
	if got == want {
		return ""
	}
	same := 0
	for line := range strings.Lines(want.Stdout) {
		if !strings.HasPrefix(got.Stdout[same:], line) {
			break
		}
		same += len(line)
	}
	return fmt.Sprintf("after %d bytes\nbash:  %.100q, status %d, %.100q\nleash: %.100q, status %d, %.100q",
		same, want.Stdout[same:], want.Status, wantErr, got.Stdout[same:], got.Status, gotErr)
}

const prelude = `shopt -s extglob; cd config
p() { printf '<%s>' "$@"; echo " $#"; }
f() { echo f; }; g() { return 2; }
s='a b  c' t='x.tar.gz' e= n=3 w='*.ini' d=':p::q: r ' a=(one 'two 2' '' [5]=five) z=()
declare -A m=([k]=v ['a b']='1 2'); set -- 1 'p q' ''
`

// shellGrammar gives the alternatives of each «symbol», separated by ¦. The first is
// the simplest, and is taken once a script is deep enough.
var shellGrammar = map[string]string{
	"line":   `«list»¦«list»; echo "=$?"¦p «word» «word»¦p «word»¦«setting»¦«function»() { local «scalar»=«word»; «flat»; «end»; }¦declare -p «scalar» a m`,
	"list":   `«command»¦«command»; «list»¦«command» && «command»¦«command» || «command»¦«command» && «command» || «command»¦! «simple»`,
	"flat":   `«simple»¦«simple»; «flat»¦«simple» && «simple»¦«simple» || «simple»`,
	"end":    `:¦return¦return «digit»¦false¦shift`,
	"simple": `p «word»¦p «word» «word»¦«assign»¦«assign»¦true¦false¦[[ «test» ]]¦((«arith»))¦[ "«param»" «compare» «quoted» ]¦printf '«format»\n' «word» «word»¦echo «word»¦«read»`,
	"command": `«simple»¦«simple»¦«simple»¦«function» «word»¦{ «list»; }¦( «list» )¦( «list»; exit «digit» )¦if «list»; then «list»; else «list»; fi¦` +
		`for i in «word» «word»; do «list»; «jump»; done¦for ((j = 0; j < 2; j++)); do «flat»; «jump»; done¦` +
		`case «word» in «pattern») «list» «fall» «pattern»|«pattern») «simple» ;; *) «simple» ;; esac¦` +
		`{ «list»; } | while read -r l; do p "$l"; done¦{ «list»; } > ../out; p "$(< ../out)"¦eval 'p «param»'¦«scalar»=«word» «function»¦` +
		`{ «list»; } 2>/dev/null¦{ { «flat»; } & wait $!; }`,
	"jump":     `:¦break¦continue¦«simple» || break`,
	"fall":     `;;¦;&¦;;&`,
	"function": `f¦g`,
	"setting":  `unset IFS¦IFS=:¦IFS=': '¦IFS=¦set -e¦set +e¦set -u¦set -f¦set -o pipefail¦shopt -s nullglob¦set -- «word» «word»¦shift¦trap 'echo ERR' ERR¦trap 'echo "EXIT $?"' EXIT`,
	"assign": `«scalar»=«word»¦«scalar»+=«word»¦n=$((«arith»))¦a=(«word» «word»)¦a+=(«word»)¦a[«index»]=«word»¦m[«key»]=«word»¦m[«key»]+=«word»¦` +
		`unset «scalar»¦unset 'a[«index»]'¦declare «scalar»=«word»¦printf -v «scalar» %s «word»`,
	"read":    `read s t <<< «quoted»¦read -r e <<< «quoted»¦read -ra a <<< «quoted»¦IFS=: read s t e <<< «quoted»¦mapfile -t a <<< «quoted»`,
	"scalar":  `s¦t¦e¦u¦d`,
	"name":    `s¦t¦e¦u¦d¦w¦n¦1¦2¦a¦a[«index»]¦m[«key»]¦@¦*¦a[@]¦a[*]¦z[@]¦m[@]`,
	"index":   `0¦1¦2¦5¦1+1`,
	"key":     `k¦"a b"¦j¦'x.y'`,
	"digit":   `0¦1¦2¦3`,
	"length":  `1¦2¦9`,
	"offset":  `0¦1¦2¦7¦ -1¦ -3`,
	"word":    `«piece»¦«piece»¦«piece»«piece»¦«piece»«piece»«piece»`,
	"piece":   `«text»¦«param»¦«param»¦«quoted»¦«quoted»¦'«text» *'¦''¦\*¦$'\t'¦$((«arith»))¦$(«flat»)¦{b,«text»}¦{1..2}¦*`,
	"quoted":  `"«param»"¦"«param»"¦"«text» «param»"¦"«param»${«scalar»}"¦""¦"$(echo «word»)"`,
	"text":    `a¦b¦x.¦:¦é¦1¦-¦app`,
	"operand": `«text»¦«text» «text»¦«param»¦«quoted»¦`,
	"param": `${«name»}¦${«name»}¦${«name»}¦${#«name»}¦${«name»«default»«operand»}¦${«name»«trim»«pattern»}¦${«name»«replace»«pattern»/«operand»}¦` +
		`${«name»:«offset»}¦${«name»:«offset»:«length»}¦${«name»«transform»}¦${«scalar»:=«text»}¦${!a[@]}¦$#`,
	"default":   `:-¦-¦:+¦+`,
	"trim":      `#¦##¦%¦%%`,
	"replace":   `/¦//¦/#¦/%`,
	"transform": `^¦^^¦,,¦@Q`,
	"pattern":   `«glob»¦«glob»«glob»¦«glob»«glob»«glob»`,
	"glob":      `a¦*¦*¦?¦.¦\ ¦[a-p]¦[!a]¦[[:digit:]]¦"$t"¦$w¦'*'¦@(a|x|one)¦+([a-z])`,
	"test": `-n «word»¦-z «word»¦«word» == «pattern»¦«word» != «pattern»¦«quoted» < «quoted»¦«quoted» =~ «regex»¦n «order» «digit»¦-v «scalar»¦-e «word»¦` +
		`! ( «test» )¦«test» && «test»¦«test» || «test»`,
	"regex":    `^a¦([a-z]+)\.(.*)¦[[:space:]]+b¦^$¦(a|b)*c$¦"."`,
	"compare":  `=¦!=`,
	"order":    `-eq¦-lt¦-ge`,
	"format":   `%s¦[%5s]¦%-4s|%s¦%.2s¦%q¦%b`,
	"arith":    `«number»¦«arith» «operator» «arith»¦«arith» «operator» «arith»¦(«arith»)¦«arith» ? «arith» : «arith»¦- «number»¦!«number»¦n++¦(n «update» «arith»)`,
	"number":   `2¦0¦7¦n¦$n¦0x1f¦010¦$#¦${#s}`,
	"operator": `+¦-¦*¦/¦%¦<¦==¦&&¦||¦&¦^¦>>¦,`,
	"update":   `=¦+=¦*=`,
}

var symbol = regexp.MustCompile(`«\w+»`)

// generate returns the lines of the script for a seed.
func generate(seed uint64) (lines []string) {
	const length, deepest = 12, 9
	random := rand.New(rand.NewPCG(seed, 0))
	var expand func(text string, depth int) string
	expand = func(text string, depth int) string {
		return symbol.ReplaceAllStringFunc(text, func(name string) string {
			rule := shellGrammar[strings.Trim(name, "«»")]
			choices := strings.Split(rule, "¦")
			if depth > deepest && symbol.MatchString(rule) {
				choices = choices[:1]
			}
			return expand(choices[random.IntN(len(choices))], depth+1)
		})
	}
	for range length {
		lines = append(lines, expand("«line»", 0))
	}
	return lines
}
