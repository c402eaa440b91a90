package stress

import (
	"flag"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/swiftrt/swiftrt/alloc"
	"github.com/swiftrt/swiftrt/internal/testutil"
)

var (
	seed = flag.Uint64("seed", 1, "the seed of the first round; each later round adds one")
	soak = flag.Duration("soak", 0, "run for this long, and fail unless memory stays flat")
)

func TestModel(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var total tally
	next := *seed
	play := func() {
		playRound(next, &total)
		if failures := takeFailures(); failures != "" {
			t.Fatalf("repeat with -seed=%d\n%s", next, failures)
		}
		next++
	}
	// Every pairing of a mode and a crew is played, however slow the build.
	for start := time.Now(); next-*seed < uint64(len(modes)*len(crews)) || !testing.Short() && time.Since(start) < 2*time.Second; {
		play()
	}
	if *soak > 0 {
		var heap, held, mapped []int64
		for start := time.Now(); len(heap) < samples; {
			for play(); time.Since(start) < *soak/samples*time.Duration(len(heap)+1); {
				play()
			}
			stats := alloc.ReadStats()
			heap, held, mapped = append(heap, testutil.HeapInUse()), append(held, stats.Held), append(mapped, stats.Mapped)
		}
		wantFlat(t, "Go heap", heap, 256<<10)
		wantFlat(t, "off-heap memory held", held, 12<<20)     // what the allocator may keep back
		wantFlat(t, "off-heap memory mapped", mapped, 40<<20) // one more segment, with its records
	}
	t.Logf("%d rounds, %d operations, %d objects modelled, %d audits, %d panics, %d Goexits, %d deinit errors",
		next-*seed, total.steps, total.objects, total.audits, total.panics, total.exits, total.errors)
	if total.panics == 0 || total.exits == 0 || total.errors == 0 {
		t.Error("a kind of fault was never injected")
	}
}

const samples = 20

// wantFlat compares the last quarter of the samples with the second, since caches
// fill during the first. It takes the least of each, which only a leak raises.
func wantFlat(t *testing.T, what string, bytes []int64, slack int64) {
	early, late := slices.Min(bytes[samples/4:samples/2]), slices.Min(bytes[samples-samples/4:])
	t.Logf("%s: %d KiB early, %d KiB late, %d KiB at most", what, early>>10, late>>10, slices.Max(bytes)>>10)
	if late > early+slack {
		t.Errorf("%s grew: %d", what, bytes)
	}
}
