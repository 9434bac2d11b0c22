// Flow resumes in the middle of functions in every way that Go has, and prints what it computed.
package main

import (
	"fmt"
	"runtime"
)

func deep(n int) int {
	var frame [16]int
	frame[n%16] = n
	if n == 0 {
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
	turn := 0
	for v := range values {
		fmt.Println(v, recovered(v%4), twoEntries(v%7))
		fmt.Print(repoint(&node{value: [5]int{1, 2, 3, 4, 5}}, &node{value: [5]int{5, 6, 7, 8, 9}}, turn))
		fmt.Print(shift(&[9]int{1, 2, 3, 4, 5, 6, 7, 8, 9}, turn), collect(v%3000).next.value)
		turn++
	}
}

type node struct {
	next  *node
	value [5]int
}

// repoint changes pointers in the frame through other pointers, between accesses by way of them.
//
//go:noinline
func repoint(p, q *node, pick int) int {
	local := p
	through := [...]**node{&p, &local}[pick%2]
	sum := p.value[0] + local.value[1]
	*through = q
	return 100*sum + p.value[2] + 10*local.value[4]
}

// shift copies and clears structures, where the source and the target overlap.
//
//go:noinline
func shift(values *[9]int, by int) [9]int {
	*(*[5]int)(values[by%5:]) = *(*[5]int)(values[2:])
	*(*[5]int)(values[by%3:]) = [5]int{}
	return *values
}

// collect leaves a large stack that is mostly unused, which the collector shrinks while frames are in use.
func collect(depth int) (list *node) {
	sum := deep(depth)
	for i := range 20_000 {
		list = (&node{next: list, value: [5]int{sum + i}})
		if i%100 == 0 {
			list.next = nil
		}
	}
	return list
}
