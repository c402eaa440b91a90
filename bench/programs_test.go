package bench_test

import (
	"testing"

	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/internal/race"
)

// A program is a port of one in swift/peer. It returns the number of its
// operations, and a checksum.

func copyOnWrite() (ops int, checksum int64) {
	var values cow.Array[int64]
	defer values.Release()
	var history cow.Array[cow.Array[int64]]
	defer history.Release()
	for i := range int64(256) {
		values.Append(i)
	}
	for range 16 {
		history.Append(values.Retain())
	}
	for step := range 500_000 {
		history.Set(step%16, values.Retain())
		for i := range 8 {
			at := (step + 31*i) % 256
			values.Set(at, values.At(at)+int64(step))
		}
	}
	for snapshot := range history.Values() {
		for v := range snapshot.Values() {
			checksum += v
		}
	}
	return 500_000, checksum
}

// timeProgram reports the time of one of the program's own operations.
func timeProgram(b *testing.B, program func() (int, int64)) {
	total := 0
	for range b.N {
		ops, _ := program()
		total += ops
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(total), "ns/op")
}

func BenchmarkCopyOnWrite(b *testing.B) { timeProgram(b, copyOnWrite) }

// wantSwift holds a program to the figures that its Swift original prints.
func wantSwift(t *testing.T, program func() (int, int64), wantOps int, wantChecksum int64) {
	t.Helper()
	if testing.Short() || race.Enabled {
		t.Skip("runs a million operations, all on one goroutine")
	}
	if ops, checksum := program(); ops != wantOps || checksum != wantChecksum {
		t.Errorf("%d operations, checksum %d; want %d, %d", ops, checksum, wantOps, wantChecksum)
	}
}

func TestCopyOnWrite(t *testing.T) { wantSwift(t, copyOnWrite, 500000, 15999424528768) }
