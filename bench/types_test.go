//go:build manytypes

// A thousand classes take most of a minute to compile, hence the build tag.

package bench_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/swiftrt/swiftrt/heapobject"
)

// Each digit is a distinct type, so three of them name a thousand classes.
type tagged[Prefix, Digit any] struct{ A, B int }

func oneLife[T any]() {
	r := heapobject.New(*new(T))
	r.Release()
}

func tenTypes[P any]() []func() {
	return []func(){
		oneLife[tagged[P, [0]bool]], oneLife[tagged[P, [1]bool]], oneLife[tagged[P, [2]bool]], oneLife[tagged[P, [3]bool]],
		oneLife[tagged[P, [4]bool]], oneLife[tagged[P, [5]bool]], oneLife[tagged[P, [6]bool]], oneLife[tagged[P, [7]bool]],
		oneLife[tagged[P, [8]bool]], oneLife[tagged[P, [9]bool]],
	}
}

func hundredTypes[P any]() []func() {
	return slices.Concat(tenTypes[[0]P](), tenTypes[[1]P](), tenTypes[[2]P](), tenTypes[[3]P](), tenTypes[[4]P](),
		tenTypes[[5]P](), tenTypes[[6]P](), tenTypes[[7]P](), tenTypes[[8]P](), tenTypes[[9]P]())
}

func BenchmarkTypes(b *testing.B) {
	lives := slices.Concat(hundredTypes[int8](), hundredTypes[int16](), hundredTypes[int32](), hundredTypes[int64](),
		hundredTypes[uint8](), hundredTypes[uint16](), hundredTypes[uint32](), hundredTypes[uint64](),
		hundredTypes[bool](), hundredTypes[string]())
	for _, n := range []int{1, 100, 1000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for left := b.N; left > 0; left -= n {
				for _, life := range lives[:min(n, left)] {
					life()
				}
			}
		})
	}
}
