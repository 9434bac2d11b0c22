// Flow resumes in the middle of functions in every way that Go has, and prints what it computed.
package main

import (
	"fmt"
	"runtime"
)

func deep(n int) int {
	var frame [16]int
	if frame[n%16] = n; n == 0 {
		return 0
	}
	return deep(n-1) + frame[n%16]
}

// loops grows the stack, collects garbage and switches goroutines inside nested loops.
func loops(values chan<- int) {
	defer close(values)
outer:
	for i := range 6 {
		for j := range 6 {
			switch {
			case i == 5:
				break outer
			case j > i:
				continue outer
			case j == 2:
				runtime.GC()
			}
			values <- deep(500*i + j)
		}
	}
}

func recovered(which int) (result string) {
	for range 2 {
		defer func() { result += fmt.Sprint(recover(), ";") }()
	}
	var missing *struct{ n int }
	for i := 0; ; i++ {
		switch which {
		case 0:
			missing.n++
		case 1:
			result += string("abc"[i])
		case 2:
			result += fmt.Sprint(6 / (2 - i))
		default:
			panic(i)
		}
	}
}

// twoEntries has a loop that cannot be rebuilt.
func twoEntries(n int) (steps int) {
	if n%2 == 0 {
		goto second
	}
first:
	steps += deep(n)
second:
	if n--; n > 0 {
		goto first
	}
	return steps
}

func main() {
	values := make(chan int)
	go loops(values)
	for v := range values {
		fmt.Println(v, recovered(v%4), twoEntries(v%7))
	}
}
