// Code generated from more_objects_test.go by go generate. DO NOT EDIT.

package bench_test

import (
	"testing"

	"github.com/swiftrt/swiftrt/heapobject"
)

type chainLinkRecycled struct {
	_     memoryRecycled
	value int
	next  heapobject.Ref[chainLinkRecycled]
}

func listLifeRecycled() (ops int, sum int64) {
	for range million / 1000 {
		var head heapobject.Ref[chainLinkRecycled]
		for i := range 1000 {
			head = heapobject.New(chainLinkRecycled{value: i, next: head.Move()})
		}
		sum += int64(head.Get().next.Get().value)
		head.Release()
	}
	return million, sum
}

func BenchmarkListLifeRecycled(b *testing.B) { timeProgram(b, listLifeRecycled) }

func TestListLifeRecycled(t *testing.T) { wantSwift(t, listLifeRecycled, million, 998000) }
