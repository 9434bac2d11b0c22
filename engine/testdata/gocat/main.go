// Gocat is a user's module: it numbers the lines of a file or stdin as JSON, or misbehaves on request.
package main

import (
	"bufio"
	"fmt"
	"os"
	"time"
)

func check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(3)
	}
}

func main() {
	input := os.Stdin
	switch append(os.Args, "")[1] {
	case "":
	case "spin":
		fmt.Println("ready")
		for {
		}
	case "sleep":
		fmt.Println("ready")
		time.Sleep(time.Hour)
	case "grow":
		for all := [][]byte{}; ; {
			all = append(all, make([]byte, 1<<20))
		}
	case "files":
		check(os.MkdirAll("a/b", 0o755))
		check(os.WriteFile("a/b/f", []byte(os.Getenv("TEXT")), 0o644))
		check(os.Rename("a/b/f", "a/g"))
		check(os.Symlink("g", "a/link"))
		check(os.Truncate("a/link", 2))
		check(os.Chtimes("a/g", time.Unix(5, 0), time.Unix(5, 0)))
		check(os.Remove("a/b"))
		entries, err := os.ReadDir("a")
		check(err)
		fmt.Println(entries)
		return
	default:
		var err error
		input, err = os.Open(os.Args[1])
		check(err)
	}
	for n, lines := 1, bufio.NewScanner(input); lines.Scan(); n++ {
		fmt.Printf("{\"n\":%d,\"line\":%q}\n", n, lines.Text())
	}
}
