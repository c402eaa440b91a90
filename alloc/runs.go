package alloc

import (
	"math/bits"
	"sync"

	"github.com/swiftrt/swiftrt/internal/osmem"
)

const (
	// maxRunUnits is the most that takeRun gives, counting room to align.
	maxRunUnits = 8 << 20 / unitSize
	// scrapUnits is the longest free run that is too short for any uncached block.
	scrapUnits = 1 << 20 / unitSize
	// maxDirty is the most free memory that stays resident.
	maxDirty = 12 << 20
)

// A free run is a stretch of units in no span. It merges with neighbours in the
// same state, which it finds from the records at their ends.
type runState uint8

const (
	dirty runState = 1 + iota // may be resident
	clean                     // never touched, or given back to the system
)

// A runSet holds the free runs in one state, listed by length, so that finding
// one takes the same time however many there are.
type runSet struct {
	lists        [maxRunUnits + 1]spanList // the last takes all longer runs too
	nonEmpty     [maxRunUnits/64 + 1]uint64
	count, units int
}

var runs struct {
	sync.Mutex
	sets     [clean + 1]runSet // by state
	segments int
}

// shortest returns the shortest run of at least the given length, or nil.
func (set *runSet) shortest(units int) *span {
	for i := units; i <= maxRunUnits; i = i&^63 + 64 {
		if word := set.nonEmpty[i/64] >> (i % 64); word != 0 {
			return set.lists[i+bits.TrailingZeros64(word)].first
		}
	}
	return nil
}

// listRun records a free run, unless it is empty.
func listRun(s *span, units int, state runState) {
	if units == 0 {
		return
	}
	last := s.plus(units - 1)
	s.run, s.units = state, uint16(units)
	last.run, last.units = state, uint16(units)
	set, i := &runs.sets[state], min(units, maxRunUnits)
	set.lists[i].push(s)
	set.nonEmpty[i/64] |= 1 << (i % 64)
	set.count++
	set.units += units
}

// unlistRun undoes listRun.
func unlistRun(s *span) (units int) {
	units = int(s.units)
	set, i := &runs.sets[s.run], min(units, maxRunUnits)
	if set.lists[i].remove(s); set.lists[i].first == nil {
		set.nonEmpty[i/64] &^= 1 << (i % 64)
	}
	set.count--
	set.units -= units
	s.run, s.plus(units-1).run = 0, 0
	return units
}

// mergeRun extends an unlisted run over its neighbours in the given state.
func mergeRun(s *span, units int, state runState) (*span, int) {
	if s.unit()+units < segmentUnits && s.plus(units).run == state {
		units += unlistRun(s.plus(units))
	}
	if before := s.plus(-1); before.run == state {
		s = s.plus(-int(before.units))
		units += unlistRun(s)
	}
	return s, units
}

// takeRun returns the first record of some free units, with its length set.
func takeRun(units int, align uintptr) (*span, error) {
	need := units + int((align-1)/unitSize)
	runs.Lock()
	defer runs.Unlock()
	run := runs.sets[dirty].shortest(need)
	if run == nil {
		run = runs.sets[clean].shortest(need)
	} else if need <= scrapUnits && run.units > scrapUnits {
		// A small span can wait in a cache for long. In the middle of a long run, it
		// would send each large block to a new segment.
		if scrap := runs.sets[clean].shortest(need); scrap != nil && scrap.units <= scrapUnits {
			run = scrap
		}
	}
	if run == nil {
		var err error
		if run, err = mapSegment(); err != nil {
			return nil, err
		}
		runs.segments++
		listRun(run, segmentUnits-headerUnits, clean)
	}
	state := run.run
	length := unlistRun(run)
	s := recordOf(osmem.RoundUp(run.start(), align))
	skipped := s.unit() - run.unit()
	listRun(run, skipped, state)
	listRun(s.plus(units), length-skipped-units, state)
	s.units = uint16(units)
	return s, nil
}

// freeRun takes back what takeRun returned.
func freeRun(s *span) {
	runs.Lock()
	defer runs.Unlock()
	s, units := mergeRun(s, int(s.units), dirty)
	listRun(s, units, dirty)
	// Cleaning every run, not just the excess, gives the next ones time to merge,
	// and keeps old scraps from using up the allowance.
	if set := &runs.sets[dirty]; uintptr(set.units)*unitSize+uintptr(set.count)*pageSpill > maxDirty {
		for set.units > 0 {
			cleanRun(set.shortest(1))
		}
	}
}

// cleanRun gives a dirty run's memory back to the system.
func cleanRun(s *span) {
	units := unlistRun(s)
	run, length := mergeRun(s, units, clean)
	discard(s.start(), uintptr(units)*unitSize, run.start(), uintptr(length)*unitSize)
	// The records inside a run are as good as zero, so they can go too. The ones
	// next to s were ends until now.
	if length > 2 {
		discard(s.addr()-recordSize, uintptr(units+2)*recordSize, run.addr()+recordSize, uintptr(length-2)*recordSize)
	}
	listRun(run, length, clean)
}

// discard gives back each page that overlaps the used range and lies wholly in
// the idle one. A page can be larger than a unit.
func discard(used, usedSize, idle, idleSize uintptr) {
	from := max(used&^(pageSize-1), osmem.RoundUp(idle, pageSize))
	to := min(osmem.RoundUp(used+usedSize, pageSize), (idle+idleSize)&^(pageSize-1))
	if from < to {
		osmem.Discard(pointer(from), to-from)
	}
}
