// Oracle replays recorded cases under real bash and the GNU tools and shows
// where they answer differently. With -record it writes their answers instead.
// With -native, leash's commands take the tools' place, as ordinary Go programs.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"

	"github.com/leash/leash/internal/dev/cases"
)

func main() {
	record := flag.Bool("record", false, "write the answers into the files")
	native := flag.String("native", "", "build leash's commands in this `folder`, and run those")
	flag.Parse()
	log.SetFlags(0)
	var arguments []string
	if *native != "" {
		if *record {
			log.Fatal("only the real tools' answers are recorded")
		}
		var err error
		arguments, err = buildNative(*native)
		if err != nil {
			log.Fatal(err)
		}
	}
	total, failed := 0, 0
	for _, file := range flag.Args() {
		list, err := cases.Load(file)
		if err != nil {
			log.Fatal(err)
		}
		for i, c := range list {
			got, stderr, err := cases.Oracle(c.Script, arguments...)
			if err != nil {
				log.Fatalf("%s: %s: %v", file, c.Name, err)
			}
			total++
			if *record {
				list[i].Want = &got
			} else if c.Want == nil || got != *c.Want {
				failed++
				fmt.Printf("#### %s: %s\n%s\nrecorded:\n%vgot:\n%vstderr: %q\n\n", file, c.Name, c.Script, c.Want, got, stderr)
			}
		}
		if *record {
			if err := cases.Save(file, list); err != nil {
				log.Fatal(err)
			}
		}
	}
	fmt.Printf("%d passed, %d failed\n", total-failed, failed)
	if failed > 0 || total == 0 {
		os.Exit(1)
	}
}
