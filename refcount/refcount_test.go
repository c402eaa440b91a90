package refcount

import (
	"errors"
	"math"
	"runtime"
	"testing"

	"go.uber.org/atomic"

	"github.com/swiftrt/swiftrt/internal/testutil"
)

func TestBitsString(t *testing.T) {
	for bits, want := range map[Bits]string{
		Initial:            "0x0000000000000003 [strong=1 unowned=1]",
		0x400000007:        "0x0000000400000007 [strong=3 unowned=3]",
		0x300000003:        "0x0000000300000003 [deiniting strong=1 unowned=1]",
		0x7ffffffe00000003: "0x7ffffffe00000003 [strong=1073741824 unowned=1]",
		Immortal:           "0x80000004ffffffff [immortal]",
		forwarded:          "0xc000000000000000 [in side table]",
	} {
		if got := bits.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestCountsMisuse(t *testing.T) {
	var c Counts
	c.Retain()
	if c.Release() || !c.Release() {
		t.Fatal("the second of two releases must be the last")
	}
	testutil.WantPanic(t, c.Retain, ErrDeiniting)
	testutil.WantPanic(t, func() { c.Release() }, ErrOverRelease)
	if c.TryRetain() || c.Bits() != Initial|deiniting {
		t.Errorf("a dead count changed to %v", c.Bits())
	}

	var full Counts
	full.word.Add((MaxStrong - 1) * StrongOne)
	testutil.WantPanic(t, full.Retain, ErrOverflow, "retained too many times")
	testutil.WantPanic(t, func() { full.TryRetain() }, ErrOverflow)
	if got := full.Bits().Strong(); got != MaxStrong {
		t.Errorf("after overflow the count is %d", got)
	}
}

func TestCountsTryRetainAgainstLastRelease(t *testing.T) {
	testutil.EachProcs(t, func(t *testing.T) {
		counts, deinits := make([]Counts, testutil.Scale(200_000)), atomic.NewInt64(0)
		release := func(c *Counts) {
			if c.Release() {
				deinits.Inc()
			}
		}
		borrow := func() {
			for i := range counts {
				if c := &counts[i]; c.TryRetain() {
					if c.Bits().IsDeiniting() {
						t.Error("retained a deiniting count")
					}
					release(c)
				}
			}
		}
		testutil.Together(borrow, borrow, func() {
			for i := range counts {
				release(&counts[i])
			}
		})
		if deinits.Load() != int64(len(counts)) {
			t.Errorf("%d deinits of %d", deinits.Load(), len(counts))
		}
	})
}

func newTable() *SideTable { return new(SideTable) }

func live() *Inline {
	c := new(Inline)
	c.Start(Initial)
	return c
}

func wantError(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("error = %v, want %v", err, want)
	}
}

// The retain lands after the word is copied, and before it is marked.
func TestForwardingCopiesAgain(t *testing.T) {
	c := live()
	side, err := c.FormWeak(func() *SideTable {
		c.word.Add(StrongOne)
		return newTable()
	})
	wantError(t, err, nil)
	if got := side.Snapshot(); got.Bits.Strong() != 2 || got.Weak != 2 {
		t.Errorf("the table holds %v", got)
	}
}

func TestAddOnForwardedWordIsTakenBack(t *testing.T) {
	c := live()
	_, err := c.FormWeak(newTable)
	wantError(t, err, nil)
	for _, delta := range []int64{StrongOne, -StrongOne} {
		after := c.word.Add(delta)
		if after >= 0 || c.Bits() != Initial || c.word.Settle(delta, after) || c.word.load() != forwarded {
			t.Errorf("adding %d gave %x, and left %v", delta, after, c.word.load())
		}
	}
}

// A second former that finds the table installed must not use it before the mark.
func TestSecondFormerWaitsForTheMark(t *testing.T) {
	c, side := live(), newTable()
	side.start(Initial)
	c.side.Store(side)
	var formed atomic.Bool
	testutil.Together(func() {
		_, err := c.FormWeak(newTable)
		wantError(t, err, nil)
		formed.Store(true)
	}, func() {
		for range 1000 {
			runtime.Gosched()
		}
		if formed.Load() {
			t.Error("formed a weak reference before the word was forwarded")
		}
		c.forward(side, Initial)
	})
}

func TestTryRetainFailsBetweenLastAddAndSettle(t *testing.T) {
	c := live()
	after := c.word.Add(-StrongOne)
	if c.word.TryRetain() {
		t.Fatal("revived")
	}
	testutil.Together(
		func() { wantError(t, c.TryRetain(), ErrDeiniting) },
		func() {
			if !c.word.Settle(-StrongOne, after) {
				t.Error("not the last release")
			}
		})
}

func TestFaultsChangeNothing(t *testing.T) {
	c := live()
	side, _ := c.FormWeak(newTable)
	wantError(t, side.ReleaseWeak(), nil)
	before := c.Snapshot()

	_, err := c.Release(2)
	wantError(t, err, ErrOverRelease)
	_, err = c.ReleaseUnowned(2)
	wantError(t, err, ErrOverRelease)
	wantError(t, c.Retain(math.MaxInt), ErrOverflow)
	wantError(t, c.RetainUnowned(MaxUnowned), ErrOverflow)
	wantError(t, side.ReleaseWeak(), ErrOverRelease)
	if after := c.Snapshot(); after != before {
		t.Errorf("%v became %v", before, after)
	}

	side.weak.n = math.MaxUint32
	_, err = side.RetainWeak()
	wantError(t, err, ErrOverflow)
	if got := side.Snapshot().Weak; got != math.MaxUint32 {
		t.Errorf("weak count = %d", got)
	}
}
