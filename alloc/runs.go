package alloc

import (
	"math/bits"
	"sync"
	"unsafe"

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
	clean                     // never touched, or given back to the system; all zeros once committed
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

// takeRun returns the first record of some free units, with its length set, and
// whether they are fresh from the system.
func takeRun(units int, align uintptr) (s *span, fresh bool, err error) {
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
		if run, err = mapSegment(); err != nil {
			return nil, false, err
		}
		runs.segments++
		listRun(run, segmentUnits-headerUnits, clean)
	}
	state := run.run
	s = recordOf(osmem.RoundUp(run.start(), align))
	if state == clean {
		if err := osmem.Commit(pointer(s.start()), uintptr(units)*unitSize); err != nil {
			return nil, false, err
		}
	}
	length := unlistRun(run)
	skipped := s.unit() - run.unit()
	listRun(run, skipped, state)
	listRun(s.plus(units), length-skipped-units, state)
	s.units = uint16(units)
	return s, state == clean, nil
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
			if cleanRun(set.shortest(1)) != nil {
				return // the memory stays ready for reuse, and the next free tries again
			}
		}
	}
}

// cleanRun gives a dirty run's memory back to the system. If the system declines,
// as it does for locked pages, the run stays dirty.
func cleanRun(s *span) error {
	units := unlistRun(s)
	run, length := mergeRun(s, units, clean)
	used := addressRange{s.start(), s.start() + uintptr(units)*unitSize}
	pages := used.pagesIn(addressRange{run.start(), run.start() + uintptr(length)*unitSize})
	if pages.size() > 0 {
		if err := osmem.Decommit(pointer(pages.from), pages.size()); err != nil {
			before := s.unit() - run.unit()
			listRun(run, before, clean)
			listRun(s, units, dirty)
			listRun(s.plus(units), length-before-units, clean)
			return err
		}
	}
	// Where a page is larger than a unit, the ends may share theirs with a span.
	addressRange{used.from, min(pages.from, used.to)}.clear()
	addressRange{max(pages.to, used.from), used.to}.clear()

	// The records inside a run are as good as zero, so they can go too. The ones
	// next to s were ends until now.
	records := addressRange{s.addr() - recordSize, s.addr() + uintptr(units+1)*recordSize}
	inner := addressRange{run.addr() + recordSize, run.addr() + uintptr(length-1)*recordSize}
	if pages := records.pagesIn(inner); pages.size() > 0 {
		_ = osmem.Discard(pointer(pages.from), pages.size()) // their old contents will do as well
	}
	listRun(run, length, clean)
	return nil
}

// An addressRange is a part of a segment. It is empty unless from is below to.
type addressRange struct{ from, to uintptr }

func (r addressRange) size() uintptr { return max(r.from, r.to) - r.from }

// pagesIn returns the pages that overlap r and lie wholly in idle.
func (r addressRange) pagesIn(idle addressRange) addressRange {
	return addressRange{
		max(r.from&^(pageSize-1), osmem.RoundUp(idle.from, pageSize)),
		min(osmem.RoundUp(r.to, pageSize), idle.to&^(pageSize-1)),
	}
}

func (r addressRange) clear() {
	if r.size() > 0 {
		clear(unsafe.Slice((*byte)(pointer(r.from)), r.size()))
	}
}
