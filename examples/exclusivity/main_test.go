package main

import (
	"fmt"
	"regexp"
	"strings"
)

func Example() {
	var out strings.Builder
	run(&out)
	text := regexp.MustCompile(`0x[0-9a-f]+`).ReplaceAllString(out.String(), "ADDR")
	fmt.Print(regexp.MustCompile(`started at .*/`).ReplaceAllString(text, "started at "))
	// Output:
	// advance a local: 12
	// advance the step: Simultaneous accesses to ADDR, but modification requires exclusive access.
	// Previous access (a modification) started at main.go:51.
	// Current access (a read) started at main.go:18.
	// swiftrt: read of a variable of type property.Stored[int] while this goroutine's modification of it is open; use the pointer that the open access has, copy the value first, or end that access sooner
	// Ann pays Bob: 70
	// Ann pays Ann: Simultaneous accesses to ADDR, but modification requires exclusive access.
	// Previous access (a modification) started at main.go:26.
	// Current access (a modification) started at main.go:27.
	// swiftrt: modification of a variable of type main.account while this goroutine's modification of it is open; use the pointer that the open access has, copy the value first, or end that access sooner
	// accesses left open: 0
}
