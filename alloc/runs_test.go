package alloc

import "testing"

func TestSmallSpanSparesALongRun(t *testing.T) {
	take := func(units int) *span {
		s, err := takeRun(units, unitSize)
		if err != nil {
			t.Skip("cannot map memory:", err)
		}
		return s
	}
	long, three := take(maxRunUnits), take(3)
	for i := range 3 {
		three.plus(i).units = 1
	}
	defer freeRun(three)
	defer freeRun(three.plus(2))
	freeRun(three.plus(1))
	runs.Lock()
	for set := &runs.sets[dirty]; set.units > 0; {
		cleanRun(set.shortest(1))
	}
	runs.Unlock()
	freeRun(long)

	small := take(1)
	defer freeRun(small)
	if small.start()-long.start() < maxRunUnits*unitSize {
		t.Error("it was cut from the long dirty run, though a clean scrap would do")
	}
}
