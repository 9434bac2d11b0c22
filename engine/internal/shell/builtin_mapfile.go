package shell

import (
	"io"
	"strconv"

	"github.com/leash/leash/engine/internal/shell/parse"
	"github.com/leash/leash/engine/internal/shell/quote"
	"github.com/leash/leash/engine/internal/shell/vars"
	"github.com/leash/leash/internal/errno"
)

var mapfileNumbers = map[byte]string{'n': "line count", 's': "line count", 'O': "array origin", 'c': "callback quantum"}

func builtinMapfile(sh *shell, args []string) int {
	opts, args, ok := sh.parseOptions(args, "td:n:O:s:u:C:c:")
	if !ok {
		return 2
	}
	numbers := map[byte]int64{'c': 5000}
	for _, f := range opts {
		if what, numeric := mapfileNumbers[f.letter]; numeric {
			n, ok := parseInteger(f.value)
			numbers[f.letter] = n
			if !ok || n < 0 || (n == 0 && f.letter == 'c') {
				return sh.failf(1, "%s: invalid %s", f.value, what)
			}
		}
	}
	name := append(args, "MAPFILE")[0]
	r, ok := sh.newReader(opts)
	switch {
	case !ok:
		return 1
	case !parse.IsName(name):
		return sh.failf(1, "%v", identifierError(name))
	case sh.lookup(name).Has(vars.Assoc):
		return sh.failf(1, "%s: not an indexed array", name)
	case !sh.check(sh.assignElements(sh.resolve(name), nil, opts.has('O'))):
		return 1
	}
	return sh.mapRecords(r, sh.resolve(name), opts, numbers)
}

func (sh *shell) mapRecords(r reader, target ref, opts flags, numbers map[byte]int64) int {
	target.element, target.key.Index = true, numbers['O']
	mark, limit, quantum := sh.memory.Mark(), numbers['n'], numbers['c']
	for count := 1 - numbers['s']; limit == 0 || count <= limit; count++ {
		record, err := r.record()
		if err != nil && err != io.EOF {
			return sh.failf(1, "read error: %d: %s", r.fd, errno.Text(err))
		}
		if len(record) == 0 {
			break
		}
		if count > 0 {
			value := r.value(record, opts.has('t'))
			if opts.has('C') && count%quantum == 0 {
				sh.eval(opts.value('C')+" "+strconv.FormatInt(target.key.Index, 10)+" "+quote.Single(value), "mapfile", sh.line)
			}
			if !sh.check(sh.assign(target, value, false)) {
				return 1
			}
			target.key.Index++
		}
		sh.memory.Release(mark)
	}
	return 0
}
