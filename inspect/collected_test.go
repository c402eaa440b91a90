package inspect_test

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
)

type lost struct{ Next heapobject.Ref[lost] }

func (*lost) Deinit() {}

//go:noinline
func loseObjects() {
	released := heapobject.New(lost{})
	released.Release()
	inspect.Keep(heapobject.New(lost{}))
	cycle := heapobject.New(lost{}) // @cycle
	cycle.Get().Next = cycle.Retain()
	cycle.Release()
}

func TestReportLeaks(t *testing.T) {
	leaks := make(chan inspect.Leak, 100)
	stop, err := inspect.ReportLeaks(1, func(l inspect.Leak) { leaks <- l })
	if err != nil {
		t.Fatal(err)
	}
	defer stop()
	for _, rate := range []int{1, -1} {
		if _, err := inspect.ReportLeaks(rate, nil); err == nil {
			t.Errorf("started another with the rate %d", rate)
		}
	}
	stopProfile, err := inspect.StartProfile(inspect.Rates{Objects: 1}) // which must not keep them
	if err != nil {
		t.Fatal(err)
	}
	defer stopProfile()

	held := heapobject.New(lost{})
	defer held.Release()
	for range 10 {
		loseObjects()
	}
	for found, idle := 0, 0; found < 10 || idle < 2; {
		runtime.GC()
		select {
		case l := <-leaks:
			wantBlame(t, l, "inspect_test.lost was collected with its Deinit never run\n  made at", "cycle")
			found++
		case <-time.After(5 * time.Millisecond):
			if idle++; idle > 1000 {
				t.Fatalf("%d leaks were reported", found)
			}
		}
	}
}

func ExampleReportLeaks() {
	leaks := make(chan inspect.Leak, 1)
	stop, err := inspect.ReportLeaks(1, func(l inspect.Leak) { leaks <- l })
	if err != nil {
		panic(err)
	}
	defer stop()

	heapobject.New("forgotten")
	runtime.GC()
	fmt.Println((<-leaks).Class)
	// Output: string
}
