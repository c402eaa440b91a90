package bench_test

import (
	"fmt"
	"testing"

	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/property"
)

func BenchmarkInspect(b *testing.B) {
	b.Run("Check-AllocRelease", func(b *testing.B) {
		inspect.Check(b)
		allocRelease(b.N)
	})
	b.Run("Check-RetainRelease", func(b *testing.B) {
		inspect.Check(b)
		BenchmarkRetainRelease(b)
	})
	stop, err := inspect.StartProfile(inspect.Rates{})
	if err != nil {
		b.Fatal(err)
	}
	defer stop()
	b.Run("Profile-AllocRelease", BenchmarkAllocRelease)
	b.Run("Profile-SlowAlloc64", BenchmarkSlowAlloc64)
}

func BenchmarkReportLeaks(b *testing.B) {
	stop, err := inspect.ReportLeaks(0, nil)
	if err != nil {
		b.Fatal(err)
	}
	defer stop()
	allocRelease(b.N)
}

// A shortTest is a test that ends when its cleanup is called.
type shortTest struct {
	*testing.B
	cleanup func()
}

func (t *shortTest) Cleanup(f func()) { t.cleanup = f }

// BenchmarkInspectGrowth times whole runs, each of which should take ten times the one before.
func BenchmarkInspectGrowth(b *testing.B) {
	type list = cow.Array[heapobject.Ref[int]]
	runs := []struct {
		name string
		run  func(b *testing.B, n int)
	}{
		{"Checks", func(b *testing.B, n int) { // each adds to a static
			registry := property.Static(func() (empty list) { return empty })
			for range n {
				t := &shortTest{B: b}
				inspect.Check(t)
				registry.Modify(func(l *list) { l.Append(heapobject.New(0)) })
				t.cleanup()
			}
		}},
		{"Watchers", func(_ *testing.B, n int) {
			r := heapobject.New(0)
			defer r.Release()
			for range n {
				defer inspect.Watch(r, func(inspect.Event) {}).Stop()
				defer inspect.WatchNew[int](func(inspect.Event) {})()
			}
		}},
	}
	for _, r := range runs {
		for _, n := range []int{100, 1000, 10_000} {
			b.Run(fmt.Sprint(r.name, "-", n), func(b *testing.B) {
				for b.Loop() {
					r.run(b, n)
				}
			})
		}
	}
}
