// Bench measures leash against its peers. Run it through the Makefile:
//
//	make bench    times the same scripts in leash, bash under bubblewrap, just-bash and bashkit
//	make stress   measures the time and memory that scripts which exhaust a limit take
//
// A miss is marked in the table. It is not a failure, since timings depend on the machine.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
)

func main() {
	b := &bench{}
	stress := flag.Bool("stress", false, "run the exhaustion cases instead")
	flag.StringVar(&b.only, "only", "", "run only the rows whose name contains this")
	flag.StringVar(&b.leash, "leash", "./leash", "the binary to measure")
	flag.StringVar(&b.peers, "peers", ".cache/peers", "where npm installed the peers")
	flag.Parse()
	log.SetFlags(0)
	var err error
	b.dir, err = os.MkdirTemp("", "leash-bench")
	if err != nil {
		log.Fatal(err)
	}
	// Servers keep their default state and log, but not among the user's own.
	if err := os.Setenv("XDG_STATE_HOME", filepath.Join(b.dir, "states")); err != nil {
		log.Fatal(err)
	}
	b.leash, err = filepath.Abs(b.leash)
	if err == nil && *stress {
		err = b.stress()
	} else if err == nil {
		err = b.compare()
	}
	err = errors.Join(err, os.RemoveAll(b.dir))
	if err != nil {
		log.Fatal(err)
	}
}

type bench struct {
	leash, peers, dir, only string
}

func (b *bench) selected(name string) bool { return strings.Contains(name, b.only) }

func (b *bench) write(name, content string) (string, error) {
	name = filepath.Join(b.dir, name)
	return name, errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o644))
}

func header(titles ...string) {
	fmt.Println()
	row(titles...)
	fmt.Println(strings.Repeat("|---", len(titles)) + "|")
}

func row(cells ...string) {
	for _, cell := range cells {
		fmt.Print("| ", strings.ReplaceAll(cell, "|", `\|`), " ")
	}
	fmt.Println("|")
}

// against shows a figure with its limit, and marks a miss.
func against(value, limit float64) string {
	text := fmt.Sprintf("%.3g (≤ %.3g)", value, limit)
	if value > limit {
		return "**" + text + " missed**"
	}
	return text
}
