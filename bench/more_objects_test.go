package bench_test

import (
	"testing"

	"github.com/swiftrt/swiftrt/heapobject"
)

// This is the row of more.swift that makes objects.

type chainLink struct {
	_     memory
	value int
	next  heapobject.Ref[chainLink]
}

func listLife() (ops int, sum int64) {
	for range million / 1000 {
		var head heapobject.Ref[chainLink]
		for i := range 1000 {
			head = heapobject.New(chainLink{value: i, next: head.Move()})
		}
		sum += int64(head.Get().next.Get().value)
		head.Release()
	}
	return million, sum
}

func BenchmarkListLife(b *testing.B) { timeProgram(b, listLife) }

func TestListLife(t *testing.T) { wantSwift(t, listLife, million, 998000) }
