// Exclusivity shows a bug that Go lets through and Swift traps: a function that
// modifies a variable, and reads it again by another name.
package main

import (
	"fmt"
	"io"
	"os"

	"github.com/swiftrt/swiftrt/exclusivity"
	"github.com/swiftrt/swiftrt/property"
)

var step = property.Static(func() int { return 1 }) // var step = 1

// advanceTwice is meant to add two steps. If n is step itself, it adds three.
func advanceTwice(n *int) {
	*n += step.Get()
	*n += step.Get()
}

type account struct{ balance int }

// transfer checks plain Go variables, and so refuses a transfer to the same account.
func transfer(from, to *account, amount int) {
	defer exclusivity.Begin(from, exclusivity.Modify).End()
	defer exclusivity.Begin(to, exclusivity.Modify).End()
	from.balance, to.balance = from.balance-amount, to.balance+amount
}

func main() { run(os.Stdout) }

func run(w io.Writer) {
	try := func(title string, f func() any) {
		var result any
		defer func() {
			if trap := recover(); trap != nil {
				result = trap
			}
			_, _ = fmt.Fprintf(w, "%s: %v\n", title, result)
		}()
		result = f()
	}

	try("advance a local", func() any {
		position := 10
		advanceTwice(&position)
		return position
	})
	try("advance the step", func() any {
		step.Modify(advanceTwice)
		return step.Get()
	})

	ann, bob := &account{100}, &account{0}
	try("Ann pays Bob", func() any { transfer(ann, bob, 30); return ann.balance })
	try("Ann pays Ann", func() any { transfer(ann, ann, 30); return ann.balance })
	try("accesses left open", func() any { return len(exclusivity.Current().Open()) })
}
